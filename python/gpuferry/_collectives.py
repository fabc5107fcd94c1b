"""Collectives among the GPUs of one process. The package's docstring has their common rules."""

import operator
from collections.abc import Iterable
from typing import Any

from . import _native
from ._options import Options
from ._protocols import Category, category_of


def _options(non_blocking: bool) -> Options:
    return None, non_blocking, "snapshot", "automatic", "normal"


def _listed(arrays: Iterable[Any], name: str) -> list[Any]:
    is_array = Category.TENSOR <= category_of(type(arrays)) <= Category.JAX
    if is_array or isinstance(arrays, dict) or not isinstance(arrays, Iterable):
        raise TypeError(f"gpuferry: {name} must be a list of arrays, not a {type(arrays).__name__}")
    return list(arrays)


def broadcast(dsts: Iterable[Any], src: Any, *, non_blocking: bool = False) -> None:
    """Copies `src` into each array of `dsts`, which usually has one for each GPU.

    `src` may be one of them.
    """
    _native.broadcast(_listed(dsts, "dsts"), src, _options(non_blocking))


def scatter(dsts: Iterable[Any], src: Any, *, non_blocking: bool = False) -> None:
    """Cuts `src` along its first axis into the arrays of `dsts`, whose lengths may differ.

    A destination with one axis fewer than `src` takes one row.
    """
    _native.scatter(_listed(dsts, "dsts"), src, _options(non_blocking))


def gather(dst: Any, srcs: Iterable[Any], *, non_blocking: bool = False) -> None:
    """Concatenates the arrays of `srcs` along the first axis of `dst`.

    A source with one axis fewer than `dst` fills one row.
    """
    _native.gather(dst, _listed(srcs, "srcs"), _options(non_blocking))


def all_gather(dsts: Iterable[Any], srcs: Iterable[Any], *, non_blocking: bool = False) -> None:
    """Concatenates the arrays of `srcs` into each array of `dsts`, as `gather` does.

    A source may be its own part of a destination.
    """
    _native.all_gather(_listed(dsts, "dsts"), _listed(srcs, "srcs"), _options(non_blocking))


def all_to_all(
    dsts: Iterable[Any],
    srcs: Iterable[Any],
    counts: Iterable[Iterable[int]] | None = None,
    *,
    non_blocking: bool = False,
) -> None:
    """Copies part `j` of `srcs[i]` to part `i` of `dsts[j]`, along the first axes.

    That part has `counts[i][j]` rows. By default the parts of a source are equal.
    """
    wholes, given = _listed(dsts, "dsts"), _listed(srcs, "srcs")
    lists = [] if counts is None else list(counts)
    if not all(isinstance(each, Iterable) for each in lists):
        raise TypeError("gpuferry: counts must have a list of numbers of rows for each source")
    rows = [list(map(operator.index, each)) for each in lists]
    if counts is not None and (
        [len(each) for each in rows] != [len(wholes)] * len(given)
        or not all(0 <= count < 1 << 62 for each in rows for count in each)
    ):
        raise ValueError(
            f"gpuferry: counts must be {len(given)} lists of {len(wholes)} numbers of rows, "
            f"not {rows}"
        )
    _native.all_to_all(wholes, given, rows, _options(non_blocking))


def exchange(pairs: Iterable[tuple[Any, Any]], *, non_blocking: bool = False) -> None:
    """Copies the source of each pair `(dst, src)` into its destination: a halo exchange.

    Unlike `copy_many`, it plans the copies between GPUs together, and all GPUs work at once.
    """
    listed = list(pairs)
    if not all(isinstance(each, tuple | list) and len(each) == 2 for each in listed):
        raise TypeError("gpuferry: exchange takes a list of pairs (dst, src)")
    dsts, srcs = [each[0] for each in listed], [each[1] for each in listed]
    _native.exchange(dsts, srcs, _options(non_blocking))
