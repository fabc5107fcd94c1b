"""Chooses a copy's stream, orders it with the frameworks' streams, and keeps its operands alive."""

import functools
import os
import sys
import threading
import time
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

from . import _native
from ._array import LEGACY_STREAM
from ._operands import HOST, Operand, cupy_stream, torch_stream

Path = Literal["automatic", "local", "peer", "uva", "host_staged", "relay", "multipath"]
Priority = Literal["background", "normal", "urgent"]

Stream = tuple[int, int]
"""A handle, and the GPU that it is on; -1 for the current one."""

Options = tuple[int, int]
"""The numbers of a path and a priority."""


class Order(NamedTuple):
    stream: Stream
    before: Sequence[Stream]
    """The streams that the copy waits for."""
    after: Sequence[Stream]
    """The streams that wait for the copy."""
    wait: bool
    keep: Sequence[tuple[Operand, object]] | None
    """The operands, each with what keeps its memory alive."""


@functools.cache
def options_of(path: str, priority: str) -> Options:
    def number(name: str, value: str, choices: tuple[str, ...]) -> int:
        word = str(value).strip().lower()
        word = "automatic" if word == "auto" else word
        if word not in choices:
            raise ValueError(f"gpuferry: {name} is {value!r}, but must be one of {choices}")
        return choices.index(word)

    return number("path", path, get_args(Path)), number("priority", priority, get_args(Priority))


def _given_stream(stream: Any, device: int) -> Stream:
    if hasattr(stream, "cuda_stream"):
        handle, device = stream.cuda_stream, getattr(stream, "device_index", device)
    elif hasattr(stream, "__cuda_stream__"):
        protocol = stream.__cuda_stream__
        handle = (protocol() if callable(protocol) else protocol)[1]
    else:
        handle = getattr(stream, "ptr", stream)
    if not isinstance(handle, int) or isinstance(handle, bool):
        raise TypeError(
            "gpuferry: stream must be a PyTorch or CuPy stream, an object with __cuda_stream__, "
            f"or an integer handle, not {stream!r}"
        )
    if handle < 0 or 2 < handle < 4096:
        raise ValueError(f"gpuferry: {handle} is not the handle of a stream")
    return handle or LEGACY_STREAM, device


def current_stream() -> Stream:
    """That of PyTorch or else CuPy, if the program uses the GPU through one of them."""
    torch = sys.modules.get("torch")
    if torch is not None and torch.cuda.is_initialized():
        device = torch.cuda.current_device()
        return torch_stream(device), device
    device = _native.current_device()
    return cupy_stream(device) if "cupy" in sys.modules else LEGACY_STREAM, device


def with_memory(operands: Sequence[Operand]) -> list[tuple[Operand, object]]:
    """A tensor alone does not keep its memory, since `tensor.data = ...` gives it another."""
    return [
        (each, each.owner.untyped_storage() if each.kind == "torch" else each.owner)
        for each in operands
    ]


def order_for(operands: Sequence[Operand], stream: Any, non_blocking: bool) -> Order:
    """Unless a stream is given, the copy takes that of the first operand on a GPU."""
    theirs: dict[Stream, bool] = {}  # For each stream: whether its users can only be waited for.
    freed_in_stream_order = True
    for operand in operands:
        own_allocator = operand.device != HOST and operand.kind in ("torch", "cupy")
        freed_in_stream_order = freed_in_stream_order and own_allocator
        if operand.device != HOST:
            name = operand.stream, operand.device
            theirs[name] = theirs.get(name, False) or not own_allocator
    chosen = next(iter(theirs), None) or current_stream()
    if stream is not None:
        chosen = _given_stream(stream, chosen[1])
    theirs.pop(chosen, None)
    if freed_in_stream_order and not (theirs or non_blocking or stream is not None):
        return Order(chosen, (), (), False, None)
    # The caller of a copy on a stream of its choice orders PyTorch and CuPy after it.
    after = [name for name, other in theirs.items() if non_blocking and (other or stream is None)]
    return Order(chosen, list(theirs), after, not non_blocking, with_memory(operands))


class _Releaser:
    """Drops the operands of finished copies, even if the program makes no further call."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._wanted = threading.Event()

    def notify(self) -> None:
        if not _native.release_finished() or self._wanted.is_set():
            return
        self._wanted.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="gpuferry", daemon=True)
            self._thread.start()

    def reset(self) -> None:
        self._thread = None
        self._wanted = threading.Event()

    def _run(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            while _native.release_finished():
                time.sleep(0.005)


_releaser = _Releaser()
os.register_at_fork(after_in_child=_releaser.reset)
_gpus_not_waited_for: set[int] = set()
_used_by_graphs: dict[tuple[int, int], object] = {}


def finish(order: Order, captured: bool) -> None:
    """Call after each copy, even one that raised."""
    if order.keep is None:
        return
    if not (order.wait or captured) and order.stream[1] != HOST:
        _gpus_not_waited_for.add(order.stream[1])
    if captured:  # A graph may be launched at any time, so its host memory stays for good.
        on_host = (pair for pair in order.keep if pair[0].device == HOST)
        _used_by_graphs.update({(each.address, each.nbytes): memory for each, memory in on_host})
    _releaser.notify()


def _default_streams() -> set[Stream]:
    torch = sys.modules.get("torch")
    streams = {current_stream()}
    for device in tuple(_gpus_not_waited_for):
        streams.add((LEGACY_STREAM, device))
        if torch is not None and torch.cuda.is_initialized():
            streams.add((torch_stream(device), device))
        if "cupy" in sys.modules:
            streams.add((cupy_stream(device), device))
    return streams


def synchronize(stream: Any = None) -> None:
    """Waits for a stream, or else for those that copies take by default.

    Those are the current streams of PyTorch and CuPy and the legacy default stream, on the current
    GPU and on every other that has had a copy with `non_blocking`.

    Raises:
        InvalidArgument: If `copy_blocks` has met an id on the GPU that was out of range.
    """
    for each in _default_streams() if stream is None else [_given_stream(stream, HOST)]:
        _native.synchronize(each)
    _releaser.notify()
