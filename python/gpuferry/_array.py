"""Arrays in the library's own memory."""

import importlib
import math
import operator
import sys
from collections.abc import Iterable
from typing import Any

from . import _native
from ._devices import HOST
from ._dtypes import DLPACK_TYPES, NUMPY_TYPES, numpy_dtype

LEGACY_STREAM = 1
"""cudaStreamLegacy, which is also the number that DLPack and the CUDA array interface give it."""

DLPACK_CUDA = 2


class DeviceArray(_native.DeviceMemory):
    """A row-major array on a GPU, which `to` returns for NumPy data and other host-only arrays.

    It has no indexing or arithmetic. A framework adopts it without a copy, through
    `torch.from_dlpack`, `cupy.asarray`, `numba.cuda.as_cuda_array` or `jax.numpy.from_dlpack`; for
    a nest, write `jax.tree.map(jnp.from_dlpack, batch)`. One whose byte order is not the machine's
    refuses that. Work on it is ordered on its GPU's legacy default stream.

    Attributes:
        shape: The extents.
        dtype: A NumPy dtype, so NumPy must be installed.
        device: The number of its GPU.
        nbytes: Its size in bytes.
    """

    __module__ = "gpuferry"

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device})"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        raise TypeError('the array is on a GPU; gpuferry.to(array, "cpu") gives a NumPy array')

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not self.dtype.isnative:
            raise TypeError(
                f"frameworks would misread the byte order of {self.dtype}; convert the data with "
                'astype(dtype.newbyteorder("=")) before moving it'
            )
        return {
            "version": 3,
            "shape": self.shape,
            "strides": None,
            "typestr": self.dtype.str,
            "descr": self.dtype.descr,
            "data": (self._address, False),
            "stream": LEGACY_STREAM,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, self.device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError("a DeviceArray is only exported as it is; use gpuferry.to")
        dlpack_type = DLPACK_TYPES.get(NUMPY_TYPES[self.dtype].name)
        if dlpack_type is None:
            raise BufferError(f"DLPack has no type for {self.dtype}")
        if stream is not None and stream > LEGACY_STREAM:
            _native.wait((stream, self.device), (LEGACY_STREAM, self.device))
        return self._capsule(*dlpack_type, max_version is not None and max_version[0] >= 1)


def pinned_empty(shape: int | Iterable[int], dtype: Any = "float32") -> Any:
    """Allocates an uninitialised array in pinned memory.

    It is a tensor for a PyTorch dtype, and otherwise a NumPy array. Once it is dropped, and the
    work that was queued on the GPUs by then is over, its memory is reused for the next such array.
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
    made = framework.frombuffer(_native.PinnedMemory(nbytes, HOST), dtype=dtype).reshape(extents)
    return made.detach() if is_torch else made
