"""Every kind of container moves, or the call raises."""

import argparse
import collections
import dataclasses
import enum
import pathlib
import types
from collections.abc import MutableMapping

import numpy as np
import pytest
from arrays import numbers, same

import gpuferry as gf


@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    x: object
    name: str = "kept"


class Wrapping(MutableMapping):
    def __init__(self, items):
        self.inner = dict(items)

    def __getitem__(self, key):
        return self.inner[key]

    def __setitem__(self, key, value):
        self.inner[key] = value

    def __delitem__(self, key):
        del self.inner[key]

    def __iter__(self):
        return iter(self.inner)

    def __len__(self):
        return len(self.inner)


class WithAttributes(dict):
    def __init__(self, **items):
        super().__init__(items)
        self.__dict__ = self


class Holder:
    def __init__(self, x):
        self.x = x


def attribute(nest):
    return nest.x


def item(nest):
    return nest["x"]


CONTAINERS = {
    "dataclass": (Frozen, attribute),
    "deque": (lambda x: collections.deque([x], 3), lambda nest: nest[nest.maxlen - 3]),
    "defaultdict": (lambda x: collections.defaultdict(list, x=x), item),
    "user_dict": (lambda x: collections.UserDict(x=x), item),
    "user_list": (lambda x: collections.UserList([x]), lambda nest: nest[0]),
    "mapping": (lambda x: Wrapping({"x": x}), item),
    "proxy": (lambda x: types.MappingProxyType({"x": x}), item),
    "attributes": (lambda x: WithAttributes(x=x), attribute),
    "namespace": (lambda x: types.SimpleNamespace(x=x), attribute),
}


@pytest.mark.parametrize(("make", "get"), CONTAINERS.values(), ids=CONTAINERS)
def test_a_container_is_rebuilt_and_paired(make, get):
    source = numbers(3)
    given = make(source)
    moved = gf.to([given], 0)[0]
    assert type(moved) is type(given) and get(given) is source
    assert type(get(moved)) is gf.DeviceArray and same(get(moved), source)
    found = make(np.zeros(3, np.float32))
    gf.copy_many([found], [moved])
    assert same(get(found), source)


def test_leaves_without_arrays_come_back_as_they_are():
    leaves = [
        *(np.float32(1), np.str_("a"), np.array(["a"]), np.array([None]), b"a", bytearray(1)),
        *(pathlib.Path("a"), enum.Enum("E", "a").a, {1}, len, Holder(3), range(2)),
        *(argparse.Namespace(rate=1), np.random.default_rng(0), np.dtype("f4")),
    ]
    assert all(new is old for new, old in zip(gf.to(leaves, 0), leaves, strict=True))
    gf.copy_many(leaves[:4], leaves[:4])


@pytest.mark.parametrize(
    "hide",
    [
        Holder,
        lambda x: Holder([{"deep": x}]),
        lambda x: Holder(memoryview(x)),
        lambda x: np.array([x, None], object),
    ],
)
def test_hidden_arrays_are_never_skipped(hide):
    hidden = hide(numbers(3))
    with pytest.raises(TypeError, match=r"at \['a'\] cannot be moved"):
        gf.to({"a": hidden}, 0)
    assert gf.to({"a": hidden}, "cpu")["a"] is hidden
    with pytest.raises(TypeError, match=r"destination at \[0\] .*cannot be (paired|copied)"):
        gf.copy_many([hidden], [hide(numbers(3))])


def test_an_object_moves_by_its_own_method():
    class Plain(Holder):
        def to(self, device):
            return str(device)

    class Eager(dict):
        def to(self, device, *, dtype=None, non_blocking=False):
            return str(device), dtype, non_blocking

    assert gf.to([Plain(1), Eager()], 0, non_blocking=True) == ["cuda:0", ("cuda:0", None, True)]
    assert gf.to(Eager(), "cpu", dtype=np.float16) == ("cpu", np.float16, False)


def test_a_nest_without_end_is_refused():
    looped, deep = {"a": []}, []
    looped["a"] += [looped, looped]
    for _ in range(10_000):
        deep = [deep]
    for nest, words in (looped, r"contains itself at \['a'\]\[0\]"), (deep, "256 containers deep"):
        with pytest.raises(ValueError, match=words):
            gf.to(nest, 0)
        with pytest.raises(ValueError, match=words):
            gf.copy_many(nest, nest)


def test_a_floating_point_dtype_leaves_the_integers_of_a_nest_alone():
    values, ids = np.arange(4.0), np.arange(4)
    moved = gf.to({"values": values, "ids": ids}, 0, dtype=np.float16)
    assert same(moved["values"], values.astype(np.float16)) and same(moved["ids"], ids)
    assert same(gf.to(moved["ids"], "cpu", dtype="float32"), ids.astype(np.float32))
    assert gf.to([values.astype(">f8")], 0, dtype="float32")[0].dtype == np.float32
    assert same(gf.to(b"ab", 0, dtype="float32"), np.array([97, 98], np.float32))


def test_text_is_copied_between_nests():
    found = np.array([b"aa"])
    gf.copy_many([found], [np.array([b"bb"])])
    assert found[0] == b"bb"
