"""Devices, by the numbers that the extension module knows."""

import functools
import numbers
import re
import sys
from typing import Any

from . import _native

HOST = -1

_NAME = re.compile(r"(?:cpu|host)(?::\d+)?|(?P<gpu>cuda|gpu)(?::(?P<index>-?\d{1,9}))?")


def current_gpu() -> int:
    torch = sys.modules.get("torch")
    if torch is not None and torch.cuda.is_initialized():
        return int(torch._C._cuda_getDevice())
    return _native.current_device()


@functools.lru_cache(maxsize=256)
def _parse(name: str) -> int | None:
    """None stands for the current GPU."""
    found = _NAME.fullmatch(name.strip().lower())
    if found is None:
        raise ValueError(f'gpuferry: the device is {name!r}, but must be like "cuda:0" or "cpu"')
    if not found["gpu"]:
        return HOST
    return _native.require_device(int(found["index"])) if found["index"] else None


def _name_of(device: Any) -> str:
    if hasattr(device, "shape") and not isinstance(device, numbers.Integral):
        raise TypeError(f"gpuferry: the device is a {type(device).__name__}; pass its .device")
    if len(getattr(device, "device_set", ())) == 1:  # JAX's SingleDeviceSharding
        (device,) = device.device_set
    if hasattr(device, "platform"):  # JAX
        device = "cpu" if device.platform == "cpu" else device.local_hardware_id
    elif hasattr(device, "id"):  # CuPy and Numba
        device = int(device.id)
    elif hasattr(device, "device_id"):  # cuda.core
        device = int(device.device_id)
    is_number = isinstance(device, numbers.Integral) and not isinstance(device, bool)
    return f"cuda:{device}" if is_number else str(device)


def number_of(device: Any) -> int:
    number = _parse(device if type(device) is str else _name_of(device))
    return current_gpu() if number is None else number


def gpu_number_of(device: Any) -> int:
    number = number_of(device)
    if number == HOST:
        raise ValueError(f"gpuferry: the device is {device!r}, but must be a GPU")
    return number
