"""Copies of the same blocks in many layers."""

from collections.abc import Callable
from typing import Any

from . import _native
from ._options import Options, Pageable, Path, Priority, is_traced


def _outside_graph(call: Callable[..., None], *arguments: Any) -> None:
    if is_traced():
        from . import _traced

        _traced.eagerly(call, *arguments)
    else:
        call(*arguments)


def _copy_once(dsts: Any, srcs: Any, dst_ids: Any, src_ids: Any, options: Options) -> None:
    _native.Layers(dsts, srcs).copy(dst_ids, src_ids, options)


def copy_blocks(
    dsts: Any,
    srcs: Any,
    dst_ids: Any,
    src_ids: Any,
    *,
    stream: Any = None,
    non_blocking: bool = False,
    pageable: Pageable = "snapshot",
    path: Path = "automatic",
    priority: Priority = "normal",
) -> None:
    """Does `dst[dst_ids] = src[src_ids]` for every layer, in one call.

    Args:
        dsts: A list with an array for each layer, whose first axis counts its blocks. One array
            stands for one layer, or for all of them if `srcs` is a list of layers with an axis
            fewer. For two stacks of layers, pass one as `list(stack)`. Each block must be
            contiguous.
        srcs: The same for the source.
        dst_ids: Integers in a list or a contiguous array. A negative one skips its pair. On a GPU
            they have 32 or 64 bits and are read in stream order; one that is out of range then
            moves nothing, and is reported by the next call on the stream once its kernel has run.
        src_ids: The same for the source.

    The other arguments are those of `copy`.
    """
    options = stream, non_blocking, pageable, path, priority
    _outside_graph(_copy_once, dsts, srcs, dst_ids, src_ids, options)


class PreparedBlocks:
    """The layers of `copy_blocks`, checked once by `prepare_blocks`.

    Call it as `prepared(dst_ids, src_ids)`, with any keywords of `copy_blocks`. It keeps the layers
    alive. Memory that was registered with CUDA must stay registered.
    """

    __module__ = "gpuferry"

    def __init__(self, dsts: Any, srcs: Any) -> None:
        self._layers = _native.Layers(dsts, srcs)

    def __call__(
        self,
        dst_ids: Any,
        src_ids: Any,
        *,
        stream: Any = None,
        non_blocking: bool = False,
        pageable: Pageable = "snapshot",
        path: Path = "automatic",
        priority: Priority = "normal",
    ) -> None:
        """Does what `copy_blocks` does for these layers."""
        options = stream, non_blocking, pageable, path, priority
        _outside_graph(self._layers.copy_again, dst_ids, src_ids, options)


def prepare_blocks(dsts: Any, srcs: Any) -> PreparedBlocks:
    """Checks the layers of `copy_blocks` once, for many copies between them.

    Call the result with the two lists of ids.
    """
    return PreparedBlocks(dsts, srcs)
