"""ocellus.model with small functions for models, on the heap and from an OpenCL device."""

import os
import subprocess
import sys
import zlib

import numpy as np
import pytest
from conftest import SAMPLES
from pyspark.errors import AnalysisException
from pyspark.sql import Row
from pyspark.sql import functions as S

import ocellus
from ocellus import functions as F

FILES = [path.read_bytes() for path in sorted(SAMPLES.glob("*.jpg"))]
TYPES = ["f32", "f16", "bf16", "u8"]


@pytest.fixture(params=["java", "opencl-cpu"])
def device(request, spark):
    spark.conf.set("spark.ocellus.device", request.param)
    yield
    spark.conf.unset("spark.ocellus.device")


@pytest.fixture(scope="module")
def table(spark):
    small = spark.createDataFrame([(file,) for file in FILES], "file binary")
    files = [row[0] for row in small.select(F.encode(F.resize("file", 64, 48), "jpeg")).collect()]
    rows = [(number, files[number % 4]) for number in range(120)]
    return spark.createDataFrame(rows, "id int, content binary").repartition(2).cache()


@pytest.fixture(scope="module")
def witness():
    """Says of each row what the model saw."""

    def load():
        def run(batch):
            rows = [zlib.crc32(row.tobytes()) for row in np.asarray(batch)]
            seen = {"size": len(batch), "process": os.getpid(), "shape": list(batch.shape[1:])}
            return {"crc": rows} | {name: [value] * len(rows) for name, value in seen.items()}

        return run

    return ocellus.model(load, "crc long, size int, process int, shape array<int>", batch_size=12)


def own_crop(type="f32"):
    width = 7 + S.col("id") % 3
    return F.to_tensor(F.crop("content", S.col("id") % 50, S.col("id") % 37, width, 5), type=type)


def crc(tensor):
    return zlib.crc32(ocellus.to_numpy(tensor).tobytes())


def metric(df, name):
    plan = df._jdf.queryExecution().executedPlan()
    while plan.nodeName() != "ImageBatch":
        is_adaptive = plan.nodeName() == "AdaptiveSparkPlan"
        inner = plan.executedPlan() if is_adaptive else None
        plan = inner or (plan.plan() if "QueryStage" in plan.nodeName() else plan.children().head())
    found = plan.metrics().values().toList()
    metrics = [found.apply(place) for place in range(found.size())]
    return next(each.value() for each in metrics if each.name().get() == name)


@pytest.mark.parametrize("type", ["f32", "f16", "u8"])
def test_each_row_gets_its_own_result_from_one_process(table, witness, device, type):
    rows = table.select(witness(own_crop(type)).alias("got"), own_crop(type).alias("t")).collect()

    assert [row.got.crc for row in rows] == [crc(row.t) for row in rows]
    assert [row.got.shape for row in rows] == [row.t.shape for row in rows]
    assert len({row.got.process for row in rows}) == 1
    assert {row.got.size for row in rows} <= {1, 2, 4, 8, 12}


def test_a_stored_tensor_is_taken_too_and_a_broken_one_is_a_bad_row(spark, table, witness):
    for type in ("f32", "f16"):
        stored = table.select(own_crop(type).alias("t")).localCheckpoint()
        rows = stored.select("t", witness("t").alias("got")).collect()
        assert [row.got.crc for row in rows] == [crc(row.t) for row in rows]
    broken = spark.sql("SELECT named_struct('shape', array(2, 2), 'data', array(1F)) AS t")
    assert "but the shape [2, 2]" in broken.select(F.error(witness("t"))).first()[0]


def test_tensors_of_each_type_equal_pytorchs(table, device):
    import torch

    image = F.resize("content", 33, 17)
    # These deviations also give f16's smallest numbers, and its infinity.
    scale = {"mean": [0.4, 0.5, 0.0], "std": [0.23, 9000.0, 1e-5]}
    columns = [F.to_tensor(image, **({} if type == "u8" else scale), type=type) for type in TYPES]
    pixels, *tensors = table.select(image, *columns).first()
    f32, f16, bf16, u8 = map(ocellus.to_numpy, tensors)

    assert np.array_equal(u8, ocellus.to_numpy(pixels, "rgb").transpose(2, 0, 1))
    assert np.array_equal(f16, torch.from_numpy(f32).half().numpy()) and f16.dtype == np.float16
    assert np.array_equal(bf16, torch.from_numpy(f32).bfloat16().float().numpy())
    with pytest.raises(AnalysisException, match="does not scale u8"):
        table.select(F.to_tensor(image, 0.5, type="u8"))


def test_pytorch_and_onnx_runtime_take_batches(table, tmp_path):
    from onnx import TensorProto, helper, save

    shapes = {"x": ["rows", 3, 5, "width"], "y": ["rows", 3]}
    ends = [[helper.make_tensor_value_info(n, TensorProto.FLOAT, s)] for n, s in shapes.items()]
    mean = helper.make_node("ReduceMean", ["x"], ["y"], axes=[2, 3], keepdims=0)
    graph, file = helper.make_graph([mean], "means", *ends), str(tmp_path / "means.onnx")
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), file)

    def load_onnx():
        import onnxruntime

        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
        session = onnxruntime.InferenceSession(file)
        return lambda batch: session.run(None, {"x": np.from_dlpack(batch)})[0]

    def load_torch():
        import torch

        def run(batch):
            tensor = torch.from_dlpack(batch)
            return {"type": [str(tensor.dtype)] * len(batch), "data": tensor.flatten(1)}

        return run

    onnx = ocellus.model(load_onnx, "array<float>")
    torch = ocellus.model(load_torch, "type string, data array<float>")
    tensors = [own_crop(type) for type in TYPES]
    for means, *rest in table.select(onnx(tensors[0]), *tensors, *map(torch, tensors)).collect():
        given, got = [ocellus.to_numpy(each) for each in rest[:4]], rest[4:]
        assert np.allclose(means, given[0].mean((1, 2)), atol=1e-6)
        assert [each.type[6:] for each in got] == ["float32", "float16", "bfloat16", "uint8"]
        assert [each.data for each in got] == [each.ravel().tolist() for each in given]


def test_it_shares_the_decode_is_spared_by_a_filter_and_feeds_functions(table, device, tmp_path):
    log = tmp_path / "rows"

    def load():
        def run(batch):
            with open(log, "ab") as file:
                file.write(b"." * len(batch))
            return [[(3, 4), (int(row.max()) % 20, 0)] for row in np.asarray(batch)]

        return run

    detect = ocellus.model(load, "array<struct<x: int, y: int>>")
    tensor = F.to_tensor("content", type="u8")
    crops = S.transform(detect(tensor), lambda box: F.crop("content", box.x, box.y, 6, 5))
    bright = F.stats("content").mean > 100
    df = table.where(bright).select(F.decode("content"), crops, F.canny("content", 100, 200))
    rows = df.collect()

    assert 0 < len(rows) < 120 and log.stat().st_size == len(rows)
    boxes = table.select("id", detect(tensor).alias("boxes")).where("boxes[0].x = 3")
    assert len(boxes.select("id", S.explode("boxes")).orderBy("col.x").collect()) == 240
    assert log.stat().st_size == len(rows) + 120
    assert (
        metric(df, "files decoded on the device") + metric(df, "files decoded on the host") == 120
    )
    for image, (first, second), _ in rows:
        pixels = ocellus.to_numpy(image)
        left = pixels.max() % 20
        assert np.array_equal(ocellus.to_numpy(first), pixels[4:9, 3:9])
        assert np.array_equal(ocellus.to_numpy(second), pixels[:5, left : left + 6])


def test_a_model_runs_on_each_element_and_where_rows_go_one_at_a_time(table, witness, device):
    def crop(x):
        return F.to_tensor(F.crop("content", x, 0, 4, 4))

    places = S.array(S.col("id") % 9, S.lit(20))
    each = S.transform(places, lambda x: S.struct(crop(x).alias("t"), witness(crop(x)).crc))
    by_spark = S.exists(places, lambda x: witness(crop(x)).crc == witness(crop(20)).crc)
    for found, is_among in table.where("id < 9").select(each, by_spark).collect():
        assert [item[1] for item in found] == [crc(item.t) for item in found] and is_among


def test_a_bad_image_is_a_bad_row_and_never_reaches_the_model(spark, device, tmp_path):
    log = tmp_path / "rows"

    def load():
        def run(batch):
            with open(log, "ab") as file:
                file.write(b"." * len(batch))
            return [b"seen"] * len(batch)

        return run

    model = ocellus.model(load, "binary")
    files = [FILES[0], FILES[1][:9000], b"text", None]
    df = spark.createDataFrame([(file,) for file in files], "content binary")
    tensor = F.to_tensor(F.resize("content", 8, 8))
    wanted = [b"seen", None, None, None]

    assert [row[0] for row in df.select(F.try_img(model(tensor))).collect()] == wanted
    assert [row[0] for row in df.select(model(F.try_img(tensor))).collect()] == wanted
    spark.conf.set("spark.ocellus.onError", "null")
    try:
        assert [row[0] for row in df.select(model(tensor)).collect()] == wanted
    finally:
        spark.conf.unset("spark.ocellus.onError")
    assert log.stat().st_size == 3
    with pytest.raises(Exception, match="BadImageException"):
        df.select(model(tensor)).collect()


def test_results_of_every_type_arrive(table):
    row = {
        "flag": True,
        "numbers": Row(c=-(2**31), a=-128, b=300, d=2**62),
        "reals": np.ma.array([0.5, 1, np.inf], mask=[0, 1, 0]),
        "grid": np.arange(6).reshape(2, 3),
        "text": "größe 猫",
        "bytes": b"\0\xff",
        "counts": {"cat": [1], "dog": [], "none": None},
        "nothing": None,
    }
    returns = (
        "flag boolean, numbers struct<a: byte, b: short, c: int, d: long>, reals array<double>, "
        "grid array<array<float>>, text string, bytes binary, counts map<string, array<int>>, "
        "nothing array<string>"
    )

    def run(batch):
        return [row if tensor.shape[2] == 7 else None for tensor in np.asarray(batch)]

    got = dict(table.select("id", ocellus.model(lambda: run, returns)(own_crop())).collect())

    assert got[1] is None
    numbers = {
        "numbers": row["numbers"].asDict(),
        "grid": row["grid"].tolist(),
        "reals": [0.5, None, np.inf],
    }
    assert got[0].asDict(recursive=True) == row | numbers


def test_it_works_in_sql_and_in_streams(spark, table, witness, folder, tmp_path):
    witness.register(spark, "witness")
    table.createOrReplaceTempView("files")
    tensor = "img_to_tensor(img_resize(content, 5, 4))"
    query = f"SELECT witness({tensor}).crc, first({tensor}), count(*) FROM files GROUP BY 1"
    assert [(got == crc(t), n) for got, t, n in spark.sql(query).collect()] == [(True, 30)] * 4

    stream = spark.readStream.format("ocellus").load(str(SAMPLES))
    results = stream.selectExpr(f"witness({tensor}).crc", f"{tensor} AS t").writeStream
    run = results.format("memory").queryName("streamed").option("checkpointLocation", str(tmp_path))
    run.trigger(availableNow=True).start().awaitTermination()
    assert [got == crc(t) for got, t in spark.table("streamed").collect()] == [True] * 4


def test_it_has_the_py_files_and_broadcasts_and_may_be_large(spark, table, tmp_path):
    (tmp_path / "beside_the_model.py").write_text("NUMBER = 1")
    spark.sparkContext.addPyFile(str(tmp_path / "beside_the_model.py"))
    shared, weights = spark.sparkContext.broadcast(20), np.full(400_000, 300)

    def load():
        from beside_the_model import NUMBER

        print("a model may print")
        return lambda batch: [NUMBER + shared.value + weights[-1]] * len(batch)

    assert table.select(ocellus.model(load, "int")(own_crop())).distinct().collect() == [(321,)]


def test_a_session_that_is_switched_on_later_runs_models_too(tmp_path):
    script = f"""
import ocellus
from pyspark.sql import SparkSession
spark = SparkSession.builder.config("spark.jars", ocellus.jar()).master("local[1]").getOrCreate()
ocellus.register(spark)
ocellus.model(lambda: lambda batch: [batch.shape[1]] * len(batch), "int").register(spark, "planes")
photos = spark.read.format("ocellus").load({str(SAMPLES)!r})
print(photos.selectExpr("sum(planes(img_to_tensor(content)))").first()[0])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split() == [b"12"]


def test_tensors_are_written_as_npy_files(table, tmp_path):
    types = {type: own_crop(type).alias(f"{type}.npy") for type in ("f16", "u8")}
    rows = table.where("id = 5").select(S.lit("row").alias("key"), *types.values())
    rows.write.format("ocellus").save(str(tmp_path / "out"))
    for type, tensor in zip(types, rows.first()[1:], strict=True):
        stored, wanted = np.load(tmp_path / f"out/row.{type}.npy"), ocellus.to_numpy(tensor)
        assert np.array_equal(stored, wanted) and stored.dtype == wanted.dtype


def test_a_wrong_call_is_refused_before_it_runs(table, witness):
    with pytest.raises(AnalysisException, match="takes a tensor.*but is given an image"):
        table.select(witness(F.decode("content")))
    with pytest.raises(AnalysisException, match="cannot return DATE"):
        table.select(ocellus.model(list, "array<date>")(own_crop()))
    with pytest.raises(ValueError, match="batch_size is 0"):
        ocellus.model(list, "int", batch_size=0)


def test_a_write_is_resumed_only_with_the_same_model_or_name(table, tmp_path):
    def write(folder, model, rows):
        results = table.where(S.col("id") < rows).select(
            S.col("id").cast("string").alias("key"), model(F.to_tensor("content")).alias("txt")
        )
        results.write.format("ocellus").option("resume", True).save(str(tmp_path / folder))
        return sorted(path.read_text() for path in (tmp_path / folder).glob("*.txt"))

    def saying(word, name=None):
        return ocellus.model(lambda: lambda batch: [word] * len(batch), "string", name=name)

    old = saying("old")
    assert write("unnamed", old, 1) == ["old"]
    with pytest.raises(Exception, match="A model that has no name counts as changed"):
        write("unnamed", saying("new"), 2)
    assert write("unnamed", old, 2) == ["old", "old"]

    assert write("named", saying("old", "first"), 1) == ["old"]
    with pytest.raises(Exception, match="that of 'txt' has changed"):
        write("named", saying("new", "second"), 2)
    assert write("named", saying("old", "first"), 2) == ["old", "old"]
