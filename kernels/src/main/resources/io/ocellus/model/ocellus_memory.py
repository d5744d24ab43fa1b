"""The memory that the executor writes batches into. It has no name, so it ends with its users."""

import ctypes
import mmap
import os
import secrets
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from ctypes import byref, c_size_t, c_uint64
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

MFD_CLOEXEC = 1


class HostMemory:
    """Shared pages. If they are pinned, a copy to the card is several times as fast."""

    on_card = False

    def __init__(self, size: int, pinned: bool) -> None:
        self.pinned = False
        # Conda's Python has no os.memfd_create.
        self.descriptor: int = ctypes.CDLL(None).memfd_create(b"ocellus-model", MFD_CLOEXEC)
        os.fchmod(self.descriptor, 0o600)
        os.ftruncate(self.descriptor, size)
        self.pages = np.frombuffer(mmap.mmap(self.descriptor, size), np.uint8)
        self.address: int = self.pages.ctypes.data
        if pinned:
            with suppress(OSError):
                cuda("MemHostRegister_v2", c_uint64(self.address), c_size_t(size), 0)
                self.pinned = True

    def finish(self) -> None:
        """Waits until nothing reads it any more."""
        if self.pinned:
            cuda("CtxSynchronize")

    def __del__(self) -> None:
        if self.pinned:
            cuda("MemHostUnregister", c_uint64(self.address))


class CardMemory:
    """Memory on CUDA's first card, which OpenCL can import."""

    on_card = True

    def __init__(self, size: int) -> None:
        self.undo: list[tuple[Any, ...]] = []
        # CUmemAllocationProp and CUmemAccessDesc: card 0, exported as a descriptor, and writable.
        wish, access = struct.pack("4i16x", 1, 1, 1, 0), struct.pack("3i", 1, 0, 3)
        handle, address, descriptor = c_uint64(), c_uint64(), ctypes.c_int()
        length, zero = c_size_t(size), c_uint64(0)
        cuda("MemCreate", byref(handle), length, wish, zero)
        self.undo.append(("MemRelease", handle))
        cuda("MemAddressReserve", byref(address), length, zero, zero, zero)
        self.undo.append(("MemAddressFree", address, length))
        cuda("MemMap", address, length, zero, handle, zero)
        self.undo.append(("MemUnmap", address, length))
        cuda("MemSetAccess", address, length, access, c_size_t(1))
        cuda("MemExportToShareableHandle", byref(descriptor), handle, 1, zero)
        self.address, self.descriptor = address.value, descriptor.value

    def read(self, offset: int, size: int) -> NDArray[np.uint8]:
        copy = np.empty(size, np.uint8)
        source = c_uint64(self.address + offset)
        cuda("MemcpyDtoH_v2", c_uint64(copy.ctypes.data), source, c_size_t(size))
        return copy

    def finish(self) -> None:
        """Waits until nothing reads it any more."""
        cuda("CtxSynchronize")

    def __del__(self) -> None:
        for call in reversed(self.undo):
            cuda(*call)


Memory = HostMemory | CardMemory


def hand_over(memory: Memory, announce: Callable[[str], None]) -> None:
    """Sends its descriptor through a socket that lasts until a process of our user connects."""
    name = "ocellus-" + secrets.token_hex(16)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("\0" + name)
        listener.listen()
        announce(name)
        while True:
            with listener.accept()[0] as link:
                peer = link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
                if struct.unpack("iII", peer)[1] == os.geteuid():
                    socket.send_fds(link, [b"."], [memory.descriptor])
                    break
    os.close(memory.descriptor)


def cuda(name: str, *arguments: Any) -> None:
    """Calls the driver in the first card's primary context, which frameworks use too."""
    driver, context = _driver()
    _check("CtxPushCurrent", driver.cuCtxPushCurrent_v2(context))
    code = getattr(driver, "cu" + name)(*arguments)
    driver.cuCtxPopCurrent_v2(byref(ctypes.c_void_p()))
    _check(name, code)


@cache
def _driver() -> tuple[ctypes.CDLL, ctypes.c_void_p]:
    driver, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    _check("Init", driver.cuInit(0))
    _check("DevicePrimaryCtxRetain", driver.cuDevicePrimaryCtxRetain(byref(context), 0))
    return driver, context


def _check(name: str, code: int) -> None:
    if code:
        raise OSError(f"cu{name} failed with the code {code}")
