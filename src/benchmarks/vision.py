"""Times tracking, flow, the bilateral filter and SSIM from JPEG files to a Parquet table.

It prints rows a second as CSV. It needs a session with Ocellus, and this folder on the PYTHONPATH.
"""

import argparse
import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from everyday import least_seconds
from opencv_peer import decode, encode
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_schema
from skimage.metrics import structural_similarity

BATCH_ROWS = 64
A, B = "img_decode(a, 'gray')", "img_decode(b, 'gray')"
# As sets for action recognition store flow: a JPEG for each direction, of up to 20 pixels.
FLOW_GAIN, FLOW_ZERO = 6.375, 127.5
FLOW = f"img_convert(img_flow({A}, {B}), 'u8', {FLOW_GAIN}, {FLOW_ZERO})"


def grays(*files: Any) -> list[Any]:
    return [decode(file, cv2.IMREAD_GRAYSCALE) for file in files]


def track(a: Any, b: Any) -> list[Any]:
    before, after = grays(a, b)
    corners = cv2.goodFeaturesToTrack(before, 200, 0.01, 10)
    ends, found, errors = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy())
    fields = *ends.reshape(-1, 2).T.tolist(), (found == 1).ravel().tolist(), errors.ravel().tolist()
    return [list(zip(*fields, strict=True))]


def flow(a: Any, b: Any) -> list[Any]:
    before, after = grays(a, b)
    vectors: Any = np.empty((*before.shape, 2), np.float32)
    cv2.calcOpticalFlowFarneback(before, after, vectors, 0.5, 3, 15, 3, 5, 1.2, 0)
    levels = cv2.addWeighted(vectors, FLOW_GAIN, vectors, 0, FLOW_ZERO, dtype=cv2.CV_8U)
    return [encode(".jpg", direction) for direction in cv2.split(levels)]


def bilateral(a: Any) -> list[Any]:
    return [encode(".jpg", cv2.bilateralFilter(decode(a), 9, 75, 75))]


def ssim(a: Any, b: Any) -> list[Any]:
    return [structural_similarity(decode(a), decode(b), channel_axis=2)]


class Job(NamedTuple):
    rows: int
    inputs: str
    columns: list[str]
    work: Callable[..., list[Any]]


JOBS = [
    Job(16_000, "ab", [f"img_track({A}, {B}, img_corners({A}, 200))"], track),
    Job(1_600, "ab", [f"img_encode(img_channels({FLOW}, {i}), 'jpeg')" for i in (0, 1)], flow),
    Job(3_200, "a", ["img_encode(img_bilateral(a, 9, 75, 75), 'jpeg')"], bilateral),
    Job(1_600, "ab", ["img_ssim(a, b)"], ssim),
]


def over_batches(
    work: Callable[..., list[Any]], schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    # Spark already runs one worker for each core.
    cv2.setNumThreads(1)
    for batch in batches:
        files = zip(*batch.columns, strict=True)
        rows = [work(*(file.as_buffer() for file in row)) for row in files]
        yield pa.record_batch([list(column) for column in zip(*rows, strict=True)], schema)


def next_frame(file: bytes) -> bytes:
    """The photo as a camera would take it a moment later."""
    photo = decode(file)
    step = np.array([[0.99, 0.02, 2.3], [-0.02, 0.99, 4.6]])
    moved = cv2.warpAffine(photo, step, photo.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return encode(".jpg", moved, cv2.IMWRITE_JPEG_QUALITY, 90)


def stored(spark: SparkSession, files: list[bytes], rows: int, folder: Path) -> DataFrame:
    """A table with one Parquet file, and so one task, for each core."""
    cores = spark.sparkContext.defaultParallelism
    pairs = itertools.cycle({"a": file, "b": next_frame(file)} for file in files)
    table = pa.Table.from_pylist(list(itertools.islice(pairs, max(1, rows // cores))))
    folder.mkdir()
    for core in range(cores):
        pq.write_table(table, folder / str(core), 128, use_dictionary=False, compression="none")
    return spark.read.parquet(str(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help="JPEG files of web size")
    parser.add_argument("--scale", type=float, default=1, help="of every job's number of rows")
    parser.add_argument("--runs", type=int, default=3, help="of each side; the best one counts")
    parser.add_argument("--alone", action="store_true", help="leave the peer out")
    given = parser.parse_args()
    spark = SparkSession.Builder().getOrCreate()
    spark.conf.set("spark.sql.files.maxPartitionBytes", "2g")
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", BATCH_ROWS)
    files = [path.read_bytes() for path in given.photos]
    print("job,ocellus,peer")
    for job in JOBS:
        with tempfile.TemporaryDirectory() as work:
            table = stored(spark, files, int(job.rows * given.scale), Path(work, "in"))
            ours = table.selectExpr(*(f"{sql} AS result{i}" for i, sql in enumerate(job.columns)))
            peer = partial(over_batches, job.work, to_arrow_schema(ours.schema))
            sides = [ours, table.select(*job.inputs).mapInArrow(peer, ours.schema)]
            rates = [
                table.count()
                / least_seconds(
                    given.runs,
                    partial(side.write.parquet, f"{work}/out", "overwrite", None, "none"),
                )
                for side in sides[: 1 if given.alone else 2]
            ]
        print(job.work.__name__, *(f"{rate:.1f}" for rate in rates), sep=",", flush=True)


if __name__ == "__main__":
    main()
