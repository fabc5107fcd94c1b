"""Copies by the frameworks' own calls: for conversions, autograd, subclasses and the like."""

import sys
from typing import Any

from . import _native
from ._options import Options
from ._protocols import class_in, is_tensor
from ._streams import cupy_stream, ordered_with


def check_pair(dst: Any, src: Any, where: str) -> None:
    """Raises the commonest of the frameworks' errors before any pair is copied, with its place."""
    the_destination = f"gpuferry: the destination{where}"
    if not is_tensor(dst):
        if not sys.modules["numpy"].can_cast(src.dtype, dst.dtype, "same_kind"):
            raise TypeError(
                f"{the_destination} has the dtype {dst.dtype}, but the source {src.dtype}"
            )
    elif dst.is_nested or src.is_nested:
        return
    elif dst.requires_grad and dst.is_leaf and sys.modules["torch"].is_grad_enabled():
        raise RuntimeError(
            f"{the_destination} is a leaf that requires grad; copy under torch.no_grad()"
        )
    elif dst.is_inference() and not sys.modules["torch"].is_inference_mode_enabled():
        raise RuntimeError(f"{the_destination} is an inference tensor, outside that mode")
    # NumPy and CuPy drop the source's leading axes of one element.
    wanted = dst.shape if is_tensor(dst) else (1,) * src.ndim + dst.shape
    extents = zip(reversed(src.shape), reversed(wanted), strict=False)
    if src.ndim > len(wanted) or any(own not in (1, other) for own, other in extents):
        shapes = f"{tuple(dst.shape)}, but the source {tuple(src.shape)}"
        raise ValueError(f"{the_destination} has the shape {shapes}")


def copy_pairs(pairs: list[tuple[Any, Any]], options: Options) -> None:
    stream, non_blocking = options[:2]
    with ordered_with(stream, non_blocking, *(side for pair in pairs for side in pair)):
        for dst, src in pairs:
            if is_tensor(dst):
                from ._torch import record_use

                dst.copy_(src, non_blocking=bool(non_blocking))
                record_use(dst, src)
            elif isinstance(dst, class_in("cupy", "ndarray")):
                with dst.device:
                    sys.modules["cupy"].copyto(dst, src)
                _native.hold((dst, src), (cupy_stream(dst.device.id), dst.device.id))
            else:
                sys.modules["numpy"].copyto(dst, src)


def copy_blocks(dsts: Any, srcs: Any, dst_ids: Any, src_ids: Any, options: Options) -> None:
    """By indexing, which autograd can follow."""
    torch = sys.modules["torch"]
    if not isinstance(dsts, tuple) and not isinstance(srcs, tuple):
        dsts, srcs = (dsts,), (srcs,)
    if not all(is_tensor(srcs[layer]) for layer in range(len(srcs))):
        raise RuntimeError(
            "gpuferry: the destination requires grad, and autograd cannot follow a source of "
            "another framework; copy under torch.no_grad()"
        )
    with ordered_with(*options[:2]):
        to, source = (torch.as_tensor(ids).cpu().long().flatten() for ids in (dst_ids, src_ids))
        kept = (to >= 0) & (source >= 0)
        for layer in range(len(dsts)):
            dsts[layer][to[kept]] = srcs[layer][source[kept]].to(dsts[layer].device)
