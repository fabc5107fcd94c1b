"""Moves PyTorch's modules and optimizers in place."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch

from . import _native
from ._devices import HOST
from ._dtypes import name_of
from ._framework_moves import converted_name, takes_keyword, torch_dtype
from ._options import Options
from ._streams import ordered_with
from ._torch import device_of

Module = torch.nn.Module


def _moves_itself(module: Any) -> bool:
    return type(module)._apply is not Module._apply


def _plain_tensors(module: Any) -> Iterator[Any]:
    """Those that the usual `_apply` would meet. A module with its own may not want them moved."""
    if _moves_itself(module):
        return
    for child in module.children():
        yield from _plain_tensors(child)
    parameters = [each for each in module._parameters.values() if each is not None]
    # Autograd follows the move of a buffer, though not that of a parameter.
    buffers = [each for each in module._buffers.values() if not getattr(each, "requires_grad", 0)]
    for each in *parameters, *(each.grad for each in parameters), *buffers:
        if type(each) in (torch.Tensor, torch.nn.Parameter) and not each.is_meta:
            yield each


def _moves_as_asked(
    convert: Callable[[Any], Any], tensors: Iterable[Any], device: int, dtype: Any
) -> bool:
    """A module's own `to` may pass another device or dtype on."""
    for place, own in {(each.device, each.dtype) for each in tensors if not each.is_quantized}:
        found = convert(torch.empty(0, dtype=own, device=place))
        wanted = converted_name(name_of(own), dtype, ("parameters",))
        if (found.device, name_of(found.dtype)) != (device_of(device), wanted):
            return False
    return True


def _move_module(module: Any, device: int, dtype: Any, options: Options) -> Any:
    """Runs the module's own `to`, and moves the tensors as one batch when that reaches `_apply`."""
    stream, non_blocking = options[0], bool(options[1])
    old_data: list[Any] = []

    def apply(convert: Callable[[Any], Any], *arguments: Any, **keywords: Any) -> Any:
        del vars(module)["_apply"]
        tensors = {
            id(each): each for each in _plain_tensors(module) if each.device != device_of(device)
        }
        with torch.no_grad():
            agrees = _moves_as_asked(convert, tensors.values(), device, dtype)
            moved = _native.to(tensors, device, dtype, options) if agrees else {}
        old_data.extend(tensors[key].data for key in moved if tensors[key].is_cpu)
        is_by_torch = type(module).to is not Module.to or any(
            _moves_itself(each) or not all(id(own) in moved for own in _own_tensors(each))
            for each in (module.modules() if stream is not None else ())
        )
        with ordered_with(stream if is_by_torch else None, non_blocking):
            return module._apply(
                lambda each: convert(moved.get(id(each), each)), *arguments, **keywords
            )

    wanted = {} if dtype is None else {"dtype": torch_dtype(name_of(dtype))}
    if non_blocking and takes_keyword(module.to, "non_blocking"):
        wanted["non_blocking"] = True
    if "_apply" in vars(module) or isinstance(module, torch.jit.ScriptModule):
        with ordered_with(stream, non_blocking):
            return module.to(device_of(device), **wanted)
    vars(module)["_apply"] = apply
    try:
        result = module.to(device_of(device), **wanted)
    finally:
        vars(module).pop("_apply", None)
    _native.drop_later(old_data)  # Unmapping them takes longer than copying them.
    return module if result is None else result


def _own_tensors(module: Any) -> Iterator[Any]:
    yield from module.parameters(recurse=False)
    yield from module.buffers(recurse=False)


def _move_optimizer(optimizer: Any, device: int, dtype: Any, options: Options) -> Any:
    """As in load_state_dict, the step keeps its type, and is only on a GPU if it must be."""
    states, steps = [], []
    for group in optimizer.param_groups:
        for state in filter(None, map(optimizer.state.get, group["params"])):
            moves_step = device == HOST or group.get("capturable") or group.get("fused")
            states.append((state, {name: each for name, each in state.items() if name != "step"}))
            if moves_step and "step" in state:
                steps.append((state, {"step": state["step"]}))
    for parts, wanted in (states, dtype), (steps, None):
        moved = _native.to([part for _, part in parts], device, wanted, options)
        for (state, _), part in zip(parts, moved, strict=True):
            state.update(part)
    for wrapped in vars(optimizer).values():
        if isinstance(wrapped, torch.optim.Optimizer) and wrapped is not optimizer:
            _move_optimizer(wrapped, device, dtype, options)
    return optimizer


def move_in_place(given: Any, device: int, dtype: Any, options: Options) -> Any:
    move = _move_module if isinstance(given, Module) else _move_optimizer
    return move(given, device, dtype, options)
