"""Moves the next item of a loader while the program works on this one."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from . import _native
from ._devices import HOST, number_of
from ._options import Options, Priority


class Prefetcher:
    """What `prefetch` returns. It has the loader's attributes too.

    Each loop over it starts the loader afresh. If the loader is an iterator, or once `next` has
    been called, a loop goes on from where the last one stopped.
    """

    def __init__(self, loader: Iterable[Any], device: int, dtype: Any, priority: Priority) -> None:
        self._loader = loader
        self._device = device
        self._dtype = dtype
        self._priority = priority
        self._stepped: Iterator[Any] | None = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._loader, name)

    def __len__(self) -> int:
        return len(self._loader)  # type: ignore[arg-type]

    def __bool__(self) -> bool:
        return True

    def __next__(self) -> Any:
        self._stepped = self._stepped or self._items()
        return next(self._stepped)

    def __iter__(self) -> Iterator[Any]:
        if self._stepped is not None or isinstance(self._loader, Iterator):
            return self
        return self._items()

    def _converted(self, item: Any) -> Any:
        """On the current stream, which must not wait for the item that is on its way."""
        if self._dtype is None:
            return item
        usual: Options = None, True, "snapshot", "automatic", "normal"
        return _native.to(item, self._device, self._dtype, usual)

    def _items(self) -> Iterator[Any]:
        if self._device != HOST:
            return self._read_ahead()
        blocking: Options = None, False, "snapshot", "automatic", self._priority
        return (_native.to(item, HOST, self._dtype, blocking) for item in self._loader)

    def _read_ahead(self) -> Iterator[Any]:
        # A move comes after the work on the current stream, and the host waits for it before the
        # item is used, so no stream waits for these. It also waits before the loader goes on, which
        # may then reuse its memory. A list does not, so there the link is kept busy meanwhile.
        is_list = type(self._loader) in (list, tuple)
        stream = _native.Stream(self._device)
        earlier = _native.Stream(self._device) if is_list else stream
        items, process = iter(self._loader), os.getpid()
        moved: list[Any] = []

        def arrived(on: _native.Stream) -> Any:
            _native.synchronize(on.name)
            return self._converted(moved.pop(0))

        try:
            while True:
                stream, earlier = earlier, stream
                options: Options = stream, True, "async", "automatic", self._priority
                try:
                    _native.wait(stream.name, earlier.name)
                    item, is_shared = _native.to_ahead(next(items), self._device, options)
                except Exception as error:
                    if moved:
                        yield arrived(earlier)
                    if isinstance(error, StopIteration):
                        return
                    raise
                moved.append(item)
                del item
                if len(moved) == 2:
                    yield arrived(earlier) if is_list else self._converted(moved.pop(0))
                if is_shared:  # The loader may write to those arrays for the next item.
                    yield arrived(stream)
                elif not is_list:
                    _native.synchronize(stream.name)
        finally:
            if os.getpid() == process:  # A forked worker may collect its parent's garbage.
                _native.synchronize(stream.name)


def prefetch(
    loader: Iterable[Any], device: Any = "cuda", *, dtype: Any = None, priority: Priority = "normal"
) -> Prefetcher:
    """Yields `to(item, device)` for each item of a loader, while the next item is being moved.

    The next item moves on a stream of its own while the loop's body works on this one, so the
    loader needs no `pin_memory`. The body must leave that next item's memory alone. The loader may
    reuse its arrays when it is asked for another item. Over a list or a tuple, one item's copy
    follows the last without a pause. Nothing is read ahead of an item that has arrays on the GPU
    already, or if `device` is "cpu".

    The result has the loader's length and attributes. Each loop over it starts the loader afresh.
    If the loader is an iterator, or once `next` has been called, a loop goes on from where the last
    one stopped.

    Args:
        loader: Any iterable of what `to` takes, such as a `DataLoader` or a list of compressed
            layers.
        device: As for `to`.
        dtype: As for `to`.
        priority: As for `copy`.
    """
    return Prefetcher(loader, number_of(device), dtype, priority)
