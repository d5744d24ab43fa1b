"""The `ocellus` command: the jar's jobs, through the installed PySpark's spark-submit."""

import os
import sys

from ocellus._launch import DATA, jar, prepare_java, spark_home


def main() -> None:
    try:
        prepare_java()
        home = os.environ["SPARK_HOME"] = str(spark_home())
    except RuntimeError as missing:
        sys.exit(f"ocellus: {missing}")
    submit = os.path.join(home, "bin", "spark-submit")
    logging = f"-Dlog4j2.configurationFile={(DATA / 'log4j2.properties').as_uri()}"
    os.execv(submit, [submit, "--driver-java-options", logging, jar(), *sys.argv[1:]])
