"""Messages and collectives on any framework's arrays between the ranks of mpi4py.

It works with any MPI, CUDA-aware or not::

    from mpi4py import MPI
    import gpuferry as gf

    world = gf.mpi.Communicator(MPI.COMM_WORLD)
    world.all_reduce(gradients)

Arrays may be on the host or on a GPU, and have any strides. A call comes after the work on their
frameworks' current streams, or on `stream`. When it or its `wait` returns, they are ready for any
stream. Other threads run meanwhile. Autograd does not follow these calls.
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
    """What a finished send or receive did."""

    rank: int
    """The other side."""
    tag: int
    size: int
    """The number of elements."""
    transport: str
    """One of "host", "cuda_aware", "ipc" and "host_staged"."""
    compressed: bool


class Route(NamedTuple):
    """How a message would go."""

    transport: str
    reason: str
    """A sentence for people; its wording may change."""
    compressed: bool
    advances_alone: bool
    """Whether requests advance while no call is made."""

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
    """A send or receive under way. It goes on if it is dropped, and keeps its array until then."""

    def __init__(self, started: _native.Request) -> None:
        self._started = started
        _in_flight.keep(started)

    def wait(self) -> Status:
        """Blocks until it has finished. Raises if it has failed."""
        self._started.advance(True)
        _in_flight.discard(self._started)
        return Status(*self._started.status())

    def test(self) -> bool:
        """Whether it has finished. Raises if it has failed."""
        if finished := self._started.advance(False):
            self.wait()
        return finished


def wait_all(requests: Iterable[Request]) -> list[Status]:
    """Waits for them all, and then raises the first failure, if any."""
    listed = list(requests)
    if not all(isinstance(each, Request) for each in listed):
        raise TypeError("gpuferry: wait_all takes only the requests of gpuferry's isend and irecv")
    for each in listed:
        each._started.advance(True)
    return [each.wait() for each in listed]


class PreparedExchange:
    """A halo exchange that can be run any number of times, by one thread at a time."""

    def __init__(self, prepared: _native.Exchange) -> None:
        self._prepared = prepared

    def start(self, *, stream: Any = None) -> None:
        """Begins a step. Later work on the stream may change the faces that are sent.

        Leave the faces that are received alone until `wait`.
        """
        self._prepared.start(_options(stream))

    def wait(self) -> None:
        """Blocks until the faces have arrived. Raises if the step has failed."""
        self._prepared.advance(True)

    def test(self) -> bool:
        """Whether the step has finished, in which case it does what `wait` does."""
        return self._prepared.advance(False)

    def run(self, *, stream: Any = None) -> None:
        """One whole step."""
        self.start(stream=stream)
        self.wait()


class Communicator:
    """The ranks of an mpi4py communicator. Its messages are apart from the program's own.

    A collective raises on every rank, with no array changed, if one has bad input or they disagree
    on the call, the shape or the dtype. That rank gets the cause, and the others an `MpiError`.

    Attributes:
        rank: This process's.
        size: The number of ranks.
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
        """Collective over `comm`. The options are those of C++."""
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
        """Sends the elements in row-major order. It may wait for the receive, as MPI_Send does."""
        return self._transfer(None, None, src, _integer(to, "to"), tag, stream, compression)

    def recv(self, dst: Any, source: int, tag: int = 0, *, stream: Any = None) -> Status:
        """Takes MPI's wildcards. A shorter message fills the first elements.

        One that is longer, or of another dtype, is dropped and raises `InvalidArgument`.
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
        """`send` without waiting. Leave the array's contents alone until it has finished."""
        return self._start(src, _integer(to, "to"), tag, False, stream, compression)

    def irecv(self, dst: Any, source: int, tag: int = 0, *, stream: Any = None) -> Request:
        """`recv` without waiting."""
        return self._start(dst, _integer(source, "source"), tag, True, stream, "none")

    def broadcast(self, array: Any, root: int = 0, *, stream: Any = None) -> None:
        """Gives every rank's array the root's values."""
        self._ranks.join(_BROADCAST, array, array, root, _options(stream))

    def all_gather(self, dst: Any, src: Any, *, stream: Any = None) -> None:
        """Concatenates or stacks the ranks' `src` along the first axis of `dst`."""
        self._ranks.join(_ALL_GATHER, dst, src, None, _options(stream))

    def all_reduce(
        self,
        array: Any,
        op: Literal["sum", "min", "max"] = "sum",
        *,
        out: Any = None,
        stream: Any = None,
    ) -> None:
        """Combines the ranks' arrays element by element, in place or into `out`.

        Every rank gets the same bits. Each addition rounds in the array's own dtype.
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
        """Sends part `j` of `src` to rank `j`, where it becomes part `rank` of `dst`.

        The parts lie along the first axis. They are equal, or have so many rows as the counts say.
        """
        self._ranks.join(_ALL_TO_ALL, dst, src, (dst_counts, src_counts), _options(stream))

    def prepare_exchange(
        self, *, sends: Iterable[Face], receives: Iterable[Face]
    ) -> PreparedExchange:
        """Collective. Checks that each face has one of its shape and dtype that receives it.

        Between two ranks, faces match by tag, and those of one tag in order. A face's rank may be
        this one, or `MPI.PROC_NULL`. The result keeps the arrays. A face must
        be a view, as a slice is; indexing with a list makes a copy.
        """
        return PreparedExchange(self._ranks.prepare_exchange(sends, receives))

    def explain(self, array: Any, other: int, *, compression: Compression = "none") -> Route:
        """How the array would go to or come from a GPU of the other rank. It sends nothing."""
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
