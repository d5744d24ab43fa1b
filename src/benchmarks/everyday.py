"""Times everyday jobs in Ocellus and in its peers, and prints images a second as CSV.

It needs a session with Ocellus, and the peers' modules among the --py-files.
"""

import argparse
import csv
import itertools
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import opencv_peer as peer
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import lit

ROW_GROUP_BYTES = 20 << 20
MOST_BATCH_ROWS = 128
PEERS = ["opencv", "daft", "nvjpeg"]

GRAY = "img_decode(content, 'gray')"
MEAN = f"img_stats({GRAY}).mean"
SQUARE = "img_center_crop(img_resize_shorter(content, 512), 512, 512)"
EDGES = [f"img_encode(img_canny({GRAY}, 100, 200), 'png1')"]
BY_MEAN = [f"img_encode(img_canny({GRAY}, 0.66 * {MEAN}, 1.33 * {MEAN}), 'png1')"]
THUMBNAIL = ["img_encode(img_resize_shorter(content, 256, 'area'), 'jpeg')"]
PAIR = [f"img_encode({SQUARE}, 'jpeg')", f"img_encode(img_canny({SQUARE}, 100, 200))"]
PYRAMID = [f"img_encode(img_gaussian_pyramid(content, 4)[{level}])" for level in (1, 2, 3)]
TENSOR = ["img_to_tensor(img_center_crop(img_resize_shorter(content, 256), 224, 224), 0.5, 0.5)"]
CLIP_SQUARE = "img_center_crop(img_resize_shorter(content, 224, 'pil_bicubic'), 224, 224)"
CLIP_TENSOR = [f"img_to_tensor({CLIP_SQUARE}, 0.5, 0.5)"]


class Job(NamedTuple):
    name: str
    input: str
    rows: int
    columns: list[str]
    work: peer.Work
    sink: str = "parquet"


JOBS = [
    Job("edges as 1-bit PNG", "web JPEG", 32_000, EDGES, peer.edges),
    Job("thresholds from the mean", "web JPEG", 32_000, BY_MEAN, peer.edges_by_mean),
    Job("JPEG thumbnails", "web JPEG", 32_000, THUMBNAIL, peer.thumbnail),
    Job("ControlNet pairs", "web JPEG", 16_000, PAIR, peer.pair),
    Job("pyramid as PNG", "web JPEG", 16_000, PYRAMID, peer.pyramid),
    Job("tensors", "web JPEG", 16_000, TENSOR, peer.tensor, sink="noop"),
    Job("tensors as Pillow makes them", "web JPEG", 16_000, CLIP_TENSOR, peer.clip, sink="noop"),
    Job("edges as 1-bit PNG", "12 MP JPEG", 640, EDGES, peer.edges),
    Job("JPEG thumbnails", "12 MP JPEG", 640, THUMBNAIL, peer.thumbnail),
    Job("JPEG thumbnails", "2 MP progressive", 3_200, THUMBNAIL, peer.thumbnail),
    Job("edges as 1-bit PNG", "PNG", 12_000, EDGES, peer.edges),
    Job("edges as 1-bit PNG", "WebP", 16_000, EDGES, peer.edges),
]


def collage(photos: list[peer.Pixels], width: int, height: int) -> peer.Pixels:
    """A large picture with as much detail as the small ones have."""
    canvas = np.empty((3000, 4000, 3), np.uint8)
    corners = itertools.product(range(0, 3000, 375), range(0, 4000, 500))
    for (top, left), photo in zip(corners, itertools.cycle(photos)):
        canvas[top : top + 375, left : left + 500] = cv2.resize(photo, (500, 375))
    return canvas[:height, :width]


@cache
def input_files(kind: str, paths: tuple[Path, ...]) -> list[bytes]:
    files = [path.read_bytes() for path in paths]
    photos = [peer.decode(file) for file in files]
    if kind == "PNG":
        return [peer.encode(".png", photo, cv2.IMWRITE_PNG_COMPRESSION, 6) for photo in photos]
    if kind == "WebP":
        return [peer.encode(".webp", photo, cv2.IMWRITE_WEBP_QUALITY, 80) for photo in photos]
    if kind == "12 MP JPEG":
        large = (collage(photos[first:] + photos, 4000, 3000) for first in range(3))
        return [peer.encode(".jpg", each, cv2.IMWRITE_JPEG_QUALITY, 90) for each in large]
    if kind == "2 MP progressive":
        settings = (cv2.IMWRITE_JPEG_QUALITY, 85, cv2.IMWRITE_JPEG_PROGRESSIVE, 1)
        large = (collage(photos[first:] + photos, 1600, 1200) for first in range(6))
        return [peer.encode(".jpg", each, *settings) for each in large]
    return files


def stored(spark: SparkSession, files: list[bytes], rows: int, folder: Path) -> DataFrame:
    """A table with one Parquet file, and so one task, for each core."""
    cores = spark.sparkContext.defaultParallelism
    group_rows = max(2, ROW_GROUP_BYTES * len(files) // sum(len(file) for file in files))
    share = list(itertools.islice(itertools.cycle(files), max(1, rows // cores)))
    table = pa.table({"content": pa.array(share, pa.large_binary())})
    folder.mkdir()
    pq.write_table(table, folder / "0", group_rows, use_dictionary=False, compression="none")
    for core in range(1, cores):
        shutil.copy(folder / "0", folder / str(core))
    for setting in ("parquet.columnarReaderBatchSize", "execution.arrow.maxRecordsPerBatch"):
        spark.conf.set(f"spark.sql.{setting}", min(MOST_BATCH_ROWS, group_rows // 2))
    spark.conf.set("spark.sql.files.maxPartitionBytes", "2g")
    return spark.read.parquet(str(folder))


def start_python_workers(spark: SparkSession, file: bytes) -> None:
    cores = spark.sparkContext.defaultParallelism
    rows = spark.range(0, cores, 1, cores).select(lit(file).alias("content"))
    rows.mapInArrow(partial(peer.over_batches, peer.edges), "result0 binary").collect()


def least_seconds(runs: int, action: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def actions(
    job: Job, table: DataFrame, work: Path, peers: list[str]
) -> dict[str, Callable[[], object]]:
    """For Ocellus, and for each of these peers that can do the job."""

    def write(results: DataFrame) -> None:
        plain = {"compression": "none", "parquet.enable.dictionary": "false"}
        results.write.options(**plain).save(str(work / "out"), job.sink, "overwrite")

    names = [f"result{i}" for i in range(len(job.columns))]
    schema = ", ".join(f"{name} binary" for name in names)
    found: dict[str, Callable[[], object]] = {
        "ocellus": partial(write, table.selectExpr(*job.columns).toDF(*names))
    }
    if "opencv" in peers:
        found["opencv"] = partial(
            write, table.mapInArrow(partial(peer.over_batches, job.work), schema)
        )
    if "daft" in peers:
        import daft_peer

        output = work / "daft" if job.sink == "parquet" else None
        found["daft"] = partial(daft_peer.run, job.work, work / "in", output)
    if "nvjpeg" in peers:
        import nvjpeg_peer

        if same := getattr(nvjpeg_peer, job.work.__name__, None):
            on_card = partial(nvjpeg_peer.over_batches, same)
            found["nvjpeg"] = partial(write, table.mapInArrow(on_card, schema))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help="JPEG files of web size")
    parser.add_argument("--scale", type=float, default=1, help="of every job's number of rows")
    numbers = range(1, len(JOBS) + 1)
    parser.add_argument("--jobs", nargs="+", type=int, choices=numbers, default=numbers)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--runs", type=int, default=3, help="of Ocellus; the best one counts")
    parser.add_argument("--peer-runs", type=int, default=3, help="the same for each peer")
    arguments = parser.parse_args()
    spark = SparkSession.Builder().getOrCreate()
    start_python_workers(spark, arguments.photos[0].read_bytes())
    out = csv.DictWriter(sys.stdout, ["job", "input", "ocellus", *PEERS], lineterminator="\n")
    out.writeheader()
    for job in (JOBS[number - 1] for number in arguments.jobs):
        files = input_files(job.input, tuple(arguments.photos))
        with tempfile.TemporaryDirectory() as work:
            table = stored(spark, files, int(job.rows * arguments.scale), Path(work, "in"))
            rows, line = table.count(), {"job": job.name, "input": job.input}
            for route, action in actions(job, table, Path(work), arguments.peers).items():
                runs = arguments.peer_runs if route in PEERS else arguments.runs
                line[route] = f"{rows / least_seconds(runs, action):.1f}"
        out.writerow(line)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
