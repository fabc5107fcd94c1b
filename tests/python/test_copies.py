"""copy, copy_many, copy_blocks and to, with NumPy and the protocols alone."""

import array
import collections
import ctypes
import json
import sys
import types

import ml_dtypes
import numpy as np
import pytest
from arrays import OldDlpack, OnlyCudaInterface, OnlyDlpack, numbers, same

import gpuferry as gf

DTYPES = [
    "uint8",
    "bool",
    "int64",
    "float16",
    "complex128",
    ">i4",
    "datetime64[s]",
    "i4,f8",
    ml_dtypes.bfloat16,
    ml_dtypes.float8_e4m3fn,
]


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("shape", [(), (0, 3), (5, 7)], ids=str)
def test_any_dtype_goes_up_and_comes_back(dtype, shape):
    source = numbers(*shape, dtype=dtype)
    on_gpu = gf.to(source, "cuda")
    assert (type(on_gpu), on_gpu.shape, on_gpu.dtype) == (gf.DeviceArray, shape, source.dtype)
    assert same(on_gpu, source)


@pytest.mark.parametrize(
    "view", [np.transpose, np.flip, lambda x: x[1::2, :, ::-3], lambda x: x[:, None, 4]]
)
def test_any_strides_on_either_side(view):
    source, target = numbers(40, 50, 60), np.zeros((40, 50, 60), np.float32)
    gf.copy(view(target), gf.to(view(source), 0))
    expected = np.zeros_like(target)
    view(expected)[...] = view(source)
    assert same(target, expected)


def test_broadcast_read_only_and_mapped_sources(tmp_path):
    repeated = np.broadcast_to(numbers(3), (4, 3))
    assert same(gf.to(repeated, "cuda"), repeated)
    np.save(tmp_path / "file.npy", numbers(1 << 20))
    assert same(gf.to(np.load(tmp_path / "file.npy", mmap_mode="r"), "cuda"), numbers(1 << 20))


@pytest.mark.parametrize("wrap", [OnlyDlpack, OldDlpack, OnlyCudaInterface])
def test_each_protocol_is_enough(wrap):
    on_gpu, found = gf.to(np.zeros((2, 3), np.float32), "cuda"), np.zeros((2, 3), np.float32)
    gf.copy(wrap(on_gpu), OnlyDlpack(numbers(3, 2).T))
    gf.copy(found, wrap(on_gpu))
    assert same(found, numbers(3, 2).T)
    assert same(wrap(on_gpu), found)


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, ml_dtypes.float8_e5m2, bool])
def test_dlpack_carries_narrow_types(dtype):
    assert same(OnlyDlpack(gf.to(numbers(6, dtype=dtype), "cuda")), numbers(6, dtype=dtype))


def test_bytes_match_any_array_of_their_size():
    on_gpu, found = gf.to(np.zeros((2, 3), np.float32), "cuda"), bytearray(24)
    gf.copy(on_gpu, numbers(2, 3).tobytes())
    gf.copy(found, on_gpu)
    assert found == numbers(2, 3).tobytes()
    assert same(gf.to(b"abc", "cuda"), np.frombuffer(b"abc", np.uint8))
    assert same(gf.to(array.array("h", [1, -2]), "cuda"), np.array([1, -2], np.int16))


def test_a_nest_keeps_its_structure_and_its_ties():
    tied, words = numbers(3), np.array(["a"])
    point = collections.namedtuple("point", "x y")(numbers(2), 7)
    state = collections.OrderedDict(
        a=tied, b=[tied[:], (point, "text", b"raw", None)], c=words, d=np.float32(1)
    )
    state._metadata = {"version": 2}
    moved = gf.to(state, "cuda:0")
    assert (type(moved), moved._metadata, list(moved)) == (
        type(state),
        {"version": 2},
        ["a", "b", "c", "d"],
    )
    assert moved["a"] is moved["b"][0] and same(moved["a"], tied) and state["a"] is tied
    assert type(moved["b"][1][0]) is type(point) and same(moved["b"][1][0].x, point.x)
    assert moved["b"][1][1:] == ("text", b"raw", None) and moved["c"] is words and moved["d"] == 1
    assert gf.to(moved, 0)["a"] is moved["a"]


@pytest.mark.parametrize("non_blocking", [False, True])
def test_a_large_nest_arrives_whole(non_blocking):
    sources = [numbers(size) for size in (3 << 20, 5, 9 << 20, 1 << 18, 7)]
    gpus = len(gf.topology()["gpus"])
    moved = gf.to(gf.to(sources, 0, non_blocking=non_blocking), gpus - 1, non_blocking=non_blocking)
    assert all(map(same, gf.to(moved, "cpu"), sources))


def test_copy_many_pairs_keys_and_copies_ties_once():
    tied = numbers(4)
    sources = {"w": tied, "tied": tied, "more": [numbers(2, 5).T], "step": 3}
    targets = gf.to({"more": [np.zeros((5, 2), np.float32)], "step": 0}, "cuda")
    targets["w"] = targets["tied"] = gf.to(np.zeros(4, np.float32), "cuda")
    gf.copy_many(targets, sources, priority="background")
    assert same(targets["w"], tied) and same(targets["more"][0], numbers(2, 5).T)


def read_only():
    return np.frombuffer(bytes(16), np.float32)


@pytest.mark.parametrize(
    ("dst", "src", "error", "words"),
    [
        (np.zeros(4, np.float32), numbers(5), ValueError, r"shape \(4,\), but the source \(5,\)"),
        (np.zeros(4, np.int32), numbers(4), TypeError, "dtype int32, but the source float32"),
        (read_only(), numbers(4), ValueError, "read-only"),
        (bytes(16), numbers(4), ValueError, "read-only"),
        (bytearray(3), numbers(4), ValueError, "3 bytes, but the source 16"),
        (np.zeros(4, np.float32), "text", TypeError, "a str speaks neither"),
        (np.zeros(4, np.float32), np.zeros(4, object), TypeError, "Python objects"),
        (np.zeros(4, np.float32), np.ma.zeros(4, np.float32), TypeError, "mask"),
        (np.zeros(4, np.float32), [1.0], ValueError, "but the source a list"),
    ],
)
def test_a_bad_pair_is_named_and_nothing_is_copied(dst, src, error, words):
    good = gf.to(np.zeros(2, np.float32), "cuda")
    with pytest.raises(error, match=r"at \['layer'\]\[1\].*" + words):
        gf.copy_many({"layer": [good, dst]}, {"layer": [numbers(2), src]})
    assert same(good, np.zeros(2, np.float32))


def test_other_bad_input_is_named():
    on_gpu = gf.to(numbers(4), "cuda")
    for error, words, call in [
        (ValueError, r"no source at \['b'\]", lambda: gf.copy_many({"b": on_gpu}, {})),
        (ValueError, "1 destinations but 0", lambda: gf.copy_many([on_gpu], [])),
        (
            gf.InvalidArgument,
            r"\['a'\] and the pair at \['b'\] overlap",
            lambda: gf.copy_many({"a": on_gpu, "b": on_gpu}, {"a": numbers(4), "b": numbers(4)}),
        ),
        (gf.InvalidArgument, "device 99", lambda: gf.to(numbers(4), "cuda:99")),
        (ValueError, "'tpu'", lambda: gf.to(numbers(4), "tpu")),
        (ValueError, "'fast'", lambda: gf.copy(on_gpu, numbers(4), priority="fast")),
        (gf.InvalidArgument, "relay", lambda: gf.copy(on_gpu, numbers(4), path="relay")),
        (TypeError, "stream must be", lambda: gf.copy(on_gpu, numbers(4), stream="side")),
        (ValueError, "not the handle", lambda: gf.copy(on_gpu, numbers(4), stream=7)),
        (
            ValueError,
            "read-only",
            lambda: gf.copy(OnlyCudaInterface(on_gpu, data=(4096, True)), on_gpu),
        ),
        (gf.OutOfMemory, "allocating", lambda: gf.pinned_empty(1 << 58, "uint8")),
        (TypeError, "on a GPU", lambda: np.asarray(on_gpu)),
    ]:
        with pytest.raises(error, match=words):
            call()


@pytest.mark.parametrize(
    "ids", [list, np.array, lambda ids: gf.to(np.array(ids, np.int32), "cuda")]
)
@pytest.mark.parametrize("empty", [gf.pinned_empty, np.empty])
def test_blocks_go_between_layers_and_a_block_first_pool(ids, empty):
    layers = numbers(3, 6, 2, 4)
    cache, pool = gf.to(list(layers), "cuda"), empty((4, 3, 2, 4), "float32")
    pool[...] = 0
    gf.copy_blocks(pool.swapaxes(0, 1), cache, [3, -1, 0], ids([5, 1, 2]))
    expected = np.zeros_like(pool)
    expected[[3, 0]] = layers[:, [5, 2]].swapaxes(0, 1)
    assert same(pool, expected)
    gf.copy_blocks(cache[1], pool[:, 2], ids([0]), range(3, 4))
    layers[1, 0] = layers[2, 5]
    assert same(cache[1], layers[1])


def test_bad_blocks_are_named():
    cache, pool = gf.to(list(numbers(2, 6, 4)), "cuda"), gf.pinned_empty((2, 6, 4))
    for error, words, arguments in [
        (ValueError, "1 layers, but the source 2", ([pool[0]], cache, [0], [0])),
        (TypeError, "layer 0 of the source has the dtype", (pool.view("int32"), cache, [0], [0])),
        (
            ValueError,
            "layer 1 of the destination has the shape",
            ([pool[0], pool[1, :, :2]], cache, [0], [0]),
        ),
        (ValueError, "contiguous blocks", (pool[..., ::-1], cache, [0], [0])),
        (TypeError, "integers", (pool, cache, np.zeros(1), [0])),
        (gf.InvalidArgument, "pair 1 has the source id 6", (pool, cache, [0, 1], [0, 6])),
        (gf.InvalidArgument, "source id 6", (pool, cache, [0], gf.to(np.array([6]), "cuda"))),
    ]:
        with pytest.raises(error, match=words):
            gf.copy_blocks(*arguments)


def test_explain_and_topology(run_python):
    on_gpu = gf.to(np.zeros(1 << 21, np.float32), "cuda")
    assert gf.explain(on_gpu, gf.pinned_empty(1 << 21)).path == "uva"
    route = gf.explain(on_gpu, numbers(1 << 21), path="HOST_STAGED")
    assert route.engine == "workers" and str(route) == f"host_staged: {route.reason}"
    assert same(on_gpu, np.zeros(1 << 21, np.float32))
    assert gf.topology()["gpus"][0]["name"] in run_python("-m", "gpuferry")
    assert json.loads(run_python("-m", "gpuferry", "--json"))["version"] == 1


def test_synchronize_waits_for_every_gpu_that_was_used():
    expected = numbers(1 << 18)
    on_last_gpu = gf.to(expected, np.int64(len(gf.topology()["gpus"]) - 1))
    found = gf.pinned_empty(1 << 18)
    for _ in range(5):
        found[:] = 0
        gf.copy(found, on_last_gpu, non_blocking=True)
        gf.synchronize()
        assert found.tobytes() == expected.tobytes()


def test_ids_that_would_be_misread_are_refused():
    x = numbers(4, 4)
    with pytest.raises(ValueError, match="ascontiguousarray"):
        gf.copy_blocks(gf.to(x, 0), x, [0, 2], np.eye(2, dtype=int)[:, 0])
    for ids in [True, False], [1.5, 1], [1, 2**70], 1, [[0], [1]]:
        with pytest.raises(TypeError, match="src_ids"):
            gf.copy_blocks(gf.to(x, 0), x, [0, 2], ids)


@pytest.mark.parametrize("dtype", ["V0", []])
def test_an_item_size_of_0_is_refused(dtype):
    empty, other = np.empty((2, 3), dtype), np.empty((2, 3), dtype)
    for call, role in [
        (lambda: gf.copy(empty, other), "destination"),
        (lambda: gf.copy(bytearray(), empty), "source"),
        (lambda: gf.explain(empty, other), "destination"),
        (lambda: gf.copy_many({"x": empty}, {"x": other}), r"destination at \['x'\]"),
        (lambda: gf.copy_blocks(empty, other, [0], [1]), "destination"),
        (lambda: gf.to(empty, "cuda"), "array"),
    ]:
        with pytest.raises(TypeError, match=f"the {role} .*item size is 0"):
            call()


def test_a_malformed_cuda_array_interface_is_refused():
    on_gpu = gf.to(numbers(2, 3), "cuda")
    with pytest.raises(TypeError, match=r"the source .*item size is 0"):
        gf.copy(bytearray(), OnlyCudaInterface(on_gpu, typestr="|V0"))
    with pytest.raises(TypeError, match=r"the source .*strides \(4,\)"):
        gf.copy(numbers(2, 3), OnlyCudaInterface(on_gpu, strides=(4,)))


def test_an_error_of_the_library_carries_its_key():
    good = gf.to(numbers(4), 0)
    too_long = OnlyCudaInterface(gf.to(numbers(4), 0), shape=(1 << 20,))
    with pytest.raises(
        gf.InvalidArgument, match=r"pair at \['b'\]\[0\]: .* past the end"
    ) as caught:
        gf.copy_many({"a": good, "b": [too_long]}, {"a": numbers(4), "b": [numbers(1 << 20)]})
    assert caught.value.key == ("b", 0)


def test_a_stale_id_error_is_not_put_down_to_a_pair(cuda):
    cache, stream = gf.to(numbers(6, 4), 0), cuda.stream()
    ids = gf.to(np.array([0, 1, 2, 9]), 0)
    gf.copy_blocks(cache, gf.pinned_empty((6, 4)), ids, range(4), stream=stream, non_blocking=True)
    cuda.call("cudaStreamSynchronize", stream)
    with pytest.raises(gf.InvalidArgument, match=r"id 9, .* in pair 3 of its ids") as caught:
        gf.copy_many(gf.to([numbers(1), numbers(2)], 0), [numbers(1), numbers(2)], stream=stream)
    assert caught.value.key is None


def test_destinations_that_would_lose_data_are_refused():
    record = np.dtype([("x", "f4"), ("y", "f4"), ("z", "f4")])
    for table in np.ones(4, record), np.ones(12, "f4").view(record):
        some = table[["x", "z"]]
        with pytest.raises(ValueError, match="only some fields"):
            gf.copy(some, gf.to(np.zeros(4, some.dtype), 0))
        assert (table["y"] == 1).all()
    with pytest.raises(ValueError, match="may be read-only"):
        gf.copy(OldDlpack(np.zeros(4, np.float32)), gf.to(numbers(4), 0))

    class Record(ctypes.Structure):
        _fields_ = (("n", ctypes.c_int64), ("thing", ctypes.py_object))

    for holder in (ctypes.py_object * 2)(), (Record * 1)():
        with pytest.raises(TypeError, match="Python objects"):
            gf.copy(holder, bytes(16))


def test_an_arrow_array_is_only_a_source():
    pyarrow = pytest.importorskip("pyarrow")
    values, words = pyarrow.array([1, 2]), pyarrow.array(["a"])
    moved = gf.to([values, words], 0)
    assert same(moved[0], np.array([1, 2])) and moved[1] is words
    with pytest.raises(ValueError, match="read-only"):
        gf.copy(values, gf.to(np.zeros(2, int), 0))


@pytest.mark.parametrize(
    "dtype",
    ["i4,f8", np.dtype([("O", "u1"), ("b", "f4", 2)], align=True), "M8[ns]", "m8[s]"],
    ids=str,
)
def test_records_and_dates_are_compared_whole(dtype):
    source = numbers(5, dtype=dtype)
    on_gpu, found = gf.to(source, 0), np.zeros(5, dtype)
    gf.copy(found, OnlyCudaInterface(on_gpu))
    assert found.tobytes() == source.tobytes()
    with pytest.raises(TypeError, match="dtype"):
        gf.copy(np.zeros(5, f"V{source.itemsize}"), OnlyCudaInterface(on_gpu))


def test_a_foreign_byte_order_is_not_exported():
    on_gpu = gf.to(numbers(3, dtype=">i4"), 0)
    with pytest.raises(TypeError, match="byte order"):
        OnlyCudaInterface(on_gpu)
    with pytest.raises(BufferError):
        on_gpu.__dlpack__()


def test_no_python_code_runs_for_each_array():
    def calls_for(count):
        sources = [numbers(3).copy() for _ in range(count)]
        calls = []
        sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code))
        try:
            gf.copy_many(sources, gf.to(sources, "cuda"))
        finally:
            sys.setprofile(None)
        return len(calls)

    calls_for(2)
    assert calls_for(100) == calls_for(2)


def test_prepared_layers_are_copied_again_and_again():
    layers, pool = numbers(3, 6, 4), gf.pinned_empty((3, 4, 4))
    swap = gf.prepare_blocks(pool, gf.to(list(layers), 0))
    for ids in [5, 0, 1, 2], np.array([[4, 3], [2, 1]], np.uint8):
        swap(range(4), ids)
        assert same(pool, layers[:, np.ravel(ids)])
    with pytest.raises(gf.InvalidArgument, match="id 6"):
        swap([0], [6])
    with pytest.raises(ValueError, match="2 layers, but the source 3"):
        gf.prepare_blocks(list(pool[:2]), list(layers))


@pytest.mark.parametrize("place", ["pageable", "pinned", "gpu", "strided"])
@pytest.mark.parametrize("ids", [[3, -1, 3], [], np.array([[0, 5], [-6, 2]], np.int16).T], ids=str)
def test_take_gives_what_indexing_does(place, ids):
    values = numbers(6, 2, 3)
    table = {"pinned": gf.pinned_empty((6, 2, 3)), "strided": np.empty((3, 2, 6), "f4").T}.get(
        place, values.copy()
    )
    table[...] = values
    table = gf.to(table, 0) if place == "gpu" else table
    expected = values[np.array(ids, int)]
    for given in ids, gf.to(np.array(ids, int), 0):
        rows = gf.take(table, given)
        assert type(rows) is gf.DeviceArray and same(rows, expected)
    out = np.empty(expected.shape, np.float32)
    assert gf.take(table, ids, out=out) is out and same(out, expected)


@pytest.mark.parametrize("place", ["pageable", "pinned", "gpu"])
@pytest.mark.parametrize("count", [300, 5000, 140_000])
def test_many_rows_are_taken(place, count):
    values = numbers(700, 3)
    table = gf.pinned_empty(values.shape) if place == "pinned" else values.copy()
    table[...] = values
    table = gf.to(table, 0) if place == "gpu" else table
    ids = np.random.default_rng(count).integers(-700, 700, count)
    assert same(gf.take(table, ids), values[ids])
    assert same(gf.take(table, ids, out=np.empty((count, 3), np.float32)), values[ids])
    assert same(gf.take(table, range(100, 400)), values[100:400])
    for bad in 700, -701:
        ids[-1] = bad
        with pytest.raises(IndexError, match=f"id {bad} is out of range"):
            gf.take(table, ids)


def test_a_table_on_the_gpu_and_out_may_have_any_layout():
    values = numbers(6, 4)
    on_gpu = gf.to(values, 0)
    interface = on_gpu.__cuda_array_interface__
    reversed_rows = types.SimpleNamespace(
        __cuda_array_interface__={
            **interface,
            "data": (interface["data"][0] + 5 * 16, False),
            "strides": (-16, 4),
        }
    )
    assert same(gf.take(reversed_rows, [0, 4]), values[[5, 1]])
    out = np.zeros((2, 8), "f4")[::-1, :4]
    assert same(gf.take(on_gpu, [1, 2], out=out), values[[1, 2]])


def test_ids_that_a_kernel_cannot_read_are_refused():
    table, raw = gf.to(numbers(6, 4), 0), gf.to(np.zeros(24, "u1"), 0)
    address = raw.__cuda_array_interface__["data"][0] + 4
    ids = types.SimpleNamespace(
        __cuda_array_interface__={
            "version": 3,
            "shape": (2,),
            "typestr": "<i8",
            "data": (address, False),
        }
    )
    with pytest.raises(gf.InvalidArgument, match="aligned to 8 bytes"):
        gf.copy_blocks(gf.to(numbers(6, 4), 0), table, [0, 1], ids)


def test_synchronize_waits_before_it_raises_a_bad_id():
    count = 4096
    ids = np.arange(count)
    ids[5] = count
    table, dst = gf.to(np.ones((count, 1024), "u1"), 0), np.zeros((count, 1024), "u1")
    gf.copy_blocks(dst, table, np.arange(count), gf.to(ids, 0), non_blocking=True, pageable="async")
    with pytest.raises(gf.InvalidArgument, match="out of range"):
        gf.synchronize()
    assert dst[:, -1].sum() == count - 1


def test_bad_rows_are_named():
    table = numbers(6, 2)
    for error, words, arguments in [
        (IndexError, "id 6 is out of range for a table of 6 rows", (table, [0, 6])),
        (IndexError, "id -7", (table, gf.to(np.array([-7]), 0))),
        (TypeError, "integers, not bool", (table, np.ones(6, bool))),
        (ValueError, r"shape \(3, 2\), but the rows have \(1, 2\)", (table, [0], numbers(3, 2))),
        (ValueError, "no axes", (numbers(), [0])),
        (IndexError, f"id {2**64 - 1} ", (table, np.array([2**64 - 1], "u8"))),
        (TypeError, "byte order", (table, np.array([1], ">i4"))),
        (TypeError, "int32", (gf.to(table, 0), [1], np.zeros((1, 2), "i4"))),
    ]:
        with pytest.raises(error, match=words):
            gf.take(*arguments)


@pytest.mark.parametrize("empty", [np.empty, gf.pinned_empty])
def test_overlap_within_the_host_is_numpy_s_in_a_pair_and_refused_between_pairs(empty):
    a, b = empty(4, int), empty(4, int)
    a[:], b[:] = range(4), 9
    gf.copy(a[1:], a[:-1])
    with pytest.raises(
        gf.InvalidArgument, match=r"pair at \[.\] and the source of the pair at \[.\]"
    ):
        gf.copy_many([a, b], [b, a])
    assert (a.tolist(), b.tolist()) == ([0, 0, 1, 2], [9] * 4)
