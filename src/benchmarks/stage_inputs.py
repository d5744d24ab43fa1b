"""Makes the files that the benchmarks of stages, operators and the soak take beside the photos."""

import argparse
import shutil
from pathlib import Path

import cv2
from opencv_peer import decode, encode
from PIL import Image


def write_frame(photo: Path, width: int, height: int, stem: Path) -> None:
    """As PNG for Ocellus, and as PPM and PGM for the programs in C++."""
    frame = cv2.resize(decode(photo.read_bytes()), (width, height), interpolation=cv2.INTER_AREA)
    gray = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    for suffix, pixels in ((".png", frame), (".ppm", frame), (".pgm", gray)):
        stem.with_suffix(suffix).write_bytes(encode(suffix, pixels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets the files")
    parser.add_argument("large", type=Path, help="a colour photo for the 1080p frame")
    parser.add_argument("photos", type=Path, nargs="+", help="JPEG files of web size")
    given = parser.parse_args()
    write_frame(given.photos[0], 500, 375, given.folder / "500x375")
    write_frame(given.large, 1920, 1080, given.folder / "1080p")
    baseline, webp = given.folder / "baseline", given.folder / "webp"
    baseline.mkdir()
    webp.mkdir()
    for photo in given.photos:
        with Image.open(photo) as opened:
            if "progressive" not in opened.info:
                shutil.copy(photo, baseline)
        small = cv2.resize(decode(photo.read_bytes()), (128, 96), interpolation=cv2.INTER_AREA)
        file = encode(".webp", small, cv2.IMWRITE_WEBP_QUALITY, 80)
        (webp / f"{photo.stem}.webp").write_bytes(file)


if __name__ == "__main__":
    main()
