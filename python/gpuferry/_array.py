"""The array that NumPy data becomes on a GPU."""

import math
from typing import Any

from . import _native
from ._dtypes import DLPACK_TYPES, name_of_numpy

LEGACY_STREAM = 1
"""cudaStreamLegacy, which is also the number that DLPack and the CUDA array interface give it."""

DLPACK_CUDA = 2


class DeviceArray:
    """A row-major array on a GPU, which `to` makes of data whose framework has no such thing.

    It has no arithmetic. Hand it to a framework, with no copy, through `torch.from_dlpack`,
    `cupy.asarray`, `jax.numpy.from_dlpack` or `numba.cuda.as_cuda_array`. Work on it is ordered
    on its GPU's legacy default stream.

    Attributes:
        shape: The extents.
        dtype: A NumPy dtype.
        device: The number of its GPU.
    """

    __module__ = "gpuferry"

    def __init__(self, shape: tuple[int, ...], dtype: Any, device: int) -> None:
        self.shape = tuple(shape)
        self.dtype = dtype
        self.device = device
        self._buffer = _native.DeviceBuffer(self.nbytes, device)

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * int(self.dtype.itemsize)

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device})"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        raise TypeError('the array is on a GPU; gpuferry.to(array, "cpu") gives a NumPy array')

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {
            "version": 3,
            "shape": self.shape,
            "strides": None,
            "typestr": self.dtype.str,
            "descr": self.dtype.descr,
            "data": (self._buffer.address, False),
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
        dlpack_type = DLPACK_TYPES.get(name_of_numpy(self.dtype))
        if dlpack_type is None:
            raise BufferError(f"DLPack has no type for {self.dtype}")
        if stream is not None and stream > LEGACY_STREAM:
            _native.wait((stream, self.device), (LEGACY_STREAM, self.device))
        strides = [math.prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))]
        buffer = self._buffer
        return _native.make_capsule(
            buffer, buffer.address, self.device, self.shape, strides, *dlpack_type
        )
