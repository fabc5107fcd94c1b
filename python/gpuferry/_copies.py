"""Copies into arrays that exist."""

from dataclasses import dataclass
from typing import Any

from . import _native
from ._options import Compression, Options, Pageable, Path, Priority, is_traced, may_compress


@dataclass(frozen=True)
class Route:
    """How a copy would go, as `explain` reports it. It prints as the path and the reason."""

    path: str
    """One of "local", "peer", "uva", "host_staged", "relay" and "multipath"."""
    reason: str
    """A sentence for people; its wording may change."""
    via: tuple[int, ...]
    """The GPUs between the source and the destination."""
    engine: str
    """What moves the bytes: "copy_engine", "kernel", or "workers", which are CPU threads."""
    sms: int
    """The most SMs that the library's kernels use."""
    compressed: bool = False
    """Whether the data crosses the link compressed."""

    def __str__(self) -> str:
        return self.path + "".join(f" via device {gpu}" for gpu in self.via) + f": {self.reason}"


def copy(
    dst: Any,
    src: Any,
    *,
    stream: Any = None,
    non_blocking: bool = False,
    pageable: Pageable = "snapshot",
    path: Path = "automatic",
    priority: Priority = "normal",
    compression: Compression = "none",
) -> None:
    """Copies `src` into `dst`, which may be of different frameworks and have any strides.

    An operand is anything that supports DLPack, the CUDA array interface or the buffer protocol:
    arrays of PyTorch, CuPy, JAX, Numba and NumPy (read-only and memory-mapped too), and `bytes`.

    Within one framework this is `copy_` or `copyto`, with their conversions, broadcasting and
    gradients. Across two, and for a `DeviceArray`, the shapes and dtypes must be equal, except that
    `bytes` and the like match any array of their size. A copy of an array to itself does nothing.
    The package's docstring has the rules for streams and lifetime.

    Args:
        dst: Any writable array, on the host or on a GPU. These can only be sources: JAX arrays, a
            NumPy view of some fields of its records, and host arrays whose DLPack is from before
            version 1, which cannot say that they are read-only.
        src: Any array.
        stream: A stream of PyTorch, CuPy, Numba or PyCUDA, an object with `__cuda_stream__`, or an
            integer handle. By default, the current stream of the operand that is on a GPU. The copy
            still comes after the frameworks' current streams. With `non_blocking`, make those wait
            for this stream before they use the result.
        non_blocking: As in PyTorch: the call returns once it has finished with pageable memory.
            Leave the contents of pinned operands alone until the copy is complete. Dropping the
            operands is safe. A copy from a JAX array is still waited for.
        pageable: What `non_blocking` does with pageable memory. "snapshot" reads a source during
            the call. "blocking" reads it after the stream's earlier work, as is needed if a host
            function writes it. "async" returns at once: leave the memory alone, and do not resize
            it, until the copy is complete.
        path: Forces a path: "local", "peer", "uva", "host_staged", "relay" or "multipath".
        priority: "background" lets other streams' copies go first, and "urgent" overtakes them.
        compression: "lossless" lets contiguous floating-point data be compressed between GPUs.

    Raises:
        TypeError: If an operand is no array or has an item size of 0, or the dtypes do not match.
        ValueError: If the shapes do not match, or `dst` is read-only.
        InvalidArgument: If the library refuses the arguments, as when the two overlap on a GPU.
        CudaError: If there is no usable GPU, or CUDA fails.
    """
    options = stream, non_blocking, pageable, path, priority
    compresses = compression != "none" and may_compress(compression)
    if is_traced():
        from . import _traced

        _traced.copy(dst, src, options, compresses)
    else:
        _native.copy(dst, src, options, compresses)


def copy_many(
    dsts: Any,
    srcs: Any,
    *,
    stream: Any = None,
    non_blocking: bool = False,
    pageable: Pageable = "snapshot",
    path: Path = "automatic",
    priority: Priority = "normal",
) -> None:
    """Copies each array of `srcs` into its counterpart in `dsts`, as one batch.

    The two are nests with the same structure, in which a module stands for its state dict. Leaves
    that hold no arrays are left alone. A pair that occurs twice, as tied weights do, is copied
    once. The pairs run in no particular order. The other arguments are those of `copy`.

    All pairs are checked before any is copied. The errors are those of `copy`, and the message says
    where, as in `at ['layer1.weight']`.

    Raises:
        ValueError: If the structures do not match, or a nest contains itself.
    """
    options = stream, non_blocking, pageable, path, priority
    if is_traced():
        from . import _traced

        _traced.copy_many(dsts, srcs, options)
    else:
        _native.copy_many(dsts, srcs, options)


def explain(
    dst: Any,
    src: Any,
    *,
    stream: Any = None,
    path: Path = "automatic",
    priority: Priority = "normal",
    compression: Compression = "none",
) -> Route:
    """Returns the `Route` of the library's blocking copy on an idle stream, and copies nothing.

    It does the set-up that the copy would, so it also serves as a warm-up. The arrays must have the
    same shape and dtype, or one must be bytes. The arguments are those of `copy`.
    """
    options: Options = stream, False, "snapshot", path, priority
    return Route(*_native.explain(dst, src, options, may_compress(compression)))
