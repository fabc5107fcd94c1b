"""The frameworks' streams, by the names that the extension module knows."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from . import _native
from ._array import LEGACY_STREAM
from ._devices import HOST, current_gpu
from ._errors import InvalidArgument
from ._protocols import class_in, is_tensor

PER_THREAD_STREAM = 2

Stream = tuple[int, int]
"""A handle, and the GPU that it is on; -1 if that is not known."""


def name_of(stream: Any) -> Stream:
    """For what a caller passes as `stream`."""
    if isinstance(stream, _native.Stream):
        return stream.name
    device = HOST
    if isinstance(stream, class_in("torch", "Stream")) and stream.device.type == "cuda":
        from ._torch import as_cuda_stream

        handle, device = as_cuda_stream(stream).cuda_stream, stream.device_index
    elif hasattr(stream, "__cuda_stream__"):
        protocol = stream.__cuda_stream__
        handle = (protocol() if callable(protocol) else protocol)[1]
    else:  # These are CuPy's, PyCUDA's and Numba's names.
        names = [name for name in ("cuda_stream", "ptr", "handle") if hasattr(stream, name)]
        handle = getattr(stream, names[0]) if names else stream
        handle = getattr(handle, "value", handle) if names else handle
    if not isinstance(handle, int) or isinstance(handle, bool):
        raise TypeError(
            "gpuferry: stream must be a stream of PyTorch, CuPy, Numba or PyCUDA, an object with "
            f"__cuda_stream__, or an integer handle, not {stream!r}"
        )
    if not (0 <= handle <= PER_THREAD_STREAM or 4096 <= handle <= sys.maxsize):
        raise ValueError(f"gpuferry: {handle} is not the handle of a stream")
    return handle or LEGACY_STREAM, device


def cupy_stream(device: int) -> int:
    handle: int = sys.modules["cupy"].cuda.get_current_stream(device).ptr
    return handle or LEGACY_STREAM


def current_streams(device: int) -> list[Stream]:
    """Those of PyTorch and CuPy as far as the program uses them, or the legacy default stream."""
    torch, handles = sys.modules.get("torch"), []
    if torch is not None and torch.cuda.is_initialized():
        handles.append(torch._C._cuda_getCurrentRawStream(device) or LEGACY_STREAM)
    if "cupy" in sys.modules:
        handles.append(cupy_stream(device))
    return [(handle, device) for handle in dict.fromkeys(handles or [LEGACY_STREAM])]


def stream_for_host() -> Stream:
    """For a copy within the host. It makes a context only if there is none."""
    in_use, current = _native.devices_in_use(), current_gpu()
    return current_streams(in_use[0] if in_use and current not in in_use else current)[0]


def wait_until_readable(array: Any, stream: Any) -> None:
    """Call it before the CPU uses an operand. With no `stream`, PyTorch orders pinned tensors."""
    counts_pinned = stream is not None or not is_tensor(array)
    if _native.may_be_written(array, counts_pinned):
        _native.synchronize(stream_for_host() if stream is None else _with_device(name_of(stream)))


def _with_device(stream: Stream) -> Stream:
    handle, device = stream
    needs_device = handle <= PER_THREAD_STREAM and device == HOST
    return handle, stream_for_host()[1] if needs_device else device


@contextlib.contextmanager
def ordered_with(stream: Any, non_blocking: bool, *operands: Any) -> Iterator[None]:
    """Makes what the frameworks do meanwhile behave as work on the caller's stream, if any."""
    if stream is None:
        for each in operands:
            wait_until_readable(each, None)
        yield
        return
    given = _with_device(name_of(stream))
    theirs = [each for gpu in _native.devices_in_use() for each in current_streams(gpu)]
    if captured := _native.is_capturing(given):
        theirs = list(filter(_native.is_capturing, theirs))
        if not theirs:
            raise InvalidArgument(
                "gpuferry: this needs the framework's own call, which the stream's graph cannot "
                "capture unless that is the framework's current stream"
            )
    for each in () if captured else operands:
        wait_until_readable(each, stream)
    for each in theirs:
        _native.wait(each, given)
    yield
    for each in theirs:
        _native.wait(given, each)
    if not (non_blocking or _native.is_capturing(given)):
        _native.synchronize(given)


def synchronize(stream: Any = None) -> None:
    """Waits for a stream, or without one for all the streams that copies use by default.

    Those are the current streams of PyTorch and CuPy and the legacy default stream, on every GPU
    that the process uses, and the streams that arrays have named for themselves.

    Raises:
        InvalidArgument: If `copy_blocks` has met an id on the GPU that was out of range.
    """
    if stream is not None:
        _native.synchronize(_with_device(name_of(stream)))
    else:
        for gpu in _native.devices_in_use():
            for each in {*current_streams(gpu), (LEGACY_STREAM, gpu)}:
                _native.synchronize(each)
        _native.wait_for_default_choices()
    _native.drop_finished()
