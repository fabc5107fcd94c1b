"""Makes the compressed twin of a nest."""

import copy
import dataclasses
import functools
import math
import sys
from collections.abc import Callable
from typing import Any

from . import _native
from ._array import DeviceArray
from ._compressed import Allocate, CompressedArray, CompressedModule, in_place_of
from ._devices import HOST, current_gpu
from ._dtypes import numpy_dtype
from ._framework_moves import empty_on_gpu
from ._nests import Key, arrays_within, by_class, key_text, open_object, state_of
from ._options import Options
from ._protocols import Category, category_of, class_in, is_tensor
from ._streams import synchronize

_ITEM_BYTES = {"bfloat16": 2, "float16": 2, "float32": 4}
_SHARED_BYTES = 256 << 20
"""Arrays share memory up to this size, so that the copy engine moves neighbours together."""
_DEEPEST = 256

Twin = Callable[[], Any]
"""Gives an object's twin, once the arrays have been copied."""


@dataclasses.dataclass
class _Leaf:
    array: Any
    device: int
    shape: tuple[int, ...]
    dtype: str
    twin: Any = None

    @property
    def padded_size(self) -> int:
        unit = _native.compression_granularity
        return -(-math.prod(self.shape) // unit) * unit


def _empty_tensor(shape: Any, strides: Any, dtype: Any, device: int) -> Any:
    return sys.modules["torch"].empty_strided(shape, strides, dtype=dtype, device=device)


def _layout_of(leaf: _Leaf) -> tuple[tuple[int, ...], Any, Allocate]:
    """The twin's strides, if it is not row-major; its dtype; and how it comes back."""
    if is_tensor(leaf.array):
        dtype = leaf.array.dtype
        strides = sys.modules["torch"].empty_like(leaf.array, device="meta").stride()
        return strides, dtype, functools.partial(_empty_tensor, leaf.shape, strides, dtype)
    dtype = numpy_dtype(leaf.dtype)
    if isinstance(leaf.array, class_in("cupy", "ndarray")):
        with leaf.array.device:
            like = sys.modules["cupy"].empty((0,) * len(leaf.shape), dtype)
        return (), dtype, functools.partial(empty_on_gpu, like, leaf.shape, dtype)
    return (), dtype, functools.partial(DeviceArray, leaf.shape, dtype)


class _Compressor:
    def __init__(self) -> None:
        self.leaves: dict[object, _Leaf] = {}

    def add(self, given: Any, key: Key) -> Twin:
        if len(key) > _DEEPEST:
            raise ValueError(f"gpuferry: the nest contains itself, or is over {_DEEPEST} deep")
        category = category_of(type(given))
        is_text = category is Category.NUMPY and given.dtype.kind in "SUT"
        if isinstance(given, CompressedArray | CompressedModule) or is_text:
            return lambda: given
        if isinstance(given, class_in("torch.nn", "Module")):
            return self._module(given, key)
        if Category.TENSOR <= category <= Category.JAX:
            return self._array(given, key)
        if isinstance(given, class_in("jax", "Array")):  # A random key, which cannot change.
            return lambda: given
        found = None if category is Category.SCALAR else open_object(given, True) or by_class(given)
        if found is True:
            return self._array(given, key)
        if found is None:
            if not key or next(arrays_within(given), None) is not None:
                advice = "; pass its state_dict()" if hasattr(given, "state_dict") else ""
                raise TypeError(
                    f"gpuferry: the {type(given).__name__}{key_text(key)} cannot be compressed: it "
                    f"is no array, module, mapping, sequence, dataclass or pytree{advice}"
                )
            return lambda: given
        names = found.keys or range(len(found.values))
        parts = [
            self.add(each, (*key, name)) for name, each in zip(names, found.values, strict=True)
        ]
        rebuild = found.rebuild
        return lambda: rebuild([part() for part in parts])

    def _array(self, array: Any, key: Key) -> Twin:
        device, shape, dtype, _ = _native.locate(array, f"array{key_text(key)}")
        memory: object = id(array)
        if is_tensor(array):
            array = array.detach()
            memory = array.data_ptr(), shape, array.stride(), dtype
        leaf = self.leaves.setdefault(memory, _Leaf(array, device, shape, dtype))
        return lambda: leaf.twin

    def _module(self, module: Any, key: Key) -> Twin:
        torch = sys.modules["torch"]
        state, own = state_of(module), []
        for name, tensor in *module.named_parameters(), *module.named_buffers():
            if category_of(type(tensor)) is not Category.TENSOR:
                raise TypeError(
                    f"gpuferry: the tensor{key_text((*key, name))} is a {type(tensor).__name__}, "
                    "but only plain parameters and buffers can be compressed"
                )
            if not tensor.is_meta:
                own.append((tensor, self._array(tensor, (*key, name))))

        def twin() -> CompressedModule:
            empty = {
                id(old): in_place_of(old, torch.empty_like(old.detach(), device="meta"))
                for old, _ in own
            }
            on_meta = copy.deepcopy(module, empty)
            kept = [*on_meta.parameters(), *on_meta.buffers()]
            given = [*module.parameters(), *module.buffers()]
            values = {id(old): made() for old, made in own}
            tensors = [
                (new, values[id(old)])
                for old, new in zip(given, kept, strict=True)
                if id(old) in values
            ]
            saved = copy.copy(state)
            saved.update({name: values.get(id(each), each) for name, each in state.items()})
            return CompressedModule(on_meta, tensors, saved)

        return twin

    def copy(self, options: Options) -> None:
        groups: dict[str, list[_Leaf]] = {}
        others = []
        sizes = dict.fromkeys(_ITEM_BYTES, 0)
        for leaf in self.leaves.values():
            if leaf.dtype not in _ITEM_BYTES or leaf.padded_size == 0:
                others.append(leaf)
                continue
            groups.setdefault(leaf.dtype, []).append(leaf)
            sizes[leaf.dtype] += leaf.padded_size * _ITEM_BYTES[leaf.dtype]
            if sizes[leaf.dtype] >= _SHARED_BYTES:
                _compress_together(groups.pop(leaf.dtype), options)
                sizes[leaf.dtype] = 0
        for group in groups.values():
            _compress_together(group, options)
        # By way of the GPU, so that these are copies too, and pinned.
        pinning: Options = options[0], True, *options[2:]
        for leaf in others:
            gpu = current_gpu() if leaf.device == HOST else leaf.device
            leaf.twin = _native.to(_native.to(leaf.array, gpu, None, options), HOST, None, pinning)
        if others:
            synchronize(options[0])


def _compress_together(leaves: list[_Leaf], options: Options) -> None:
    gpu = next((leaf.device for leaf in leaves if leaf.device != HOST), current_gpu())
    memory = _native.CompressedMemory(
        sum(leaf.padded_size for leaf in leaves), leaves[0].dtype, gpu
    )
    offset = 0
    for leaf in leaves:
        strides, dtype, allocate = _layout_of(leaf)
        leaf.twin = CompressedArray(memory, offset, leaf.shape, strides)
        leaf.twin.dtype, leaf.twin._allocate = dtype, allocate
        offset += leaf.padded_size
    _native.copy_many([leaf.twin for leaf in leaves], [leaf.array for leaf in leaves], options)
    memory.shrink_to_fit()


def compress(nest: Any, *, stream: Any = None) -> Any:
    """Returns a copy of an array, a module or any nest of them in compressed pinned memory.

    `to`, `copy`, `copy_many` and `prefetch` take the result, move fewer bytes over the link, and
    give back every bit. A GPU does the work, wherever the arrays are. The call waits for it, frees
    the room that was not needed, and leaves `nest` as it is.

    - An array of bfloat16, float16 or float32 becomes a `CompressedArray`.
    - A module becomes a `CompressedModule`. Gradients are not kept.
    - Any other array is copied to pinned memory as it is. `to(result, "cpu")` returns that very
      copy, so leave it unchanged.

    Each array is padded to the granularity of the C++ `compressed_host_buffer`. Arrays that are
    compressed in one call share buffers of about 256 MiB, each of which is freed with its last
    array.

    Args:
        nest: Arrays and modules, in containers as for `to`. Tied arrays stay tied.
        stream: As for `copy`.

    Raises:
        TypeError: If an object holds arrays that cannot be compressed. Nothing has been copied.
        OutOfMemory: If the system will not pin the memory.
    """
    compressor = _Compressor()
    twin = compressor.add(nest, ())
    compressor.copy((stream, False, "snapshot", "automatic", "normal"))
    return twin()
