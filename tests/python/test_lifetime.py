"""Streams, threads, signals, graphs, fork and exit."""

import contextlib
import ctypes
import itertools
import signal
import threading
import time
import weakref

import numpy as np
import pytest
from arrays import OrderedOn, eventually

import gpuferry as gf


class HasStream:
    def __init__(self, handle):
        self.handle = handle

    def __cuda_stream__(self):
        return 0, self.handle


class HasHandle:
    def __init__(self, handle):
        self.handle = handle


@pytest.fixture
def on_gpu():
    made = gf.to(np.zeros(1000), "cuda")
    gf.explain(made, np.zeros(1000), path="host_staged")  # The first use may wait.
    return made


@pytest.mark.parametrize("name", [int, HasStream, HasHandle])
def test_dropped_operands_live_until_the_copy_is_over(cuda, on_gpu, name):
    stream, source = cuda.stream(), np.ones(1000)
    alive = weakref.ref(source)
    with cuda.stalled(stream):
        gf.copy(on_gpu, source, stream=name(stream), non_blocking=True, pageable="async")
        del source
        time.sleep(0.03)
        assert alive() is not None
    assert eventually(lambda: alive() is None)
    assert gf.to(on_gpu, "cpu").all()


def test_an_array_is_read_after_a_copy_on_another_stream(cuda, on_gpu):
    stream = cuda.stream()
    with cuda.stalled(stream) as opened:
        gf.copy(on_gpu, np.ones(1000), stream=stream, non_blocking=True)
        threading.Timer(0.05, opened.set).start()  # It needs the GIL while the next call waits.
        start = time.monotonic()
        assert gf.to(on_gpu, "cpu").all()
        assert time.monotonic() - start < 19, "the stall timed out"


def test_ctrl_c_ends_a_wait_but_not_the_copy(cuda, on_gpu):
    stream = cuda.stream()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with cuda.stalled(stream), pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        gf.copy(on_gpu, np.ones(1000), stream=stream)
    assert gf.to(on_gpu, "cpu").all()


def test_threads_copy_at_once(cuda):
    wrong = []

    def work(value):
        stream = cuda.stream()
        for size in (10, 1 << 20) * 5:
            moved = gf.to(np.full(size, value), "cuda", stream=stream, non_blocking=True)
            wrong.append((gf.to(moved, "cpu", stream=stream) != value).any())

    threads = [threading.Thread(target=work, args=[value]) for value in range(3)]
    for action in threading.Thread.start, threading.Thread.join:
        for thread in threads:
            action(thread)
    assert wrong == [False] * 30


def test_a_graph_captures_copies(cuda, on_gpu):
    stream, source, found = (
        cuda.stream(),
        gf.pinned_empty(1000, float),
        gf.pinned_empty(1000, float),
    )
    graph = ctypes.c_size_t()
    cuda.call("cudaStreamBeginCapture", stream, 0)
    gf.copy(on_gpu, source, stream=stream)
    gf.copy(found, on_gpu, stream=stream, non_blocking=True)
    with pytest.raises(gf.InvalidArgument, match="capturing"):
        gf.synchronize(stream)
    cuda.call("cudaStreamEndCapture", stream, ctypes.byref(graph))
    executable = cuda.make("cudaGraphInstantiate", graph.value, 0)
    for value in 3, 4:
        source[:] = value
        cuda.call("cudaGraphLaunch", executable, stream)
        gf.synchronize(stream)
        assert (found == value).all()


@pytest.mark.parametrize("joined", [False, True])
def test_a_captured_copy_on_another_stream_keeps_its_order_and_operand(cuda, on_gpu, joined):
    def wait(later, earlier):
        event = cuda.make("cudaEventCreateWithFlags", 2)
        cuda.call("cudaEventRecord", event, earlier)
        cuda.call("cudaStreamWaitEvent", later, event, 0)

    own, side, graph = cuda.stream(), cuda.stream(), ctypes.c_size_t()
    source, found = OrderedOn(on_gpu, own), gf.pinned_empty(1000, float)
    cuda.call("cudaStreamBeginCapture", own, 0)
    if joined:
        wait(side, own)
    for value in range(20):
        cuda.call("cudaMemsetAsync", source.address, value, found.nbytes, own)
    gf.copy(found, source, stream=side, non_blocking=True)
    wait(own, side)
    cuda.call("cudaStreamEndCapture", own, ctypes.byref(graph))
    alive = weakref.ref(found)
    del found
    cuda.call("cudaGraphLaunch", cuda.make("cudaGraphInstantiate", graph.value, 0), own)
    gf.synchronize(own)
    assert (alive().view("uint8") == 19).all()


def test_a_per_thread_stream_is_that_of_its_operand_s_gpu(cuda):
    last = len(gf.topology()["gpus"]) - 1
    source = OrderedOn(gf.to(np.zeros(1000, "uint8"), last), 2)
    gf.to(source, "cpu")
    cuda.call("cudaSetDevice", last)
    with cuda.stalled(2) as opened:
        cuda.call("cudaMemsetAsync", source.address, 7, 1000, 2)
        cuda.call("cudaSetDevice", 0)
        threading.Timer(0.1, opened.set).start()
        assert (gf.to(source, "cpu") == 7).all()


def test_a_forked_child_gets_an_error_and_exits(run_python):
    program = """
import os, numpy as np, gpuferry as gf
pinned = gf.pinned_empty(4)
on_gpu = gf.to(np.ones(1 << 22), "cuda", non_blocking=True)
if (child := os.fork()) == 0:
    assert gf.to({"x": pinned}, "cpu")["x"] is pinned
    try:
        gf.to(pinned, "cuda")
    except gf.CudaError as error:
        print("fork" in str(error), flush=True)
    del on_gpu, pinned
else:
    print(os.waitpid(child, 0)[1], gf.to(on_gpu, "cpu").all())
"""
    assert run_python("-c", program).split() == ["True", "0", "True"]


def test_exit_finishes_copies_in_flight(run_python, tmp_path):
    program = """
import sys, threading, numpy as np, gpuferry as gf
def forever():
    while True:
        gf.to(gf.to(np.ones(1000), "cuda"), "cpu")
threading.Thread(target=forever, daemon=True).start()
file = np.memmap(sys.argv[1], np.float64, "w+", shape=1 << 23)
on_gpu = gf.to(np.ones(1 << 23), "cuda", non_blocking=True)
gf.copy(file, on_gpu, non_blocking=True, pageable="async")
"""
    run_python("-c", program, str(tmp_path / "file"))
    assert np.fromfile(tmp_path / "file").all()


@pytest.mark.parametrize("size", [1000, 1 << 19])
def test_a_non_blocking_call_has_finished_with_pageable_memory(cuda, size):
    stream, source = cuda.stream(), np.zeros(size)
    targets = gf.to([source.copy() for _ in range(3)], "cuda")
    gf.explain(targets[0], source, stream=stream, path="host_staged")
    with cuda.stalled(stream) as opened:
        threading.Timer(1, opened.set).start()  # The call may wait, if staging is short.
        for value, target in enumerate(targets):
            source[:] = value
            gf.copy(target, source, stream=stream, non_blocking=True)
        source[:] = -1
    for value, target in enumerate(targets):
        gf.copy(source, target, non_blocking=True)
        assert (source == value).all()


def test_an_upload_comes_after_an_asynchronous_download_of_its_source(cuda, on_gpu):
    stream, between, ones = cuda.stream(), np.zeros(1000), gf.to(np.ones(1000), 0)
    with cuda.stalled(stream) as opened:
        gf.copy(between, ones, stream=stream, non_blocking=True, pageable="async")
        threading.Timer(0.05, opened.set).start()
        gf.copy(on_gpu, between, stream=stream, non_blocking=True)
    assert gf.to(on_gpu, "cpu").all()


def test_a_non_blocking_download_lands_in_pinned_memory(cuda):
    values = [np.full(size, size) for size in (1, 1000, 1 << 18, 0, 70_000, 100_000, 100_000)]
    stream, on_gpu = cuda.stream(), gf.to(values, 0)
    found = gf.to(on_gpu, "cpu", stream=stream, non_blocking=True)
    gf.synchronize(stream)
    assert [each.tobytes() for each in found] == [each.tobytes() for each in values]
    assert gf.explain(on_gpu[2], found[2]).engine == "copy_engine"
    assert "pageable" not in gf.explain(on_gpu[0], found[0]).reason


def test_a_full_queue_does_not_keep_the_gil_from_a_callback(cuda, on_gpu):
    stream, source = cuda.stream(), gf.pinned_empty(1000, float)
    start = time.monotonic()
    with cuda.stalled(stream) as opened:
        threading.Timer(0.5, opened.set).start()
        for _ in range(3000):
            gf.copy(on_gpu, source, stream=stream, non_blocking=True)
    assert time.monotonic() - start < 19, "the stall timed out"


def test_a_graph_lets_go_of_its_operands_when_it_is_destroyed(cuda, on_gpu):
    stream, source, graph = cuda.stream(), gf.pinned_empty(1000, float), ctypes.c_size_t()
    alive = weakref.ref(source)
    cuda.call("cudaStreamBeginCapture", stream, 0)
    gf.copy(on_gpu, source, stream=stream)
    with pytest.raises(gf.InvalidArgument, match="capturing"):
        gf.to(on_gpu, "cpu", stream=stream)
    cuda.call("cudaStreamEndCapture", stream, ctypes.byref(graph))
    del source
    gf.synchronize()
    assert alive() is not None
    cuda.call("cudaGraphDestroy", graph.value)
    assert eventually(lambda: alive() is None)


def test_synchronize_waits_for_a_stream_that_an_array_named(cuda, on_gpu):
    stream, found = cuda.stream(), gf.pinned_empty(1000, float)
    found[:] = 1
    with cuda.stalled(stream) as opened:
        gf.copy(found, OrderedOn(on_gpu, stream), non_blocking=True)
        threading.Timer(0.05, opened.set).start()
        gf.synchronize()
        assert not found.any()


def test_a_process_that_uses_one_gpu_gets_no_context_on_another(run_python):
    if len(gf.topology()["gpus"]) < 2:
        pytest.skip("it needs two GPUs")
    program = """
import numpy as np, gpuferry as gf
on_gpu = gf.to(np.ones(4), 1, non_blocking=True)
gf.copy(gf.pinned_empty(4, float), np.ones(4))
gf.synchronize()
gf.synchronize(0)
print(gf._native.devices_in_use())
"""
    assert run_python("-c", program).strip() == "[1]"


def test_a_copy_between_gpus_runs_on_the_source_s_stream(cuda):
    if len(gf.topology()["gpus"]) < 2:
        pytest.skip("it needs two GPUs")
    source, target = gf.to(np.ones(1000), 0), gf.to(np.zeros(1000), 1)
    gf.explain(target, source)
    stream = cuda.stream()
    with cuda.stalled(stream) as opened:
        gf.copy(target, OrderedOn(source, stream), non_blocking=True)
        threading.Timer(0.05, opened.set).start()
        assert gf.to(target, "cpu").all()


def test_prefetch_lets_a_loader_reuse_its_memory():
    def loader():
        reused = np.empty(1 << 18)
        for value in range(5):
            reused[:] = value
            taken.append(value)
            yield {"x": reused, "step": value}

    taken = []
    for batch in gf.prefetch(loader(), "cuda", dtype="float32"):
        found = gf.to(batch["x"], "cpu")
        assert found.dtype == np.float32 and (found == batch["step"]).all()
        assert taken[-1] == min(batch["step"] + 1, 4)
    assert batch["step"] == 4


@pytest.mark.parametrize("wrap", [list, iter])
def test_prefetch_yields_an_item_while_the_next_is_on_its_way(cuda, wrap, monkeypatch):
    def stalling_the_last(item, device, options):
        if item is last:
            stalls.enter_context(cuda.stalled(ctypes.c_void_p(options[0].name[0])))
        return to_ahead(item, device, options)

    to_ahead, last = gf._native.to_ahead, gf.pinned_empty(4, "int32")
    last[:] = 7
    monkeypatch.setattr(gf._native, "to_ahead", stalling_the_last)
    items = gf.prefetch(wrap([np.zeros(4), last]))
    with contextlib.ExitStack() as stalls:
        next(items)
        last[:] = 8
    assert (gf.to(next(items), "cpu") == 8).all()


def test_prefetch_starts_each_epoch_afresh_and_yields_all_before_an_error():
    batches = gf.prefetch([np.zeros(1), np.ones(2)], 0)
    assert len(batches) == 2 and batches.index == batches._loader.index
    assert [[each.shape for each in batches] for _ in range(2)] == [[(1,), (2,)]] * 2
    assert next(batches).shape == (1,) and len(list(batches)) == 1 and next(batches, None) is None
    numbers = gf.prefetch(iter(range(8)))
    assert [list(itertools.islice(numbers, 3)) for _ in range(3)] == [[0, 1, 2], [3, 4, 5], [6, 7]]
    found = []
    with pytest.raises(ZeroDivisionError):
        found.extend(gf.prefetch(2 // n for n in (2, 1, 0)))
    assert found == [1, 2]
    assert list(gf.prefetch(range(2), "cpu")) == [0, 1]


def test_copies_work_where_no_thread_can_be_started(run_python):
    program = """
import ctypes, weakref, numpy as np, gpuferry as gf
on_gpu, source = gf.to(np.zeros(9), 0), gf.pinned_empty(9, float)
gf.copy(on_gpu, source)
libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(128)
libc.pthread_attr_init(attributes)
libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(1 << 60))
assert libc.pthread_setattr_default_np(attributes) == 0
source[:], alive = 1, weakref.ref(source)
gf.copy(on_gpu, source, non_blocking=True)
del source
gf.synchronize()
print(alive() is None, gf.to(on_gpu, "cpu").all())
"""
    assert run_python("-c", program).split() == ["True", "True"]


def test_prefetch_does_not_read_ahead_of_an_array_that_is_on_the_gpu(on_gpu):
    def loader():
        for value in range(4):
            gf.copy(on_gpu, np.full(1000, float(value)))
            yield on_gpu

    assert [gf.to(each, "cpu")[0] for each in gf.prefetch(loader())] == [0, 1, 2, 3]


@pytest.mark.parametrize("use", ["copy", "to", "take"])
def test_work_on_the_host_waits_for_the_given_stream(cuda, use):
    stream, between, found = cuda.stream(), gf.pinned_empty(4, "int32"), np.zeros(4, int)
    ones = gf.to(np.ones(4, np.int32), 0)
    between[:] = 0
    with cuda.stalled(stream) as opened:
        gf.copy(between, ones, stream=stream, non_blocking=True)
        threading.Timer(0.05, opened.set).start()
        if use == "copy":
            gf.copy(found, between, stream=stream)
        elif use == "to":
            found = gf.to(between, "cpu", dtype=int, stream=stream)
        else:
            gf.take(np.arange(2), between, found, stream=stream)
        assert (found == 1).all()


def test_a_call_that_a_graph_cannot_capture_leaves_the_capture_whole(cuda):
    stream, graph = cuda.stream(), ctypes.c_size_t()
    cuda.call("cudaStreamBeginCapture", stream, 0)
    with pytest.raises(gf.InvalidArgument, match="cannot capture"):
        gf.copy(np.zeros(2), np.ones(2, np.float32), stream=stream)
    cuda.call("cudaStreamEndCapture", stream, ctypes.byref(graph))


def test_ctrl_c_ends_a_wait_for_a_stream_that_an_array_named(cuda, on_gpu):
    stream = cuda.stream()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    start = time.monotonic()
    with cuda.stalled(stream), pytest.raises(KeyboardInterrupt):
        gf.copy(OrderedOn(on_gpu, stream), gf.pinned_empty(1000, float), non_blocking=True)
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        gf.synchronize()
    assert time.monotonic() - start < 19, "the stall timed out"
