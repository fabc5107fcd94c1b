"""Copies into arrays that exist."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from . import _native
from ._errors import InvalidArgument
from ._nests import Key, key_text, paired_leaves
from ._operands import HOST, Operand, describe, is_array, is_buffer, is_plain_tensor, torch_stream
from ._streams import Options, Order, Path, Priority, finish, options_of, order_for


@dataclass(frozen=True)
class Route:
    """How a copy would go."""

    path: str
    reason: str
    """A sentence for people; its wording may change."""
    via: tuple[int, ...]
    """The GPUs between the source and the destination."""
    engine: str
    """One of "copy_engine", "kernel" and "workers"."""
    sms: int
    """The most SMs that the library's kernels use."""

    def __str__(self) -> str:
        return self.path + "".join(f" via device {gpu}" for gpu in self.via) + f": {self.reason}"


def require_writable(dst: Operand, key: Key) -> None:
    if dst.readonly:
        why = "; JAX arrays are immutable, so use gpuferry.to" if dst.kind == "jax" else ""
        raise ValueError(f"gpuferry: the destination{key_text(key)} is read-only{why}")


def _is_raw_bytes(side: Operand) -> bool:
    return (
        side.kind == "buffer"
        and side.dtype == "uint8"
        and len(side.shape) == 1
        and side.is_row_major()
    )


def _shaped_as(raw: Operand, other: Operand) -> Operand:
    return raw._replace(itemsize=other.itemsize, shape=other.shape, strides=(), dtype=other.dtype)


def _matched(dst: Operand, src: Operand, key: Key) -> tuple[Operand, Operand]:
    require_writable(dst, key)
    if dst.dtype == src.dtype and dst.shape == src.shape:
        return dst, src
    the_destination = f"gpuferry: the destination{key_text(key)}"
    if _is_raw_bytes(dst) or _is_raw_bytes(src):
        if dst.nbytes != src.nbytes:
            raise ValueError(
                f"{the_destination} has {dst.nbytes} bytes, but the source {src.nbytes}"
            )
        return (dst, _shaped_as(src, dst)) if _is_raw_bytes(src) else (_shaped_as(dst, src), src)
    if dst.dtype != src.dtype:
        raise TypeError(f"{the_destination} has the dtype {dst.dtype}, but the source {src.dtype}")
    shapes = f"{tuple(dst.shape)}, but the source {tuple(src.shape)}"
    raise ValueError(f"{the_destination} has the shape {shapes}")


def note_written(dsts: Sequence[Operand]) -> None:
    """Lets autograd notice that a tensor which it has saved was overwritten."""
    for dst in dsts:
        if dst.kind == "torch" and not dst.owner.is_inference():
            sys.modules["torch"].autograd.graph.increment_version(dst.owner)


def submit(
    dsts: list[Operand], srcs: list[Operand], keys: Sequence[Key], order: Order, options: Options
) -> None:
    captured = False
    try:
        captured = _native.copy(dsts, srcs, order, options)
    except InvalidArgument as error:
        if len(keys) < 2:
            raise
        named = re.sub(
            r"\b(?:piece|pair) (\d+)\b",
            lambda found: f"the pair{key_text(keys[int(found[1])])}",
            str(error),
        )
        raise InvalidArgument(named) from None
    finally:
        finish(order, captured)


def _copied_as_tensors(dst: Any, src: Any) -> bool:
    """A short way for two contiguous tensors, which may be copied sooner than described."""
    torch = sys.modules.get("torch")
    if not (
        torch is not None
        and type(dst) is torch.Tensor is type(src)
        and is_plain_tensor(dst)
        and is_plain_tensor(src)
        and dst.dtype is src.dtype
        and dst.shape == src.shape
        and dst.is_contiguous()
        and src.is_contiguous()
    ):
        return False
    to, source, to_device, from_device = (
        dst.data_ptr(),
        src.data_ptr(),
        dst.get_device(),
        src.get_device(),
    )
    device, within_gpu = max(to_device, from_device), to_device == from_device
    if device == HOST or to == source or not (within_gpu or HOST in (to_device, from_device)):
        return False
    if not dst.is_inference():
        torch.autograd.graph.increment_version(dst)
    return _native.copy_at_once(to, source, src.nbytes, torch_stream(device), device, within_gpu)


def copy(
    dst: Any,
    src: Any,
    *,
    stream: Any = None,
    non_blocking: bool = False,
    path: Path = "automatic",
    priority: Priority = "normal",
) -> None:
    """Copies `src` into `dst`, which may be of different frameworks and have any strides.

    The two must have the same shape and dtype, except that bytes and the like match any array
    of their size. The copy comes after the work on the frameworks' current streams.

    Args:
        dst: Any writable array, on the host or on a GPU.
        src: Any array.
        stream: A PyTorch or CuPy stream, an object with `__cuda_stream__`, or an integer handle.
            By default, the current stream of the first operand that is on a GPU.
        non_blocking: Whether to return before the copy is complete. Leave the operands' contents
            alone until then; dropping the operands is safe.
        path: Forces a path.
        priority: "background" lets other streams' copies through, and "urgent" gets past them.

    Raises:
        TypeError: If an operand is no array, or the dtypes differ.
        ValueError: If the shapes differ, `dst` is read-only, or the two overlap.
        Error: If there is no usable GPU, or CUDA fails.
    """
    by_default = (
        stream is None and not non_blocking and path == "automatic" and priority == "normal"
    )
    if by_default and _copied_as_tensors(dst, src):
        return
    to, source = _matched(describe(dst, "destination"), describe(src, "source"), ())
    options = options_of(path, priority)
    order = order_for((to, source), stream, non_blocking)
    if to[:5] != source[:5]:
        note_written((to,))
        submit([to], [source], (), order, options)


def _described_pairs(dsts: Any, srcs: Any) -> Iterator[tuple[Operand, Operand, Key]]:
    for dst, src, key in paired_leaves(dsts, srcs):
        if (
            not key
            or is_array(dst)
            or is_array(src)
            or (is_buffer(dst) and not isinstance(dst, bytes))
        ):
            both = describe(dst, "destination", key), describe(src, "source", key)
            yield *_matched(*both, key), key


def copy_many(
    dsts: Any,
    srcs: Any,
    *,
    stream: Any = None,
    non_blocking: bool = False,
    path: Path = "automatic",
    priority: Priority = "normal",
) -> None:
    """Copies each array of `srcs` into its counterpart in `dsts`, as one batch.

    The two are lists, dicts or any nests of them, with the same structure. Leaves that are arrays
    on neither side are left alone, and a pair that occurs twice, as tied weights do, is copied
    once. Nothing is copied if any pair is bad, and the error names its key. The other arguments
    are those of `copy`.
    """
    options = options_of(path, priority)
    pairs = {
        (dst[:5], src[:5]): (dst, src, key)
        for dst, src, key in _described_pairs(dsts, srcs)
        if dst[:5] != src[:5]
    }
    if pairs:
        to, sources, keys = ([*each] for each in zip(*pairs.values(), strict=True))
        order = order_for(to + sources, stream, non_blocking)
        note_written(to)
        submit(to, sources, keys, order, options)


def explain(
    dst: Any,
    src: Any,
    *,
    stream: Any = None,
    path: Path = "automatic",
    priority: Priority = "normal",
) -> Route:
    """The route that `copy` would take on an idle stream. It copies nothing, and is a warm-up."""
    to, source = _matched(describe(dst, "destination"), describe(src, "source"), ())
    order = order_for((to, source), stream, False)
    return Route(*_native.explain(to, source, order.stream, options_of(path, priority)))
