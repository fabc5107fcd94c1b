"""Gathers the rows of a table."""

import importlib
import math
import sys
from typing import Any

from . import _native
from ._array import pinned_empty
from ._devices import HOST, current_gpu
from ._dtypes import name_of, numpy_dtype
from ._errors import InvalidArgument
from ._framework_moves import empty_on_gpu
from ._options import Options, Pageable, Path, Priority, is_traced
from ._protocols import Category, category_of, is_tensor
from ._streams import current_streams, ordered_with, wait_until_readable
from ._streams import name_of as name_of_stream

_PINNED_IDS_FROM = 1 << 16
"""Fresh pageable memory for so many takes longer to fault in than the rows take to move."""


def _place_of_ids(ids: Any) -> tuple[int, tuple[int, ...]]:
    if isinstance(ids, list | tuple | range):
        return HOST, (len(ids),)
    if isinstance(ids, int):
        raise TypeError("gpuferry: ids must be a list or an array, not one number")
    device, shape, dtype, _ = _native.locate(ids, "ids")
    if dtype.startswith(">"):
        raise TypeError(f"gpuferry: ids must be in the machine's byte order, not {dtype}")
    if not dtype.startswith(("int", "uint")):
        raise TypeError(f"gpuferry: ids must be integers, not {dtype}")
    return device, shape


def _on_host(ids: Any, options: Options) -> Any:
    """Contiguous."""
    blocking: Options = options[0], False, "snapshot", "automatic", "normal"
    if not isinstance(ids, list | tuple | range):
        wait_until_readable(ids, options[0])
        device, shape, _, _ = _native.locate(ids, "ids")
        if device != HOST and _native.is_capturing(
            current_streams(device)[0] if options[0] is None else name_of_stream(options[0])
        ):
            raise InvalidArgument(
                "gpuferry: a graph cannot bring the ids to the host; pass them in a list, or use "
                "copy_blocks, which reads them on the GPU"
            )
        if device != HOST and is_tensor(ids) and math.prod(shape) >= _PINNED_IDS_FROM:
            pinned = pinned_empty(shape, ids.dtype)
            _native.copy(pinned, ids, blocking, False)
            return pinned
    ids = _native.to(ids, HOST, None, blocking)
    if isinstance(ids, list | tuple | range) or _native.locate(ids, "ids")[3]:
        return ids
    if is_tensor(ids):
        return ids.contiguous()
    return importlib.import_module("numpy").array(ids, order="C")


def _is_for_indexing(table: Any, ids_device: int, out: Any) -> bool:
    """Whether only the framework's indexing is exact, or it has all that it needs on one GPU."""
    category = category_of(type(table))
    if category is not Category.TENSOR:
        return category in (Category.TENSOR_SUBCLASS, Category.TENSOR_WRAPPER, Category.JAX)
    from ._torch import is_grad_enabled, is_intercepted

    has_history = table.requires_grad or getattr(out, "requires_grad", False)
    return bool(
        (has_history and is_grad_enabled())
        or is_intercepted()
        or table.is_conj()
        or table.is_neg()
        or (table.is_cuda and table.get_device() == ids_device)
    )


def _from_dense_copy(table: Any, ids: Any, options: Options) -> Any:
    """For a table that has no indexing of its own, where it or `out` has an unusual layout."""
    device, shape, dtype, is_dense = _native.locate(table, "table")
    device = current_gpu() if device == HOST else device
    if not is_dense:
        dense = empty_on_gpu(table, shape, numpy_dtype(dtype), device)
        _native.copy(dense, table, options, False)
        table = dense
    rows = empty_on_gpu(table, (*_place_of_ids(ids)[1], *shape[1:]), numpy_dtype(dtype), device)
    _native.take_rows(rows, table, _on_host(ids, options), options)
    return rows


def _indexed(table: Any, ids: Any, options: Options) -> Any:
    with ordered_with(options[0], True, table):
        if is_tensor(table):
            from ._torch import record_use

            torch = sys.modules["torch"]
            ids = ids if isinstance(ids, torch.Tensor) else torch.as_tensor(_on_host(ids, options))
            record_use(table, ids)
            return table[ids.to(table.device, torch.int64)]
        if not hasattr(table, "__getitem__"):
            return _from_dense_copy(table, ids, options)
        return table[importlib.import_module("numpy").asarray(_on_host(ids, options), "int64")]


def take(
    table: Any,
    ids: Any,
    out: Any = None,
    *,
    stream: Any = None,
    non_blocking: bool = False,
    pageable: Pageable = "snapshot",
    path: Path = "automatic",
    priority: Priority = "normal",
) -> Any:
    """Gives `table[ids]` on a GPU, for a table on the host or on a GPU.

    Args:
        table: An array whose first axis counts its rows.
        ids: Integers in a list, or in an array of any shape; never a mask. A negative one counts
            from the end. Ids on a GPU are first brought to the host, unless PyTorch has the table
            there too.
        out: Takes the rows, wherever it is. Without it they go to the GPU of the table, or else to
            that of the ids, or else to the current one, as the kind of array that `to` gives.

    The other arguments are those of `copy`.

    Raises:
        IndexError: If an id is out of range. Where PyTorch has the table and the ids on one GPU,
            that is a device-side assertion instead, as in its own indexing.
    """
    options = stream, non_blocking, pageable, path, priority
    if is_traced():
        from . import _traced

        return _traced.take(table, ids, out, options, _take)
    return _take(table, ids, out, options)


def _take(table: Any, ids: Any, out: Any, options: Options) -> Any:
    ids_device, ids_shape = _place_of_ids(ids)
    by_indexing = _is_for_indexing(table, ids_device, out)
    if is_tensor(table):
        table_device, shape, dtype = table.get_device(), tuple(table.shape), name_of(table.dtype)
    else:
        table_device, shape, dtype, _ = _native.locate(table, "table")
    if not shape:
        raise ValueError("gpuferry: the table has no axes, and so no rows")
    shape = (*ids_shape, *shape[1:])
    if out is not None and (found := _native.locate(out, "destination")[1]) != shape:
        raise ValueError(f"gpuferry: out has the shape {found}, but the rows have {shape}")
    device = table_device if table_device != HOST else ids_device
    device = current_gpu() if device == HOST and out is None else device

    if not by_indexing:
        rows = out
        if out is None and is_tensor(table):
            rows = table.new_empty(shape, device=device)
        elif out is None:
            rows = empty_on_gpu(table, shape, numpy_dtype(dtype), device)
        if _native.take_rows(rows, table, _on_host(ids, options), options):
            return rows
    rows = _indexed(table, ids, options)
    if out is None:
        return _native.to(rows, device, None, options)
    _native.copy(out, rows, options, False)
    return out
