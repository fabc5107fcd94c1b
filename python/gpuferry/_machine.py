"""The machine's GPUs and memory."""

import ctypes
import importlib
import json
import math
import operator
import sys
from collections.abc import Iterable
from typing import Any

from . import _native
from ._dtypes import numpy_dtype
from ._operands import HOST


class Topology(dict[str, Any]):
    """The topology's JSON: "version", "source", "gpus" and "links". It prints as a table."""

    __module__ = "gpuferry"
    _table = ""

    def __str__(self) -> str:
        return self._table


def topology() -> Topology:
    """The GPUs and the links between them. It creates no CUDA context."""
    as_json, table = _native.topology()
    found = Topology(json.loads(as_json))
    found._table = table
    return found


def pinned_empty(shape: int | Iterable[int], dtype: Any = "float32") -> Any:
    """An uninitialised array in pinned memory: a tensor for a PyTorch dtype, else a NumPy array.

    Once it is dropped, the memory is kept for the next such array. That waits for gpuferry's
    copies of it, but not for a framework's own.
    """
    extents = tuple(map(operator.index, shape if isinstance(shape, Iterable) else (shape,)))
    if any(extent < 0 for extent in extents):
        raise ValueError(f"gpuferry: the shape {extents} has a negative extent")
    torch: Any = sys.modules.get("torch")
    is_torch = torch is not None and isinstance(dtype, torch.dtype)
    dtype = dtype if is_torch else numpy_dtype(dtype)
    framework = torch if is_torch else importlib.import_module("numpy")
    nbytes = math.prod(extents) * dtype.itemsize
    if nbytes == 0:
        return framework.empty(extents, dtype=dtype)
    if nbytes > sys.maxsize:
        raise ValueError(f"gpuferry: an array of the shape {extents} is too large")
    buffer = _native.PinnedBuffer(nbytes, HOST)
    memory: Any = (ctypes.c_ubyte * nbytes).from_address(buffer.address)
    memory.owner = buffer
    return framework.frombuffer(memory, dtype=dtype).reshape(extents)


def trim() -> None:
    """Frees the library's idle staging buffers, and the memory of its arrays that were dropped."""
    _native.release_finished()
    _native.trim()
