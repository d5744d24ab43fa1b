"""From Python's values to the arguments of SQL functions."""

from collections.abc import Sequence

import numpy as np
from pyspark.sql import Column
from pyspark.sql.functions import col, lit

ColumnOrName = Column | str
Number = Column | str | float


def column(value: Number | None) -> Column:
    if isinstance(value, str):
        return col(value)
    return lit(value.item() if isinstance(value, np.generic) else value)


def constant(value: Column | str | float | Sequence[float]) -> Column:
    # Spark makes no literal of a tuple, a range or some of NumPy's types.
    return value if isinstance(value, Column) else lit(np.asarray(value).tolist())


def named(name: str) -> Column:
    """A column whose name may hold dots or backticks."""
    return col("`" + name.replace("`", "``") + "`")
