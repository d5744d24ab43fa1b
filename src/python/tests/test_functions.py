import hashlib
import inspect

import numpy as np
import pytest
from conftest import SAMPLES
from PIL import Image
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql.functions import lit, pandas_udf

import ocellus
from ocellus import functions as F
from ocellus.ml import ImageTransformer

# The start of the SHA-256 of cv2.Canny(cv2.imread("chelsea.jpg", 0), 100, 200).
CAT_EDGES = "2ba423a20ae7b66d"


def digest(image):
    return hashlib.sha256(ocellus.to_numpy(image)).hexdigest()[:16]


def test_every_function_of_the_catalog_has_a_wrapper_with_its_defaults(spark):
    names = [row[0] for row in spark.sql("SHOW ALL FUNCTIONS LIKE '*img*'").collect()]
    assert len(names) > 40
    for name in names:
        wrapper = getattr(F, name.split(".")[-1].replace("img_", ""))
        usage = (
            str(spark.sql(f"DESCRIBE FUNCTION {name}").collect())
            .lower()
            .replace("null", "none")
            .replace("height=width", "height=none")
        )
        assert wrapper.__doc__
        for parameter in inspect.signature(wrapper).parameters.values():
            if parameter.default is not parameter.empty:
                assert f"{parameter.name}={parameter.default!r}".lower() in usage


def test_strings_name_columns_and_keywords_skip_defaults(cat):
    row = (
        cat.withColumn("low", lit(100))
        .select(
            F.canny(F.decode("content", mode="gray", origin="key"), "low", high=200),
            F.channels("content", 2, 1, 0),
            F.to_tensor(F.resize("content", 2, 1), std=(1, 0.5, 1), layout="hwc")["shape"],
        )
        .first()
    )
    assert (digest(row[0]), row[0].origin) == (CAT_EDGES, "cat.jpg")
    assert (ocellus.to_numpy(row[1]) == np.asarray(Image.open(SAMPLES / "chelsea.jpg"))).all()
    assert row[2] == [1, 2, 3]


def test_numpy_numbers_and_named_literals_are_constants(cat):
    small = F.gaussian_blur(F.resize("content", np.uint8(4), 2), np.int64(3), np.float32(1.5))
    same = F.gaussian_blur(F.resize("content", 4, 2), lit(3).alias("window"), 1.5)
    tensors = cat.select(
        F.to_tensor(small, list(np.arange(3.0)), range(1, 4)),
        F.to_tensor(same, [0, 1, 2], [1, 2, 3]),
    ).first()
    assert tensors[0] == tensors[1] and tensors[0]["shape"] == [3, 2, 4]


def test_what_is_no_image_is_named(cat):
    row = cat.first()
    for call, value in [
        (ocellus.to_numpy, row),
        (ocellus.to_pil, row.content),
        (ocellus.from_numpy, Image.new("RGB", (1, 1))),
        (ocellus.compare, row),
    ]:
        with pytest.raises(TypeError, match=f"this {type(value).__name__} is no"):
            call(value)


@pytest.mark.parametrize("dtype", ["u1", "<u2", ">u2", "i2", "f4"])
@pytest.mark.parametrize("shape", [(3, 5), (3, 5, 3), (3, 5, 4), (3, 5, 7)])
def test_arrays_come_back_as_they_went(dtype, shape):
    pixels = np.random.default_rng(1).integers(0, 256, shape).astype(dtype)
    for order in ["bgr", "rgb"]:
        assert np.array_equal(ocellus.to_numpy(ocellus.from_numpy(pixels, order), order), pixels)


def test_red_stays_red(spark):
    red = np.array([[[255, 0, 0]]], "u1")
    schema = f"image {ocellus.IMAGE.simpleString()}"
    df = spark.createDataFrame([(ocellus.from_numpy(red, "rgb"),)], schema)
    image, gray = df.select(F.flip("image", "both"), F.gray("image")).first()
    assert ocellus.to_numpy(image).tolist() == [[[0, 0, 255]]]
    assert ocellus.to_pil(image).getpixel((0, 0)) == (255, 0, 0)
    assert ocellus.to_pil(gray).getpixel((0, 0)) == 76
    with pytest.raises(ValueError, match="float64"):
        ocellus.from_numpy(np.zeros((2, 2)))


def test_a_saved_pipeline_loads(cat, tmp_path):
    stages = [
        ImageTransformer(expression="img_decode(content, 'gray')", outputCol="image"),
        ImageTransformer().setExpression("img_canny(image, 100, 200)").setOutputCol("image"),
    ]
    Pipeline(stages=stages).fit(cat).save(str(tmp_path / "model"))
    loaded = PipelineModel.load(str(tmp_path / "model"))
    assert digest(loaded.transform(cat).first().image) == CAT_EDGES


def test_a_kernel_becomes_a_function(spark, cat):
    ocellus.register_kernel(spark, "mine", "", numbers=1)
    assert cat.selectExpr("mine(content, 1)").schema[0].dataType.names == ocellus.IMAGE.names


def test_a_null_image_spoils_no_other_of_its_pandas_batch(spark):
    rows = [(ocellus.from_numpy(np.full((2, 3), 7, "u1")),), (None,)]
    df = spark.createDataFrame(rows, f"image {ocellus.IMAGE.simpleString()}").coalesce(1)

    def total(image):
        try:
            return str(ocellus.to_numpy(image).sum())
        except ValueError as error:
            return str(error)[:17]

    totals = pandas_udf(lambda images: images.apply(total, axis=1), "string")
    assert [row[0] for row in df.select(totals("image")).collect()] == ["42", "the image is NULL"]
