"""Times ocellus.duplicates from a Parquet table of PDQ hashes to its groups, and prints CSV.

A tenth of the hashes are within a few bits of another, so the number of groups is known. With
--equal, they are all the same. It needs the Python package.
"""

import argparse
import tempfile
import time

from pyspark.sql import DataFrame, SparkSession

import ocellus


def hashes(spark: SparkSession, rows: int, are_equal: bool) -> DataFrame:
    """Each tenth row has the hash of the row before, but for four of its 64 digits."""
    digits = "sha2(string(if(id % 10 = 9, id - 1, id)), 256)"
    changed = f"if(id % 10 = 9, overlay({digits}, '0f0f', int(1 + id % 61)), {digits})"
    return spark.range(rows).selectExpr(
        "string(id) AS key", f"unhex({'sha2(string(0), 256)' if are_equal else changed}) AS hash"
    )


def seconds(spark: SparkSession, rows: int, are_equal: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        hashes(spark, rows, are_equal).write.parquet(f"{folder}/hashes")
        start = time.perf_counter()
        table = spark.read.parquet(f"{folder}/hashes")
        ocellus.duplicates(table, "hash", distance=31).write.parquet(f"{folder}/groups")
        taken = time.perf_counter() - start
        kept = spark.read.parquet(f"{folder}/groups").where("keep").count()
    expected = 1 if are_equal else rows - rows // 10
    if kept != expected:
        raise SystemExit(f"{kept} of {rows} rows were kept, and {expected} should be")
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--equal", action="store_true")
    options = parser.parse_args()
    spark = ocellus.session({"spark.ocellus.device": options.device})
    # This builds the kernel and warms the JVM.
    seconds(spark, 10_000, options.equal)
    print("rows,seconds")
    for rows in options.rows:
        print(f"{rows},{seconds(spark, rows, options.equal):.1f}", flush=True)


if __name__ == "__main__":
    main()
