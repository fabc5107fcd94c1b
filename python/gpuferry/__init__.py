"""Moves tensors between GPUs and the host at the speed of the link.

A call gives what the framework's own call would give. What gpuferry cannot do exactly, it hands to
that call, and what neither can do raises::

    import gpuferry as gf

    gf.to(model, "cuda")
    for batch in gf.prefetch(loader, "cuda"):
        ...

The package needs no CUDA runtime and no framework. Without a driver it still imports, and a call
that needs a GPU raises `CudaError`. The rules below apply to all the calls that copy.

**Streams.** A copy runs on the current stream of its operand on a GPU, and between two GPUs on the
source's. It comes after the work on the current streams of all the operands' frameworks. For an
array whose framework has no current stream, that means the stream that the array names, or else its
GPU's legacy default stream. The call returns when the copy is complete, and releases the GIL
meanwhile. The exception is a copy between GPU arrays of PyTorch, or of CuPy, with no `stream`: like
`copy_`, it is only queued.

**The framework's own call** does the copy in these cases. It runs on the same stream and at its own
speed, raises its own errors, and ignores `path` and `priority`.

- The copy does more than move bytes: a conversion or a broadcast; a tensor that requires grad,
  while grad is enabled; a subclass; a sparse, quantized or conjugated tensor.
- Something intercepts PyTorch's calls: `torch.compile`, `vmap`, forward-mode autograd, or a
  dispatch or function mode such as `torch.set_default_device`.
- The framework is as fast, and no keyword but `non_blocking` is given: one small or pinned tensor
  between the host and a GPU; a non-blocking copy of PyTorch's own pinned memory; a copy within the
  host.

**torch.compile.** `to`, `copy`, `copy_many` and `take` put PyTorch's own calls in the graph, for
tensors and PyTorch's pytrees, and for `to` also dataclasses. Ties and a state dict's `_metadata`
are not kept there. Any other operand, a `stream`, or `copy_blocks` causes a graph break.

**Lifetime.** You may drop the operands at once, or give them other memory. gpuferry tells PyTorch's
allocators of the copy's stream, as `record_stream` does, and keeps a reference to other arrays
until the copy is over. For three kinds of tensor it only keeps a reference, so do not resize these
in place meanwhile:

- pageable tensors, under `pageable="async"`;
- the pinned layers of `copy_blocks` and `take`;
- as in PyTorch, small tensors that were allocated on another stream and are copied on the default
  one, in a batch of more than 8 pairs.

**Ctrl-C** during a wait raises `KeyboardInterrupt`, and the copy runs to its end. A framework's own
call finishes its wait first.

**Forks and exit.** A forked child, such as a data-loader worker, runs and exits normally. Its own
calls that need a GPU raise `Error`, as CUDA cannot be used after a fork. When the interpreter
exits, copies in flight finish first.

**CUDA graphs.** Under capture a copy is captured, and its host operands are kept until the graph is
destroyed. A blocking `to` whose target is the host raises.

**Several GPUs.** `broadcast`, `scatter`, `gather`, `all_gather`, `all_to_all` and `exchange` work
among the GPUs of one process; `gpuferry.mpi` works between processes. Their arrays may be of any
frameworks and have any strides, and need one dtype. A list usually has one array for each GPU, but
several may be on one GPU or on the host. A call comes after the work on the current stream of each
array and before later work there, and waits as `copy` does. Autograd does not follow the first
five, so a destination that requires grad raises.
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
