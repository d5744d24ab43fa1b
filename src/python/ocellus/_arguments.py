"""From Python's values to the arguments of SQL functions."""

from collections.abc import Sequence

from pyspark.sql import Column
from pyspark.sql.functions import col, lit

ColumnOrName = Column | str
Number = Column | str | float


def column(value: Number | None) -> Column:
    return col(value) if isinstance(value, str) else lit(value)


def constant(value: str | float | Sequence[float]) -> Column:
    return lit(list(value) if isinstance(value, tuple) else value)


def named(name: str) -> Column:
    """A column whose name may hold dots or backticks."""
    return col("`" + name.replace("`", "``") + "`")
