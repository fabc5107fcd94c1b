"""The machine's GPUs, the library's settings, and the memory that it holds."""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any

from . import _native
from ._devices import gpu_number_of


class Topology(dict[str, Any]):
    """The topology's JSON: "version", "source", "gpus" and "links". It prints as a table."""

    __module__ = "gpuferry"
    _table = ""

    def __str__(self) -> str:
        return self._table


@dataclasses.dataclass(frozen=True)
class Settings:
    """The process's settings, as in C++. Sizes are in bytes, and None is no limit."""

    peer: str
    host_threads: int
    pinned_budget: int
    pinned_cache: int
    log_routes: bool
    release_threshold: int | None
    kernels: str
    max_sms: int
    host_cpus: tuple[int, ...]
    scratch_budget: int | None


@dataclasses.dataclass(frozen=True)
class MemoryReport:
    """The bytes that the library holds beside live arrays, as in C++."""

    staging: int
    pinned_cache: int
    awaiting_release: int
    relay: int
    pool: int
    scratch: int
    ipc: int


def topology() -> Topology:
    """The GPUs and the links between them. It creates no CUDA context."""
    as_json, table = _native.topology()
    found = Topology(json.loads(as_json))
    found._table = table
    return found


def settings() -> Settings:
    """The settings in force."""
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
    """The memory that the library holds beside live arrays. It does not wait."""
    return MemoryReport(*_native.held_memory())


def trim() -> None:
    """Frees the library's idle staging buffers, and the memory of its arrays that were dropped."""
    _native.trim()


def load_kernels(device: Any = "cuda") -> bool:
    """Loads the library's kernels now, since that waits for the GPU. False if they cannot be."""
    return _native.load_kernels(gpu_number_of(device))


def add_helper(device: Any) -> None:
    """Lets copies between other GPUs be relayed through this one. It makes a context there."""
    _native.add_helper(gpu_number_of(device))
