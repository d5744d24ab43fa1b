"""What a model is called with."""

import ctypes
import math
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from ocellus_memory import CardMemory, Memory

# NumPy has no bf16, so it carries those bits as integers.
TYPES = {"f32": "<f4", "f16": "<f2", "bf16": "<u2", "u8": "|u1"}

# DLPack's numbers, and where a DLTensor has its device's kind and its type's.
CPU, CUDA, BFLOAT = 1, 2, 4
DEVICE_AT, TYPE_AT = 8, 20

_capsule_address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Batch:
    """Tensors of one shape, for `torch.from_dlpack`, `numpy.asarray` and the like.

    They are not copied, and later batches overwrite them.
    """

    def __init__(self, memory: Memory, offset: int, type: str, shape: tuple[int, ...]) -> None:
        self.type, self.shape = type, shape
        self._memory, self._offset = memory, offset
        self.row_bytes = math.prod(shape[1:]) * np.dtype(TYPES[type]).itemsize

    def __len__(self) -> int:
        return self.shape[0]

    def part(self, start: int, most: int) -> "Batch":
        shape = (min(most, len(self) - start), *self.shape[1:])
        return Batch(self._memory, self._offset + start * self.row_bytes, self.type, shape)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA if self._memory.on_card else CPU, 0

    def __dlpack__(self, *, dl_device: Any = None, copy: Any = None, **options: Any) -> Any:
        # Frameworks that can read a card name their stream. NumPy does not, and gets a copy.
        device = dl_device[0] if dl_device else CUDA if "stream" in options else CPU
        on_card = self._memory.on_card and device == CUDA
        if copy and on_card:
            raise BufferError("a batch on the card cannot copy itself; copy the tensor instead")
        array = self._view() if on_card else self._on_host()
        # NumPy makes the capsule, which then keeps the memory alive.
        capsule = (array.copy() if copy else array).__dlpack__()
        tensor = _capsule_address(capsule, b"dltensor")
        if on_card:
            ctypes.c_int32.from_address(tensor + DEVICE_AT).value = CUDA
        if self.type == "bf16":
            ctypes.c_uint8.from_address(tensor + TYPE_AT).value = BFLOAT
        return capsule

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[Any]:
        if self.type == "bf16":
            raise TypeError("NumPy has no bf16. Take the batch with torch.from_dlpack")
        return self._on_host().astype(dtype or TYPES[self.type], copy=bool(copy))

    def _on_host(self) -> NDArray[Any]:
        if not isinstance(self._memory, CardMemory):
            return self._view()
        copy = self._memory.read(self._offset, len(self) * self.row_bytes)
        return copy.view(TYPES[self.type]).reshape(self.shape)

    def _view(self) -> NDArray[Any]:
        data = (self._memory.address + self._offset, False)
        layout = {"version": 3, "shape": self.shape, "typestr": TYPES[self.type], "data": data}
        return np.asarray(SimpleNamespace(__array_interface__=layout, owner=self._memory))
