"""Most of these need a Python of their own."""

import socket
import subprocess
import sys

import pyspark
import pytest
from conftest import SAMPLES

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


def test_a_session_starts_quietly_and_fits_its_container(tmp_path):
    (tmp_path / "limit").write_text(f"{2 << 30}\n")
    script = """
import pathlib, sys, ocellus
ocellus._launch.CONTAINER_LIMIT = pathlib.Path(sys.argv[1])
print("heap", ocellus.session().conf.get("spark.driver.memory"))
"""
    output = python(script, tmp_path / "limit")
    assert "heap 1024m" in output and "replaced" not in output


def test_a_sites_settings_are_kept_and_a_second_call_changes_what_it_can(monkeypatch, tmp_path):
    (tmp_path / "spark-defaults.conf").write_text(
        "# spark.jars old.jar\nspark.driver.memory 700m\nspark.sql.extensions=a.B,\\\n  c.D\n"
    )
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    script = """
import ocellus
rows = "spark.sql.parquet.columnarReaderBatchSize"
ocellus.session().conf.unset(rows)
conf = ocellus.session({"spark.ocellus.device": "java", "spark.driver.memory": "1g"}).conf
print(*map(conf.get, ["spark.driver.memory", "spark.ocellus.device", rows, "spark.sql.extensions"]))
"""
    assert "700m java 16 a.B,c.D,io.ocellus" in python(script)


def test_a_running_session_takes_a_setting_that_spark_does_not_list(spark):
    assert ocellus.session({"mine.colour": "red"}).conf.get("mine.colour") == "red"


def test_a_stale_spark_home_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SPARK_HOME", str(tmp_path))
    assert f"no Spark in {tmp_path}" in python("from ocellus._command import main; main()")


def test_the_command_runs_a_job(tmp_path):
    output = python("from ocellus._command import main; main()", "canny", SAMPLES, tmp_path / "out")
    assert "4 outputs + 0 errors" in output


@pytest.mark.skipif(pyspark.__version__ < "4", reason="only PySpark 4 ships a Connect server")
def test_functions_and_show_work_over_connect(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    script = """
import sys, ocellus
from ocellus import functions as F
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
"""
    assert "pyspark.sql.connect.dataframe 2 1" in python(script, port, folder)
