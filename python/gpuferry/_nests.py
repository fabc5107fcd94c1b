"""Nests of dicts, lists and tuples."""

import copy
from collections import UserDict
from collections.abc import Callable, Iterator
from typing import Any

Key = tuple[object, ...]
"""The subscripts that lead to a leaf."""

_MAPPINGS = (dict, UserDict)


def key_text(key: Key) -> str:
    """For the end of a noun in a message."""
    return " at " + "".join(f"[{part!r}]" for part in key) if key else ""


def is_nest(given: object) -> bool:
    return isinstance(given, (*_MAPPINGS, list, tuple))


def map_leaves(change: Callable[[Any, Key], Any], nest: Any, key: Key = ()) -> Any:
    """A nest of the same types. Attributes survive, such as the _metadata of a state dict."""
    if isinstance(nest, (*_MAPPINGS, list)):
        made = copy.copy(nest)
        for name, part in enumerate(nest) if isinstance(nest, list) else nest.items():
            made[name] = map_leaves(change, part, (*key, name))
        return made
    if isinstance(nest, tuple):
        parts = [map_leaves(change, part, (*key, index)) for index, part in enumerate(nest)]
        return type(nest)(*parts) if hasattr(nest, "_fields") else type(nest)(parts)
    return change(nest, key)


def paired_leaves(dsts: Any, srcs: Any, key: Key = ()) -> Iterator[tuple[Any, Any, Key]]:
    """Raises ValueError where the two differ in structure."""
    if isinstance(dsts, _MAPPINGS) and isinstance(srcs, _MAPPINGS):
        for role, own, other in (("source", dsts, srcs), ("destination", srcs, dsts)):
            for name in own.keys() - other.keys():
                raise ValueError(f"gpuferry: there is no {role}{key_text((*key, name))}")
        for name, dst in dsts.items():
            yield from paired_leaves(dst, srcs[name], (*key, name))
    elif isinstance(dsts, list | tuple) and isinstance(srcs, list | tuple):
        if len(dsts) != len(srcs):
            counts = f"{len(dsts)} destinations but {len(srcs)} sources"
            raise ValueError(f"gpuferry: there are {counts}{key_text(key)}")
        for index, (dst, src) in enumerate(zip(dsts, srcs, strict=True)):
            yield from paired_leaves(dst, src, (*key, index))
    elif is_nest(dsts) or is_nest(srcs):
        kinds = f"a {type(dsts).__name__}, but the source a {type(srcs).__name__}"
        raise ValueError(f"gpuferry: the destination{key_text(key)} is {kinds}")
    else:
        yield dsts, srcs, key
