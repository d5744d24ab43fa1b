"""Times commands that turn a folder of photos into one of edge maps, from start to exit."""

import argparse
import fcntl
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def fill(folder: Path, photos: list[Path], count: int) -> None:
    folder.mkdir()
    for i in range(count):
        photo = photos[i % len(photos)]
        shutil.copyfile(photo, folder / f"{i}{photo.suffix}")


def seconds(command: str, source: Path, cache: Path) -> float:
    target = source.with_name("out")
    caches = {"OCELLUS_CACHE": str(cache), "CUDA_CACHE_PATH": str(cache / "driver")}
    start = time.perf_counter()
    subprocess.run(
        [*shlex.split(command), source, target],
        env=os.environ | caches,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    taken = time.perf_counter() - start
    if len(list(target.glob("*.png"))) != len(os.listdir(source)):
        raise RuntimeError(f"{command} has not written an edge map for each photo")
    shutil.rmtree(target)
    await_archive(cache)
    return taken


def await_archive(cache: Path) -> None:
    """A first run leaves a process that archives its classes, which would slow the next command."""
    for path in cache.glob("classes/*/lock"):
        with path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    parser.add_argument("--command", action="append", required=True, help="takes INPUT OUTPUT")
    parser.add_argument("--files", type=int, nargs="+", default=[1000])
    parser.add_argument("--runs", type=int, default=3, help="of the first count; others run once")
    given = parser.parse_args()
    print("command,files,caches,median,all runs")
    with tempfile.TemporaryDirectory() as work:
        source = Path(work, "in")
        caches = {command: Path(work, f"cache-{i}") for i, command in enumerate(given.command)}

        def report(files: int, state: str, runs: int) -> None:
            rounds = [[seconds(each, source, caches[each]) for each in caches] for _ in range(runs)]
            for command, times in zip(caches, zip(*rounds, strict=True), strict=True):
                listed = " ".join(f"{each:.2f}" for each in times)
                print(command, files, state, f"{statistics.median(times):.2f}", listed, sep=",")
            sys.stdout.flush()

        first, *others = given.files
        fill(source, given.photos, first)
        report(first, "empty", 1)
        report(first, "filled", given.runs)
        for files in others:
            shutil.rmtree(source)
            fill(source, given.photos, files)
            report(files, "filled", 1)


if __name__ == "__main__":
    main()
