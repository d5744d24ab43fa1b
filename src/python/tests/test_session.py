"""Most of these need a Python of their own."""

import socket
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pyspark
import pytest

import ocellus


def python(script, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=240,
    )
    return done.stdout + done.stderr


def test_a_missing_java_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert "apt install openjdk-17" in python("import ocellus; ocellus.session()")


def test_a_session_without_the_jar_is_told_the_setting():
    script = "import ocellus; ocellus.register(ocellus._session.SparkSession.builder.getOrCreate())"
    assert "without the setting spark.jars=/" in python(script)


def test_a_session_starts_quietly_and_fits_what_the_jvm_may_use(monkeypatch):
    # This process's own session has set it.
    monkeypatch.delenv("SPARK_DRIVER_MEMORY", raising=False)
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:MaxRAM=2g")
    output = python("import ocellus; print(ocellus.session().conf.get('spark.driver.memory'))")
    assert "1024m" in output and "replaced" not in output


def test_what_spark_submit_was_given_wins(tmp_path):
    (tmp_path / "job.py").write_text("""
import ocellus
spark = ocellus.session({"spark.jars": __file__.replace("job.py", "mine.jar")})
print("rows", spark.conf.get("spark.sql.parquet.columnarReaderBatchSize"))
print("jars", [path.rsplit("/")[-1] for path in spark.conf.get("spark.jars").split(",")])
""")
    ZipFile(tmp_path / "mine.jar", "w").close()
    rows = "spark.sql.parquet.columnarReaderBatchSize=4"
    words = ["spark-submit", "--jars", ocellus.jar(), "--conf", rows, tmp_path / "job.py"]
    output = subprocess.run(words, capture_output=True, text=True, timeout=240).stdout
    assert f"rows 4\njars {[Path(ocellus.jar()).name, 'mine.jar']}" in output


@pytest.mark.skipif(pyspark.__version__ < "4", reason="only PySpark 4 has a client of its own")
def test_the_package_needs_no_py4j():
    script = """
import sys
sys.modules.update(dict.fromkeys(["py4j", "pyspark.core"]))
import ocellus.functions, ocellus.ml
print("imported")
"""
    assert "imported" in python(script)


def test_a_sites_settings_are_kept_and_a_second_call_changes_what_it_can(monkeypatch, tmp_path):
    ZipFile(tmp_path / "site.jar", "w").close()
    (tmp_path / "spark-defaults.conf").write_text(
        "# spark.jars old.jar\nspark.driver.memory 700m\nspark.sql.extensions=a.B,\\\n  c.D\n"
        f"spark.jars file\\://{tmp_path}/site.jar\n"
    )
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    script = """
import ocellus
rows = "spark.sql.parquet.columnarReaderBatchSize"
ocellus.session().stop()
ocellus.session({"spark.sql.extensions": "e.F"}).conf.unset(rows)
conf = ocellus.session({"spark.ocellus.device": "java", "spark.driver.memory": "1g"}).conf
print(*map(conf.get, ["spark.driver.memory", "spark.ocellus.device", rows, "spark.sql.extensions"]))
print(conf.get("spark.jars"), ocellus.session().sql("SELECT img_error(x'')").first()[0])
"""
    output = python(script)
    assert "700m java 16 a.B,c.D,io.ocellus.spark.OcellusExtensions,e.F" in output
    assert f"/site.jar,{ocellus.jar()} the file is empty" in output


def test_the_callers_jars_join_the_sites_and_the_driver_loads_both(monkeypatch, tmp_path):
    for name in ["site", "mine"]:
        with ZipFile(tmp_path / f"{name}.jar", "w") as archive:
            archive.writestr(f"{name}.txt", "")
    (tmp_path / "spark-defaults.conf").write_text(f"spark.jars {tmp_path}/site.jar\n")
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    script = """
import sys, ocellus
spark = ocellus.session({"spark.jars": sys.argv[1]})
loader = spark._jvm.java.lang.Thread.currentThread().getContextClassLoader()
print([path.rsplit("/")[-1] for path in spark.conf.get("spark.jars").split(",")])
print([loader.getResource(name) is not None for name in ["site.txt", "mine.txt"]])
"""
    output = python(script, tmp_path / "m*.jar")
    assert f"{['site.jar', 'mine.jar', Path(ocellus.jar()).name]}\n[True, True]" in output


def test_a_plain_session_after_ours_has_each_jar_once_and_the_functions(tmp_path):
    ZipFile(tmp_path / "mine.jar", "w").close()
    script = """
import sys, ocellus
from pyspark.sql import SparkSession
ocellus.session({"spark.jars": sys.argv[1]}).stop()
spark = SparkSession.builder.getOrCreate()
jars = [path.rsplit("/")[-1] for path in spark.conf.get("spark.jars").split(",")]
rows = spark.conf.get("spark.sql.parquet.columnarReaderBatchSize")
print(jars, rows, spark.sql("SELECT img_error(x'')").first()[0])
"""
    output = python(script, tmp_path / "mine.jar")
    assert f"{['mine.jar', Path(ocellus.jar()).name]} 16 the file is empty" in output


def test_a_running_session_takes_a_setting_that_spark_does_not_list(spark):
    assert ocellus.session({"mine.colour": "red"}).conf.get("mine.colour") == "red"


@pytest.mark.parametrize(
    ("core", "line"), [("2.12-3.5.5", "3.5"), ("2.13-3.5.5", "3.5_2.13"), ("2.13-4.0.0", "4")]
)
def test_the_jar_is_that_of_sparks_version_and_scala(monkeypatch, tmp_path, core, line):
    for name in ["bin/spark-submit", f"jars/spark-core_{core}.jar"]:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    built_for = ZipFile(ocellus.jar()).read("io/ocellus/spark/platform/build.properties")
    assert built_for.decode().strip() == f"line={line}"


@pytest.mark.skipif(pyspark.__version__ < "4", reason="only PySpark 4 ships a Connect server")
def test_functions_show_and_models_work_over_connect(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    script = """
import sys, tempfile, ocellus
from pathlib import Path
from ocellus import functions as F
from pyspark.sql.functions import expr
from pyspark.sql.connect.session import SparkSession
port, folder = sys.argv[1:]
ocellus.session({
    "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.connect.grpc.binding.port": port,
})
import os; os.environ["SPARK_CONNECT_MODE_ENABLED"] = "1"
spark = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
SparkSession._active_session.session = spark
assert ocellus.session() is spark
df = spark.read.format("ocellus").load(folder).select(F.canny("content", 100, 200))
html = ocellus.to_html(df)
print(type(df).__module__, html.count("<img"), html.count("the file is empty"))
(module := Path(tempfile.mkdtemp(), "of_the_client.py")).write_text("run = lambda b: [7] * len(b)")
spark.addArtifact(str(module), pyfile=True)
model = ocellus.model(lambda: __import__("of_the_client").run, "int").register(spark, "seven")
cat = spark.read.format("ocellus").load(folder).where("key = 'cat.jpg'")
both = model(F.to_tensor("content")), expr("seven(img_to_tensor(content))")
print(*cat.select(*both).first(), cat.select(*both)._explain_string().count("EvalPython"))
"""
    assert "pyspark.sql.connect.dataframe 2 1\n7 7 0" in python(script, port, folder)
