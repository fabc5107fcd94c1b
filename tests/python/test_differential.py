"""Seeded random programs, through gpuferry and through the frameworks' own calls.

Without a GPU that the frameworks can use, their tensors are on the host, and cross to the simulated
one as a DeviceArray. GPUFERRY_TEST_SEEDS sets the number of programs of each kind.
"""

import contextlib
import os
import random

import numpy as np
import pytest
from arrays import numbers, same
from conftest import SIMULATOR

import gpuferry as gf

torch = pytest.importorskip("torch")
from random_tensors import DEVICES, DTYPES, Batch, Maker, facts, gradients, mapped, tensors_in  # noqa: E402

SEEDS = range(int(os.environ.get("GPUFERRY_TEST_SEEDS", "150")))
pytestmark = pytest.mark.filterwarnings("ignore:Casting complex")


class Setting:
    """A random way to make a call."""

    def __init__(self, seed):
        choice = random.Random(seed)
        self.non_blocking = choice.random() < 0.5
        self.mode = choice.choice([torch.no_grad, torch.inference_mode, *[torch.enable_grad] * 2])
        self.stream = choice.choice(["default", "current", "given"] if DEVICES[1:] else ["none"])
        self.drops = choice.random() < 0.5

    @contextlib.contextmanager
    def call(self, ours):
        """Gives the keywords. The call comes behind a kernel, and is over at the end."""
        keywords, side = {"non_blocking": self.non_blocking}, None
        if self.stream != "none":
            torch.cuda.synchronize()
            side = None if self.stream == "default" else torch.cuda.Stream()
            with torch.cuda.stream(side):
                torch.cuda._sleep(2_000_000)
        if self.stream == "given":
            keywords["stream"], side = side, None
        with self.mode(), torch.cuda.stream(side) if side else contextlib.nullcontext():
            yield keywords if ours else {"non_blocking": self.non_blocking}
        if self.stream != "none":
            # This takes and overwrites the memory of dropped operands, if their allocator allows.
            for size in 16, 512, 1 << 14, 1 << 18:
                for where in {"device": "cuda"}, {"pin_memory": True}:
                    [torch.empty(size, **where).fill_(7) for _ in range(3 if ours else 0)]
            torch.cuda.synchronize()


def moved_by(ours, seed):
    maker, setting = Maker(seed), Setting(seed)
    nest = maker.nest(maker.tensor)
    device = maker.random.choice(DEVICES)
    dtype = maker.random.choice([None, None, None, torch.bfloat16, torch.float64])

    def by_torch(tensor, **keywords):
        converts = tensor is nest or tensor.is_floating_point() or tensor.is_complex()
        return tensor.to(device, dtype if converts else None, **keywords)

    with setting.call(ours) as keywords:
        if ours:
            moved = gf.to(nest, device, dtype=dtype, **keywords)
        else:
            moved = mapped(lambda each: by_torch(each, **keywords), nest)
        unmoved = [new is old for new, old in zip(*map(tensors_in, (moved, nest)), strict=True)]
        nest = None if setting.drops and ours else nest
    return mapped(facts, moved), unmoved, gradients(moved, maker.leaves)


def copied_by(ours, seed):
    maker, setting = Maker(seed), Setting(seed)
    dsts = maker.nest(lambda: maker.tensor(writable=True))

    def source_for(dst):
        shape, odd = tuple(dst.shape), maker.random.randrange(10)
        made = maker.tensor(shape[odd == 0 :], None if odd == 1 else dst.dtype)
        return made.to_dense() if made.is_sparse else made

    srcs = mapped(source_for, dsts)
    versions = [each._version for each in tensors_in(dsts)]
    with setting.call(ours) as keywords:
        if ours:
            (gf.copy if isinstance(dsts, torch.Tensor) else gf.copy_many)(dsts, srcs, **keywords)
            srcs = None if setting.drops else srcs
        else:
            for dst, src in zip(tensors_in(dsts), tensors_in(srcs), strict=True):
                dst.copy_(src, **keywords)
    written = [
        each._version != before or not each.numel()
        for each, before in zip(tensors_in(dsts), versions, strict=True)
    ]
    return mapped(facts, dsts), written, gradients(dsts, maker.leaves)


def differences(found, expected):
    if isinstance(found, dict) and isinstance(expected, dict) and list(found) == list(expected):
        return [each for key in found for each in differences(found[key], expected[key])]
    if (
        isinstance(found, list | tuple)
        and type(found) is type(expected)
        and len(found) == len(expected)
    ):
        return [each for pair in zip(found, expected, strict=True) for each in differences(*pair)]
    if isinstance(found, Batch) and isinstance(expected, Batch):
        return differences(vars(found), vars(expected))
    return [] if found == expected else [(found, expected)]


@pytest.mark.parametrize("program", [moved_by, copied_by])
def test_against_torch(program):
    refused, wrong = 0, {}
    for seed in SEEDS:
        try:
            expected = program(False, seed)
        except RuntimeError:
            refused += 1
            with pytest.raises(RuntimeError):
                program(True, seed)
            continue
        try:
            wrong[seed] = differences(program(True, seed), expected)[:3]
        except RuntimeError as error:
            wrong[seed] = str(error)
    assert {seed: each for seed, each in wrong.items() if each} == {}
    assert refused < 0.2 * len(SEEDS)


def test_host_tensors_cross_to_a_device_array_and_back():
    for seed in SEEDS:
        maker = Maker(seed)
        shape, dtype = maker.shape()[:8], maker.random.choice(DTYPES)
        if dtype is torch.float8_e4m3fn and torch.__version__ < "2.11":
            continue
        source = maker.strided(shape, dtype, "cpu")
        ours, theirs = (Maker(seed + 1).strided(shape, dtype, "cpu", True) for _ in range(2))
        name = str(dtype).removeprefix("torch.")
        on_gpu = gf.to(gf.pinned_empty(shape, name), 0)
        gf.copy(on_gpu, source, non_blocking=seed % 2)
        gf.copy(ours, on_gpu, non_blocking=seed % 3)
        gf.synchronize()
        assert facts(ours) == facts(theirs.copy_(source)), f"seed {seed}"


def random_array(choice, shape, dtype):
    steps = [choice.choice([1, 1, 2, -1]) for _ in shape]
    base = numbers(*(2 * extent for extent in reversed(shape)), dtype="u1").astype(dtype)
    view = (base.T if choice.random() < 0.5 else base.T.copy())[
        (*(slice(None, None, step) for step in steps), ...)
    ]
    return view[(*map(slice, shape), ...)]


NUMPY_TYPES = ["f4", "f4", "f2", "i8", "u1", "?", "c8"]


@pytest.mark.parametrize("name", ["numpy", "cupy"])
def test_against_copyto_and_asarray(name):
    if name == "cupy" and SIMULATOR:
        pytest.skip("CuPy needs a real GPU")
    framework = pytest.importorskip(name)
    for seed in SEEDS:
        choice = random.Random(seed)
        shape = choice.choices([0, 1, 2, 5, 16], k=choice.randrange(4))
        dtype, odd = choice.choice(NUMPY_TYPES), choice.randrange(5)
        source = random_array(
            choice, shape[odd == 0 :], choice.choice(NUMPY_TYPES) if odd == 1 else dtype
        )
        assert same(gf.to(source, "cuda", non_blocking=seed % 2), source), f"seed {seed}"
        source = framework.asarray(source)
        results = []
        for call in framework.copyto, lambda *both: gf.copy(*both, non_blocking=True):
            whole = framework.zeros([2 * extent for extent in reversed(shape)], dtype)
            try:
                call(whole.T[(*[slice(None, None, -2)] * len(shape), ...)], source)
                results.append(gf.to(whole, "cpu").tobytes())
            except TypeError:
                results.append(None)
        assert results[0] == results[1], f"seed {seed}"


def test_against_device_put():
    jax = pytest.importorskip("jax")

    @jax.tree_util.register_pytree_node_class
    class Node:
        def __init__(self, parts):
            self.parts = parts

        def tree_flatten(self):
            return self.parts, None

        @classmethod
        def tree_unflatten(cls, _, parts):
            return cls(list(parts))

    def seen(array):
        is_key = jax.dtypes.issubdtype(array.dtype, jax.dtypes.prng_key)
        data = np.asarray(jax.random.key_data(array) if is_key else array)
        return type(array), array.aval, array.sharding, array.committed, data.tobytes()

    places = list(dict.fromkeys([jax.devices("cpu")[0], jax.devices()[0]]))
    with (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64():
        wide = jax.numpy.array([0.1])
    pool = [wide, jax.random.key(1), jax.numpy.asarray(2.0), jax.numpy.ones((3, 4), "bfloat16").T]
    for seed in SEEDS[:30]:
        choice = random.Random(seed)
        parts = [jax.device_put(each, choice.choice(places)) for each in choice.choices(pool, k=3)]
        nest, place = {"a": Node(parts[:2]), "b": parts[2]}, choice.choice(places)
        found, expected = gf.to(nest, place, non_blocking=seed % 2), jax.device_put(nest, place)
        assert jax.tree.structure(found) == jax.tree.structure(expected)
        assert list(map(seen, jax.tree.leaves(found))) == list(map(seen, jax.tree.leaves(expected)))
