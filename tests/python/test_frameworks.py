"""PyTorch, CuPy, JAX and Numba, on a real GPU."""

import os
import weakref
from pathlib import Path

import numpy as np
import pytest
from conftest import SIMULATOR

import gpuferry as gf

pytestmark = pytest.mark.skipif(bool(SIMULATOR), reason="the frameworks need a real GPU")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
EXAMPLES = Path(__file__).parents[2] / "examples/python"
SLOW = 100_000_000  # Cycles: about 50 ms.


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def test_a_state_dict_moves_both_ways(torch):
    model = torch.nn.Sequential(
        torch.nn.Conv2d(3, 8, 3),
        torch.nn.BatchNorm2d(8),
        torch.nn.Linear(8, 8),
        torch.nn.Linear(8, 8),
    )
    model[3].weight = model[2].weight
    state = model.to(memory_format=torch.channels_last).state_dict()
    values = torch.randn(6, 5)
    state.update(
        turned=state["2.weight"].t(),
        sliced=values[::2, 1:],
        empty=torch.zeros(0, 2),
        parameter=model[0].bias,
        half=values.bfloat16(),
        eighth=values.to(torch.float8_e4m3fn),
        conjugate=torch.randn(3, dtype=torch.cfloat).conj(),
        sparse=values.to_sparse(),
    )
    moved = gf.to(state, torch.device("cuda"))
    assert all(each.is_cuda for each in moved.values()) and moved._metadata == state._metadata
    assert (
        moved["2.weight"].data_ptr() == moved["3.weight"].data_ptr() == moved["turned"].data_ptr()
    )
    assert moved["0.weight"].stride() == state["0.weight"].stride()
    assert isinstance(moved["parameter"], torch.nn.Parameter)
    for found in {name: each.cpu() for name, each in moved.items()}, gf.to(moved, "cpu"):
        torch.testing.assert_close(found, dict(state), rtol=0, atol=0)


@pytest.mark.parametrize("own_stream", [False, True])
def test_copies_follow_torch_s_current_stream(torch, own_stream):
    values, found = torch.zeros(1 << 20, device="cuda"), np.zeros(1 << 20, np.float32)
    side = torch.cuda.Stream()
    for value in range(1, 4):
        torch.cuda.synchronize()
        with torch.cuda.stream(side):
            torch.cuda._sleep(SLOW)
            values.fill_(value)
            gf.copy(found, values, stream=torch.cuda.Stream() if own_stream else None)
        assert (found == value).all()


@pytest.mark.parametrize("replaced", [False, True])
def test_torch_s_allocator_cannot_reuse_a_dropped_operand(torch, replaced):
    side, found = torch.cuda.Stream(), torch.zeros(1 << 20)
    gf.copy(found, found.cuda())
    source = torch.ones(1 << 20, device="cuda")
    alive = weakref.ref(source)
    with torch.cuda.stream(side):
        torch.cuda._sleep(4 * SLOW)
    gf.copy(found, source, stream=side, non_blocking=True)
    if replaced:
        source.data = torch.empty(0, device="cuda")
    del source
    others = [torch.full((1 << 20,), 2.0, device="cuda") for _ in range(4)]
    gf.synchronize(side)
    assert (found == 1).all() and alive() is None and len(others) == 4


def test_contiguous_tensors_are_copied_in_every_direction(torch):
    for size in 0, 1, 1 << 20:
        given = torch.randn(size)
        first, second, found = (
            torch.empty(size, device="cuda"),
            torch.empty(size, device="cuda"),
            torch.empty(size).pin_memory(),
        )
        for dst, src in (first, given), (second, first), (found, second), (second, second):
            gf.copy(dst, src)
        assert torch.equal(found, given)
    with pytest.raises(ValueError, match="overlap"):
        gf.copy(first[1:], first[:-1])


def test_autograd_notices_an_overwritten_tensor(torch):
    weight = torch.ones(3, device="cuda", requires_grad=True)
    loss = (weight * weight).sum()
    gf.copy(weight, np.zeros(3, np.float32))
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()


def test_a_torch_graph_captures_copies(torch):
    source, on_gpu = gf.pinned_empty((64, 32), torch.float32), torch.zeros(32, 64, device="cuda")
    assert source.is_pinned()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        gf.copy(on_gpu.t(), source)
        doubled = 2 * on_gpu + gf.to(source, "cuda").t()
    for _ in range(2):
        source.normal_()
        graph.replay()
        torch.testing.assert_close(doubled.cpu(), 3 * source.t())


def test_forked_loader_workers_run_beside_copies(torch):
    data = torch.arange(64.0).reshape(16, 4)
    gf.to(torch.zeros(1 << 22), "cuda", non_blocking=True)
    loader = torch.utils.data.DataLoader(data, 4, num_workers=2, multiprocessing_context="fork")
    assert torch.equal(
        torch.cat([gf.to(batch, "cuda", non_blocking=True) for batch in loader]).cpu(), data
    )


def test_frameworks_adopt_a_device_array(torch):
    cupy, jax, numba = map(pytest.importorskip, ("cupy", "jax", "numba.cuda"))
    values = np.arange(12, dtype=np.float32).reshape(3, 4)
    readers = (
        lambda x: torch.from_dlpack(x).cpu(),
        lambda x: torch.as_tensor(x, device="cuda").cpu(),
        lambda x: cupy.asarray(x).get(),
        lambda x: cupy.from_dlpack(x).get(),
        jax.numpy.from_dlpack,
        lambda x: numba.as_cuda_array(x).copy_to_host(),
    )
    for read in readers:
        np.testing.assert_array_equal(read(gf.to(values, "cuda", non_blocking=True)), values)


def test_cupy_and_torch_streams_wait_for_each_other(torch):
    cupy = pytest.importorskip("cupy")
    source, side = torch.zeros(4, 1000, device="cuda"), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(side), cupy.cuda.Stream(non_blocking=True) as stream:
        target = cupy.zeros((1000, 4), cupy.float32).T
        gf.explain(target, source, stream=stream)
        torch.cuda._sleep(SLOW)
        source.fill_(5)
        gf.copy(target, source, non_blocking=True)
        source.fill_(6)
        found = gf.to({"x": target}, "cpu")["x"]
        assert gf.to(target, cupy.cuda.Device(0)) is target
    assert type(found) is np.ndarray and (found == 5).all()


def test_jax_arrays_move_but_are_never_overwritten():
    jax = pytest.importorskip("jax")
    state = {
        "w": jax.numpy.arange(12, dtype="bfloat16").reshape(3, 4),
        "a": jax.numpy.float32(2),
        "b": jax.numpy.float32(3),
    }
    for device, platform in ("cpu", "cpu"), (jax.devices()[0], "gpu"):
        moved = gf.to(state, device, non_blocking=True)
        for name, each in moved.items():
            assert isinstance(each, jax.Array) and each.device.platform == platform
            np.testing.assert_array_equal(each + 0, state[name], strict=True)
        state = moved
    assert jax.numpy.zeros((), "float32") == 0
    with pytest.raises(ValueError, match="immutable"):
        gf.copy(state["a"], np.zeros((), np.float32))


def test_numba_arrays_are_operands():
    numba = pytest.importorskip("numba.cuda")
    values = np.arange(12.0).reshape(3, 4)
    on_gpu = numba.device_array((3, 4), order="F", stream=numba.stream())
    gf.copy(on_gpu, values, non_blocking=True)
    np.testing.assert_array_equal(gf.to(on_gpu, "cpu"), values)


def test_the_examples_run(torch, run_python, tmp_path):
    pytest.importorskip("safetensors")
    file = str(tmp_path / "model.safetensors")
    assert "step 10" in run_python(str(EXAMPLES / "save_while_training.py"), file)
    assert "16 tensors" in run_python(str(EXAMPLES / "load_checkpoint.py"), file)
    assert "intact" in run_python(str(EXAMPLES / "offload_cache.py"))
