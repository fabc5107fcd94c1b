"""Moves arrays, nests and whole objects to a device."""

from typing import Any

from . import _native
from ._devices import number_of
from ._options import Pageable, Path, Priority, is_traced


def to(
    nest: Any,
    device: Any,
    *,
    dtype: Any = None,
    stream: Any = None,
    non_blocking: bool = False,
    pageable: Pageable = "snapshot",
    path: Path = "automatic",
    priority: Priority = "normal",
) -> Any:
    """Moves an array, a module, an optimizer or any nest of them to a device.

    Each array comes back as its framework's own call would give it. NumPy arrays become
    `DeviceArray` on a GPU, and GPU arrays of a framework that has none on the host become NumPy
    arrays there. Modules and optimizers move in place. Tied arrays stay tied.

    Args:
        nest: Mappings, sequences, dataclasses and registered pytrees are rebuilt, and an object
            with a method `to` goes by that. Leaves that hold no arrays come back as they are.
        device: "cpu", "cuda", "cuda:1", the number of a GPU, or a framework's own device.
        dtype: Converts the arrays. In a nest, a floating-point type leaves integers alone.
        non_blocking: As for `copy`. A download then lands in pinned memory.

    The other arguments are those of `copy`.

    Raises:
        TypeError: If an object holds arrays that cannot be moved.
    """
    options = stream, non_blocking, pageable, path, priority
    if is_traced():
        from . import _traced

        return _traced.to(nest, device, dtype, options)
    return _native.to(nest, number_of(device), dtype, options)
