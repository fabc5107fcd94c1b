"""Moves what the extension module leaves to Python: whole objects, JAX arrays and conversions."""

import inspect
import sys
from collections.abc import Callable, Iterable
from typing import Any

from . import _native
from ._array import DeviceArray
from ._compressed import CompressedModule, decompressed
from ._devices import HOST
from ._dtypes import is_floating, name_of, numpy_dtype
from ._nests import Key, arrays_within, by_class, has_own_method, key_text
from ._options import Options
from ._protocols import Category, category_of, class_in, speaks_protocol
from ._streams import ordered_with, wait_until_readable

Leaf = tuple[Any, Key]

_CONVERTED_AT_ONCE = 32 << 20
"""Bytes. It limits the GPU memory that unconverted tensors take."""


def empty_on_gpu(like: Any, shape: tuple[int, ...], dtype: Any, device: int) -> Any:
    """In the framework of `like`, if that has arrays on GPUs. Not for PyTorch or JAX."""
    if isinstance(like, class_in("cupy", "ndarray")):
        with sys.modules["cupy"].cuda.Device(device):
            return sys.modules["cupy"].empty_like(like, shape=shape)
    if type(like).__module__.startswith("numba"):
        cuda = sys.modules["numba.cuda"]
        with cuda.gpus[device]:
            return cuda.device_array(shape, dtype)
    return DeviceArray(shape, dtype, device)


def converted_name(own: str, dtype: Any, key: Key) -> str:
    """As in Module.to, a floating-point type is not for the integers of a nest."""
    wanted = own if dtype is None else name_of(dtype)
    return own if key and is_floating(wanted) and not is_floating(own) else wanted


def torch_dtype(name: str) -> Any:
    torch = sys.modules["torch"]
    if not isinstance(found := getattr(torch, name, None), torch.dtype):
        raise TypeError(f"gpuferry: PyTorch has no dtype {name}")
    return found


class _Mover:
    def __init__(self, device: int, dtype: Any, options: Options) -> None:
        self.device = device
        self.dtype = dtype
        self.options = options
        self.stream, self.non_blocking = options[0], bool(options[1])
        self.decompressed: dict[int, Any] = {}

    def natively(self, nest: Any) -> Any:
        return _native.to(nest, self.device, None, self.options)

    def tensors(self, leaves: list[Leaf]) -> list[Any]:
        torch = sys.modules["torch"]
        from ._torch import device_of, record_use

        moved: dict[int, Any] = {}
        unconverted: dict[int, Any] = {}
        converted: dict[int, tuple[Any, Any]] = {}
        for index, (tensor, key) in enumerate(leaves):
            dtype = torch_dtype(converted_name(name_of(tensor.dtype), self.dtype, key))
            if self.dtype is None or not self._is_copied_exactly(tensor):
                with ordered_with(self.stream, self.non_blocking, tensor):
                    changes = {} if dtype is tensor.dtype else {"dtype": dtype}
                    moved[index] = tensor.to(
                        device_of(self.device), non_blocking=self.non_blocking, **changes
                    )
                    record_use(tensor, moved[index])
            elif dtype is tensor.dtype:
                unconverted[index] = tensor
            else:
                converted[index] = tensor, dtype
        moved |= self._converting(converted) | self.natively(unconverted)
        if converted and self.device != HOST and not self.non_blocking:
            torch.cuda.current_stream(self.device).synchronize()
        return [moved[index] for index in range(len(leaves))]

    def _is_copied_exactly(self, tensor: Any) -> bool:
        torch = sys.modules["torch"]
        from ._torch import is_intercepted

        return bool(
            category_of(type(tensor)) is Category.TENSOR
            and not is_intercepted()
            and not (tensor.requires_grad and torch.is_grad_enabled())
            and tensor.layout is torch.strided
            and not (tensor.is_nested or tensor.is_quantized)
            and (tensor.is_cpu or tensor.is_cuda)
            and tensor.get_device() != self.device
        )

    def _converting(self, wanted: dict[int, tuple[Any, Any]]) -> dict[int, Any]:
        """Converts on the GPU, before a download and after any other move. Ties are kept."""
        from ._torch import record_use

        views = {index: (*_view_of(each), dtype) for index, (each, dtype) in wanted.items()}
        distinct = {views[index]: tensor for index, (tensor, _) in wanted.items()}
        moved: dict[Any, Any] = {}
        part: dict[Any, Any] = {}
        size = 0
        for count, (view, tensor) in enumerate(distinct.items(), 1):
            part[view] = tensor
            size += tensor.nbytes
            if size >= _CONVERTED_AT_ONCE or count == len(distinct):
                part = part if self.device == HOST else self.natively(part)
                with ordered_with(self.stream, True):
                    record_use(*part.values())
                    part = {view: each.to(view[-1]) for view, each in part.items()}
                moved |= self.natively(part)
                part, size = {}, 0
        return {index: moved[view].detach() for index, view in views.items()}

    def jax_arrays(self, leaves: list[Leaf]) -> list[Any]:
        jax = sys.modules["jax"]
        places = [
            each
            for each in jax.local_devices(backend="cpu" if self.device == HOST else "cuda")
            if self.device in (HOST, each.local_hardware_id)
        ]
        if not places:
            raise ValueError(f"gpuferry: JAX does not use device {self.device}")

        def convert(arrays: list[Any]) -> list[Any]:
            return [
                each
                if self.dtype is None or jax.dtypes.issubdtype(each.dtype, jax.dtypes.extended)
                else each.astype(numpy_dtype(converted_name(name_of(each.dtype), self.dtype, key)))
                for each, (_, key) in zip(arrays, leaves, strict=True)
            ]

        arrays = [array for array, _ in leaves]
        if self.device == HOST:
            moved: list[Any] = jax.device_put(convert(arrays), places[0])
        else:
            moved = convert(jax.device_put(arrays, places[0]))
        if not self.non_blocking:
            jax.block_until_ready(moved)
        return moved

    def other_arrays(self, leaves: list[Leaf]) -> list[Any]:
        """CuPy converts on the GPU, and NumPy converts the rest on the host."""
        arrays = []
        for array, key in leaves:
            own = _native.locate(array, f"array{key_text(key)}")[2]
            wanted = converted_name(own, self.dtype, key)
            if wanted != own and isinstance(array, class_in("cupy", "ndarray")):
                with ordered_with(self.stream, True), array.device:
                    array = array.astype(numpy_dtype(wanted))
            elif wanted != own:
                on_host = _native.to(array, HOST, None, (self.stream, False, *self.options[2:]))
                wait_until_readable(array, self.stream)
                dtype = numpy_dtype(wanted)
                on_host = memoryview(on_host) if isinstance(on_host, bytes) else on_host
                array = sys.modules["numpy"].asarray(on_host).astype(dtype)
            arrays.append(array)
        return list(self.natively(arrays))

    def compressed_arrays(self, leaves: list[Leaf]) -> list[Any]:
        arrays = [each for each, _ in leaves]
        moved = decompressed(arrays, self.device, self.dtype, self.options)
        self.decompressed.update(zip(map(id, arrays), moved, strict=True))
        return moved

    def objects(self, leaves: list[Leaf]) -> list[Any]:
        return [self._object(*leaf) for leaf in leaves]

    def _object(self, given: Any, key: Key) -> Any:
        if isinstance(given, CompressedModule):
            return given._moved(self.device, self.dtype, self.options, self.decompressed)
        if isinstance(
            given, (class_in("torch.nn", "Module"), class_in("torch.optim", "Optimizer"))
        ):
            from ._modules import move_in_place

            return move_in_place(given, self.device, self.dtype, self.options)
        if has_own_method(given) and (self.dtype is None or takes_keyword(given.to, "dtype")):
            return self._by_own_method(given)
        if has_own_method(given):
            if (contents := by_class(given)) is None:
                raise TypeError(
                    f"gpuferry: the method `to` of the {type(given).__name__}{key_text(key)} takes "
                    "no dtype; convert its arrays yourself"
                )
            return contents.rebuild(
                _native.to(contents.values, self.device, self.dtype, self.options)
            )
        if not key or any(_device_of(each) != self.device for each in arrays_within(given)):
            raise TypeError(
                f"gpuferry: the {type(given).__name__}{key_text(key)} cannot be moved: it is no "
                "array of numbers, mapping, sequence, dataclass or registered pytree, and has no "
                f"method `to`{_advice_for(given)}"
            )
        return given

    def _by_own_method(self, given: Any) -> Any:
        device: Any = "cpu" if self.device == HOST else f"cuda:{self.device}"
        device = sys.modules["torch"].device(device) if "torch" in sys.modules else device
        keywords = {} if self.dtype is None else {"dtype": self.dtype}
        if isinstance(self.dtype, str) and "torch" in sys.modules:
            keywords["dtype"] = torch_dtype(name_of(self.dtype))
        if self.non_blocking and takes_keyword(given.to, "non_blocking"):
            keywords["non_blocking"] = True
        with ordered_with(self.stream, self.non_blocking):
            moved = given.to(device, **keywords)
        return given if moved is None else moved


def _advice_for(given: Any) -> str:
    if isinstance(given, class_in("torch.utils.data", "DataLoader")):
        return "; use gpuferry.prefetch"
    return "; pass list(...) of it" if isinstance(given, Iterable) else ""


def _view_of(tensor: Any) -> tuple[object, ...]:
    layout = tensor.data_ptr(), tensor.shape, tensor.stride(), tensor.dtype
    return *layout, tensor.is_conj(), tensor.is_neg()


def takes_keyword(method: Any, name: str) -> bool:
    try:
        parameters = inspect.signature(method).parameters.values()
    except ValueError:  # It is compiled.
        return False
    return any(each.name == name or each.kind is each.VAR_KEYWORD for each in parameters)


def _device_of(array: Any) -> int | None:
    try:
        return _native.locate(array, "array")[0]
    except TypeError:
        return HOST if getattr(array, "is_cpu", False) else None


def _way_of(leaf: Any) -> Callable[[_Mover, list[Leaf]], list[Any]]:
    category = category_of(type(leaf))
    if Category.TENSOR <= category <= Category.TENSOR_WRAPPER:
        return _Mover.tensors
    if category is Category.COMPRESSED:
        return _Mover.compressed_arrays
    if category is Category.JAX or isinstance(leaf, class_in("jax", "Array")):
        return _Mover.jax_arrays
    if category is Category.NUMPY:
        return _Mover.objects if leaf.dtype.hasobject else _Mover.other_arrays
    if category is Category.OTHER and (has_own_method(leaf) or not speaks_protocol(leaf)):
        return _Mover.objects
    return _Mover.other_arrays


def move_all(leaves: list[Leaf], device: int, dtype: Any, options: Options) -> list[Any]:
    """Objects come last, as they move in place and the rest may raise."""
    mover = _Mover(device, dtype, options)
    ways = [_way_of(leaf) for leaf, _ in leaves]
    moved: dict[int, Any] = {}
    for way in (
        _Mover.tensors,
        _Mover.compressed_arrays,
        _Mover.jax_arrays,
        _Mover.other_arrays,
        _Mover.objects,
    ):
        if places := [index for index, each in enumerate(ways) if each is way]:
            moved.update(zip(places, way(mover, [leaves[index] for index in places]), strict=True))
    return [moved[index] for index in range(len(leaves))]
