"""Moves tensors between GPUs and the host at the speed of the link.

An operand is anything that speaks DLPack, the CUDA array interface or the buffer protocol. Copies
run on the current stream of the operands' framework, and return when they are complete::

    import gpuferry as gf

    weights = gf.to(state_dict, "cuda:0")
    gf.copy(dst, src)
"""

from ._array import DeviceArray
from ._blocks import copy_blocks
from ._copies import Route, copy, copy_many, explain
from ._errors import CudaError, Error, InvalidArgument, OutOfMemory
from ._machine import Topology, pinned_empty, topology, trim
from ._native import version as __version__
from ._streams import synchronize
from ._to import to

__all__ = [
    "CudaError",
    "DeviceArray",
    "Error",
    "InvalidArgument",
    "OutOfMemory",
    "Route",
    "Topology",
    "__version__",
    "copy",
    "copy_blocks",
    "copy_many",
    "explain",
    "pinned_empty",
    "synchronize",
    "to",
    "topology",
    "trim",
]
