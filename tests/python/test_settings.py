"""The settings, and the calls about the machine."""

import dataclasses

import numpy as np
import pytest

import gpuferry as gf


@pytest.fixture
def before():
    saved = gf.settings()
    yield saved
    gf.configure(**dataclasses.asdict(saved))
    assert gf.settings() == saved


def test_values_are_taken_as_people_type_them(before):
    gf.configure(pinned_budget="1.5 GiB", pinned_cache=2e6, kernels="Never", scratch_budget=None)
    assert gf.settings() == dataclasses.replace(
        before, pinned_budget=3 << 29, pinned_cache=2_000_000, kernels="never", scratch_budget=None
    )


@pytest.mark.parametrize("value", [-1, 1.5, "", "lots", None, 1 << 70])
def test_a_bad_value_changes_nothing(before, value):
    with pytest.raises(gf.InvalidArgument, match="pinned_budget is"):
        gf.configure(max_sms=3, pinned_budget=value)
    with pytest.raises(TypeError, match=r"no setting 'budget'.*pinned_budget"):
        gf.configure(budget=1)
    assert gf.settings() == before


def test_held_memory_is_counted_and_goes_back():
    gf.to(np.zeros(1 << 21), 0)
    gf.pinned_empty(1 << 20)
    held = gf.held_memory()
    assert held.staging > 0 and held.pinned_cache + held.awaiting_release >= 4 << 20
    gf.trim()
    assert gf.held_memory().pinned_cache == 0 and gf.held_memory().awaiting_release < 4 << 20


def test_gpus_are_prepared_by_any_name():
    assert gf.load_kernels(0) is gf.load_kernels("cuda:0") is True
    last = len(gf.topology()["gpus"]) - 1
    gf.add_helper(last)
    assert last in gf._native.devices_in_use()
    for call in gf.load_kernels, gf.add_helper:
        with pytest.raises(ValueError, match="must be a GPU"):
            call("cpu")
        with pytest.raises(gf.InvalidArgument, match="device 99"):
            call(99)
