"""Copies of the same blocks in many layers."""

from typing import Any

from . import _native
from ._options import Pageable, Path, Priority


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
            stands for one layer, or for all of them if it has an axis more than those in `srcs`.
            Each block must be contiguous.
        srcs: The same for the source.
        dst_ids: Integers in a list or a contiguous array. A negative one skips its pair. On a GPU
            they have 32 or 64 bits and are read in stream order; one that is out of range then
            moves nothing, and is reported by the next call on the stream once its kernel has run.
        src_ids: The same for the source.

    The other arguments are those of `copy`.
    """
    options = stream, non_blocking, pageable, path, priority
    _native.Layers(dsts, srcs).copy(dst_ids, src_ids, options)


class PreparedBlocks:
    """Layers that have been described and checked. It keeps them alive.

    Memory that was registered with CUDA must stay registered.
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
        self._layers.copy_again(dst_ids, src_ids, (stream, non_blocking, pageable, path, priority))


def prepare_blocks(dsts: Any, srcs: Any) -> PreparedBlocks:
    """Describes the layers of `copy_blocks` once. Call the result with the two lists of ids."""
    return PreparedBlocks(dsts, srcs)
