"""Collectives among the GPUs of one process."""

import threading

import numpy as np
import pytest
from arrays import OnlyCudaInterface, OrderedOn, numbers, same

import gpuferry as gf


@pytest.fixture(params=["one each", "shared", "with the host"])
def places(request):
    count = len(gf.topology()["gpus"])
    return {
        "one each": list(range(count)),
        "shared": [0, count - 1, 0],
        "with the host": [count - 1, "cpu", 0],
    }[request.param]


def placed(arrays, places):
    return [gf.to(each.copy(), place) for each, place in zip(arrays, places, strict=True)]


def blank(shape, places):
    return placed([np.zeros(shape, "float32")] * len(places), places)


def reversed_rows(array):
    address, (rows, step), inner = (
        array.__cuda_array_interface__["data"][0],
        (array.shape[0], 20),
        4,
    )
    return OnlyCudaInterface(
        array, data=(address + (rows - 1) * step, False), strides=(-step, inner)
    )


def test_broadcast(places):
    values, dsts = numbers(7, 5), blank((7, 5), places)
    gf.copy(dsts[-1], values)
    gf.broadcast(dsts, dsts[-1])
    assert all(same(each, values) for each in dsts)
    gf.broadcast(dsts, reversed_rows(gf.to(values, 0)))
    assert all(same(each, values[::-1]) for each in dsts)


def test_scatter_and_gather_concatenate_or_stack(places):
    lengths = [2 * nth for nth in range(len(places))]
    values = numbers(sum(lengths), 5)
    parts = np.split(values, np.cumsum(lengths)[:-1])
    dsts = placed([np.zeros_like(each) for each in parts], places)
    gf.scatter(dsts, gf.to(values, 0))
    assert all(map(same, dsts, parts))
    whole, stacked = gf.to([np.zeros_like(values), np.zeros((len(places), 5), "float32")], 0)
    gf.gather(whole, dsts)
    assert same(whole, values)
    rows = numbers(len(places), 5)
    gf.gather(stacked, placed(list(rows), places))
    assert same(stacked, rows)


def test_all_gather(places):
    values = numbers(3 * len(places), 5)
    dsts = blank(values.shape, places)
    gf.all_gather(dsts, placed(np.split(values, len(places)), places))
    assert all(same(each, values) for each in dsts)


@pytest.mark.parametrize("equal", [True, False])
def test_all_to_all(places, equal):
    ranks = range(len(places))
    counts = [[2 if equal else (i + 2 * j) % 3 for j in ranks] for i in ranks]
    parts = [[np.full((counts[i][j], 5), 10 * i + j, "float32") for j in ranks] for i in ranks]
    expected = [np.concatenate([parts[i][j] for i in ranks]) for j in ranks]
    dsts = placed([np.zeros_like(each) for each in expected], places)
    gf.all_to_all(dsts, placed(map(np.concatenate, parts), places), None if equal else counts)
    assert all(map(same, dsts, expected))


def test_exchange(places):
    values = [numbers(4 + nth, 5)[:4] for nth in range(len(places))]
    srcs, dsts = placed(values, places), blank((4, 5), places)
    gf.exchange(zip(dsts, srcs[1:] + srcs[:1], strict=True))
    assert all(map(same, dsts, values[1:] + values[:1]))


@pytest.mark.parametrize("call", [gf.broadcast, lambda dsts, src: gf.exchange([(dsts[0], src)])])
def test_a_collective_follows_the_stream_of_each_array(cuda, call):
    last = len(gf.topology()["gpus"]) - 1
    values, late = numbers(7, 5), gf.pinned_empty((7, 5))
    late[:] = values
    other, src = blank((7, 5), [last, 0])
    stream = cuda.stream()
    with cuda.stalled(stream) as opened:
        gf.copy(src, late, stream=stream, non_blocking=True)
        threading.Timer(0.05, opened.set).start()
        ordered = OrderedOn(src, stream)
        call([other, ordered], ordered)
        assert same(other, values)


def test_bad_input_is_refused_with_nothing_copied(places):
    dsts, values = blank((4, 5), places), gf.to(numbers(4, 5), 0)
    odd, doubles = gf.to([numbers(4, 6), numbers(4, 5, dtype="float64")], 0)
    for error, words, call in (
        (
            ValueError,
            r"dsts\[\d\] has the shape \(4, 6\)",
            lambda: gf.broadcast([*dsts, odd], values),
        ),
        (TypeError, "src has the dtype float64", lambda: gf.broadcast(dsts, doubles)),
        (TypeError, "must be a list", lambda: gf.broadcast(dsts[0], values)),
        (TypeError, r"dsts\[0\]", lambda: gf.broadcast([None], values)),
        (ValueError, "read-only", lambda: gf.scatter([b"1234"], bytes(4))),
        (ValueError, "do not fill", lambda: gf.scatter([*dsts, dsts[0]], values)),
        (ValueError, "do not fill", lambda: gf.gather(dsts[0], [odd])),
        (ValueError, "do not fill", lambda: gf.all_gather(dsts, [values, values])),
        (ValueError, "does not divide", lambda: gf.all_to_all(blank((1, 5), [0] * 3), [values])),
        (ValueError, "sum of its counts", lambda: gf.all_to_all(dsts[:1], [values], [[5]])),
        (ValueError, "counts must be", lambda: gf.all_to_all(dsts[:1], [values], [[-4]])),
        (ValueError, "overlap", lambda: gf.exchange([(dsts[0], values), (values, dsts[0])])),
        (TypeError, "pairs", lambda: gf.exchange(dsts)),
    ):
        with pytest.raises(error, match=words):
            call()
    assert all(same(each, np.zeros((4, 5), "float32")) for each in dsts)


def test_tensors_and_cupy_arrays_on_their_current_streams():
    torch, cupy = pytest.importorskip("torch"), pytest.importorskip("cupy")
    with torch.cuda.stream(torch.cuda.Stream()), cupy.cuda.Stream(non_blocking=True):
        whole = torch.zeros(4, 6, device="cuda")
        dsts = [cupy.zeros((6, 3), "float32").T, torch.zeros(6, device="cuda")]
        torch.cuda._sleep(50_000_000)
        whole += 3
        gf.scatter(dsts, whole, non_blocking=True)
        assert (dsts[0] == 3).all() and (dsts[1] == 3).all()
    with pytest.raises(RuntimeError, match="requires grad"):
        gf.broadcast([whole.clone().requires_grad_()], whole)


def test_without_mpi_the_import_names_the_command():
    if hasattr(gf._native, "Ranks"):
        pytest.skip("it was built with MPI")
    with pytest.raises(ImportError, match=r"pip install .* -C cmake\.define\.GPUFERRY_MPI=ON"):
        gf.mpi.Communicator()
