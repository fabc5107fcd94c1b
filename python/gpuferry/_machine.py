"""The machine's GPUs, the library's settings, and the memory that it holds."""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any

from . import _native
from ._devices import gpu_number_of


class Topology(dict[str, Any]):
    """The GPUs and their links, as a dict that prints as a table.

    It has the form of the JSON from `to_json` in C++, with the keys "version", "source", "gpus" and
    "links".
    """

    __module__ = "gpuferry"
    _table = ""

    def __str__(self) -> str:
        return self._table


@dataclasses.dataclass(frozen=True)
class Settings:
    """The settings of the process, as `settings` returns them and `configure` changes them.

    They are those of C++, and each starts from its environment variable. Sizes are in bytes.
    """

    peer: str
    """`GPUFERRY_P2P`: "verify" tests peer access, "trust" skips the test, "off" never uses it."""
    host_threads: int
    """`GPUFERRY_HOST_THREADS`: worker threads for pageable copies. 0 is automatic."""
    pinned_budget: int
    """`GPUFERRY_PINNED_BUDGET`: the most pinned memory that staging may hold."""
    pinned_cache: int
    """`GPUFERRY_PINNED_CACHE`: the most memory of dropped pinned arrays that is kept for reuse."""
    log_routes: bool
    """`GPUFERRY_LOG`: whether to print each copy's route to stderr."""
    release_threshold: int | None
    """`GPUFERRY_RELEASE_THRESHOLD`: the most idle device memory to hold, or None for no limit."""
    kernels: str
    """`GPUFERRY_KERNELS`: whether copies use kernels: "automatic", "never" or "prefer"."""
    max_sms: int
    """`GPUFERRY_MAX_SMS`: the most SMs for one of the library's kernels. 0 is automatic."""
    host_cpus: tuple[int, ...]
    """`GPUFERRY_HOST_CPUS`: the workers' CPUs. If empty, all that the process was given."""
    scratch_budget: int | None
    """`GPUFERRY_SCRATCH_BUDGET`: the most scratch memory on each GPU, or None for no limit."""


@dataclasses.dataclass(frozen=True)
class MemoryReport:
    """The bytes that the library holds beside live arrays, as `held_memory` returns them."""

    staging: int
    """Pinned staging buffers."""
    pinned_cache: int
    """Idle pinned memory, kept for reuse."""
    awaiting_release: int
    """The memory of dropped arrays that has not been freed yet."""
    relay: int
    """Buffers on the GPUs that relay copies."""
    pool: int
    """Idle device memory in the library's pools."""
    scratch: int
    """Device memory in which kernels reorder or compress data."""
    ipc: int
    """Device memory for transfers between processes: bounce buffers and test data."""


def topology() -> Topology:
    """Returns the GPUs and the links between them, and creates no CUDA context.

    `python -m gpuferry` prints the same.
    """
    as_json, table = _native.topology()
    found = Topology(json.loads(as_json))
    found._table = table
    return found


def settings() -> Settings:
    """Returns the `Settings` in force."""
    return Settings(*_native.settings())


def _as_text(value: object) -> str:
    if value is None:
        return "unlimited"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value)) or "auto"
    return str(value).strip() or "empty"


def configure(**changes: Any) -> None:
    """Changes some of the `Settings`, as in `configure(pinned_budget="1G", kernels="never")`.

    A value may also be any text that the setting's environment variable takes. Lowering a limit
    under what is held frees idle memory, and so may wait for the GPUs.

    Raises:
        TypeError: If there is no such setting.
        InvalidArgument: For a bad value. Nothing is changed then.
    """
    names = [field.name for field in dataclasses.fields(Settings)]
    for name in changes.keys() - names:
        raise TypeError(f"gpuferry: there is no setting {name!r}; there are {', '.join(names)}")
    _native.configure({name: _as_text(value) for name, value in changes.items()})


def held_memory() -> MemoryReport:
    """Returns the memory that the library holds beside live arrays. It does not wait."""
    return MemoryReport(*_native.held_memory())


def trim() -> None:
    """Frees the library's idle memory, and that of its arrays that were dropped.

    Like `cudaFree`, it may wait for the GPUs.
    """
    _native.trim()


def load_kernels(device: Any = "cuda") -> bool:
    """Loads the library's kernels on a GPU now, and returns whether that worked.

    Loading waits for the work queued on the GPU. Without this call, the first copy that needs a
    kernel does that. If they cannot be loaded, copies do without them.
    """
    return _native.load_kernels(gpu_number_of(device))


def add_helper(device: Any) -> None:
    """Lets copies between other GPUs be relayed through this one. It makes a context there."""
    _native.add_helper(gpu_number_of(device))
