"""What Spark's JVM is started with.

A Spark Connect client has no JVM and no py4j, so what needs them is imported where it is used.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pyspark.find_spark_home import _find_spark_home

DATA = Path(__file__).parent / "data"
EXTENSIONS = "io.ocellus.spark.OcellusExtensions"

# Spark's defaults are thousands of rows, which as images fit no heap. The jar sizes only plain
# Parquet in bytes, and not Arrow's batches, Delta or a stream's sink.
SAFE_ROW_COUNTS = {
    "spark.sql.parquet.columnarReaderBatchSize": "16",
    "spark.sql.inMemoryColumnarStorage.batchSize": "16",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "16",
    "spark.hadoop.parquet.page.size.row.check.min": "1",
    "spark.hadoop.parquet.page.size.row.check.max": "8",
}
# Spark warns of a plan with more than 25 columns, which `show` makes of one pyramid.
WIDE_PLANS = {"spark.sql.debug.maxToStringFields": "1000"}
SYSTEM_DRIVERS = Path("/etc/OpenCL/vendors")
LARGEST_HEAP_MIB = 16 << 10
# On Spark's command line, one of these would replace the list in its files.
LISTS = ("spark.jars", "spark.sql.extensions")


def jar() -> str:
    """The path of the jar for the Spark that PySpark starts, and for its Scala."""
    jars = spark_home() / "jars"
    line = "4"
    if any(jars.glob("spark-core_2.12-3.*.jar")):
        line = "3.5"
    elif any(jars.glob("spark-core_2.13-3.*.jar")):
        line = "3.5_2.13"
    return str(DATA / f"ocellus-spark-{line}.jar")


def spark_home() -> Path:
    home = Path(_find_spark_home())  # type: ignore[no-untyped-call]
    if not (home / "bin/spark-submit").exists():
        raise RuntimeError(f"There is no Spark in {home}. Set SPARK_HOME to one, or unset it")
    return home


def starting_settings(given: Mapping[str, str]) -> dict[str, str]:
    """Starts the JVM, so that Spark itself reads its command line and its files.

    The caller's settings win over those, and those over ours. Lists are joined.
    """
    from py4j.java_gateway import JavaClass
    from pyspark import SparkConf, SparkContext

    at_launch = [(key, value) for key, value in given.items() if key not in LISTS]
    is_first = SparkContext._jvm is None
    SparkContext._ensure_initialized(conf=SparkConf().setAll(at_launch))
    jvm: Any = SparkContext._jvm
    found = dict(SparkConf().getAll())
    ours = SAFE_ROW_COUNTS | WIDE_PLANS
    settings = {key: value for key, value in ours.items() if key not in found} | dict(given)
    if given.get("spark.jars"):
        settings["spark.jars"] = load_jars(jvm, given["spark.jars"])
    lacks_jar = not isinstance(jvm.io.ocellus.spark.Ocellus, JavaClass)
    if lacks_jar:
        loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
        loader.addURL(jvm.java.io.File(jar()).toURI().toURL())

    def joined(key: str, own: str, identity: Callable[[str], object]) -> str:
        items = ",".join([found.get(key, ""), settings.get(key, ""), own]).split(",")
        unique = {identity(item): item for item in filter(None, map(str.strip, items))}
        return ",".join(unique.values())

    as_uri = jvm.org.apache.spark.util.Utils.resolveURI
    settings["spark.jars"] = joined("spark.jars", jar() if lacks_jar else "", as_uri)
    settings["spark.sql.extensions"] = joined("spark.sql.extensions", EXTENSIONS, str)
    if is_first or lacks_jar:
        # The JVM outlives a session that is stopped, and any later one starts from these.
        for key in [*ours, *LISTS]:
            if key in settings:
                jvm.java.lang.System.setProperty(key, str(settings[key]))
    return settings


def load_jars(jvm: Any, jars: str) -> str:
    """Puts them on the driver's class path as spark-submit does, and lists them without globs."""
    spark = jvm.org.apache.spark
    steps = spark.util.DependencyUtils
    conf = spark.SparkConf()
    hadoop = spark.deploy.SparkHadoopUtil.get().newConfiguration(conf)
    listed: str = steps.resolveGlobPaths(jars, hadoop)
    downloads = spark.util.Utils.createTempDir()
    loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
    for local in filter(None, steps.downloadFileList(listed, downloads, conf, hadoop).split(",")):
        steps.addJarToClasspath(local, loader)
    return listed


def prepare_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(os.path.join(home, "bin", "java") if home else "java")
    if not java:
        where = f"JAVA_HOME is {home}, which has no bin/java" if home else "none is on the PATH"
        raise no_java(where)
    flags = [java, "-XX:MaxRAMPercentage=50.0", "-XX:+PrintFlagsFinal", "-version"]
    printed = subprocess.run(flags, capture_output=True, text=True, check=True)
    version, major = re.findall(r' version "((\d+)[^"]*)', printed.stderr)[0]
    # That script may name another Java, which the jar checks itself.
    script = Path(os.environ.get("SPARK_CONF_DIR") or spark_home() / "conf", "spark-env.sh")
    names_java = script.exists() and re.search(rb"(?m)^[^#\n]*JAVA_HOME", script.read_bytes())
    if int(major) < 17 and not names_java:
        raise no_java(f"{java} is {version}")
    # Spark takes this only if no option or setting gives the driver's memory.
    os.environ.setdefault("SPARK_DRIVER_MEMORY", heap(printed.stdout))
    # Importing conda's cv2 makes Java load conda's OpenCL loader, which looks only in conda.
    if any(SYSTEM_DRIVERS.glob("*.icd")):
        os.environ.setdefault("OCL_ICD_VENDORS", str(SYSTEM_DRIVERS))


def no_java(reason: str) -> RuntimeError:
    return RuntimeError(
        f"Ocellus needs Java 17 or later, but {reason}. Install it with "
        "`apt install openjdk-17-jre-headless` or `conda install -c conda-forge openjdk=17`"
    )


def heap(flags: str) -> str:
    """Half of what the JVM sees of this machine or container, up to a size that is ample."""
    half = int(re.findall(r" MaxHeapSize +:?= (\d+)", flags)[0])
    return f"{min(half >> 20, LARGEST_HEAP_MIB)}m"
