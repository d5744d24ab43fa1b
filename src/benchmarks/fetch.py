"""Times commands that download a list of URLs into shards, from start to exit."""

import argparse
import os
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path

from loopback_sites import sites

OFFLINE = {"DO_NOT_TRACK": "1", "NO_ALBUMENTATIONS_UPDATE": "1", "no_proxy": "*"}


def images_in(shard: Path) -> int:
    with tarfile.open(shard) as members:
        return sum(member.name.endswith(".jpg") for member in members)


def measure(command: str, urls: Path, output: Path) -> str:
    words = [word.format(list=urls, output=output) for word in shlex.split(command)]
    start = time.perf_counter()
    process = subprocess.Popen(words, env=os.environ | OFFLINE, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise RuntimeError(f"{command} has failed")
    images = sum(images_in(shard) for shard in output.glob("*.tar"))
    shutil.rmtree(output)
    return (
        f"{images} images in {seconds:.1f} s, {images / seconds:.0f} a second;"
        f" its largest process had {usage.ru_maxrss >> 10} MiB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--command", action="append", required=True, help="with {list}, {output}")
    parser.add_argument("--urls", type=int, default=20_000)
    parser.add_argument("--hosts", type=int, default=200)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as work, sites(given.photos, given.hosts) as origins:
        urls = Path(work, "list.csv")
        rows = (f"{origins[i % len(origins)]}/{i}.jpg,photo {i}\n" for i in range(given.urls))
        urls.write_text("url,caption\n" + "".join(rows))
        for command in given.command:
            print(f"{command}: {measure(command, urls, Path(work, 'out'))}", flush=True)


if __name__ == "__main__":
    main()
