"""Arrays and modules in compressed host memory, and how they get back to a GPU."""

import copy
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

    It is an operand of `to`, `copy`, `copy_many`, `explain` and `prefetch`, and nothing else.

    Attributes:
        shape: The extents.
        dtype: That of the array that was compressed.
        nbytes: The size of the values.
        stored_bytes: What they take here. Reading it waits for the copies into the array.
    """

    __module__ = "gpuferry"
    dtype: Any
    _allocate: Allocate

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

    `to` and `prefetch` give a new module of it each time, and leave this as it is. In `copy_many`
    it stands for its state dict.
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
        """The size of its parameters and buffers."""
        return sum(each.nbytes for _, each in self._tensors)

    @property
    def stored_bytes(self) -> int:
        """What they take here."""
        return sum(getattr(each, "stored_bytes", each.nbytes) for _, each in self._tensors)

    def _moved(self, device: int, dtype: Any, options: Options) -> Any:
        moved = _native.to([each for _, each in self._tensors], device, dtype, options)
        return with_tensors(
            self._on_meta,
            [
                (old, new.clone() if new is kept else new)
                for (old, kept), new in zip(self._tensors, moved, strict=True)
            ],
        )


def with_tensors(module: Any, replacements: list[tuple[Any, Any]]) -> Any:
    """A deep copy of a module that has the second tensor of each pair in the place of the first."""
    parameter = sys.modules["torch"].nn.Parameter
    memo = {}
    for old, new in replacements:
        is_parameter = isinstance(old, parameter)
        memo[id(old)] = parameter(new, old.requires_grad) if is_parameter else new
        vars(memo[id(old)]).update(vars(old))
    return copy.deepcopy(module, memo)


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


def copy_by_way_of_gpu(pairs: list[tuple[Any, Any, int]], options: Options) -> None:
    """For a compressed array and one that is on the host, or has its axes in another order."""
    for dst, src, device in pairs:
        compressed = dst if isinstance(dst, CompressedArray) else src
        between = compressed._allocate(current_gpu() if device == HOST else device)
        _native.copy(between, src.detach() if hasattr(src, "detach") else src, options, False)
        _native.copy(dst, between, options, False)
