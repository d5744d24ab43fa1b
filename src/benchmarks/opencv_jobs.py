"""The jobs of `ocellus bench`, written with OpenCV in a PySpark Arrow UDF.

spark-submit --master 'local[16]' opencv_jobs.py jobs|prepare ROWS PHOTO...
"""

import itertools
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

RUNS = 3
ROWS_PER_GROUP = 256
ROWS_PER_BATCH = 128


def edges(table: DataFrame, result: str) -> DataFrame:
    """Each photo's Canny edges, as their `count` or as a `png` or `png1` file."""

    def compute(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        import cv2
        import numpy as np

        # Spark already runs one worker for each core.
        cv2.setNumThreads(1)
        options = [cv2.IMWRITE_PNG_BILEVEL, 1] if result == "png1" else []
        for batch in batches:
            values: list[int | bytes] = []
            for file in batch["content"]:
                gray = cv2.imdecode(np.frombuffer(file.as_buffer(), np.uint8), cv2.IMREAD_GRAYSCALE)
                found = cv2.Canny(gray, 100, 200)
                if result == "count":
                    values.append(cv2.countNonZero(found))
                else:
                    values.append(cv2.imencode(".png", found, options)[1].tobytes())
            yield pa.RecordBatch.from_pydict({"edges": values})

    return table.mapInArrow(compute, "edges long" if result == "count" else "edges binary")


def prepared(table: DataFrame, crops: bool) -> DataFrame:
    """Each photo's central 224x224 pixels, or else its sharpness plus its deviation."""

    def compute(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        import cv2
        import numpy as np

        cv2.setNumThreads(1)
        for batch in batches:
            values: list[float | bytes] = []
            for file in batch["content"]:
                photo = cv2.imdecode(np.frombuffer(file.as_buffer(), np.uint8), cv2.IMREAD_COLOR)
                if crops:
                    height, width = (side * 256 // min(photo.shape[:2]) for side in photo.shape[:2])
                    small = cv2.resize(photo, (width, height))
                    top, left = (height - 224) // 2, (width - 224) // 2
                    values.append(small[top : top + 224, left : left + 224].tobytes())
                else:
                    laplacian = cv2.Laplacian(cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY), cv2.CV_16S)
                    samples = photo.reshape(photo.shape[0], -1)
                    cv2.minMaxLoc(samples)
                    cv2.countNonZero(samples)
                    sharpness = cv2.meanStdDev(laplacian)[1].item() ** 2
                    values.append(sharpness + cv2.meanStdDev(samples)[1].item())
            yield pa.RecordBatch.from_pydict({"value": values})

    return table.mapInArrow(compute, "value binary" if crops else "value double")


def report(name: str, rows: int, job: Callable[[], object]) -> None:
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    runs = " ".join(f"{each:.2f}" for each in seconds)
    print(f"OpenCV {name}: {rows / min(seconds):,.0f} images/s (runs in seconds: {runs})")


def main(part: str, wanted_rows: int, photos: list[bytes], work: Path) -> None:
    spark = SparkSession.Builder().getOrCreate()
    spark.conf.set("spark.sql.parquet.columnarReaderBatchSize", ROWS_PER_BATCH)
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", ROWS_PER_BATCH)
    spark.conf.set("spark.sql.files.maxPartitionBytes", "1g")
    cores = spark.sparkContext.defaultParallelism
    share = pa.table(
        {"content": list(itertools.islice(itertools.cycle(photos), wanted_rows // cores))}
    )
    files = [str(work / f"{core}.parquet") for core in range(cores)]
    for file in files:
        pq.write_table(share, file, ROWS_PER_GROUP, use_dictionary=False, compression="none")
    table = spark.read.parquet(*files)
    rows = table.count()

    def total(values: DataFrame) -> Callable[[], object]:
        return lambda: values.groupBy().sum().collect()

    def write(values: DataFrame) -> Callable[[], object]:
        writer = values.write.mode("overwrite").option("parquet.enable.dictionary", False)
        return lambda: writer.parquet(str(work / "out"))

    if part == "prepare":
        report("decode, resize, crop, write Parquet", rows, write(prepared(table, crops=True)))
        report("decode, sharpness, statistics", rows, total(prepared(table, crops=False)))
    else:
        report("decode, Canny, count", rows, total(edges(table, "count")))
        report("decode, Canny, png1, write Parquet", rows, write(edges(table, "png1")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        contents = [Path(name).read_bytes() for name in sys.argv[3:]]
        main(sys.argv[1], int(sys.argv[2]), contents, Path(folder))
