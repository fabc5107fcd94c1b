"""Arrays and modules in compressed host memory, and how they get back to a GPU."""

import copy
import math
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from . import _native
from ._devices import HOST, current_gpu
from ._options import Options

Allocate = Callable[[int], Any]
"""Gives an uninitialised array on the GPU with that number."""


class CompressedArray(_native.CompressedView):
    """Floating-point values in compressed pinned memory, as `compress` makes them.

    Only `to`, `copy`, `copy_many`, `explain` and `prefetch` take it. It can be copied into as well
    as from. An array that is on the host, or has other strides, is copied by way of a temporary
    array on the GPU. The format is private to the process, so it cannot be pickled.

    If it was made from a tensor, `to` returns a tensor with the same strides. Otherwise it returns
    a NumPy array on the host, and on a GPU a CuPy array if it was one, or else a `DeviceArray`.

    Attributes:
        shape: The extents.
        dtype: That of the array that was compressed.
        nbytes: The size of the values before compression.
        stored_bytes: Their size after compression. Reading it waits for the copies into the array.
    """

    __module__ = "gpuferry"
    dtype: Any
    _allocate: Allocate

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of values."""
        return math.prod(self.shape)

    def __repr__(self) -> str:
        return f"CompressedArray(shape={self.shape}, dtype={self.dtype})"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            'gpuferry: a compressed array is private to its process; gpuferry.to(array, "cpu") '
            "gives one that can be saved or copied"
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NoReturn:
        raise TypeError('the array is compressed; gpuferry.to(array, "cpu") gives its values')


class CompressedModule:
    """A PyTorch module whose parameters and buffers are compressed, as `compress` makes it.

    It cannot be called. `to` and `prefetch` return a new deep copy of the module each time, with
    its ties and without gradients, and leave this object as it is. In `copy_many` it stands for its
    state dict.
    """

    __module__ = "gpuferry"

    def __init__(self, on_meta: Any, tensors: list[tuple[Any, Any]], state: dict[str, Any]) -> None:
        self._on_meta = on_meta
        self._tensors = tensors  # Each of the module's on the meta device, with its values.
        self._state = state

    def __repr__(self) -> str:
        return f"CompressedModule({self._on_meta!r})"

    def state_dict(self) -> dict[str, Any]:
        """The module's state dict, with a `CompressedArray` for each floating-point tensor."""
        return copy.copy(self._state)

    @property
    def nbytes(self) -> int:
        """The size of its parameters and buffers before compression."""
        return sum(each.nbytes for _, each in self._tensors)

    @property
    def stored_bytes(self) -> int:
        """Their size after compression."""
        return sum(getattr(each, "stored_bytes", each.nbytes) for _, each in self._tensors)

    def _moved(self, device: int, dtype: Any, options: Options, made: dict[int, Any]) -> Any:
        """`made` has what this call has made of each twin, so that ties between modules hold."""
        missing = [kept for _, kept in self._tensors if id(kept) not in made]
        for kept, new in zip(missing, _native.to(missing, device, dtype, options), strict=True):
            made[id(kept)] = new.clone() if new is kept else new
        memo = {}
        for old, kept in self._tensors:
            memo[id(old)] = in_place_of(old, made[id(kept)])
            if is_parameter(old):
                made[id(kept)] = memo[id(old)]
        return copy.deepcopy(self._on_meta, memo)

    def __call__(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError('the module is compressed; gpuferry.to(module, "cuda") gives one to call')


def is_parameter(tensor: Any) -> bool:
    return isinstance(tensor, sys.modules["torch"].nn.Parameter)


def in_place_of(old: Any, new: Any) -> Any:
    """`new`, with the attributes of a module's parameter or buffer."""
    if is_parameter(old) and not is_parameter(new):
        new = sys.modules["torch"].nn.Parameter(new, old.requires_grad)
    vars(new).update(vars(old))
    return new


def decompressed(arrays: list[Any], device: int, dtype: Any, options: Options) -> list[Any]:
    """To the host, one array at a time goes by way of the current GPU."""
    if device == HOST:
        gpu = current_gpu()
        return [
            _native.to(decompressed([each], gpu, None, options)[0], HOST, dtype, options)
            for each in arrays
        ]
    made = [each._allocate(device) for each in arrays]
    _native.copy_many(made, arrays, options)
    return made if dtype is None else list(_native.to(made, device, dtype, options))


def copy_by_way_of_gpu(dst: Any, src: Any, device: int, options: Options) -> None:
    """For a compressed array and one that is on the host, or has its axes in another order."""
    compressed = dst if isinstance(dst, CompressedArray) else src
    between = compressed._allocate(current_gpu() if device == HOST else device)
    _native.copy(between, src.detach() if hasattr(src, "detach") else src, options, False)
    _native.copy(dst, between, options, False)
