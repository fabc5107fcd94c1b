"""PyTorch, CuPy, JAX and Numba, on a real GPU."""

import gc
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from arrays import eventually
from conftest import SIMULATOR

import gpuferry as gf

pytestmark = pytest.mark.skipif(bool(SIMULATOR), reason="the frameworks need a real GPU")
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
    assert moved["parameter"].grad_fn is not None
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
    gf.copy(found, source, stream=side, non_blocking=True, pageable="async")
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
    with torch.no_grad():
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
        row = cupy.arange(4)
        gf.copy(row[1:], row[:-1])
        assert row.tolist() == [0, 0, 1, 2]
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


def stall(torch, stream=None):
    with torch.cuda.stream(stream):
        torch.cuda._sleep(2 * SLOW)


def scribble(torch, like, **where):
    """Takes whatever memory the allocator thinks is free, and overwrites it."""
    return [torch.empty(like, **where).fill_(-1) for _ in range(40)]


@pytest.mark.parametrize("count", [1, 3, 30])
@pytest.mark.parametrize("size", [100, 3 << 20])
@pytest.mark.parametrize("change", ["refill", "resize", "replace"])
def test_a_pageable_source_is_the_caller_s_again_at_once(torch, count, size, change):
    sources = [torch.full((size,), float(value)) for value in range(count)]
    stall(torch)
    moved = gf.to(sources, "cuda", non_blocking=True)
    for source in sources:
        source.fill_(-1)
        if change == "resize":
            source.untyped_storage().resize_(0)
        elif change == "replace":
            source.data = torch.empty(0)
    assert all((each == value).all() for value, each in enumerate(moved))


@pytest.mark.parametrize("count", [1, 20])
@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("way", ["current", "given", "handle", "generic", "strided", "converted"])
def test_a_source_may_be_resized_right_after_its_copy(torch, count, pinned, way):
    where = {"pin_memory": True} if pinned else {"device": "cuda"}
    sources = [torch.ones(64, 64, **where) for _ in range(count)]
    dtype = torch.float64 if way == "converted" else torch.float32
    targets = [torch.zeros(64, 64, device="cuda", dtype=dtype) for _ in range(count)]
    side = torch.Stream("cuda") if way == "generic" else torch.cuda.Stream()
    given = {"given": side, "generic": side, "handle": getattr(side, "cuda_stream", 0)}.get(way)
    gf.load_kernels()
    scribble(torch, (64, 64), **where)
    torch.cuda.synchronize()
    with side:
        stall(torch)
    views = [each.t() if way == "strided" else each for each in sources]
    with torch.cuda.stream(None if given else side):
        gf.copy_many(targets, views, stream=given, non_blocking=True)
    for source in sources:
        source.untyped_storage().resize_(0)
    others = scribble(torch, (64, 64), **where)
    torch.cuda.synchronize()
    assert all((each == 1).all() for each in targets) and others


@pytest.mark.parametrize("count", [1, 20])
@pytest.mark.parametrize("made_on_side", [False, True])
def test_operands_of_another_stream_may_be_dropped(torch, count, made_on_side):
    side = torch.cuda.Stream()
    maker, copier = (side, None) if made_on_side else (None, side)
    targets = [torch.zeros(1000, device="cuda") for _ in range(count)]
    gf.load_kernels()
    with torch.cuda.stream(maker):
        scribble(torch, 1000, device="cuda")
        sources = [torch.ones(1000, device="cuda") for _ in range(count)]
    torch.cuda.synchronize()
    with torch.cuda.stream(copier):
        stall(torch)
        gf.copy_many(targets, sources)
    del sources
    with torch.cuda.stream(maker):
        others = scribble(torch, 1000, device="cuda")
    torch.cuda.synchronize()
    assert all((each == 1).all() for each in targets) and others


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_tensor_in_another_framework_s_memory_may_be_dropped(torch, dtype):
    cupy = pytest.importorskip("cupy")
    side, found = torch.cuda.Stream(), torch.zeros(1000, dtype=getattr(torch, dtype), device="cuda")
    source = torch.from_dlpack(cupy.ones(1000, "float32"))
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        stall(torch)
        gf.copy(found, source)
    del source
    others = [cupy.zeros(1000, "float32") for _ in range(8)]
    torch.cuda.synchronize()
    assert (found == 1).all() and others


def test_a_stream_may_be_destroyed_before_the_tensors_that_it_copied(torch, cuda):
    stream, source = cuda.stream(), torch.ones(1000, device="cuda")
    with torch.cuda.stream(torch.cuda.ExternalStream(stream)):
        target = torch.zeros(1000, device="cuda")
        gf.copy(target, source)
    cuda.call("cudaStreamSynchronize", stream)
    cuda.call("cudaStreamDestroy", stream)
    del source
    assert (torch.ones(1000, device="cuda") == target).all()


@pytest.mark.parametrize("parts", [1, 64])
def test_offloaded_sources_are_released_in_stream_order(torch, parts):
    torch.cuda.synchronize()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    stall(torch)
    found = [
        gf.to(
            [torch.full(((16 << 20) // parts,), float(value), device="cuda") for _ in range(parts)],
            "cpu",
            non_blocking=True,
        )
        for value in range(8)
    ]
    assert torch.cuda.max_memory_allocated() - before <= 64 << 20
    torch.cuda.synchronize()
    for value, tensors in enumerate(found):
        assert all(each.is_pinned() and (each == value).all() for each in tensors)


def test_a_download_is_safe_under_torch_s_own_copies(torch):
    uploaded = []
    for value in range(4):
        values = [torch.full((1000,), float(value), device="cuda") for _ in range(40)]
        on_host = gf.to(values, "cpu", non_blocking=True)
        torch.cuda.current_stream().synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            stall(torch)
            uploaded.append(on_host[7].to("cuda", non_blocking=True))
        del on_host
        gf.synchronize()
    torch.cuda.synchronize()
    assert [each.max().item() for each in uploaded] == [0, 1, 2, 3]


def test_a_torch_graph_frees_its_host_operands_and_refuses_a_blocking_download(torch):
    source, on_gpu = torch.ones(1000, pin_memory=True), torch.zeros(1000, device="cuda")
    alive, graph = weakref.ref(source.untyped_storage()), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        gf.copy(on_gpu, source)
        with pytest.raises(gf.InvalidArgument, match="capturing"):
            gf.to(on_gpu, "cpu")
    del source
    graph.replay()
    assert (on_gpu == 1).all() and alive() is not None
    del graph
    gc.collect()
    assert eventually(lambda: alive() is None)


def test_cupy_can_free_its_pool_beside_a_copy_behind_a_callback(cuda):
    cupy = pytest.importorskip("cupy")
    stream, target = cupy.cuda.Stream(non_blocking=True), cupy.zeros(1000)
    source, start = gf.pinned_empty(1000, float), time.monotonic()
    cupy.empty(1 << 20)
    with cuda.stalled(stream.ptr) as opened:
        threading.Timer(0.3, opened.set).start()
        gf.copy(target, source, stream=stream, non_blocking=True)
        cupy.get_default_memory_pool().free_all_blocks()
    assert time.monotonic() - start < 19, "the stall timed out"


def test_running_out_of_memory_names_torch_s_cache(torch):
    torch.empty(1 << 28, device="cuda")
    with pytest.raises(gf.OutOfMemory, match=r"PyTorch's cache holds .*empty_cache"):
        gf.DeviceArray((1 << 40,), np.dtype("uint8"), 0)


def test_prepared_layers_follow_a_tensor_to_other_memory(torch):
    cache = [torch.zeros(4, 8, device="cuda") for _ in range(40)]
    pool = torch.zeros(40, 4, 8, pin_memory=True)
    swap = gf.prepare_blocks(pool, cache)
    cache[3].data = torch.ones(4, 8, device="cuda")
    swap([1], torch.tensor([2], device="cuda"))
    assert pool.sum() == pool[3, 1].sum() == 8


def test_prefetch_feeds_a_model_and_its_layers(torch):
    data = torch.arange(1 << 22, dtype=torch.float32).reshape(64, -1)
    loader = torch.utils.data.DataLoader(data, 8, num_workers=2, multiprocessing_context="fork")
    found = []
    for batch in gf.prefetch(loader):
        torch.cuda._sleep(SLOW // 10)
        found.append(batch + 0)
    assert torch.equal(torch.cat(found).cpu(), data)

    layers = [torch.nn.Linear(512, 512).double() for _ in range(4)]
    given = torch.randn(3, 512).double()
    expected, value = torch.nn.Sequential(*layers)(given).detach(), given.cuda()
    with torch.no_grad():
        for layer in gf.prefetch(layers):
            value = layer(value)
            gf.to(layer, "cpu", non_blocking=True)
    torch.testing.assert_close(value.cpu(), expected)


def test_a_jax_state_may_be_donated_after_a_copy():
    jax = pytest.importorskip("jax")
    state, found = jax.numpy.ones(1000), gf.pinned_empty(1000)
    gf.copy(found, state, non_blocking=True)
    assert jax.jit(lambda x: x + 1, donate_argnums=0)(state)[0] == 2 and state.is_deleted()
    assert found.all()


def test_numba_s_records_and_managed_arrays_keep_their_meaning(cuda):
    numba = pytest.importorskip("numba.cuda")
    for values in np.array([(1, 2.0)], "i4,f8"), np.array([5], "M8[s]"):
        on_gpu = numba.device_array_like(values)
        gf.copy(on_gpu, values)
        np.testing.assert_array_equal(gf.to(on_gpu, "cpu"), values, strict=True)
    stream = numba.stream()
    managed, found = numba.managed_array(1000, np.uint8, stream=stream), np.zeros(1000, np.uint8)
    fields = managed.__cuda_array_interface__
    with cuda.stalled(fields["stream"]) as opened:
        cuda.call("cudaMemsetAsync", fields["data"][0], 7, 1000, fields["stream"])
        threading.Timer(0.05, opened.set).start()
        gf.copy(found, managed, stream=cuda.stream())
        assert (found == 7).all()
    gf.copy(found, managed, stream=stream)


def test_cuda_core_s_device_and_stream_are_taken():
    core = pytest.importorskip("cuda.core")
    device = core.Device(0)
    device.set_current()
    assert gf.to(np.ones(3), device, stream=device.create_stream()).device == 0


def test_the_examples_run(torch, run_python, tmp_path):
    pytest.importorskip("safetensors")
    file = str(tmp_path / "model.safetensors")
    assert "step 10" in run_python(str(EXAMPLES / "train.py"), file)
    assert "16 tensors" in run_python(str(EXAMPLES / "load_model.py"), file)
    assert "last loss" in run_python(str(EXAMPLES / "prefetch.py"))
    assert "on cpu" in run_python(str(EXAMPLES / "offload_model.py"))
    assert "intact" in run_python(str(EXAMPLES / "offload_cache.py"))
    assert "the same" in run_python(str(EXAMPLES / "stream_layers.py"))


@pytest.mark.parametrize("pinned", [False, True])
def test_many_ids_on_the_gpu_take_rows_of_a_host_table(torch, pinned):
    table = torch.rand(1000, 5).pin_memory() if pinned else torch.rand(1000, 5)
    ids = torch.randint(-1000, 1000, (300, 400), device="cuda", dtype=torch.int32).T
    assert torch.equal(gf.take(table, ids).cpu(), table[ids.cpu()])


def test_a_graph_takes_rows_by_pinned_ids_that_count_from_the_end(torch):
    table = torch.arange(100.0, 110).pin_memory()
    ids, out = torch.tensor([1, -1, -10]).pin_memory(), torch.zeros(3, device="cuda")
    gf.load_kernels(0)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        gf.take(table, ids, out=out)
    ids.zero_()
    graph.replay()
    assert out.tolist() == [101, 109, 100]
