"""The library's calls on addresses. Those that can wait release the GIL."""

from collections.abc import Sequence

from ._blocks import Layers
from ._operands import Operand
from ._streams import Options, Order, Stream

version: str

class DeviceBuffer:
    def __init__(self, nbytes: int, device: int, /) -> None: ...
    @property
    def address(self) -> int: ...

class PinnedBuffer:
    def __init__(self, nbytes: int, device: int, /) -> None: ...
    @property
    def address(self) -> int: ...

def copy(dsts: list[Operand], srcs: list[Operand], order: Order, options: Options, /) -> bool:
    """Returns whether a graph captured the copy."""

def copy_at_once(
    dst: int, src: int, nbytes: int, stream: int, device: int, within_gpu: bool, /
) -> bool:
    """A contiguous copy whose operands need not be kept. Does nothing if it returns False."""

def copy_blocks(dst: Layers, src: Layers, order: Order, options: Options, /) -> bool:
    """Returns whether a graph captured the copy."""

def explain(
    dst: Operand, src: Operand, stream: Stream, options: Options, /
) -> tuple[str, str, tuple[int, ...], str, int]:
    """The fields of a Route."""

def synchronize(stream: Stream, /) -> None: ...
def wait(later: Stream, earlier: Stream, /) -> None: ...
def release_finished() -> bool:
    """Drops the operands of the copies that are over, and returns whether any are left."""

def address_of(exporter: object, /) -> int:
    """The first element of an object with the buffer protocol."""

def read_capsule(
    capsule: object, /
) -> tuple[int, tuple[int, ...], tuple[int, ...], tuple[int, int, int], bool]:
    """The address, shape, strides, DLPack type, and whether it is read-only."""

def make_capsule(
    owner: object,
    address: int,
    device: int,
    shape: Sequence[int],
    strides: Sequence[int],
    code: int,
    bits: int,
    /,
) -> object: ...
def device_of(address: int, /) -> int:
    """-1 for host memory."""

def require_device(device: int, /) -> int: ...
def current_device() -> int: ...
def topology() -> tuple[str, str]:
    """As JSON, and as a table."""

def trim() -> None: ...
