"""Moves the next item of a loader while the program works on this one."""

from collections.abc import Generator, Iterable, Iterator
from typing import Any

from . import _native
from ._devices import gpu_number_of
from ._options import Options, Priority


class Prefetcher:
    """What `prefetch` returns. Each loop over it starts the loader afresh."""

    def __init__(self, loader: Iterable[Any], device: int, dtype: Any, priority: Priority) -> None:
        self._loader = loader
        self._device = device
        self._dtype = dtype
        self._priority = priority
        self._stepped: Iterator[Any] | None = None

    def __len__(self) -> int:
        return len(self._loader)  # type: ignore[arg-type]

    def __bool__(self) -> bool:
        return True

    def __next__(self) -> Any:
        self._stepped = self._stepped or self._items()
        return next(self._stepped)

    def __iter__(self) -> Iterator[Any]:
        """Goes on from where calls of `next` have got to."""
        items, self._stepped = self._stepped or self._items(), None
        return items

    def _converted(self, item: Any) -> Any:
        """On the current stream, which must not wait for the item that is on its way."""
        if self._dtype is None:
            return item
        usual: Options = None, True, "snapshot", "automatic", "normal"
        return _native.to(item, self._device, self._dtype, usual)

    def _items(self) -> Generator[Any, None, None]:
        # A move comes after the work on the current stream, and the host waits for it before the
        # loader goes on. So the loader may reuse its memory, and no stream waits for this one.
        stream = _native.Stream(self._device)
        options: Options = stream, True, "async", "automatic", self._priority
        items = iter(self._loader)
        moved: list[Any] = []
        try:
            while True:
                try:
                    item, is_shared = _native.to_ahead(next(items), self._device, options)
                except Exception as error:
                    if moved:
                        yield self._converted(moved.pop())
                    if isinstance(error, StopIteration):
                        return
                    raise
                moved.append(item)
                del item
                if len(moved) == 2:
                    yield self._converted(moved.pop(0))
                _native.synchronize(stream.name)
                if is_shared:  # The loader may write to those arrays for the next item.
                    yield self._converted(moved.pop())
        finally:
            _native.synchronize(stream.name)


def prefetch(
    loader: Iterable[Any], device: Any = "cuda", *, dtype: Any = None, priority: Priority = "normal"
) -> Prefetcher:
    """Yields `to(item, device)` for each item of a loader, or of a list of layers.

    The next item moves on a stream of its own while the loop's body works on this one, so the
    loader needs no `pin_memory`. The body must leave that next item's memory alone. The loader may
    reuse its arrays when it is asked for another: nothing is read ahead of an item that has arrays
    on the GPU already.
    """
    return Prefetcher(loader, gpu_number_of(device), dtype, priority)
