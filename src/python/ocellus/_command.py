"""The `ocellus` command: the jar's jobs, through the installed PySpark's spark-submit."""

import os
import sys

import pyspark

from ocellus._session import DATA, heap, jar, require_java


def main() -> None:
    try:
        require_java()
    except RuntimeError as missing:
        sys.exit(f"ocellus: {missing}")
    home = os.environ.setdefault("SPARK_HOME", os.path.dirname(pyspark.__file__))
    submit = os.path.join(home, "bin", "spark-submit")
    logging = f"-Dlog4j2.configurationFile={(DATA / 'log4j2.properties').as_uri()}"
    options = ["--driver-memory", heap(), "--driver-java-options", logging]
    os.execv(submit, [submit, *options, jar(), *sys.argv[1:]])
