"""Copies into arrays that exist."""

from dataclasses import dataclass
from typing import Any

from . import _native
from ._options import Compression, Options, Pageable, Path, Priority, is_traced, may_compress


@dataclass(frozen=True)
class Route:
    """How a copy would go."""

    path: str
    reason: str
    """A sentence for people; its wording may change."""
    via: tuple[int, ...]
    """The GPUs between the source and the destination."""
    engine: str
    """One of "copy_engine", "kernel" and "workers"."""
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

    Within one framework this is `copy_` or `copyto`, with their conversions, broadcasting and
    gradients. Across two, the shapes and dtypes must be equal, except that bytes and the like match
    any array of their size. The copy comes after the work on the frameworks' current streams.

    Args:
        dst: Any writable array, on the host or on a GPU.
        src: Any array.
        stream: A framework's stream, an object with `__cuda_stream__`, or an integer handle. By
            default, the current stream of the operand that is on a GPU.
        non_blocking: As in PyTorch: the call returns once it has finished with pageable memory.
            Leave the contents of pinned memory alone until the copy is complete. Dropping the
            operands is safe.
        pageable: With `non_blocking`, "async" returns at once and leaves pageable memory in use
            too, and "blocking" reads it only after the stream's earlier work.
        path: Forces a path.
        priority: "background" lets other streams' copies through, and "urgent" gets past them.
        compression: "lossless" lets dense floating-point data be compressed between GPUs.

    Raises:
        TypeError: If an operand is no array, or the dtypes do not match.
        ValueError: If the shapes do not match, `dst` is read-only, or the two overlap on a GPU.
        Error: If there is no usable GPU, or CUDA fails.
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

    The two are nests with the same structure, in which a module stands for its state
    dict. Leaves that hold no arrays are left alone, and a pair that occurs twice, as tied
    weights do, is copied once. The pairs run in no particular order. All are checked before any is
    copied, and the error names the key. The other arguments are those of `copy`.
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
    """The library's route for a blocking copy on an idle stream. It copies nothing, and warms up.

    The two must have the same shape and dtype, or one must be bytes.
    """
    options: Options = stream, False, "snapshot", path, priority
    return Route(*_native.explain(dst, src, options, may_compress(compression)))
