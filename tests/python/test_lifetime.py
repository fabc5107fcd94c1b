"""Streams, threads, signals, graphs, fork and exit."""

import ctypes
import signal
import threading
import time
import weakref

import numpy as np
import pytest

import gpuferry as gf


class HasStream:
    def __init__(self, handle):
        self.handle = handle

    def __cuda_stream__(self):
        return 0, self.handle


class OrderedOn:
    def __init__(self, array, stream):
        self.array = array
        self.__cuda_array_interface__ = {**array.__cuda_array_interface__, "stream": stream}
        self.address = self.__cuda_array_interface__["data"][0]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.002)
    return condition()


@pytest.fixture
def on_gpu():
    made = gf.to(np.zeros(1000), "cuda")
    gf.explain(made, np.zeros(1000), path="host_staged")  # The first use may wait.
    return made


@pytest.mark.parametrize("name", [int, HasStream])
def test_dropped_operands_live_until_the_copy_is_over(cuda, on_gpu, name):
    stream, source = cuda.stream(), np.ones(1000)
    alive = weakref.ref(source)
    with cuda.stalled(stream):
        gf.copy(on_gpu, source, stream=name(stream), non_blocking=True)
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
gf.copy(file, gf.to(np.ones(1 << 23), "cuda", non_blocking=True), non_blocking=True)
"""
    run_python("-c", program, str(tmp_path / "file"))
    assert np.fromfile(tmp_path / "file").all()
