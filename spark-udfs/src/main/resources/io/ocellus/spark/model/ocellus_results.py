"""Checks a batch's results against their type, and writes them for `ResultColumns.java`."""

from collections.abc import Iterator, Mapping, Sized
from typing import Any

import numpy as np

# For each of Spark's types: NumPy's, and the kinds of number that become it.
NUMBERS = {
    "boolean": ("?", "b"),
    "byte": ("<i1", "iu"),
    "short": ("<i2", "iu"),
    "integer": ("<i4", "iu"),
    "long": ("<i8", "iu"),
    "float": ("<f4", "iuf"),
    "double": ("<f8", "iuf"),
}
NO_NULLS, SOME_NULLS = b"\0", b"\1"


def encode(results: Any, spark_type: Any, rows: int) -> list[bytes]:
    return list(_column(results, spark_type, rows, "the result"))


def _column(values: Any, spark_type: Any, count: int, name: str) -> Iterator[bytes]:
    kind = spark_type.typeName()
    if kind == "struct" and isinstance(values, Mapping):
        yield NO_NULLS
        for field in spark_type.fields:
            column = _field(values, field.name, name)
            yield from _column(column, field.dataType, count, f"{name}'s {field.name}")
        return
    values = _entries(values, name, "an array or a list with an entry for each row")
    if len(values) != count:
        raise ValueError(f"{name} has {len(values)} entries, but the batch has {count} rows")
    if isinstance(values, list) and any(value is None for value in values):
        yield SOME_NULLS + bytes(value is not None for value in values)
        values = [value for value in values if value is not None]
    else:
        yield NO_NULLS
    if kind in NUMBERS:
        yield _numbers(values, spark_type, name)
    elif kind == "struct":
        yield from _structs(values, spark_type, name)
    elif kind == "array":
        yield from _arrays(values, spark_type.elementType, spark_type.containsNull, name)
    elif kind == "map":
        _require(values, Mapping, spark_type, name)
        yield from _arrays([list(value) for value in values], spark_type.keyType, False, name)
        items = [item for value in values for item in value.values()]
        yield from _part(items, spark_type.valueType, spark_type.valueContainsNull, name)
    else:
        _require(values, str if kind == "string" else bytes | bytearray, spark_type, name)
        texts = [value.encode() for value in values] if kind == "string" else values
        yield _lengths(texts) + b"".join(texts)


def _part(values: Any, spark_type: Any, may_be_null: bool, name: str) -> Iterator[bytes]:
    if not may_be_null and any(value is None for value in values):
        raise TypeError(f"{name} has None where its type allows no NULL")
    return _column(values, spark_type, len(values), name)


def _numbers(values: Any, spark_type: Any, name: str) -> bytes:
    target, kinds = NUMBERS[spark_type.typeName()]
    given = np.asarray([_plain(value) for value in values] if isinstance(values, list) else values)
    if given.ndim != 1:
        raise _wrong(name, f"arrays of the shape {given.shape[1:]}", spark_type)
    if given.size and given.dtype.kind not in kinds:
        raise _wrong(name, "str" if given.dtype.kind == "U" else given.dtype.name, spark_type)
    numbers = given.astype(target, copy=False)
    if kinds == "iu" and (numbers != given).any():
        raise _wrong(name, f"the number {given[numbers != given][0]}", spark_type)
    return numbers.tobytes()


def _structs(values: Any, spark_type: Any, name: str) -> Iterator[bytes]:
    _require(values, tuple | Mapping, spark_type, name)
    rows = [_fields(value, spark_type, name) for value in values]
    for place, field in enumerate(spark_type.fields):
        column = [row[place] for row in rows]
        yield from _part(column, field.dataType, field.nullable, f"{name}'s {field.name}")


def _fields(value: Any, spark_type: Any, name: str) -> Any:
    """In the type's order. A dict, a Row or a named tuple goes by its names."""
    if type(value) is not tuple:
        if names := getattr(value, "__fields__", getattr(value, "_fields", None)):
            value = dict(zip(names, value, strict=True))
        if isinstance(value, Mapping):
            return [_field(value, field, name) for field in spark_type.names]
    if len(value) != len(spark_type.names):
        raise _wrong(name, f"a tuple of {len(value)}", spark_type)
    return value


def _arrays(values: Any, element: Any, may_be_null: bool, name: str) -> Iterator[bytes]:
    if isinstance(values, np.ndarray) and values.ndim > 1:
        yield np.full(len(values), values.shape[1], "<i4").tobytes()
        elements: Any = values.reshape(len(values) * values.shape[1], *values.shape[2:])
    else:
        rows = [_entries(value, f"an entry of {name}", "an array or a list") for value in values]
        yield _lengths(rows)
        forms = {(row.dtype, row.shape[1:]) if hasattr(row, "dtype") else None for row in rows}
        are_alike = len(forms) == 1 and None not in forms
        elements = np.concatenate(rows) if are_alike else [item for row in rows for item in row]
    yield from _part(elements, element, may_be_null, name)


def _entries(value: Any, name: str, needed: str) -> Any:
    """As a list, or as an array of numbers."""
    value = _plain(value)
    if isinstance(value, np.ndarray) and value.ndim:
        return value if value.dtype.kind in "biuf" else value.tolist()
    if isinstance(value, list | tuple):
        return list(value)
    raise TypeError(f"{name} is {type(value).__name__}, but must be {needed}")


def _plain(value: Any) -> Any:
    """Any framework's tensor as NumPy's, on the host."""
    if isinstance(value, np.ma.MaskedArray):
        return value.tolist()
    if isinstance(value, (float, int, list, np.ndarray, np.generic)):
        return value
    if hasattr(value, "detach"):
        value = value.detach()
        return (value.float() if "bfloat" in str(value.dtype) else value).cpu().numpy()

    if hasattr(value, "__cuda_array_interface__") and hasattr(value, "get"):
        return value.get()
    return np.asarray(value) if hasattr(value, "__array__") else value


def _field(struct: Mapping[str, Any], field: str, name: str) -> Any:
    if field not in struct:
        raise TypeError(f"{name} has the keys {list(struct)}, but its type needs '{field}'")
    return struct[field]


def _require(values: Any, kind: Any, spark_type: Any, name: str) -> None:
    for value in values:
        if not isinstance(value, kind):
            raise _wrong(name, type(value).__name__, spark_type)


def _lengths(values: list[Sized]) -> bytes:
    return np.array([len(value) for value in values], "<i4").tobytes()


def _wrong(name: str, found: str, spark_type: Any) -> TypeError:
    return TypeError(f"{name} has {found} where its type has {spark_type.simpleString()}")
