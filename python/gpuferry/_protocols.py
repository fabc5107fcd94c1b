"""Tells the extension module what kind of array an object is. No framework is imported for that."""

import enum
import inspect
import numbers
import sys
import types
from collections import OrderedDict
from typing import Any, NamedTuple

from ._array import DLPACK_CUDA, LEGACY_STREAM, DeviceArray
from ._compressed import CompressedArray, CompressedModule
from ._dtypes import name_and_size, name_of_buffer

_DLPACK_HOST = (1, 3)
_DLPACK_GPU = (DLPACK_CUDA, 13)
_SCALARS = (
    *(numbers.Number, str, bytes, bytearray, range, type(None), type, enum.Enum),
    *(types.FunctionType, types.BuiltinFunctionType, types.MethodType, types.ModuleType),
    *(types.CodeType, types.FrameType),
)


class Category(enum.IntEnum):
    """In the order of `category` in native/readers.hpp, which explains them."""

    SCALAR = 0
    TENSOR = enum.auto()
    TENSOR_SUBCLASS = enum.auto()
    TENSOR_WRAPPER = enum.auto()
    NUMPY = enum.auto()
    CUPY = enum.auto()
    OWN = enum.auto()
    COMPRESSED = enum.auto()
    JAX = enum.auto()
    EXCHANGE_TABLE = enum.auto()
    DICT = enum.auto()
    ORDERED_DICT = enum.auto()
    LIST = enum.auto()
    TUPLE = enum.auto()
    OTHER = enum.auto()


_CONTAINERS: dict[type, Category] = {
    dict: Category.DICT,
    OrderedDict: Category.ORDERED_DICT,
    list: Category.LIST,
    tuple: Category.TUPLE,
}


class Buffer(NamedTuple):
    view: memoryview
    dtype: str


class CudaArray(NamedTuple):
    address: int
    itemsize: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: str
    stream: int
    readonly: bool


def class_in(module: str, name: str) -> Any:
    """For isinstance: a class, or no class if its module has not been imported."""
    return getattr(sys.modules.get(module), name, ())


def is_tensor(given: Any) -> bool:
    return isinstance(given, class_in("torch", "Tensor"))


def category_of(kind: Any) -> Category:
    tensor = class_in("torch", "Tensor")
    if kind in (tensor, class_in("torch.nn", "Parameter")):
        return Category.TENSOR
    if issubclass(kind, tensor):
        is_wrapper = kind.__torch_dispatch__ is not tensor.__torch_dispatch__
        return Category.TENSOR_WRAPPER if is_wrapper else Category.TENSOR_SUBCLASS
    if issubclass(kind, class_in("numpy", "ndarray")):
        # Numba's managed arrays name their stream in the CUDA array interface.
        is_more = hasattr(kind, "__cuda_array_interface__") or issubclass(
            kind, class_in("numpy.ma", "MaskedArray")
        )
        return Category.OTHER if is_more else Category.NUMPY
    if issubclass(kind, class_in("cupy", "ndarray")):
        return Category.CUPY
    if issubclass(kind, DeviceArray):
        return Category.OWN
    if issubclass(kind, CompressedArray):
        return Category.COMPRESSED
    module = str(kind.__module__)
    if issubclass(kind, (*_SCALARS, class_in("numpy", "generic"))) or module.startswith(
        "numpy.random"
    ):
        return Category.SCALAR
    if module.startswith(("jax.", "jaxlib.")) and hasattr(kind, "__dlpack__"):
        return Category.JAX
    return _CONTAINERS.get(kind, Category.OTHER)


def speaks_protocol(given: Any) -> bool:
    """Whether an object of no known framework is an array of numbers."""
    if isinstance(given, class_in("pyarrow", "Array")):
        return not any(word in str(given.type) for word in ("string", "binary"))
    if hasattr(type(given), "__dlpack__") or inspect.getattr_static(
        given, "__cuda_array_interface__", None
    ):
        return True
    try:
        return memoryview(given).ndim != 0
    except (TypeError, ValueError):
        return False


def _capsule(array: Any) -> object:
    device_type, _ = array.__dlpack_device__()
    if device_type not in _DLPACK_HOST + _DLPACK_GPU:
        raise TypeError(f"it is on a device of DLPack type {device_type}, not a CPU or a CUDA GPU")
    order = {"stream": LEGACY_STREAM} if device_type in _DLPACK_GPU else {}
    try:
        return array.__dlpack__(max_version=(1, 0), **order)
    except TypeError:  # A producer from before DLPack 1.0.
        return array.__dlpack__(**order)


def _cuda_array(array: Any) -> CudaArray:
    fields = array.__cuda_array_interface__
    if fields.get("mask") is not None:
        raise TypeError("it has a mask, which would be lost")
    address, readonly = fields["data"]
    name, size = name_and_size(fields["typestr"], fields.get("descr"), getattr(array, "dtype", 0))
    shape, strides = (tuple(map(int, fields.get(part) or ())) for part in ("shape", "strides"))
    stream = int(fields.get("stream") or LEGACY_STREAM)
    return CudaArray(int(address or 0), size, shape, strides, name, stream, bool(readonly))


def _advice_for(given: Any) -> str:
    if "pycuda" in type(given).__module__:
        return "; wrap it in a pycuda.gpuarray.GPUArray"
    if isinstance(given, (list, tuple, dict, CompressedModule, class_in("torch.nn", "Module"))):
        return "; use copy_many"
    if hasattr(type(given), "state_dict"):
        return "; pass its state_dict() to copy_many"
    return "; pass list(...) of it to copy_many" if hasattr(type(given), "__next__") else ""


def export(array: Any) -> object:
    """A DLPack capsule, a `CudaArray` or a `Buffer`. TypeError says why there is none."""
    kind = type(array)
    if isinstance(array, class_in("numpy.ma", "MaskedArray")):
        raise TypeError("it is a masked array, and its mask would be lost")
    if category_of(kind) is Category.JAX and len(array.devices()) != 1:
        raise TypeError("it is sharded over several devices")
    # Numba's arrays name their own stream only in the CUDA array interface.
    is_numba = kind.__module__.startswith("numba") or isinstance(
        array, class_in("numpy", "ndarray")
    )
    if hasattr(kind, "__dlpack__") and not is_numba:
        return _capsule(array)
    if hasattr(array, "__cuda_array_interface__"):
        return _cuda_array(array)
    try:
        view = memoryview(array)
    except TypeError:
        raise TypeError(
            f"a {kind.__name__} speaks neither DLPack, the CUDA array interface nor the buffer "
            f"protocol{_advice_for(array)}"
        ) from None
    return Buffer(view, name_of_buffer(view))
