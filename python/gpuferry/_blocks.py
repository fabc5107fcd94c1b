"""Copies of the same blocks in many layers."""

import array
import math
from typing import Any, NamedTuple

from . import _native
from ._copies import note_written, require_writable
from ._operands import HOST, Operand, describe
from ._streams import Path, Priority, finish, options_of, order_for


class Layers(NamedTuple):
    """One side, in bytes. The extension module reads the fields by position."""

    ranges: list[tuple[int, int]]
    """The address and the size of each layer."""
    block: int
    stride: int
    ids: Operand
    signed: bool


def _layers(given: Any, other: Any, role: str) -> list[Operand]:
    if isinstance(given, list | tuple):
        return [describe(layer, role, (index,)) for index, layer in enumerate(given)]
    if isinstance(given, dict):
        raise TypeError(f"gpuferry: the {role} must be an array or a list of layers, not a dict")
    whole = describe(given, role)
    listed = isinstance(other, list | tuple) and other
    if not listed or len(whole.shape) != len(describe(other[0], "first layer").shape) + 1:
        return [whole]
    step, *strides = whole.byte_strides()
    layer = whole._replace(shape=whole.shape[1:], strides=tuple(strides), stride_unit=1)
    return [layer._replace(address=whole.address + nth * step) for nth in range(whole.shape[0])]


def _ids(given: Any, name: str) -> Operand:
    if isinstance(given, int):
        raise TypeError(f"gpuferry: {name} must be a list or an array, not one number")
    if isinstance(given, list | tuple | range):
        if bool in map(type, given):
            raise TypeError(f"gpuferry: {name} must be integers, not bool")
        try:
            given = array.array("q", given)
        except (TypeError, OverflowError) as error:
            raise TypeError(f"gpuferry: {name} must be integers of 64 bits: {error}") from None
    ids = describe(given, name)
    if not ids.dtype.startswith(("int", "uint")):
        raise TypeError(f"gpuferry: {name} must be integers, not {ids.dtype}")
    if len(ids.shape) != 1 or not ids.is_row_major():
        raise ValueError(f"gpuferry: {name} must have one axis, and be contiguous")
    return ids


def _side(layers: list[Operand], ids: Operand, model: Operand, role: str) -> Layers:
    """`model` is a layer whose blocks all others must be like."""
    block = model.itemsize * math.prod(model.shape[1:])
    strides: dict[tuple[object, ...], int] = {}
    for index, layer in enumerate(layers):
        if (form := (layer.dtype, layer.shape, layer.strides, layer.stride_unit)) in strides:
            continue
        name = f"gpuferry: layer {index} of the {role}"
        if layer.dtype != model.dtype:
            raise TypeError(f"{name} has the dtype {layer.dtype}, not {model.dtype}")
        if not layer.shape or layer.shape[1:] != model.shape[1:]:
            wanted = f"that of some blocks of {tuple(model.shape[1:])}"
            raise ValueError(f"{name} has the shape {tuple(layer.shape)}, not {wanted}")
        stride = strides[form] = layer.byte_strides()[0] if layer.shape[0] > 1 else 0
        if not layer._replace(shape=(1, *layer.shape[1:])).is_row_major() or (
            layer.shape[0] > 1 and stride < block
        ):
            raise ValueError(f"{name} must have contiguous blocks, in ascending order")
        if len({*strides.values()} - {0}) > 1:
            raise ValueError(f"{name} has its blocks {stride} bytes apart, unlike those before")
    stride = max(strides.values()) or block
    ranges = [
        (each.address, each.shape[0] and (each.shape[0] - 1) * stride + block) for each in layers
    ]
    return Layers(ranges, block, stride, ids, ids.dtype.startswith("int"))


def copy_blocks(
    dsts: Any,
    srcs: Any,
    dst_ids: Any,
    src_ids: Any,
    *,
    stream: Any = None,
    non_blocking: bool = False,
    path: Path = "automatic",
    priority: Priority = "normal",
) -> None:
    """Does `dst[dst_ids] = src[src_ids]` for every layer, in one call.

    Args:
        dsts: A list with an array for each layer, whose first axis counts its blocks. One array
            stands for one layer, or for all of them if it has an axis more than those in `srcs`.
            Each block must be contiguous.
        srcs: The same for the source.
        dst_ids: Integers in a list or an array. A negative one skips its pair. On a GPU they have
            32 or 64 bits and are read in stream order; one that is out of range then moves
            nothing, and is reported by the next call that waits, such as `synchronize`.
        src_ids: The same for the source.

    The other arguments are those of `copy`.
    """
    options = options_of(path, priority)
    to, sources = _layers(dsts, srcs, "destination"), _layers(srcs, dsts, "source")
    if len(to) != len(sources):
        raise ValueError(
            f"gpuferry: the destination has {len(to)} layers, but the source {len(sources)}"
        )
    if not to:
        return
    for index, layer in enumerate(to):
        require_writable(layer, (index,))
    dst = _side(to, _ids(dst_ids, "dst_ids"), to[0], "destination")
    src = _side(sources, _ids(src_ids, "src_ids"), to[0], "source")
    # The call itself reads ids that are on the host.
    ids_on_gpu = [side.ids for side in (dst, src) if side.ids.device != HOST]
    order = order_for(to + sources + ids_on_gpu, stream, non_blocking)
    note_written(to)
    captured = False
    try:
        captured = _native.copy_blocks(dst, src, order, options)
    finally:
        finish(order, captured)
