"""gpuferry.mpi. Every rank runs every test: mpiexec -n 2 python -m mpi4py on_ranks.py."""

import gc
import os
import sys
import threading
import weakref

import numpy as np
import pytest
from arrays import OnlyCudaInterface, OrderedOn, eventually, numbers, same
from mpi4py import MPI

import gpuferry as gf

RANK, SIZE = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size
NEXT, PREVIOUS, IS_LAST = (RANK + 1) % SIZE, (RANK - 1) % SIZE, RANK == SIZE - 1
GPU = RANK % len(gf.topology()["gpus"])


@pytest.fixture(scope="module")
def world():
    return gf.mpi.Communicator(MPI.COMM_WORLD)


@pytest.fixture(params=["gpu", "host", "transposed", "transposed on the host"])
def place(request):
    def make(values):
        if request.param == "transposed on the host":
            return np.asfortranarray(values).copy(order="F")
        if request.param != "transposed":
            return gf.to(values.copy(), GPU if request.param == "gpu" else "cpu")
        stored = gf.to(values.T.copy(), GPU)  # It has only the interface that PyCUDA's arrays have.
        return OnlyCudaInterface(stored, shape=values.shape, strides=values.T.copy().T.strides)

    return make


def holds(array, expected):
    found = np.zeros_like(expected)
    gf.copy(found, array)
    return same(found, expected)


def of(rank, *shape, dtype="float32"):
    return (np.arange(np.prod(shape)).reshape(shape) % 7 + 10 * rank).astype(dtype)


@pytest.mark.parametrize("rows", [3, 200_000])
def test_messages(world, place, rows):
    assert (world.rank, world.size) == (RANK, SIZE)
    src, expected = place(of(RANK, rows, 4)), of(PREVIOUS, rows, 4)
    dsts = [place(np.zeros_like(expected)) for _ in range(3)]
    status = world.sendrecv(dsts[0], src, to=NEXT, source=PREVIOUS, tag=3)
    assert (status.rank, status.tag, status.size) == (PREVIOUS, 3, 4 * rows)
    request = world.irecv(dsts[1], MPI.ANY_SOURCE, MPI.ANY_TAG)
    world.send(src, NEXT, 4)
    assert eventually(request.test) and request.wait().tag == 4
    sent = world.isend(src, NEXT)
    world.recv(dsts[2], PREVIOUS)
    assert gf.mpi.wait_all([sent, world.isend(src, MPI.PROC_NULL)])[0].rank == NEXT
    assert all(holds(each, expected) for each in dsts)


@pytest.mark.parametrize("rows", [3, 200_000])
def test_collectives(world, place, rows):
    own, everyones = of(RANK, rows, 4), [of(each, rows, 4) for each in range(SIZE)]
    array = place(own)
    for shape in (SIZE * rows, 4), (SIZE, rows, 4):
        whole = place(np.zeros(shape, "float32"))
        world.all_gather(whole, array)
        assert holds(whole, np.reshape(everyones, shape))
    out = place(np.zeros_like(own))
    world.all_reduce(array, MPI.MAX, out=out)
    assert holds(out, everyones[-1])
    world.all_reduce(array)
    assert holds(array, sum(everyones))
    array = place(own)
    world.broadcast(array, SIZE - 1)
    assert holds(array, everyones[-1])


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "int8", "uint64", "float64"])
@pytest.mark.parametrize("count", [5, 600_000])
def test_sums_of_each_dtype(world, dtype, count):
    dtype = pytest.importorskip("ml_dtypes").bfloat16 if dtype == "bfloat16" else dtype
    array = gf.to(of(RANK, count, dtype=dtype), GPU)
    world.all_reduce(array)
    assert same(array, sum(of(each, count) for each in range(SIZE)).astype(dtype))


@pytest.mark.parametrize("equal", [True, False])
def test_all_to_all(world, place, equal):
    def part(sender, receiver):
        rows = 2 if equal else (sender + 2 * receiver + 1) % 3
        return np.full((rows, 4), 10 * sender + receiver, "float32")

    sent, expected = [part(RANK, j) for j in range(SIZE)], [part(i, RANK) for i in range(SIZE)]
    dst = place(np.zeros_like(np.concatenate(expected)))
    counts = () if equal else (map(len, expected), np.array(list(map(len, sent))))
    world.all_to_all(dst, place(np.concatenate(sent)), *counts)
    assert holds(dst, np.concatenate(expected))


def test_a_prepared_exchange(world, place):
    inner, ghosts = place(of(RANK, 5, 3)), place(np.zeros((5, 3), "float32"))
    halo = world.prepare_exchange(
        sends=[(inner, NEXT, 1), (inner, MPI.PROC_NULL)], receives=[(ghosts, PREVIOUS, 1)]
    )
    halo.run()
    assert holds(ghosts, of(PREVIOUS, 5, 3))
    gf.copy(inner, of(RANK + 5, 5, 3))
    del inner
    halo.start()
    assert eventually(halo.test)
    assert holds(ghosts, of(PREVIOUS + 5, 5, 3))


def test_a_message_follows_its_arrays_stream_and_frees_the_gil(world, cuda):
    late, stream = gf.pinned_empty(9), cuda.stream()
    late[:] = of(RANK, 9)
    src, dst = gf.to([np.zeros(9, "float32"), np.zeros(9, "float32")], 0)
    with cuda.stalled(stream) as opened:
        gf.copy(src, late, stream=stream, non_blocking=True)
        threading.Timer(0.05, opened.set).start()
        world.sendrecv(dst, OrderedOn(src, stream), to=NEXT, source=PREVIOUS)
    assert same(dst, of(PREVIOUS, 9))


def test_a_dropped_request_goes_on_and_keeps_its_array(world):
    values = of(RANK, 1 << 20)
    alive = weakref.ref(values)
    world.isend(values, NEXT)
    del values
    gc.collect()
    assert alive() is not None
    MPI.COMM_WORLD.Barrier()
    found = np.zeros(1 << 20, "float32")
    world.recv(found, PREVIOUS)
    assert same(found, of(PREVIOUS, 1 << 20))
    MPI.COMM_WORLD.Barrier()
    for _ in range(200):
        world.isend(found, MPI.PROC_NULL)
    assert alive() is None


def test_bad_input_on_one_rank_raises_on_all(world):
    good, wide = gf.to([of(RANK, 2 * SIZE, 3), of(RANK, 2 * SIZE, 4)], GPU)
    out, faces = gf.to(of(0, 2 * SIZE, 3), GPU), [(good, NEXT)]

    def prepare(*receives):
        world.prepare_exchange(sends=faces, receives=receives)

    reduce, receive = lambda: world.all_reduce(good), lambda: prepare((out, PREVIOUS))
    for error, words, wrong, right in (
        (TypeError, "cannot be copied", lambda: world.all_reduce([1, 2]), reduce),
        (TypeError, "not complex64", lambda: world.all_reduce(np.ones(3, "complex64")), reduce),
        (ValueError, "op is 'mean'", lambda: world.all_reduce(good, "mean"), reduce),
        (ValueError, "read-only", lambda: world.all_reduce(b"1234"), reduce),
        (ValueError, "does not suit", lambda: world.all_reduce(good, out=wide), reduce),
        (TypeError, "stream must be", lambda: world.all_reduce(good, stream="x"), reduce),
        (TypeError, "root must be", lambda: world.broadcast(good, 0.5), reduce),
        (ValueError, "does not suit", lambda: world.all_gather(wide, good), reduce),
        (TypeError, "both", lambda: world.all_to_all(out, good, [2] * SIZE), reduce),
        (
            ValueError,
            "equal parts",
            lambda: world.all_to_all(of(0, 1, SIZE), of(0, 1, SIZE)),
            reduce,
        ),
        (ValueError, "x 4 elements", lambda: prepare((wide, PREVIOUS)), receive),
        (ValueError, "sends 1 face", prepare, receive),
        (TypeError, "a face is a tuple", lambda: prepare(out), receive),
    ):
        with pytest.raises(
            error if IS_LAST else gf.mpi.MpiError, match=words if IS_LAST else "on rank"
        ):
            (wrong if IS_LAST else right)()
    for odd in of(0, 3, 2 * SIZE), of(0, 2 * SIZE, 3, dtype="int32"):
        with pytest.raises(gf.InvalidArgument, match="the ranks disagree"):
            world.broadcast(odd if IS_LAST else good)
    with pytest.raises(gf.InvalidArgument, match="signed integers"):
        world.sendrecv(np.zeros(6, "int32"), of(0, 6), to=NEXT, source=PREVIOUS)
    with pytest.raises(gf.InvalidArgument, match="has ranks 0 to"):
        world.send(good, SIZE)
    assert same(good, of(RANK, 2 * SIZE, 3))


def test_dtypes_of_one_kind_and_size_do_not_match(world):
    with pytest.raises(gf.InvalidArgument, match="of another dtype"):
        world.sendrecv(np.zeros(3, "M8[s]"), np.zeros(3, "M8[ms]"), to=NEXT, source=PREVIOUS)


def test_a_step_refuses_a_tensor_that_has_been_resized(world):
    cells = pytest.importorskip("torch").zeros(1000)
    halo = world.prepare_exchange(sends=[(cells[1:2], NEXT)], receives=[(cells[:1], PREVIOUS)])
    cells.resize_(1 << 20)
    with pytest.raises(gf.InvalidArgument, match="has been resized"):
        halo.run()


def test_requests_that_are_left_at_exit_hold_nobody_up():
    """It would hang in the exit, after the last test."""
    world = gf.mpi.Communicator()
    left = [world.isend(np.zeros(count), NEXT, 90) for count in (12_500, 1 << 18)]
    assert not left[-1].test()


def test_explain_tells_of_the_progress_thread(world):
    array = gf.to(numbers(8), GPU)
    assert world.explain(array, NEXT).advances_alone
    found = gf.mpi.Communicator(progress_thread=False).explain(array, NEXT)
    assert not found.advances_alone and str(found).startswith("host_staged: ")
    with pytest.raises(TypeError, match="communicator of mpi4py"):
        gf.mpi.Communicator(0)


@pytest.mark.parametrize("name", ["torch", "cupy", "jax", "numba.cuda", "pycuda.gpuarray"])
def test_the_frameworks_arrays(world, name):
    if os.environ.get("GPUFERRY_TEST_SIMULATOR"):
        pytest.skip("no framework runs on the simulator")
    module, own = pytest.importorskip(name), of(RANK, 500, 700)
    if name.startswith("pycuda"):
        pytest.importorskip("pycuda.autoprimaryctx")
    makers = {"torch": lambda x: module.tensor(x, device="cuda"), "cupy": "asarray"}
    makers |= {"jax": "device_put", "numba.cuda": "to_device", "pycuda.gpuarray": "to_gpu"}
    make = getattr(module, makers[name]) if isinstance(makers[name], str) else makers[name]
    array, out = make(own), gf.to(np.zeros_like(own), 0)
    world.all_reduce(array, out=out)
    assert same(out, sum(of(each, 500, 700) for each in range(SIZE)))
    if name != "jax":
        world.sendrecv(array[:, 1:], make(own)[:, :-1], to=NEXT, source=PREVIOUS)
        assert holds(array[:, 1:], of(PREVIOUS, 500, 700)[:, :-1])


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-q", "-x", "--tb=short", *sys.argv[1:]]))
