"""compress, and the calls that take its result."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest
from arrays import numbers, same

import gpuferry as gf


@dataclasses.dataclass
class Checkpoint:
    weights: object
    step: int


@pytest.fixture
def torch():
    found = pytest.importorskip("torch")
    if not found.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    return found


@pytest.mark.parametrize("dtype", ["float16", "float32", "bfloat16"])
@pytest.mark.parametrize("shape", [(), (1,), (3, 1025), (0, 4)])
@pytest.mark.parametrize("place", ["cpu", "cuda"])
def test_any_bits_come_back(dtype, shape, place):
    dtype = pytest.importorskip("ml_dtypes").bfloat16 if dtype == "bfloat16" else dtype
    values = numbers(*shape, dtype=dtype)
    parked = gf.compress(gf.to(values, place))
    assert (parked.shape, parked.dtype, parked.nbytes) == (shape, values.dtype, values.nbytes)
    assert isinstance(gf.to(parked, "cuda"), gf.DeviceArray)
    assert same(gf.to(parked, "cuda"), values)
    assert same(parked, values)


def test_weights_shrink():
    weights = np.random.default_rng(1).normal(0, 0.02, 1 << 18).astype("float32")
    assert gf.compress(weights).stored_bytes < 0.86 * weights.nbytes


def test_a_nest_keeps_its_structure_ties_and_other_leaves():
    weights, ids, wide = numbers(2000), numbers(9, dtype="int64"), numbers(4, dtype="float64")
    given = {
        "a": [weights, (weights, ids)],
        "b": Checkpoint(numbers(5, 3).T, 7),
        "c": wide,
        "d": "x",
    }
    parked = gf.compress(given)
    expected = copy.deepcopy(given)
    weights[:], ids[:] = 0, 0
    assert parked["a"][0] is parked["a"][1][0]
    assert isinstance(parked["b"].weights, gf.CompressedArray)
    assert gf.compress(parked)["a"][0] is parked["a"][0]
    moved = gf.to(parked, "cuda")
    assert moved["a"][0] is moved["a"][1][0]
    assert (moved["b"].step, moved["d"]) == (7, "x")
    gf.copy_many(given, parked)
    for found in moved, given:
        assert same(found["a"][0], expected["a"][0])
        assert same(found["a"][1][1], expected["a"][1][1])
        assert same(found["b"].weights, expected["b"].weights)
        assert same(found["c"], expected["c"])


def test_copies_go_both_ways_and_leave_neighbours_alone(cuda):
    first, second, other = numbers(1030), numbers(7), numbers(1031)[1:]
    parked = gf.compress([first, second])
    on_gpu, stream = gf.to([other, np.zeros(7, "float32")], "cuda"), cuda.stream()
    assert gf.explain(on_gpu[0], parked[0]).compressed
    gf.copy(parked[0], on_gpu[0])
    with cuda.stalled(stream):
        gf.copy_many(on_gpu, parked, stream=stream, non_blocking=True)
        del parked
    assert same(on_gpu[0], other)
    assert same(on_gpu[1], second)


def test_one_compressed_array_is_copied_to_another_and_converted():
    values = np.arange(5000, dtype="float32")
    parked = gf.compress([values, np.zeros_like(values)])
    gf.copy(parked[1], parked[0])
    assert same(gf.to(parked[1], "cuda", dtype="float16"), values.astype("float16"))


@pytest.mark.parametrize("wrap", [list, iter])
def test_prefetch_takes_compressed_items(wrap):
    layers = [{"w": numbers(3000 + nth), "n": numbers(2, dtype="int32")} for nth in range(4)]
    for found, layer in zip(gf.prefetch(wrap(gf.compress(layers))), layers, strict=True):
        assert same(found["w"], layer["w"])
        assert same(found["n"], layer["n"])


def test_bad_input_is_refused_with_nothing_copied():
    parked = gf.compress({"a": numbers(8), "b": numbers(8)})
    blank = np.zeros(8, "float32")
    good = gf.to(blank, "cuda")
    with pytest.raises(TypeError, match=r"at \['b'\] has the dtype float16"):
        gf.copy_many({"a": good, "b": gf.DeviceArray((8,), np.dtype("float16"), 0)}, parked)
    with pytest.raises(ValueError, match="shape"):
        gf.copy(gf.to(numbers(9), "cuda"), parked["a"])
    with pytest.raises(ValueError, match="overlap"):
        gf.copy_many([good, good], list(parked.values()))
    assert same(good, blank)
    for refused in pickle.dumps, copy.deepcopy, np.asarray, lambda each: gf.take(each, [0]):
        with pytest.raises(TypeError, match="compressed"):
            refused(parked["a"])
    with pytest.raises(TypeError, match="compressed"):
        gf.copy_blocks(good, parked["a"], [0], [0])
    with pytest.raises(TypeError, match="object cannot be compressed"):
        gf.compress(object())
    endless = []
    endless.append(endless)
    with pytest.raises(ValueError, match="contains itself"):
        gf.compress(endless)
    with pytest.raises(ValueError, match="lossless"):
        gf.copy(good, blank, compression="zip")


def test_pairs_that_go_by_way_of_the_gpu_are_checked_with_the_rest():
    values, blank = numbers(2048), np.zeros(2048, "float32")
    first, second = gf.compress([values, blank])
    on_gpu, on_host = gf.to(blank, "cuda"), blank.copy()
    repeating = np.lib.stride_tricks.as_strided(on_host, strides=(0,))
    for dsts, srcs in (
        ([first, second], [second, first]),
        ([second, second], [values, blank]),
        ([on_host, on_host], [first, second]),
        ([on_host, first], [first, on_gpu]),
        ([on_gpu, repeating], [first, first]),
    ):
        with pytest.raises(ValueError, match=r"pair at \[\d\]"):
            gf.copy_many(dsts, srcs)
    with pytest.raises(ValueError, match="host_staged"):
        gf.copy_many([on_gpu, on_host], [values, first], path="host_staged")
    assert same(first, values)
    assert all(same(each, blank) for each in (second, on_gpu, on_host))


def test_ties_between_modules_hold(torch):
    embedding, head = torch.nn.Embedding(9, 8), torch.nn.Linear(8, 9)
    head.weight = embedding.weight
    first, second, weight = gf.to(gf.compress([embedding, head, head.weight]), "cuda")
    assert first.weight is second.weight
    assert weight.data_ptr() == first.weight.data_ptr()


def test_a_staged_copy_may_be_compressed():
    values = numbers(4 << 20)
    src, dst = gf.to([values, np.zeros_like(values)], "cuda")
    assert gf.explain(dst, src, path="host_staged", compression="lossless").compressed
    assert not gf.explain(dst, src, path="host_staged").compressed
    gf.copy(dst, src, path="host_staged", compression="lossless")
    assert same(dst, values)


@pytest.mark.parametrize("place", ["cpu", "cuda"])
def test_a_compressed_module_gives_new_modules(torch, place):
    nn = torch.nn
    model = nn.Sequential(nn.Linear(40, 40), nn.BatchNorm1d(40), nn.Linear(40, 40), nn.LSTM(40, 4))
    model[2].weight = model[0].weight
    model[2].bias.requires_grad_(False)
    parked = gf.compress(model.eval().to(place))
    assert parked.nbytes == sum(each.nbytes for each in (*model.parameters(), *model.buffers()))
    assert next(model.parameters()).device.type == place
    given = torch.randn(3, 40, device="cuda")
    expected = model.cuda()(given)[0]
    for made in gf.to(parked, "cuda"), *gf.prefetch([parked] * 2), gf.to(parked, "cpu").cuda():
        assert made[2].weight is made[0].weight
        assert [each.requires_grad for each in made[2].parameters()] == [True, False]
        assert torch.equal(made(given)[0], expected)
    assert gf.to(parked, "cuda", dtype=torch.float16)[0].weight.dtype is torch.float16
    with torch.no_grad():
        model[0].weight.zero_()
    gf.copy_many(model, parked)
    assert torch.equal(model(given)[0], expected)


def test_tensors_keep_their_layout_and_work_in_graphs(torch):
    image = torch.randn(2, 3, 50, 50, device="cuda").bfloat16()
    for tensor in image, image.contiguous(memory_format=torch.channels_last), image[:, :, ::2]:
        parked = gf.compress(tensor)
        assert gf.to(parked, "cuda").stride() == tensor.clone().stride()
        into = torch.zeros(tensor.shape, dtype=tensor.dtype, device="cuda")
        graph = torch.cuda.CUDAGraph()
        gf.explain(torch.empty_like(tensor), parked)
        gf.copy(into, parked)
        with torch.cuda.graph(graph):
            gf.copy(into, parked, non_blocking=True)
        into.zero_()
        graph.replay()
        assert torch.equal(into, tensor)


def test_cupy_arrays_come_back_as_such():
    cupy = pytest.importorskip("cupy")
    values = cupy.arange(6000, dtype="float32").reshape(60, 100).T
    found = gf.to(gf.compress(values), "cuda")
    assert isinstance(found, cupy.ndarray)
    assert (found == values).all()
