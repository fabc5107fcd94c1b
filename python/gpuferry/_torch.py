"""What native/torch.hpp calls of PyTorch. Import it only once PyTorch has been."""

import functools
from typing import Any

import torch

from . import _native
from ._array import LEGACY_STREAM
from ._devices import HOST
from ._protocols import Category, category_of

Tensor = torch.Tensor
forward_ad = torch.autograd.forward_ad
INTERCEPTORS = (
    torch._C._len_torch_dispatch_stack,
    torch._C._is_torch_function_mode_enabled,
    torch._C._are_functorch_transforms_active,
    torch._C._is_tracing,
)

is_grad_enabled = torch.is_grad_enabled
is_inference_mode = torch.is_inference_mode_enabled
to_dlpack = torch._C._to_dlpack
from_dlpack = torch._C._from_dlpack
empty_like = torch.empty_like
increment_version = torch._C._increment_version

copy = Tensor.copy_
to = Tensor.to
detach = Tensor.detach
record_stream = Tensor.record_stream
storage_of = Tensor.untyped_storage
storage_offset = Tensor.storage_offset
is_neg = Tensor.is_neg
is_conj = Tensor.is_conj
has_names = getattr(Tensor, "has_names", None)
resizable = torch._C.StorageBase.resizable


def device_of(number: int) -> Any:
    return torch.device("cpu") if number == HOST else torch.device("cuda", number)


def raw_stream(device: int) -> int:
    return int(torch._C._cuda_getCurrentRawStream(device))


def as_cuda_stream(stream: Any) -> Any:
    if isinstance(stream, torch.cuda.Stream):
        return stream
    return torch.cuda.Stream(
        stream_id=stream.stream_id, device_index=stream.device_index, device_type=stream.device_type
    )


def own_stream(device: int, is_current: bool, given: Any) -> Any:
    stream = torch.cuda.current_stream(device) if is_current else given
    if not isinstance(stream, torch.Stream):
        return None
    stream = as_cuda_stream(stream)
    is_external = stream.stream_id == stream.cuda_stream != 0
    return None if is_external else stream


def external_stream(handle: int, device: int) -> Any:
    return torch.cuda.ExternalStream(handle, device)


def is_intercepted() -> bool:
    return any(is_on() for is_on in INTERCEPTORS) or forward_ad._current_level >= 0


def _has_storage(tensor: Any) -> bool:
    is_wrapper = category_of(type(tensor)) is Category.TENSOR_WRAPPER
    return tensor.layout is torch.strided and not (tensor.is_nested or is_wrapper)


def record_use(*tensors: Any) -> None:
    """Lets the caller drop tensors that PyTorch's own call is using on its current streams."""
    if any(is_on() for is_on in INTERCEPTORS):
        return
    with torch._C.DisableTorchFunctionSubclass():
        real = [each for each in tensors if not isinstance(each, torch._subclasses.FakeTensor)]
        gpus = [each.device.index for each in real if each.is_cuda]
        for tensor in real if gpus else ():
            device = tensor.device.index if tensor.is_cuda else gpus[0]
            is_torch_s = _has_storage(tensor) and tensor.untyped_storage().resizable()
            if is_torch_s and tensor.is_cuda and (stream := own_stream(device, True, None)):
                # record_stream would see only a resolved copy of a lazily conjugated tensor.
                memory = torch.empty(0, dtype=torch.uint8, device=device)
                memory.set_(tensor.untyped_storage()).record_stream(stream)
            elif tensor.is_cuda or (not is_torch_s and _has_storage(tensor) and tensor.is_pinned()):
                _native.hold(tensor, (raw_stream(device) or LEGACY_STREAM, device))


@functools.cache
def _one_byte(device: int) -> Any:
    with torch.inference_mode(False):
        return torch.empty(1, dtype=torch.uint8, device=device)


def record_pinned(storages: list[Any], stream: Any) -> None:
    """Does for pinned memory what record_stream does. Only a copy tells its allocator of a use."""
    sink = _one_byte(stream.device_index)
    first_byte = torch.empty(0, dtype=torch.uint8, device="cpu")
    with torch.cuda.stream(stream):
        for storage in storages:
            sink.copy_(first_byte.set_(storage, 0, (1,)), non_blocking=True)


@functools.cache
def enable_peer_access(dst: int, src: int) -> None:
    """PyTorch opens its expandable segments to a peer at its own first copy between the two."""
    if _native.settings()[0] != "off":
        for to_gpu, from_gpu in (dst, src), (src, dst):
            torch.empty(1, device=to_gpu).copy_(torch.empty(1, device=from_gpu))
