"""Parquet files that pyarrow writes and reads, as Hugging Face's are."""

import random
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SCHEMA = pa.schema(
    [
        pa.field("id", pa.int64(), nullable=False),
        pa.field("always", pa.binary(), nullable=False),
        ("content", pa.large_binary()),
        ("image", pa.struct([("bytes", pa.binary()), ("path", pa.string())])),
    ]
)


def rows(dice):
    few = [dice.randbytes(dice.choice([0, 900, 5000])) * dice.choice([1, 9]) for _ in range(30)]

    def file():
        return dice.choice(few) if dice.random() < 0.5 else dice.randbytes(3000)

    def or_null(value):
        return value if dice.random() < 0.8 else None

    images = (or_null({"bytes": or_null(file()), "path": or_null(f"{n}.jpg")}) for n in range(150))
    return [
        {"id": number, "always": file(), "content": or_null(file()), "image": image}
        for number, image in enumerate(images)
    ]


@pytest.mark.parametrize("seed", range(12))
def test_what_pyarrow_writes_comes_back_to_it(spark, tmp_path, seed):
    dice = random.Random(seed)
    wanted, codec = rows(dice), ["none", "snappy", "zstd"][seed % 3]
    other = {"content": dice.choice(["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])}
    encoding = [{}, {"use_dictionary": False}, {"dictionary_pagesize_limit": 20_000}]
    encoding.append({"use_dictionary": False, "column_encoding": other})
    pq.write_table(
        pa.Table.from_pylist(wanted, SCHEMA),
        tmp_path / "in.parquet",
        compression=codec,
        data_page_version=dice.choice(["1.0", "2.0"]),
        data_page_size=dice.choice([1, 50_000]),
        write_batch_size=dice.choice([7, 1024]),
        row_group_size=dice.choice([40, 1000]),
        write_page_index=dice.random() < 0.5,
        **encoding[seed // 3],
    )
    first = dice.choice([0, 55])
    table = spark.read.parquet(str(tmp_path / "in.parquet")).where(f"id >= {first}")
    table.write.parquet(str(tmp_path / "out"), compression=codec)

    assert pq.read_table(tmp_path / "out").sort_by("id").to_pylist() == wanted[first:]


def test_a_dictionary_of_more_than_the_heap_is_read(tmp_path):
    pixels = [number.to_bytes(2, "big") * (1 << 20) for number in [*range(300), 7, 299]]
    pq.write_table(pa.table({"pixels": pixels}), tmp_path / "pixels.parquet")
    script = """
import ocellus
spark = ocellus.session({"spark.master": "local[1]", "spark.driver.memory": "500m"})
spark.conf.unset("spark.sql.parquet.columnarReaderBatchSize")
table = spark.read.parquet("pixels.parquet")
print(table.selectExpr("sum(int(conv(hex(substring(pixels, -2)), 16, 10)))").first()[0])
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert int(printed) == sum(range(300)) + 7 + 299
