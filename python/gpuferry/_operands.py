"""Finds out where any framework's array lies in memory. No framework is ever imported for that."""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from . import _native
from ._array import DLPACK_CUDA, LEGACY_STREAM, DeviceArray
from ._dtypes import name_of_dlpack, name_of_format, name_of_numpy, name_of_typestr
from ._nests import Key, key_text

HOST = -1
_DLPACK_HOST = (1, 3)
_DLPACK_GPU = (DLPACK_CUDA, 13)

Kind = Literal["torch", "cupy", "jax", "numpy", "buffer", "other"]


class Operand(NamedTuple):
    """One side of a copy. The extension module reads the first five fields by position."""

    address: int
    itemsize: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    """Empty for row-major order."""
    stride_unit: int
    """In bytes."""
    dtype: str
    device: int
    stream: int
    """Where work on it is ordered, if it is on a GPU."""
    readonly: bool
    kind: Kind
    owner: Any
    """What keeps the memory alive."""

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.itemsize

    def byte_strides(self) -> tuple[int, ...]:
        if self.strides:
            return tuple(stride * self.stride_unit for stride in self.strides)
        axes = range(len(self.shape))
        return tuple(math.prod(self.shape[axis + 1 :]) * self.itemsize for axis in axes)

    def is_row_major(self) -> bool:
        dense = self._replace(strides=()).byte_strides()
        axes = zip(self.shape, self.byte_strides(), dense, strict=True)
        return 0 in self.shape or all(n == 1 or own == wanted for n, own, wanted in axes)


def torch_stream(device: int) -> int:
    # The public call builds a Stream object, which takes as long as a small copy.
    handle: int = sys.modules["torch"]._C._cuda_getCurrentRawStream(device)
    return handle or LEGACY_STREAM


def cupy_stream(device: int) -> int:
    handle: int = sys.modules["cupy"].cuda.get_current_stream(device).ptr
    return handle or LEGACY_STREAM


@functools.cache
def _name_of_torch(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.")


def is_plain_tensor(tensor: Any) -> bool:
    """Whether a PyTorch tensor is just what its memory and strides say."""
    return bool(
        (tensor.is_cuda or tensor.is_cpu)
        and tensor.layout is sys.modules["torch"].strided
        and not (tensor.is_quantized or tensor.is_nested or tensor.is_conj() or tensor.is_neg())
        and (tensor.data_ptr() or not tensor.numel())
    )


def plain_tensor(tensor: Any) -> Operand:
    dtype, device = tensor.dtype, tensor.get_device()
    stream = torch_stream(device) if device != HOST else 0
    size, name = dtype.itemsize, _name_of_torch(dtype)
    return Operand(
        tensor.data_ptr(),
        size,
        tensor.shape,
        tensor.stride(),
        size,
        name,
        device,
        stream,
        False,
        "torch",
        tensor,
    )


def _torch(tensor: Any) -> Operand:
    if not is_plain_tensor(tensor):
        raise TypeError(
            "it is not a plain tensor on the CPU or a CUDA GPU: it is sparse, quantized, nested, "
            "lazily conjugated or negated, or has no memory of its own"
        )
    return plain_tensor(tensor)


def _cupy(array: Any) -> Operand:
    device, name = array.data.device_id, name_of_numpy(array.dtype)
    return Operand(
        array.data.ptr,
        array.itemsize,
        array.shape,
        array.strides,
        1,
        name,
        device,
        cupy_stream(device),
        False,
        "cupy",
        array,
    )


def _numpy(array: Any) -> Operand:
    name, readonly = name_of_numpy(array.dtype), not array.flags.writeable
    return Operand(
        _native.address_of(array),
        array.itemsize,
        array.shape,
        array.strides,
        1,
        name,
        HOST,
        0,
        readonly,
        "numpy",
        array,
    )


def _masked(_: Any) -> Operand:
    raise TypeError("it is a masked array, and its mask would be lost")


def _own(array: DeviceArray) -> Operand:
    size, name = array.dtype.itemsize, name_of_numpy(array.dtype)
    return Operand(
        array._buffer.address,
        size,
        array.shape,
        (),
        1,
        name,
        array.device,
        LEGACY_STREAM,
        False,
        "other",
        array,
    )


def _dlpack(array: Any) -> Operand:
    device_type, device = array.__dlpack_device__()
    if device_type not in _DLPACK_HOST + _DLPACK_GPU:
        raise TypeError(f"it is on a device of DLPack type {device_type}, not a CPU or a CUDA GPU")
    on_gpu = device_type in _DLPACK_GPU
    order = {"stream": LEGACY_STREAM} if on_gpu else {}
    try:
        capsule = array.__dlpack__(max_version=(1, 0), **order)
    except TypeError:  # A producer from before DLPack 1.0.
        capsule = array.__dlpack__(**order)
    address, shape, strides, (code, bits, lanes), readonly = _native.read_capsule(capsule)
    size, name = bits * lanes // 8, name_of_dlpack(code, bits, lanes)
    return Operand(
        address,
        size,
        shape,
        strides,
        size,
        name,
        device if on_gpu else HOST,
        LEGACY_STREAM,
        readonly,
        "other",
        (array, capsule),
    )


def _jax(array: Any) -> Operand:
    if len(array.devices()) != 1:
        raise TypeError("it is sharded over several devices")
    return _dlpack(array)._replace(readonly=True, kind="jax")


def _cuda_array(array: Any) -> Operand:
    fields = array.__cuda_array_interface__
    if fields.get("mask") is not None:
        raise TypeError("it has a mask, which would be lost")
    (address, readonly), typestr = fields["data"], fields["typestr"]
    size = int(typestr[2:].partition("[")[0])
    device = _native.device_of(address) if address else HOST
    if device == HOST:  # It is empty, or pinned memory that is mapped for the GPUs.
        device = _native.current_device()
    shape, strides = tuple(fields["shape"]), tuple(fields.get("strides") or ())
    stream = fields.get("stream") or LEGACY_STREAM
    return Operand(
        address or 0,
        size,
        shape,
        strides,
        1,
        name_of_typestr(typestr),
        device,
        stream,
        readonly,
        "other",
        array,
    )


def _unknown(array: Any) -> Operand:
    """Some objects have the CUDA array interface only as an attribute of their own."""
    if hasattr(array, "__cuda_array_interface__"):
        return _cuda_array(array)
    try:
        view = memoryview(array)
    except TypeError:
        raise TypeError(
            f"a {type(array).__name__} speaks neither DLPack, the CUDA array interface nor the "
            "buffer protocol"
        ) from None
    name = name_of_format(view.format, view.itemsize)
    return Operand(
        _native.address_of(view),
        view.itemsize,
        view.shape or (),
        view.strides or (),
        1,
        name,
        HOST,
        0,
        view.readonly,
        "buffer",
        view,
    )


_READERS: tuple[tuple[str, str, Callable[[Any], Operand]], ...] = (
    ("torch", "Tensor", _torch),
    ("numpy.ma", "MaskedArray", _masked),
    ("numpy", "ndarray", _numpy),
    ("cupy", "ndarray", _cupy),
)


@functools.lru_cache(maxsize=256)
def _reader_of(kind: type) -> Callable[[Any], Operand]:
    for module, name, reader in _READERS:
        if issubclass(kind, getattr(sys.modules.get(module), name, ())):
            return reader
    if issubclass(kind, DeviceArray):
        return _own
    if kind.__module__.startswith(("jax.", "jaxlib.")) and hasattr(kind, "__dlpack__"):
        return _jax
    # Numba's arrays name their own stream only in the CUDA array interface.
    if hasattr(kind, "__dlpack__") and not kind.__module__.startswith("numba"):
        return _dlpack
    return _unknown


def is_tensor(leaf: Any) -> bool:
    return _reader_of(leaf.__class__) is _torch


def is_array(leaf: Any) -> bool:
    """Whether it is an array of numbers, as bytes, strings and scalars are not."""
    reader = _reader_of(leaf.__class__)
    if reader is _numpy:
        return not leaf.dtype.hasobject and leaf.dtype.kind not in "SU"
    return reader is not _unknown or hasattr(leaf, "__cuda_array_interface__")


def is_buffer(leaf: Any) -> bool:
    """Whether it has the buffer protocol, and is neither a NumPy array nor one of its scalars."""
    try:
        return memoryview(leaf).ndim != 0 and not hasattr(leaf, "dtype")
    except (TypeError, ValueError):
        return False


def describe(array: Any, role: str, key: Key = ()) -> Operand:
    """Raises TypeError, naming the operand by its role and key, for what cannot be copied."""
    try:
        found = _reader_of(array.__class__)(array)
        if found.itemsize < 1:
            raise TypeError(f"its item size is {found.itemsize}")
        if found.strides and len(found.strides) != len(found.shape):
            raise TypeError(f"it has the shape {found.shape}, but the strides {found.strides}")
        return found
    except TypeError as error:
        raise TypeError(f"gpuferry: the {role}{key_text(key)} cannot be copied: {error}") from None
