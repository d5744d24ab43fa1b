"""What Spark's JVM is started with."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from pyspark.find_spark_home import _find_spark_home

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
SYSTEM_DRIVERS = Path("/etc/OpenCL/vendors")
LARGEST_HEAP_MIB = 16 << 10
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def jar() -> str:
    """The path of the jar for the Spark that PySpark starts."""
    line = "3.5" if any(spark_home().glob("jars/spark-core_*-3.*.jar")) else "4"
    return str(DATA / f"ocellus-spark-{line}.jar")


def spark_home() -> Path:
    home = Path(_find_spark_home())  # type: ignore[no-untyped-call]
    if not (home / "bin/spark-submit").exists():
        raise RuntimeError(f"There is no Spark in {home}. Set SPARK_HOME to one, or unset it")
    return home


def starting_settings(given: Mapping[str, str]) -> dict[str, str]:
    """The caller's settings win over the site's, and those over ours. Lists are joined."""
    ours = {"spark.driver.memory": heap(), **SAFE_ROW_COUNTS, **WIDE_PLANS}
    site = site_settings()
    settings = {key: value for key, value in ours.items() if key not in site} | dict(given)
    for key, item in [("spark.jars", jar()), ("spark.sql.extensions", EXTENSIONS)]:
        others = given.get(key, site.get(key))
        settings[key] = f"{others},{item}" if others else item
    return settings


def site_settings() -> dict[str, str]:
    file = Path(os.environ.get("SPARK_CONF_DIR") or spark_home() / "conf", "spark-defaults.conf")
    text = re.sub(r"\\\n\s*", "", file.read_text("utf-8")) if file.exists() else ""
    return dict(re.findall(r"(?m)^\s*(spark\.[^\s=:]+)[ \t=:]+(.*?)\s*$", text))


def prepare_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(os.path.join(home, "bin", "java") if home else "java"):
        where = f"JAVA_HOME is {home}, which has no bin/java" if home else "none is on the PATH"
        raise RuntimeError(
            f"Spark needs Java 17 or later, but {where}. Install it with "
            "`apt install openjdk-17-jre-headless` or `conda install -c conda-forge openjdk=17`"
        )
    # Importing conda's cv2 makes Java load conda's OpenCL loader, which looks only in conda.
    if any(SYSTEM_DRIVERS.glob("*.icd")):
        os.environ.setdefault("OCL_ICD_VENDORS", str(SYSTEM_DRIVERS))


def heap() -> str:
    """Half of this machine's or this container's memory, up to a size that is ample."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if CONTAINER_LIMIT.exists() and (limit := CONTAINER_LIMIT.read_text().strip()) != "max":
        memory = min(memory, int(limit))
    return f"{min(memory >> 21, LARGEST_HEAP_MIB)}m"
