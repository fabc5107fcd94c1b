"""The exceptions that the library raises."""


class Error(RuntimeError):
    """The base of the library's own exceptions."""

    __module__ = "gpuferry"


class InvalidArgument(Error, ValueError):
    """An argument was bad, and nothing has been queued."""

    __module__ = "gpuferry"


class OutOfMemory(Error, MemoryError):
    """Device or pinned memory ran out."""

    __module__ = "gpuferry"


class CudaError(Error):
    """There is no usable GPU, or CUDA reported a failure. `code` is the cudaError_t."""

    __module__ = "gpuferry"

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message)
        self.code = code
