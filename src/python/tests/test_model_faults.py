"""What becomes of a query and of the model's process when either goes wrong."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyspark
import pytest
from conftest import SAMPLES
from pyspark.sql import functions as S

import ocellus
from ocellus import functions as F

TENSOR = "img_to_tensor(img_resize(content, 8, 8))"


@pytest.fixture(scope="module")
def tensors(spark):
    photos = spark.read.format("ocellus").load(str(SAMPLES)).selectExpr(f"{TENSOR} AS t")
    return photos.crossJoin(spark.range(16)).repartition(2).localCheckpoint()


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_gone(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(") ")[-1].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


def shared_memory(process):
    lines = Path(f"/proc/{process}/maps").read_text().splitlines()
    return {line.split()[4] for line in lines if "memfd:ocellus-model" in line}


def test_an_exception_fails_the_query_with_its_traceback(tensors):
    def load_badly():
        raise FileNotFoundError("no weights")

    def run_badly(batch):
        return 1 / 0

    with pytest.raises(
        Exception, match="(?s)'load_badly' could not be loaded: File.*in load_badly"
    ):
        tensors.select(F.try_img(ocellus.model(load_badly, "int")("t"))).collect()
    with pytest.raises(Exception, match="(?s)failed: ZeroDivisionError.*Traceback.*in run_badly"):
        tensors.select(F.try_img(ocellus.model(lambda: run_badly, "int")("t"))).collect()


@pytest.mark.parametrize(
    "returns, result, message",
    [
        ("int", [1, 2], "the result has 2 entries, but the batch has 1 rows"),
        ("int", None, "the result is NoneType, but must be an array or a list"),
        ("int", [0.5], "the result has float64 where its type has int"),
        ("byte", [200], "the result has the number 200 where its type has tinyint"),
        ("array<float>", np.ones((1, 4, 1)), r"has arrays of the shape \(1,\) where its type has"),
        (
            "a int, b string",
            {"a": [1], "b": [2]},
            "the result's b has int where its type has string",
        ),
        ("a int, b int", {"a": [1]}, r"has the keys \['a'\], but its type needs 'b'"),
    ],
)
def test_a_wrong_result_is_named(tensors, returns, result, message):
    model = ocellus.model(lambda: lambda batch: result, returns, batch_size=1)
    with pytest.raises(Exception, match=message):
        tensors.select(model("t")).collect()


def test_large_results_do_not_fill_a_small_heap(tmp_path):
    script = f"""
import numpy as np, ocellus
from ocellus import functions as F
from pyspark.sql import functions as S
spark = ocellus.session({{
    "spark.master": "local[2]", "spark.driver.memory": "600m", "spark.ocellus.device": "opencl-cpu"
}})
depth = ocellus.model(lambda: lambda batch: np.ones((len(batch), 1 << 18), "f4"), "array<float>")
image = ocellus.from_numpy(np.zeros((9, 9), "u1"))
rows = spark.createDataFrame([(image,)] * 2000, "image {ocellus.IMAGE.simpleString()}")
print(rows.select(S.sum(S.array_max(depth(F.to_tensor("image"))))).first()[0])
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"2000.0"
    )


def test_models_stay_loaded_while_their_task_goes_a_row_at_a_time(tensors):
    models = [ocellus.model(lambda: lambda b: [os.getpid()] * len(b), "int") for _ in range(4)]
    each = S.aggregate(
        S.array("t"),
        S.array().cast("array<int>"),
        lambda _, t: S.array(*(model(t) for model in models)),
    )
    assert tensors.limit(3).select(each).distinct().count() == 1


def test_a_model_that_is_registered_again_has_what_it_captures_then(spark, tensors):
    number = [0]
    model = ocellus.model(lambda: lambda batch: number * len(batch), "int", name="constant")
    for value in (1, 2):
        number[0] = value
        model.register(spark, "constant")
        assert tensors.selectExpr("constant(t)").first()[0] == value


def test_a_batch_is_halved_until_it_fits(tensors):
    def load():
        refusals = []

        def run(batch):
            time.sleep(0.2)
            if len(batch) > 5:
                refusals.append(len(batch))
                raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB")
            return [(row.max(), refusals) for row in np.asarray(batch)]

        return run

    model = ocellus.model(load, "most float, refusals array<int>")
    rows = tensors.selectExpr("t", "array_max(t.data)").withColumn("t", model("t")).collect()

    assert [got.most for got, _ in rows] == [most for _, most in rows]
    refusals = max(got.refusals for got, _ in rows)
    assert refusals == [refusals[0] >> halved for halved in range(len(refusals))]
    assert refusals[-1] == 8


def test_a_process_that_is_killed_or_hangs_fails_its_task_and_is_started_again(
    spark, tensors, tmp_path
):
    order = tmp_path / "order"

    def run(batch):
        if order.read_text() == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(1000 if order.read_text() == "hang" else 0)
        return [os.getpid()] * len(batch)

    model = ocellus.model(lambda: run, "int")

    def processes(wish):
        order.write_text(wish)
        return {row[0] for row in tensors.select(model("t")).collect()}

    spark.conf.set("spark.ocellus.model.timeout", "8s")
    try:
        (first,) = processes("work")
        assert processes("work") == {first}
        with pytest.raises(Exception, match="lost its process, which was killed"):
            processes("die")
        (second,) = processes("work")
        with pytest.raises(Exception, match="took more than 8 s for a batch"):
            processes("hang")
        eventually(lambda: is_gone(second))
        assert processes("work").isdisjoint({first, second})
    finally:
        spark.conf.unset("spark.ocellus.model.timeout")


def stuck_model(note):
    """It starts a child, notes both processes, and then never lets another thread run."""

    def run(batch):
        import ctypes

        child = subprocess.Popen(["sleep", "1000"])
        Path(f"{note}.new").write_text(f"{os.getpid()} {child.pid}")
        os.rename(f"{note}.new", note)
        ctypes.PyDLL(None).sleep(1000)

    return ocellus.model(lambda: run, "int")


def test_a_cancelled_query_leaves_no_process_and_no_shared_memory(spark, tensors, tmp_path):
    note, executor = tmp_path / "note", spark._jvm.java.lang.ProcessHandle.current().pid()
    with ThreadPoolExecutor() as threads:
        query = threads.submit(tensors.select(stuck_model(note)("t")).collect)
        eventually(note.exists)
        process, child = note.read_text().split()
        memory = shared_memory(process)
        assert memory & shared_memory(executor)
        spark.sparkContext.cancelAllJobs()
        assert "cancelled" in str(query.exception())
    eventually(lambda: is_gone(process) and is_gone(child) and not memory & shared_memory(executor))


def test_each_executor_has_one_process_on_its_card_which_ends_when_that_is_killed(tmp_path):
    discovery = tmp_path / "cards"
    discovery.write_text("""#!/bin/sh\necho '{"name": "gpu", "addresses": ["3", "5"]}'""")
    discovery.chmod(0o755)
    script = f"""
import ctypes, os, signal, sys, ocellus
spark = ocellus.session({{
    "spark.master": "local-cluster[1,2,1024]", "spark.ui.enabled": "false",
    "spark.executor.cores": "1", "spark.executor.memory": "512m", "spark.ocellus.device": "java",
    "spark.worker.resource.gpu.amount": "2",
    "spark.worker.resource.gpu.discoveryScript": sys.argv[1],
    "spark.executor.resource.gpu.amount": "1", "spark.task.resource.gpu.amount": "1",
    "spark.scheduler.minRegisteredResourcesRatio": "1", "spark.cores.max": "2",
}})
def run(batch):
    return [(os.getpid(), os.getppid(), os.environ["CUDA_VISIBLE_DEVICES"])] * len(batch)
ocellus.model(lambda: run, "process int, executor int, card string").register(spark, "where")
photos = spark.read.format("ocellus").load({str(SAMPLES)!r}).repartition(4)
found = {{row[0] for row in photos.selectExpr("`where`({TENSOR})").collect()}}
for each in found:
    print(each.process, each.card)
    os.kill(each.executor, signal.SIGKILL)
"""
    environment = os.environ | {
        "SPARK_HOME": str(ocellus._launch.spark_home()),
        "SPARK_SCALA_VERSION": "2.12" if pyspark.__version__ < "4" else "2.13",
    }
    ran = subprocess.run(
        [sys.executable, "-c", script, discovery],
        env=environment,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    processes, cards = zip(*map(str.split, ran.stdout.splitlines()), strict=True)
    assert sorted(cards) == ["3", "5"]
    eventually(lambda: all(map(is_gone, processes)))


def test_tensors_that_the_device_loses_are_made_again(spark, tmp_path):
    hold, held = tmp_path / "hold", tmp_path / "held"

    def load():
        def run(batch):
            while hold.exists():
                held.touch()
                time.sleep(0.05)
            return np.asarray(batch).max((1, 2, 3))

        return run

    runtime = spark._jvm.io.ocellus.runtime
    photos = spark.read.format("ocellus").load(str(SAMPLES)).crossJoin(spark.range(30))
    tensor = F.to_tensor(F.crop("content", "id", "id", 2, 2))
    model = ocellus.model(load, "float", batch_size=4)
    pairs = photos.select(model(tensor), F.stats(F.crop("content", "id", "id", 2, 2)).max)
    spark.conf.set("spark.ocellus.device", "opencl-cpu")
    try:
        wanted = pairs.collect()
        contexts = runtime.Context.createdCount()
        hold.touch()
        with ThreadPoolExecutor() as threads:
            query = threads.submit(pairs.alias("again").collect)
            eventually(held.exists)
            for context in runtime.Context.open():
                context.retire()
            spark._jvm.io.ocellus.schedule.Arena.evictAll()
            hold.unlink()
            assert query.result() == wanted
    finally:
        spark.conf.unset("spark.ocellus.device")
    assert [round(255 * got) for got, _ in wanted] == [most for _, most in wanted]
    assert runtime.Context.createdCount() == contexts + 1
