import shutil
from pathlib import Path

import pytest

import ocellus

SAMPLES = Path(__file__).parents[2] / "samples"
HOSTILE = "<img src=x onerror=alert(1)>.jpg"


@pytest.fixture(scope="session")
def spark():
    spark = ocellus.session({"spark.master": "local[2]", "spark.ui.enabled": "false"})
    yield spark
    spark.stop()


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """In the order of their names: a photo, an empty file and the cat."""
    folder = tmp_path_factory.mktemp("photos")
    shutil.copy(SAMPLES / "coffee.jpg", folder / HOSTILE)
    (folder / "bad.jpg").touch()
    shutil.copy(SAMPLES / "chelsea.jpg", folder / "cat.jpg")
    return folder


@pytest.fixture(scope="session")
def photos(spark, folder):
    return spark.read.format("ocellus").load(str(folder))


@pytest.fixture(scope="session")
def cat(photos):
    return photos.where("key = 'cat.jpg'")
