"""Times JPEG files to a network's output by each route, and prints images a second as CSV.

It needs a session with Ocellus, its Python package, and model_peers.py among the --py-files.
"""

import argparse
import csv
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import model_peers as peers
import torch
from everyday import least_seconds, stored
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import expr

import ocellus

BATCH_ROWS = 256
BATCHES_ALONE = 100
SQUARE = "img_center_crop(img_resize_shorter(content, 256, 'pil_bilinear'), 224, 224)"

IN_WORKERS: dict[str, tuple[str, peers.Feed]] = {
    "torchvision on nvJPEG": ("content", peers.with_nvjpeg),
    "Ocellus's pixels into Python workers": (f"{SQUARE}.data", peers.from_pixels),
    "Ocellus's floats into Python workers": (
        f"img_to_tensor({SQUARE}, 0.5, 0.5).data",
        peers.from_floats,
    ),
    "Pillow": ("content", peers.with_pillow),
}


# They are a third as fast as the others, which have warmed the workers by then, and run once.
SLOW_FEEDS = {peers.from_floats, peers.with_pillow}


def rate(results: DataFrame, rows: int, runs: int) -> float:
    return rows / least_seconds(runs, results.write.format("noop").mode("overwrite").save)


def in_one_process(table: DataFrame, name: str, runs: int) -> Iterator[tuple[str, float]]:
    model = ocellus.model(partial(peers.load, name), "array<float>", BATCH_ROWS)
    tensor = expr(f"img_to_tensor({SQUARE}, 0.5, 0.5, 'hwc', 'rgb', 'f16')")
    for route, zero_copy in [
        ("ocellus.model through the host", "false"),
        ("ocellus.model", "true"),
    ]:
        table.sparkSession.conf.set("spark.ocellus.model.zeroCopy", zero_copy)
        yield route, rate(table.select(model(tensor)), table.count(), runs)


def in_workers(table: DataFrame, name: str, runs: int) -> Iterator[tuple[str, float]]:
    table.sparkSession.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", BATCH_ROWS)
    for route, (column, feed) in IN_WORKERS.items():
        work = partial(peers.over_batches, name, feed)
        results = table.selectExpr(f"{column} AS input").mapInArrow(work, "features array<float>")
        yield route, rate(results, table.count(), 1 if feed in SLOW_FEEDS else runs)


def alone(table: DataFrame, name: str, runs: int) -> Iterator[tuple[str, float]]:
    noise = torch.randn(BATCH_ROWS, peers.SIDE, peers.SIDE, 3).to(peers.DEVICE, peers.TYPE)

    def run() -> None:
        outputs = [peers.network(name)(noise.permute(0, 3, 1, 2)) for _ in range(BATCHES_ALONE)]
        outputs[-1].cpu()

    yield "the network alone", BATCH_ROWS * BATCHES_ALONE / least_seconds(runs, run)


PARTS = {"ocellus": in_one_process, "alone": alone, "workers": in_workers}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help="JPEG files of web size")
    parser.add_argument("--networks", nargs="+", default=["resnet18", "vit_base_patch32_clip_224"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--rows", type=int, default=32_000)
    parser.add_argument("--runs", type=int, default=3, help="of each route; the best one counts")
    arguments = parser.parse_args()
    spark = SparkSession.Builder().getOrCreate()
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["network", "route", "rate"])
    with tempfile.TemporaryDirectory() as work:
        files = [path.read_bytes() for path in arguments.photos]
        table = stored(spark, files, arguments.rows, Path(work, "in"))
        for part in arguments.parts:
            for name in arguments.networks:
                for route, found in PARTS[part](table, name, arguments.runs):
                    out.writerow([name, route, f"{found:.1f}"])
                    sys.stdout.flush()


if __name__ == "__main__":
    main()
