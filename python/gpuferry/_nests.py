"""Opens the containers that the extension module does not know itself."""

import argparse
import copy
import dataclasses
import gc
import sys
import types
from collections import UserDict, UserList, deque
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from ._compressed import CompressedModule
from ._protocols import Category, category_of, class_in, is_tensor, speaks_protocol

Key = tuple[object, ...]
"""The subscripts that lead to a leaf."""


class Contents(NamedTuple):
    """The extension module reads the fields by position."""

    keys: list[Any] | None
    """None for a sequence."""
    values: list[Any]
    rebuild: Callable[[list[Any]], Any]
    """Makes such a container of other values."""


@dataclasses.dataclass(frozen=True)
class _Child:
    """The key of a registered pytree's child. Two nodes pair only if their structures are equal."""

    index: int
    structure: Any = dataclasses.field(hash=False)

    def __repr__(self) -> str:
        return f"{self.index} of {self.structure!r}"


def key_text(key: Key) -> str:
    """For the end of a noun in a message."""
    return " at " + "".join(f"[{part!r}]" for part in key) if key else ""


def _mapping(given: Any) -> Contents:
    keys = list(given.keys())

    def rebuild(values: list[Any]) -> Any:
        # A copy of any other mapping may share its items with the original.
        if not isinstance(given, dict | UserDict):
            return type(given)(dict(zip(keys, values, strict=True)))
        made = copy.copy(given)
        attributes = getattr(made, "__dict__", {})
        for key, value in zip(keys, values, strict=True):
            if key in attributes and attributes[key] is made[key]:
                attributes[key] = value
            made[key] = value
        return made

    return Contents(keys, [given[key] for key in keys], rebuild)


def _sequence(given: Any) -> Contents:
    def rebuild(values: list[Any]) -> Any:
        if isinstance(given, tuple):
            return type(given)(*values) if hasattr(given, "_fields") else type(given)(values)
        made = copy.copy(given)
        made.clear()
        made.extend(values)
        return made

    return Contents(None, list(given), rebuild)


def _attributes(given: Any) -> Contents:
    fields = dataclasses.fields(given) if dataclasses.is_dataclass(given) else ()
    names = [field.name for field in fields if hasattr(given, field.name)]
    names += [name for name in getattr(given, "__dict__", ()) if name not in names]

    def rebuild(values: list[Any]) -> Any:
        made = copy.copy(given)
        for name, value in zip(names, values, strict=True):
            object.__setattr__(made, name, value)  # It may be frozen.
        return made

    return Contents(names, [getattr(given, name) for name in names], rebuild)


def _registered(given: Any) -> Contents | None:
    """If PyTorch or JAX knows the class as a node of its pytrees."""
    if node := getattr(sys.modules.get("torch.utils._pytree"), "SUPPORTED_NODES", {}).get(
        type(given)
    ):
        values, context = node.flatten_fn(given)
        values = list(values)
        keys: list[Any] = [_Child(index, context) for index in range(len(values))]
        if isinstance(given, Mapping) and len(given) == len(values):
            keys = list(given)
        return Contents(keys, values, lambda changed: node.unflatten_fn(changed, context))
    if trees := sys.modules.get("jax.tree_util"):
        values, shape = trees.tree_flatten(given, is_leaf=lambda part: part is not given)
        if not trees.treedef_is_leaf(shape):
            return Contents(
                [_Child(index, shape) for index in range(len(values))], values, shape.unflatten
            )
    return None


def by_class(given: Any) -> Contents | None:
    if isinstance(given, Mapping):
        return _mapping(given)
    if isinstance(given, list | tuple | deque | UserList):
        return _sequence(given)
    if dataclasses.is_dataclass(given) or isinstance(
        given, types.SimpleNamespace | argparse.Namespace
    ):
        return _attributes(given)
    return None


def _to_move(given: Any) -> Contents | None:
    # The registries sort a defaultdict's keys, and leave out the fields that they call static.
    is_standard = type(given).__module__ == "collections" or hasattr(type(given), "_fields")
    found = (None if is_standard else _registered(given)) or by_class(given)
    if found is None or isinstance(given, dict | list | UserDict | deque):
        return found
    old, rebuild = found.values, found.rebuild

    def rebuild_if_changed(values: list[Any]) -> Any:
        same = all(new is each for new, each in zip(values, old, strict=True))
        return given if same else rebuild(values)

    return found._replace(rebuild=rebuild_if_changed)


def state_of(module: Any) -> dict[str, Any]:
    """Its state dict, which must be made of its own parameters and buffers."""
    state: dict[str, Any] = module.state_dict(keep_vars=True)
    own = {id(each) for each in (*module.parameters(), *module.buffers())}
    if not own.issuperset(id(each) for each in state.values() if is_tensor(each)):
        raise TypeError(
            f"gpuferry: the state dict of a {type(module).__name__} is not made of its own "
            "tensors; use its state_dict and load_state_dict"
        )
    return state


def _to_pair(given: Any) -> Contents | None:
    if isinstance(given, class_in("torch.nn", "Module")):
        state = state_of(given).items()
        return _mapping({name: each.detach() if is_tensor(each) else each for name, each in state})
    if isinstance(given, CompressedModule):
        return _mapping(given.state_dict())
    return by_class(given) or _registered(given)


def has_own_method(given: Any) -> bool:
    return callable(getattr(type(given), "to", None))


def open_object(given: Any, is_to_move: bool) -> Contents | Literal[True] | None:
    """True for an array, and None for an object that stays whole."""
    if is_to_move and has_own_method(given):
        return None
    return (_to_move if is_to_move else _to_pair)(given) or speaks_protocol(given) or None


def arrays_within(root: Any) -> Iterator[Any]:
    """The arrays that an object refers to, however indirectly, but not through code or classes."""
    seen, pending = {id(root)}, [root]
    while pending:
        each = pending.pop()
        category = category_of(type(each))
        if category is Category.NUMPY and each.dtype.kind in "OSUT":
            parts = list(each.flat) if each.dtype.kind == "O" else []
        elif Category.TENSOR <= category <= Category.JAX or (
            category is Category.OTHER and speaks_protocol(each)
        ):
            parts = []
            yield each
        else:
            parts = [] if category is Category.SCALAR else gc.get_referents(each)
        pending += [part for part in parts if id(part) not in seen]
        seen.update(map(id, parts))


def require_no_arrays(pair: tuple[Any, Any], where: str) -> None:
    """For two leaves that `copy_many` would leave alone."""
    for role, leaf in zip(("destination", "source"), pair, strict=True):
        if pair[0] is not pair[1] and next(arrays_within(leaf), None) is not None:
            raise TypeError(
                f"gpuferry: the {role}{where} is a {type(leaf).__name__}, whose arrays cannot be "
                "paired; pass them in a dict, a list or a dataclass"
            )
