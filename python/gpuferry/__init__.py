"""Moves tensors between GPUs and the host at the speed of the link.

A call gives what the framework's own call would give. What gpuferry cannot do exactly, it hands to
that call, and what neither can do raises::

    import gpuferry as gf

    gf.to(model, "cuda")
    for batch in gf.prefetch(loader, "cuda"):
        ...
"""

import importlib
from types import ModuleType

from ._array import DeviceArray, pinned_empty
from ._blocks import PreparedBlocks, copy_blocks, prepare_blocks
from ._collectives import all_gather, all_to_all, broadcast, exchange, gather, scatter
from ._compress import compress
from ._compressed import CompressedArray, CompressedModule
from ._copies import Route, copy, copy_many, explain
from ._errors import CudaError, Error, InvalidArgument, OutOfMemory
from ._machine import (
    MemoryReport,
    Settings,
    Topology,
    add_helper,
    configure,
    held_memory,
    load_kernels,
    settings,
    topology,
    trim,
)
from ._native import version as __version__
from ._prefetch import prefetch
from ._streams import synchronize
from ._take import take
from ._to import to

__all__ = [
    "CompressedArray",
    "CompressedModule",
    "CudaError",
    "DeviceArray",
    "Error",
    "InvalidArgument",
    "MemoryReport",
    "OutOfMemory",
    "PreparedBlocks",
    "Route",
    "Settings",
    "Topology",
    "__version__",
    "add_helper",
    "all_gather",
    "all_to_all",
    "broadcast",
    "compress",
    "configure",
    "copy",
    "copy_blocks",
    "copy_many",
    "exchange",
    "explain",
    "gather",
    "held_memory",
    "load_kernels",
    "pinned_empty",
    "prefetch",
    "prepare_blocks",
    "scatter",
    "settings",
    "synchronize",
    "take",
    "to",
    "topology",
    "trim",
]


def __getattr__(name: str) -> ModuleType:
    """Imports `mpi` at its first use, since that starts MPI."""
    if name != "mpi":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(".mpi", __name__)
