"""The exceptions that the library raises."""

import sys


class Error(RuntimeError):
    """The base of the library's own exceptions."""

    __module__ = "gpuferry"


class InvalidArgument(Error, ValueError):
    """An argument was bad, and nothing has been queued.

    Attributes:
        key: The subscripts that lead to the bad pair of a batch, or None.
    """

    __module__ = "gpuferry"

    def __init__(self, message: str, key: tuple[object, ...] | None = None) -> None:
        super().__init__(message)
        self.key = key


class OutOfMemory(Error, MemoryError):
    """Device or pinned memory ran out."""

    __module__ = "gpuferry"


class CudaError(Error):
    """There is no usable GPU, or CUDA reported a failure. `code` is the cudaError_t."""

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
