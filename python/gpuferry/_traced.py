"""The calls in PyTorch's own terms, which torch.compile puts in its graph."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import torch
from torch.utils import _pytree

_SCALARS = (int, float, complex, str, bytes, type(None), torch.dtype, torch.device)


def _device(device: Any) -> Any:
    if isinstance(device, str):
        device = device.strip().lower().replace("host", "cpu").replace("gpu", "cuda")
    return torch.device("cuda", device) if isinstance(device, int) else torch.device(device)


def to(nest: Any, device: Any, dtype: Any, non_blocking: bool) -> Any:
    device = _device(device)
    dtype = getattr(torch, dtype) if isinstance(dtype, str) else dtype
    return _moved(nest, device, dtype, non_blocking, False)


def _moved(given: Any, device: Any, dtype: Any, non_blocking: bool, is_nested: bool) -> Any:
    if isinstance(given, torch.Tensor):
        is_integer = not (given.is_floating_point() or given.is_complex())
        if is_nested and is_integer and dtype and (dtype.is_floating_point or dtype.is_complex):
            dtype = None
        return given.to(device=device, dtype=dtype, non_blocking=non_blocking)
    if isinstance(given, _SCALARS):
        return given
    if hasattr(type(given), "to"):
        return given.to(device) if dtype is None else given.to(device, dtype=dtype)
    if dataclasses.is_dataclass(given):
        made = object.__new__(type(given))  # Not every version can trace copy.copy.
        for field in dataclasses.fields(given):
            part = _moved(getattr(given, field.name), device, dtype, non_blocking, True)
            object.__setattr__(made, field.name, part)
        return made
    parts, shape = _pytree.tree_flatten(given)
    if shape.is_leaf():
        raise TypeError(f"gpuferry: a {type(given).__name__} cannot be moved under torch.compile")
    return shape.unflatten([_moved(part, device, dtype, non_blocking, True) for part in parts])


def copy_many(dsts: Any, srcs: Any, non_blocking: bool) -> None:
    if isinstance(dsts, torch.Tensor):
        dsts.copy_(srcs, non_blocking=non_blocking)
    elif isinstance(dsts, Mapping) and len(dsts) == len(srcs):
        for key in dsts:
            copy_many(dsts[key], srcs[key], non_blocking)
    elif isinstance(dsts, (list, tuple)) and len(dsts) == len(srcs):
        for index, dst in enumerate(dsts):
            copy_many(dst, srcs[index], non_blocking)
    elif dataclasses.is_dataclass(dsts):
        for field in dataclasses.fields(dsts):
            copy_many(getattr(dsts, field.name), getattr(srcs, field.name), non_blocking)
    elif not isinstance(dsts, _SCALARS) or isinstance(srcs, torch.Tensor):
        raise TypeError("gpuferry: under torch.compile, copies need like nests of tensors")


def take(table: Any, ids: Any, out: Any, non_blocking: bool) -> Any:
    ids = torch.as_tensor(ids)
    rows = table[ids.to(table.device, torch.int64)]
    if out is not None:
        return out.copy_(rows, non_blocking=non_blocking)
    on_gpu = table if table.is_cuda else ids
    return rows.to(on_gpu.device if on_gpu.is_cuda else "cuda", non_blocking=non_blocking)
