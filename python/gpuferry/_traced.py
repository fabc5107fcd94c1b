"""The calls in PyTorch's own terms, which torch.compile puts in its graph.

What has no such form runs outside the graph.
"""

import dataclasses
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import torch
from torch.nn.utils.rnn import PackedSequence
from torch.utils import _pytree

from . import _native
from ._devices import number_of
from ._options import Options

_SCALARS = (int, float, complex, str, bytes, type(None), torch.dtype, torch.device)


def _call(call: Callable[..., Any], *arguments: Any) -> Any:
    return call(*arguments)


eagerly = torch.compiler.disable(_call)


def _move(nest: Any, device: Any, dtype: Any, options: Options) -> Any:
    return _native.to(nest, number_of(device), dtype, options)


def _device(device: Any) -> Any:
    if isinstance(device, str):
        device = device.strip().lower().replace("host", "cpu").replace("gpu", "cuda")
    return torch.device("cuda", device) if isinstance(device, int) else torch.device(device)


def to(nest: Any, device: Any, dtype: Any, options: Options) -> Any:
    if options[0] is not None:
        return eagerly(_move, nest, device, dtype, options)
    dtype = getattr(torch, dtype) if isinstance(dtype, str) else dtype
    if isinstance(nest, torch.Tensor):
        return nest.to(device=_device(device), dtype=dtype, non_blocking=options[1])
    return _moved(nest, _device(device), dtype, options)


def _moved(given: Any, device: Any, dtype: Any, options: Options) -> Any:
    if isinstance(given, torch.Tensor):
        is_integer = not (given.is_floating_point() or given.is_complex())
        if is_integer and dtype and (dtype.is_floating_point or dtype.is_complex):
            dtype = None
        return given.to(device=device, dtype=dtype, non_blocking=options[1])
    if isinstance(given, _SCALARS):
        return given
    is_standard = isinstance(given, (list, tuple)) or type(given) in (dict, OrderedDict)
    if isinstance(given, PackedSequence) or (not is_standard and hasattr(type(given), "to")):
        return given.to(device) if dtype is None else given.to(device, dtype=dtype)
    if not is_standard and dataclasses.is_dataclass(given):
        made = object.__new__(type(given))  # Not every version can trace copy.copy.
        for field in dataclasses.fields(given):
            part = _moved(getattr(given, field.name), device, dtype, options)
            object.__setattr__(made, field.name, part)
        return made
    if type(given) in (dict, OrderedDict):
        return type(given)(
            {key: _moved(part, device, dtype, options) for key, part in given.items()}
        )
    parts, shape = _pytree.tree_flatten(given)
    if shape.is_leaf():
        return eagerly(_move, [given], device, dtype, options)[0]
    return shape.unflatten([_moved(part, device, dtype, options) for part in parts])


def copy(dst: Any, src: Any, options: Options, may_compress: bool) -> None:
    if options[0] is None and isinstance(dst, torch.Tensor) and isinstance(src, torch.Tensor):
        dst.copy_(src, non_blocking=options[1])
    else:
        eagerly(_native.copy, dst, src, options, may_compress)


def copy_many(dsts: Any, srcs: Any, options: Options) -> None:
    (to, shape), (sources, other) = _pytree.tree_flatten(dsts), _pytree.tree_flatten(srcs)
    are_tensors = all(isinstance(each, torch.Tensor) for each in to + sources)
    if options[0] is None and are_tensors and shape == other:
        for index, dst in enumerate(to):
            dst.copy_(sources[index], non_blocking=options[1])
    else:
        eagerly(_native.copy_many, dsts, srcs, options)


def take(table: Any, ids: Any, out: Any, options: Options, eager: Callable[..., Any]) -> Any:
    if options[0] is not None or not isinstance(table, torch.Tensor):
        return eagerly(eager, table, ids, out, options)
    ids = torch.as_tensor(ids)
    rows = table[ids.to(table.device, torch.int64)]
    if out is not None:
        return out.copy_(rows, non_blocking=options[1])
    on_gpu = table if table.is_cuda else ids
    return rows.to(on_gpu.device if on_gpu.is_cuda else "cuda", non_blocking=options[1])
