"""Runs a network for long, checks that each row gets its own result, and prints memory as CSV.

It needs what models.py does, and a local master.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import model_peers as peers
import torch
from everyday import stored
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.functions import expr

import ocellus

# Each row is cut at a place of its own.
SQUARE = "img_crop(img_resize(content, 320, 320), pmod(xxhash64(row), 97), pmod(row, 97), 224, 224)"
SAMPLES = 3 * peers.SIDE**2


def load() -> Callable[[Any], Any]:
    network = peers.network("resnet18")

    def run(batch: Any) -> dict[str, Any]:
        pixels = torch.from_dlpack(batch).to(peers.DEVICE)
        features = network(pixels.permute(0, 3, 1, 2).to(peers.TYPE) / 255)
        # The sum comes last, so it also shows a batch that is overwritten too early.
        total = pixels.flatten(1).sum(1, dtype=torch.int64)
        return {"features": features.float(), "total": total, "process": [os.getpid()] * len(total)}

    return run


def resident_mib(process: int) -> int:
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") >> 20


def card_mib() -> str:
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "--id=0"]
    return subprocess.check_output(query, text=True).strip() if peers.DEVICE == "cuda" else ""


def soak(table: DataFrame, rounds: int, executor: int) -> None:
    model = ocellus.model(load, "features array<float>, total long, process int")
    results = table.withColumn("row", expr("monotonically_increasing_id()")).select(
        model(expr(f"img_to_tensor({SQUARE}, 0, 1, 'hwc', 'rgb', 'u8')")).alias("got"),
        expr(f"round(img_stats({SQUARE}).mean * {SAMPLES})").alias("wanted"),
    )
    print("rows,wrong,seconds,executor MiB,model MiB,card MiB")
    done, start = 0, time.perf_counter()
    for _ in range(rounds):
        totals = "count(*)", "count_if(NOT got.total <=> wanted)", "collect_set(got.process)"
        rows, wrong, (process,) = results.selectExpr(*totals).collect()[0]
        done += rows
        memory = resident_mib(executor), resident_mib(process), card_mib()
        print(done, wrong, f"{time.perf_counter() - start:.1f}", *memory, sep=",", flush=True)
        if wrong:
            sys.exit(f"{wrong} rows did not get their own result")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help="JPEG files of web size")
    parser.add_argument("--rows", type=int, default=64_000, help="of each round")
    parser.add_argument("--rounds", type=int, default=16)
    arguments = parser.parse_args()
    spark = SparkSession.Builder().getOrCreate()
    jvm: Any = spark._jvm
    with tempfile.TemporaryDirectory() as work:
        files = [path.read_bytes() for path in arguments.photos]
        table = stored(spark, files, arguments.rows, Path(work, "in"))
        soak(table, arguments.rounds, jvm.java.lang.ProcessHandle.current().pid())


if __name__ == "__main__":
    main()
