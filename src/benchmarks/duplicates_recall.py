"""Makes copies of a folder's photos with Pillow, and prints how many ocellus.duplicates finds.

Each kind of copy is searched for alone with the originals, so that no third picture links them.
It needs the Python package, and for --model its extra `models`.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from pyspark.sql import DataFrame
from pyspark.sql.functions import col

import ocellus

ORIGINAL = "original"


def cropped(share: float) -> Callable[[Image.Image], Image.Image]:
    """Keeps this share of each side, about the middle."""

    def crop(photo: Image.Image) -> Image.Image:
        x, y = (round(side * (1 - share) / 2) for side in photo.size)
        return photo.crop((x, y, photo.width - x, photo.height - y))

    return crop


# Each with its JPEG quality.
COPIES: dict[str, tuple[Callable[[Image.Image], Image.Image], int]] = {
    "half the size": (lambda p: p.resize((p.width // 2, p.height // 2)), 75),
    "160 pixels": (lambda p: ImageOps.contain(p, (160, 160)), 75),
    "quality 30": (lambda p: p, 30),
    "mirrored": (ImageOps.mirror, 75),
    "turned": (lambda p: p.transpose(Image.Transpose.ROTATE_90), 75),
    "black bars": (lambda p: ImageOps.pad(p, (640, 700), color="black"), 75),
    "white bars": (lambda p: ImageOps.pad(p, (640, 300), color="white"), 75),
    "crop to 95%": (cropped(0.95), 75),
    "crop to 90%": (cropped(0.9), 75),
    "crop to 80%": (cropped(0.8), 75),
    "crop to 60%": (cropped(0.6), 75),
}


def write_copies(photos: list[Path], folder: Path) -> None:
    for kind in [ORIGINAL, *COPIES]:
        (folder / kind).mkdir()
    for number, path in enumerate(photos):
        (folder / ORIGINAL / f"{number}{path.suffix}").write_bytes(path.read_bytes())
        photo = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
        for kind, (change, quality) in COPIES.items():
            change(photo).save(folder / kind / f"{number}.jpg", quality=quality)


def score(table: DataFrame, similarity: float | None) -> tuple[int, int]:
    """How many rows were joined to their own photo, and how many to another."""
    rows = ocellus.duplicates(table, "value", similarity=similarity).where("NOT keep")
    pairs = rows.select("key", "group").collect()
    right = sum(Path(key).stem == Path(group).stem for key, group in pairs)
    return right, len(pairs) - right


def report(name: str, table: DataFrame, similarity: float | None = None) -> None:
    for kind in COPIES:
        some = col("key").startswith(f"{ORIGINAL}/") | col("key").startswith(f"{kind}/")
        print(name, kind, *score(table.where(some), similarity), sep=",", flush=True)
    print(name, "all at once", *score(table, similarity), sep=",", flush=True)


def share_of_pairs(table: DataFrame, similarity: float) -> str:
    """Of the pairs that a brute-force search finds, how many are in one group."""
    rows = ocellus.duplicates(table, "value", similarity=similarity).collect()
    vectors = np.array([row.value for row in rows])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    pairs = np.argwhere(np.triu(vectors @ vectors.T >= similarity, 1))
    return f"{sum(rows[a].group == rows[b].group for a, b in pairs)} of {len(pairs)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of photos that are all different")
    parser.add_argument("--model", help="search with its embeddings, in place of the hashes")
    parser.add_argument("--similarity", type=float, nargs="+", default=[0.95, 0.9])
    options = parser.parse_args()
    spark = ocellus.session()
    photos = sorted(options.photos.iterdir())
    print(f"search,copy,found of {len(photos)},joined to another photo")
    with tempfile.TemporaryDirectory() as folder:
        write_copies(photos, Path(folder))
        files = spark.read.format("ocellus").load(folder)
        if options.model is None:
            report("hashes", files.select("key", col("content").alias("value")))
            return
        embed = ocellus.models.embed(options.model)
        table = files.select("key", embed("content").alias("value")).localCheckpoint()
        for similarity in options.similarity:
            report(f"similarity {similarity}", table, similarity)
            print(f"similarity {similarity},pairs,{share_of_pairs(table, similarity)},")


if __name__ == "__main__":
    main()
