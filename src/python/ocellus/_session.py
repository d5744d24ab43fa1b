"""Starts Spark with Ocellus, or switches it on in a running session."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyspark
from py4j.java_gateway import JavaClass
from pyspark.sql import SparkSession

DATA = Path(__file__).parent / "data"
EXTENSIONS = "io.ocellus.spark.OcellusExtensions"

# Spark's defaults for these are thousands of rows, which as images fit no heap.
SAFE_ROW_COUNTS = {
    "spark.sql.parquet.columnarReaderBatchSize": "16",
    "spark.sql.inMemoryColumnarStorage.batchSize": "16",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "16",
    "spark.hadoop.parquet.page.size.row.check.min": "1",
    "spark.hadoop.parquet.page.size.row.check.max": "8",
}
# Spark warns of a plan with more than 25 columns, which `show` makes of one pyramid.
WIDE_PLANS = {"spark.sql.debug.maxToStringFields": "1000"}
LARGEST_HEAP_MIB = 16 << 10
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def jar() -> str:
    """The path of the jar for the installed PySpark."""
    line = "3.5" if pyspark.__version__.startswith("3.") else "4"
    return str(DATA / f"ocellus-spark-{line}.jar")


def session(config: Mapping[str, str] | None = None) -> SparkSession:
    """A session with Ocellus on, and with a heap and batch sizes that are safe for pixels.

    `config` holds Spark settings, such as `spark.master` or `spark.ocellus.device`, which win
    over ours. If a session is running, Ocellus is switched on in that one.
    """
    given = dict(config or {})
    spark = SparkSession.getActiveSession()
    if spark is None and "spark.remote" not in given and "SPARK_REMOTE" not in os.environ:
        require_java()
        settings = {"spark.driver.memory": heap(), **SAFE_ROW_COUNTS, **WIDE_PLANS, **given}
        for key, ours in [("spark.jars", jar()), ("spark.sql.extensions", EXTENSIONS)]:
            settings[key] = f"{given[key]},{ours}" if given.get(key) else ours
        given = settings
    spark = SparkSession.builder.config(map=dict(given)).getOrCreate()
    register(spark)
    return spark


def register(spark: SparkSession) -> None:
    """Switches Ocellus on in a running session, or says which setting that session lacks."""
    if is_classic(spark):
        _entry_point(spark).register(spark._jsparkSession)
    elif not spark.catalog.functionExists("img_decode"):
        raise RuntimeError(
            "The Spark Connect server has no Ocellus. Start it with the Ocellus jar in "
            f"spark.jars, and with spark.sql.extensions={EXTENSIONS}"
        )


def register_kernel(
    spark: SparkSession, name: str, source: str, images: int = 1, numbers: int = 0
) -> None:
    """Turns OpenCL C into a SQL function of this many images, and then this many numbers."""
    if not is_classic(spark):
        raise RuntimeError("Only the driver can register a kernel, and a Connect client is not it")
    _entry_point(spark).registerKernel(spark._jsparkSession, name, source, images, numbers)


def is_classic(spark: SparkSession) -> bool:
    return not type(spark).__module__.startswith("pyspark.sql.connect")


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(os.path.join(home, "bin", "java") if home else "java"):
        where = f"JAVA_HOME is {home}, which has no bin/java" if home else "none is on the PATH"
        raise RuntimeError(
            f"Spark needs Java 17 or later, but {where}. Install it with "
            "`apt install openjdk-17-jre-headless` or `conda install -c conda-forge openjdk=17`"
        )


def heap() -> str:
    """Half of this machine's or this container's memory, up to a size that is ample."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if CONTAINER_LIMIT.exists() and (limit := CONTAINER_LIMIT.read_text().strip()) != "max":
        memory = min(memory, int(limit))
    return f"{min(memory >> 21, LARGEST_HEAP_MIB)}m"


def _entry_point(spark: SparkSession) -> Any:
    jvm: Any = spark._jvm
    found = jvm.io.ocellus.spark.Ocellus
    if not isinstance(found, JavaClass):
        raise RuntimeError(
            f"This session was started without the setting spark.jars={jar()}, which a running "
            "JVM cannot take. Restart Python and set it, or call ocellus.session() first"
        )
    return found
