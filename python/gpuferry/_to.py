"""Moves nests of arrays to a device."""

import importlib
import numbers
import re
import sys
from typing import Any

from . import _native
from ._array import DeviceArray
from ._copies import submit
from ._dtypes import numpy_dtype
from ._nests import Key, is_nest, map_leaves
from ._operands import (
    HOST,
    Operand,
    describe,
    is_array,
    is_buffer,
    is_plain_tensor,
    is_tensor,
    plain_tensor,
)
from ._streams import (
    Options,
    Path,
    Priority,
    Stream,
    current_stream,
    options_of,
    order_for,
    with_memory,
)

_DEVICE = re.compile(r"(?:cpu|host)(?::\d+)?|(?P<gpu>cuda|gpu)(?::(?P<index>-?\d{1,9}))?")
_SCALARS = (numbers.Number, str, type(None))
_FIRST_BATCH_BYTES = 8 << 20


def _device_number(device: Any) -> int:
    if hasattr(device, "platform"):  # JAX
        device = "cpu" if device.platform == "cpu" else device.local_hardware_id
    elif hasattr(device, "id"):  # CuPy and Numba
        device = int(device.id)
    if isinstance(device, numbers.Integral) and not isinstance(device, bool):
        device = f"cuda:{device}"
    found = _DEVICE.fullmatch(str(device).strip().lower())
    if found is None:
        raise ValueError(f'gpuferry: the device is {device!r}, but must be like "cuda:0" or "cpu"')
    if not found["gpu"]:
        return HOST
    return _native.require_device(int(found["index"])) if found["index"] else current_stream()[1]


def _empty_like(leaf: Any, src: Operand, device: int) -> Any:
    """In the leaf's own framework, if that has arrays on the device. Not for PyTorch."""
    if src.kind == "jax":
        jax = sys.modules["jax"]
        gpus = () if device == HOST else jax.local_devices(backend="cuda")
        places = [each for each in gpus if each.local_hardware_id == device]
        if device != HOST and not places:
            raise ValueError(f"gpuferry: JAX does not use device {device}")
        place = places[0] if places else jax.local_devices(backend="cpu")[0]
        with jax.default_device(place):
            made = jax.numpy.zeros(src.shape, leaf.dtype, device=place)
        return made.block_until_ready()
    numpy = importlib.import_module("numpy")
    given = getattr(leaf, "dtype", None)
    dtype = given if isinstance(given, numpy.dtype) else numpy_dtype(src.dtype)
    if device == HOST:
        return numpy.empty(src.shape, dtype)
    if src.kind == "cupy":
        with sys.modules["cupy"].cuda.Device(device):
            return sys.modules["cupy"].empty_like(leaf)
    if type(leaf).__module__.startswith("numba"):
        cuda = sys.modules["numba.cuda"]
        with cuda.gpus[device]:
            return cuda.device_array(src.shape, dtype)
    return DeviceArray(src.shape, dtype, device)


def _is_dense(src: Operand) -> bool:
    """Whether its elements fill one range of memory, in any order of the axes."""
    run = 1
    for stride, extent in sorted(zip(src.strides, src.shape, strict=True)):
        if extent != 1 and stride != run:
            return False
        run *= extent
    return True


class _Move:
    """One call of `to`. A large nest goes in parts, each copied while the next is allocated."""

    def __init__(self, device: int, stream: Any, options: Options) -> None:
        self._device = device
        self._stream = stream
        self._options = options
        self._torch_device: Any = None
        self._seen: dict[int, tuple[Any, Any]] = {}
        self._moved: dict[tuple[object, ...], list[tuple[Operand, Any]]] = {}
        self._dsts: list[Operand] = []
        self._srcs: list[Operand] = []
        self._keys: list[Key] = []
        self._bytes_to_flush = self._batch_bytes = _FIRST_BATCH_BYTES
        self._chosen: Stream | None = None
        self._must_wait = False

    def leaf(self, leaf: Any, key: Key) -> Any:
        if id(leaf) in self._seen:
            return self._seen[id(leaf)][1]
        if is_tensor(leaf):
            made = self._tensor(leaf, key)
        elif is_array(leaf) or (not key and is_buffer(leaf)):
            made = self._array(leaf, key)
        else:
            return leaf
        self._seen[id(leaf)] = leaf, made
        return made

    def flush(self, non_blocking: bool) -> None:
        if not self._dsts:
            return
        order = order_for(
            self._dsts + self._srcs, self._stream, non_blocking and not self._must_wait
        )
        # Each part follows the one before, so that waiting for the last waits for all.
        if self._chosen is not None and self._chosen != order.stream:
            order = order._replace(before=[*order.before, self._chosen])
        if self._chosen is not None and not non_blocking:
            order = order._replace(wait=True, keep=with_memory(self._dsts + self._srcs))
        self._chosen = order.stream
        submit(self._dsts, self._srcs, self._keys, order, self._options)
        self._dsts, self._srcs, self._keys = [], [], []

    def _add(self, dst: Operand, src: Operand, nbytes: int, key: Key) -> None:
        if self._bytes_to_flush <= 0:
            self.flush(non_blocking=True)
            self._bytes_to_flush = self._batch_bytes = 4 * self._batch_bytes
        self._dsts.append(dst)
        self._srcs.append(src)
        self._keys.append(key)
        self._bytes_to_flush -= nbytes

    def _tensor(self, tensor: Any, key: Key) -> Any:
        torch = sys.modules["torch"]
        if self._torch_device is None:
            self._torch_device = torch.device("cpu" if self._device == HOST else self._device)
        if not is_plain_tensor(tensor):
            return tensor.to(self._torch_device)
        src = plain_tensor(tensor)
        if src.device == self._device:
            return tensor
        nbytes = tensor.nbytes
        same_memory = self._moved.setdefault((src.address, nbytes, src.dtype, src.device), [])
        for earlier, first in same_memory:
            if earlier[:5] == src[:5]:
                made = first.detach()
                break
            if _is_dense(earlier) and _is_dense(src):
                made = first.detach().as_strided(src.shape, src.strides)
                break
        else:
            made = torch.empty_like(tensor, device=self._torch_device)
            same_memory.append((src, made))
            self._add(plain_tensor(made), src, nbytes, key)
        if isinstance(tensor, torch.nn.Parameter):
            return torch.nn.Parameter(made, tensor.requires_grad)
        return made

    def _array(self, leaf: Any, key: Key) -> Any:
        src = describe(leaf, "array", key)
        if src.device == self._device:
            return leaf
        same_view = self._moved.setdefault((*src[:7], src.kind), [])
        if not same_view:
            same_view.append((src, _empty_like(leaf, src, self._device)))
            self._add(describe(same_view[0][1], "new array", key), src, src.nbytes, key)
            self._must_wait = self._must_wait or src.kind == "jax"  # It cannot wait for a stream.
        return same_view[0][1]


def to(
    nest: Any,
    device: Any,
    *,
    stream: Any = None,
    non_blocking: bool = False,
    path: Path = "automatic",
    priority: Priority = "normal",
) -> Any:
    """Moves an array, or all the arrays in a nest of dicts, lists and tuples, to a device.

    Each comes back in its own framework, which allocates it, and with no history for autograd.
    NumPy arrays become `DeviceArray` on a GPU, and GPU arrays of a framework that has none on the
    host become NumPy arrays there. Arrays that are on the device already, and all other leaves,
    come back as they are. Tied arrays stay tied.

    Args:
        nest: A state dict, a batch, or one array.
        device: "cpu", "cuda", "cuda:1", the number of a GPU, or a framework's own device.

    The other arguments are those of `copy`. A nest with JAX arrays is always waited for.
    """
    if not (is_nest(nest) or is_array(nest) or is_buffer(nest) or isinstance(nest, _SCALARS)):
        raise TypeError(
            f"gpuferry: a {type(nest).__name__} is no array of numbers, dict, list or tuple"
        )
    move = _Move(_device_number(device), stream, options_of(path, priority))
    moved = map_leaves(move.leaf, nest)
    move.flush(non_blocking)
    return moved
