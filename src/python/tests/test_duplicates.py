"""The hashes beside the libraries that define them, and the wrapper of the search."""

import io

import imagehash
import numpy as np
import pdqhash
import pytest
from conftest import SAMPLES
from PIL import Image

import ocellus
from ocellus import functions as F

ORACLES = {
    "average": imagehash.average_hash,
    "difference": imagehash.dhash,
    "perceptual": imagehash.phash,
}


def png(picture):
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return file.getvalue()


def hashes_of(spark, pictures):
    table = spark.createDataFrame([(png(each),) for each in pictures], "content binary")
    image = F.decode("content", "unchanged")
    columns = [F.hash(image, method).alias(method) for method in [*ORACLES, "pdq"]]
    return table.select(*columns, F.pdq(image).alias("turns")).collect()


def test_hashes_equal_the_libraries(spark):
    photos = [Image.open(path) for path in sorted(SAMPLES.glob("*.jpg"))]
    pictures = [*photos, photos[0].convert("L"), photos[1].convert("RGBA")]
    pictures += [photos[2].resize(size) for size in [(64, 64), (129, 37), (1500, 257), (4, 90)]]
    pictures.append(photos[3].point(lambda level: level // 6))
    for picture, row in zip(pictures, hashes_of(spark, pictures), strict=True):
        for method, oracle in ORACLES.items():
            assert row[method].hex() == str(oracle(picture)), (method, picture)
        pixels = np.asarray(picture.convert("RGB"))
        assert row.pdq == np.packbits(pdqhash.compute(pixels)[0]).tobytes(), picture
        turns, quality = pdqhash.compute_dihedral(pixels)
        assert row.turns.hashes == np.packbits(turns).tobytes(), picture
        assert row.turns.quality == pytest.approx(quality, abs=1), picture
        assert row.turns.pixels == picture.width * picture.height


def test_plain_pictures_have_an_empty_pdq_hash(spark):
    flag = Image.new("RGB", (300, 200), "white")
    flag.paste("navy", (0, 0, 100, 200))
    pictures = [Image.new("RGB", (300, 200), "red"), flag]
    for picture, row in zip(pictures, hashes_of(spark, pictures), strict=True):
        assert (row.pdq, row.turns.quality) == (bytes(32), 0)
        for method, oracle in ORACLES.items():
            assert row[method].hex() == str(oracle(picture)), method


def test_duplicates_passes_on_its_arguments(spark):
    rows = [("a", 0, [1.0, 0.0], 1), ("b", 31, [1.0, 0.5], 2), ("c", -1, [0.0, 1.0], 3)]
    table = spark.createDataFrame(rows, "name string, hash long, vector array<float>, size int")
    by_hash = ocellus.duplicates(table, "hash", "name", np.int64(5), prefer="size")
    assert {row.name: row.group for row in by_hash.collect()} == {"a": "b", "b": "b", "c": "c"}
    by_vector = ocellus.duplicates(table, table.vector, "name", similarity=0.85)
    assert sorted(row.name for row in by_vector.where("keep").collect()) == ["a", "c"]
