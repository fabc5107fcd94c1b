"""Messages and collectives on any framework's arrays between the ranks of mpi4py.

It works with any MPI, CUDA-aware or not::

    from mpi4py import MPI
    import gpuferry as gf

    world = gf.mpi.Communicator(MPI.COMM_WORLD)
    world.all_reduce(gradients)

The package must be built with `-C cmake.define.GPUFERRY_MPI=ON`, against the MPI that mpi4py uses.
Matching, transports and memory use are those of `gpuferry/mpi.hpp` in C++.

**Arrays** are those of `gpuferry.copy`, on the host or on a GPU, with any strides. For a
collective, one that is not in row-major order goes by way of a temporary copy. The two sides must
have one dtype, except that `bytes` and the like match any dtype in a message. Autograd does not
follow these calls.

**Streams.** A call comes after the work on the current streams of the arrays' frameworks, or on
`stream`. When it or its `wait` returns, any stream may use the arrays. The GIL is released while a
call waits. As in mpi4py, a signal does not end the wait.

**Progress.** mpi4py asks for `MPI_THREAD_MULTIPLE` by default, so a thread of the library's
advances requests and exchanges while your program computes.
"""

import atexit
import operator
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from . import _native
from ._errors import MpiError
from ._options import Compression, Options, may_compress

_REBUILD = (
    "in gpuferry's source folder, run: pip install . --force-reinstall "
    "-C cmake.define.GPUFERRY_MPI=ON"
)
if not hasattr(_native, "Ranks"):
    raise ImportError(f"gpuferry was built without MPI. To build it against yours, {_REBUILD}")

from mpi4py import MPI  # noqa: E402 (it starts MPI)

__all__ = ["Communicator", "MpiError", "PreparedExchange", "Request", "Route", "Status", "wait_all"]

Face = tuple[Any, int] | tuple[Any, int, int]
"""An array, the rank that it goes to or comes from, and a tag, which is 0 by default."""

_BROADCAST, _ALL_GATHER, _ALL_REDUCE, _ALL_TO_ALL = range(4)
_INT_RANGE = range(-(1 << 31), 1 << 31)


class Status(NamedTuple):
    """What a completed send or receive did."""

    rank: int
    """The other rank."""
    tag: int
    """The message's tag."""
    size: int
    """The number of elements."""
    transport: str
    """One of "host", "cuda_aware", "ipc" and "host_staged"."""
    compressed: bool
    """Whether the message travelled compressed."""


class Route(NamedTuple):
    """How a message would go, as `Communicator.explain` reports it."""

    transport: str
    """One of "host", "cuda_aware", "ipc" and "host_staged"."""
    reason: str
    """A sentence for people; its wording may change."""
    compressed: bool
    """Whether a message to a GPU would be compressed."""
    advances_alone: bool
    """Whether a progress thread advances requests while no call is made."""

    def __str__(self) -> str:
        return f"{self.transport}: {self.reason}"


def _options(stream: Any) -> Options:
    return stream, False, "snapshot", "automatic", "normal"


def _integer(value: Any, name: str, allowed: range = _INT_RANGE) -> int:
    if not hasattr(value, "__index__") or getattr(value, "ndim", 0) != 0:
        raise TypeError(f"gpuferry: {name} must be an integer, not a {type(value).__name__}")
    if (number := operator.index(value)) not in allowed:
        raise ValueError(f"gpuferry: {name} is {number}, which is out of range")
    return number


def _read_detail(what: int, given: Any) -> object:
    """The extension module calls this and the next, so that every rank hears of an error."""
    if what == _BROADCAST:
        return _integer(given, "root")
    if what == _ALL_REDUCE:
        if not isinstance(given, str | MPI.Op):
            raise TypeError(
                f'gpuferry: op must be "sum", "min" or "max", not a {type(given).__name__}; '
                "pass an array for the result as out="
            )
        word = given.strip().lower() if isinstance(given, str) else given
        for number, names in enumerate([("sum", MPI.SUM), ("min", MPI.MIN), ("max", MPI.MAX)]):
            if word in names:
                return number
        raise ValueError(f'gpuferry: op is {given!r}, but must be "sum", "min" or "max"')
    lists = [each for each in given if each is not None]
    if len(lists) == 1:
        raise TypeError("gpuferry: all_to_all takes both dst_counts and src_counts, or neither")
    return [[_integer(count, "a count", range(1 << 62)) for count in each] for each in lists]


def _read_faces(faces: Iterable[Face]) -> list[tuple[Any, int, int]]:
    found = []
    for face in faces:
        if not isinstance(face, tuple | list) or len(face) not in (2, 3):
            raise TypeError("gpuferry: a face is a tuple (array, rank) or (array, rank, tag)")
        array, rank, tag = face[0], face[1], face[-1] if len(face) == 3 else 0
        found.append((array, _integer(rank, "a face's rank"), _integer(tag, "a face's tag")))
    return found


class _InFlight(set[_native.Request]):
    """Keeps requests, and so their arrays, until they have finished."""

    limit = 64

    def keep(self, request: _native.Request) -> None:
        self.add(request)
        if len(self) >= self.limit:
            self.difference_update([each for each in list(self) if each.advance(False)])
            self.limit = max(_InFlight.limit, 2 * len(self))

    def end(self) -> None:
        """It neither waits nor cancels: requests advance until every rank is in MPI_Finalize."""
        for each in list(self):
            each.keep_for_good()


_in_flight = _InFlight()
atexit.register(_in_flight.end)


class Request:
    """A send or receive under way, from `Communicator.isend` or `Communicator.irecv`.

    It keeps its array until it has completed. It goes on if it is dropped, also at exit.
    """

    def __init__(self, started: _native.Request) -> None:
        self._started = started
        _in_flight.keep(started)

    def wait(self) -> Status:
        """Blocks until the request has completed. Raises if it has failed."""
        self._started.advance(True)
        _in_flight.discard(self._started)
        return Status(*self._started.status())

    def test(self) -> bool:
        """Returns whether the request has completed. Raises if it has failed."""
        if finished := self._started.advance(False):
            self.wait()
        return finished


def wait_all(requests: Iterable[Request]) -> list[Status]:
    """Waits for all the requests, and returns their statuses or raises the first failure."""
    listed = list(requests)
    if not all(isinstance(each, Request) for each in listed):
        raise TypeError("gpuferry: wait_all takes only the requests of gpuferry's isend and irecv")
    for each in listed:
        each._started.advance(True)
    return [each.wait() for each in listed]


class PreparedExchange:
    """A halo exchange that can be run any number of times, from `Communicator.prepare_exchange`.

    Only neighbours take part in a step. Each must start the same number of steps, and wait for one
    before it starts the next. One thread at a time may use it. If it is dropped during a step,
    nothing is unpacked.
    """

    def __init__(self, prepared: _native.Exchange) -> None:
        self._prepared = prepared

    def start(self, *, stream: Any = None) -> None:
        """Begins a step, which each neighbour must begin too.

        Later work on the stream may change the faces that are sent. Leave the faces that are
        received alone until `wait`.
        """
        self._prepared.start(_options(stream))

    def wait(self) -> None:
        """Blocks until the faces have arrived.

        It raises if the step has failed on this rank, or on one that sends to it.
        """
        self._prepared.advance(True)

    def test(self) -> bool:
        """Returns whether the step has completed, in which case it counts as `wait`."""
        return self._prepared.advance(False)

    def run(self, *, stream: Any = None) -> None:
        """Runs one whole step: `start`, and then `wait`."""
        self.start(stream=stream)
        self.wait()


class Communicator:
    """Sends and reduces arrays between the ranks of an mpi4py communicator.

    Making one is collective. Its messages never match those that you send with mpi4py itself.

    A collective raises on every rank, with no array changed, if one has bad input or they disagree
    on the call, the shape or the dtype. A rank with bad input gets the cause, such as a
    `TypeError`, and the others an `MpiError`.

    Args:
        comm: The mpi4py communicator.
        ipc: Use CUDA IPC and shared memory between the ranks of one machine.
        cuda_aware: Give a CUDA-aware MPI device pointers where that proves faster. Pass False for
            an MPI that claims CUDA support and lacks it.
        force_cuda_aware: Give MPI every device pointer, and do not ask whether it takes them.
        progress_thread: Under `MPI_THREAD_MULTIPLE`, let a thread advance requests and exchanges.

    Attributes:
        rank: This process's rank.
        size: The number of ranks.

    Raises:
        MpiError: If gpuferry was built against another MPI than mpi4py uses.
    """

    def __init__(
        self,
        comm: Any = MPI.COMM_WORLD,
        *,
        ipc: bool = True,
        cuda_aware: bool = True,
        force_cuda_aware: bool = False,
        progress_thread: bool = True,
    ) -> None:
        """Collective over `comm`."""
        if not isinstance(comm, MPI.Comm):
            raise TypeError(f"gpuferry: comm must be a communicator of mpi4py, not {comm!r}")
        own, theirs = (
            each.strip("\0").splitlines()[0]
            for each in (_native.mpi_library(), MPI.Get_library_version())
        )
        if own != theirs:
            raise MpiError(
                f"gpuferry has {own!r}, but mpi4py {theirs!r}; with that one, {_REBUILD}"
            )
        chosen = map(bool, (ipc, cuda_aware, force_cuda_aware, progress_thread))
        self._ranks = _native.Ranks(comm.py2f(), *chosen)
        self.rank: int = comm.rank
        self.size: int = comm.size

    def __repr__(self) -> str:
        return f"Communicator(rank={self.rank}, size={self.size})"

    def send(
        self,
        src: Any,
        to: int,
        tag: int = 0,
        *,
        stream: Any = None,
        compression: Compression = "none",
    ) -> Status:
        """Sends the elements of `src`, in row-major order, to rank `to`.

        Like `MPI_Send`, it may block until the receive is posted. With `compression="lossless"`,
        large floating-point data for a GPU of another machine may be compressed.
        """
        return self._transfer(None, None, src, _integer(to, "to"), tag, stream, compression)

    def recv(self, dst: Any, source: int, tag: int = 0, *, stream: Any = None) -> Status:
        """Receives a message from rank `source` into `dst`.

        It takes `MPI.ANY_SOURCE`, `MPI.ANY_TAG` and `MPI.PROC_NULL`. A shorter message fills the
        first elements.

        Raises:
            InvalidArgument: If the message is longer than `dst`, or of another dtype. It is
                dropped.
        """
        return self._transfer(dst, _integer(source, "source"), None, None, tag, stream, "none")

    def sendrecv(
        self,
        dst: Any,
        src: Any,
        *,
        to: int,
        source: int,
        tag: int = 0,
        stream: Any = None,
        compression: Compression = "none",
    ) -> Status:
        """Sends `src` and receives `dst` at once, and returns the status of the receive."""
        to, source = _integer(to, "to"), _integer(source, "source")
        return self._transfer(dst, source, src, to, tag, stream, compression)

    def isend(
        self,
        src: Any,
        to: int,
        tag: int = 0,
        *,
        stream: Any = None,
        compression: Compression = "none",
    ) -> Request:
        """Starts a `send`. Leave the array's contents alone until the request has completed."""
        return self._start(src, _integer(to, "to"), tag, False, stream, compression)

    def irecv(self, dst: Any, source: int, tag: int = 0, *, stream: Any = None) -> Request:
        """Starts a `recv`. Do not read or write the array until the request has completed."""
        return self._start(dst, _integer(source, "source"), tag, True, stream, "none")

    def broadcast(self, array: Any, root: int = 0, *, stream: Any = None) -> None:
        """Copies `array` from rank `root` to every other rank. Collective."""
        self._ranks.join(_BROADCAST, array, array, root, _options(stream))

    def all_gather(self, dst: Any, src: Any, *, stream: Any = None) -> None:
        """Concatenates or stacks the ranks' `src` along the first axis of `dst`. Collective."""
        self._ranks.join(_ALL_GATHER, dst, src, None, _options(stream))

    def all_reduce(
        self,
        array: Any,
        op: Literal["sum", "min", "max"] = "sum",
        *,
        out: Any = None,
        stream: Any = None,
    ) -> None:
        """Combines the ranks' arrays element by element, in place or into `out`. Collective.

        It takes integers, float16, bfloat16, float32 and float64. `op` is "sum", "min" or "max", or
        mpi4py's operation of that name. Every rank gets bitwise identical results. Integer sums
        wrap, each floating-point addition rounds in the array's own dtype, and NaN propagates.
        """
        self._ranks.join(_ALL_REDUCE, array if out is None else out, array, op, _options(stream))

    def all_to_all(
        self,
        dst: Any,
        src: Any,
        dst_counts: Iterable[int] | None = None,
        src_counts: Iterable[int] | None = None,
        *,
        stream: Any = None,
    ) -> None:
        """Sends part `j` of `src` to rank `j`, where it becomes part `rank` of `dst`. Collective.

        The parts lie along the first axis, and are equal by default. With both lists of counts,
        `src_counts[j]` rows go to rank `j`, and `dst_counts[j]` rows come from it.
        """
        self._ranks.join(_ALL_TO_ALL, dst, src, (dst_counts, src_counts), _options(stream))

    def prepare_exchange(
        self, *, sends: Iterable[Face], receives: Iterable[Face]
    ) -> PreparedExchange:
        """Prepares a halo exchange of this rank's faces, to be run at every step. Collective.

        A face is a tuple `(array, rank)` or `(array, rank, tag)`. Its array must be a view, as a
        slice is; indexing with a list makes a copy. Its rank may be this one, or `MPI.PROC_NULL`.
        Between two ranks, faces match by tag, and in order within a tag. The call raises on every
        rank unless each face has a partner of its shape and dtype.

        The result keeps the arrays. If a tensor is resized or given other memory, prepare the
        exchange again.
        """
        return PreparedExchange(self._ranks.prepare_exchange(sends, receives))

    def explain(self, array: Any, other: int, *, compression: Compression = "none") -> Route:
        """Returns how a contiguous array would travel to or from a GPU of rank `other`.

        It does not communicate, so it knows that two ranks share a GPU, or that an IPC mapping
        fails, only after a transfer has found that out.
        """
        other = _integer(other, "other")
        return Route(*self._ranks.explain(array, other, may_compress(compression)))

    def _transfer(
        self,
        dst: Any,
        source: int | None,
        src: Any,
        to: int | None,
        tag: int,
        stream: Any,
        compression: Compression,
    ) -> Status:
        compresses = compression != "none" and may_compress(compression)
        tag, options = _integer(tag, "tag"), _options(stream)
        return Status(*self._ranks.send_and_receive(dst, source, src, to, tag, options, compresses))

    def _start(
        self,
        array: Any,
        other: int,
        tag: int,
        receives: bool,
        stream: Any,
        compression: Compression,
    ) -> Request:
        compresses = compression != "none" and may_compress(compression)
        tag, options = _integer(tag, "tag"), _options(stream)
        return Request(self._ranks.start(array, other, tag, receives, options, compresses))
