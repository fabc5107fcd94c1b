"""The exceptions that the library raises."""

import sys


class Error(RuntimeError):
    """The base of the library's own exceptions. It is a `RuntimeError`."""

    __module__ = "gpuferry"


class InvalidArgument(Error, ValueError):
    """The library refused an argument, and nothing has been queued. It is also a `ValueError`.

    Attributes:
        key: The subscripts that lead to the bad pair of a batch, or None.
    """

    __module__ = "gpuferry"

    def __init__(self, message: str, key: tuple[object, ...] | None = None) -> None:
        super().__init__(message)
        self.key = key


class OutOfMemory(Error, MemoryError):
    """gpuferry could not allocate device or pinned memory. It is also a `MemoryError`.

    If the cache of PyTorch or CuPy holds idle memory, the message says so, and how to free it.
    """

    __module__ = "gpuferry"


class CudaError(Error):
    """There is no usable GPU, or CUDA reported a failure.

    Attributes:
        code: The `cudaError_t`, as an integer.
    """

    __module__ = "gpuferry"

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message)
        self.code = code


class MpiError(Error):
    """MPI is not running or has failed, or another rank has failed in the same operation."""

    __module__ = "gpuferry.mpi"


def out_of_memory(message: str) -> OutOfMemory:
    """Names the frameworks' caches that hold memory which gpuferry cannot use."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    idle = {}
    if torch is not None and torch.cuda.is_initialized():
        idle["PyTorch", "torch.cuda.empty_cache()"] = sum(
            torch.cuda.memory_reserved(gpu) - torch.cuda.memory_allocated(gpu)
            for gpu in range(torch.cuda.device_count())
        )
    if cupy is not None:
        remedy = "cupy.get_default_memory_pool().free_all_blocks()"
        idle["CuPy", remedy] = cupy.get_default_memory_pool().free_bytes()
    for (owner, remedy), size in idle.items():
        if size >> 20:
            message += (
                f"; {owner}'s cache holds {size >> 20} MiB of GPU memory, which {remedy} frees"
            )
    return OutOfMemory(message)
