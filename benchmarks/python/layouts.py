"""Views for the sweep: some from real work, and seeded random ones with odd extents."""

import math
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch

View = Callable[[torch.Tensor], torch.Tensor]


class Layout(NamedTuple):
    """A view of a contiguous tensor, which is copied to or from a contiguous one."""

    name: str
    shape: tuple[int, ...]
    view: View
    is_destination: bool = False


def permuted(name: str, shape: tuple[int, ...], *order: int) -> Layout:
    return Layout(f"{name} {shape} by {order}", shape, lambda base: base.permute(order))


def sliced(name: str, shape: tuple[int, ...], *parts: slice | int) -> Iterator[Layout]:
    for is_destination, way in (False, "from"), (True, "into"):
        yield Layout(f"{way} {name} of {shape}", shape, lambda base: base[parts], is_destination)


def _permutations() -> Iterator[Layout]:
    for factor, side in (2, 128), (3, 85), (4, 64):
        shape = (4, 64, factor, factor, side, side)
        yield permuted("pixel shuffle", shape, 0, 1, 4, 2, 5, 3)
        yield permuted("pixel unshuffle", (4, 64, side, factor, side, factor), 0, 1, 3, 5, 2, 4)
    for patch, count in (14, 16), (16, 14), (4, 56):
        yield permuted("patches", (96, 3, count, patch, count, patch), 0, 2, 4, 1, 3, 5)
        yield permuted("patches", (96, 3, count, patch, count, patch), 0, 2, 4, 3, 5, 1)
    for heads, size in (32, 128), (12, 64), (16, 72):
        yield permuted("heads", (8, 1023, heads, size), 0, 2, 1, 3)
        yield permuted("keys", (8, 1023, heads, size), 0, 2, 3, 1)
    yield permuted("queries, keys and values", (32, 197, 3, 12, 64), 2, 0, 3, 1, 4)
    yield permuted("windows", (32, 8, 7, 8, 7, 96), 0, 1, 3, 2, 4, 5)
    for side in 2, 3, 4, 5, 8, 13, 16, 32:
        yield permuted("small transposes", ((1 << 24) // side**2, side, side), 0, 2, 1)
    for shape in (4096, 4096), (4097, 4093), (1 << 22, 4), (5, 3_000_001), (1024, 1024):
        yield permuted("transpose", shape, 1, 0)
    for channels, side in (3, 224), (64, 56), (17, 99):
        batch = (1 << 24) // (channels * side * side)
        yield permuted("NHWC to NCHW", (batch, side, side, channels), 0, 3, 1, 2)
        yield permuted("NCHW to NHWC", (batch, channels, side, side), 0, 2, 3, 1)
    yield permuted("filters", (1024, 1024, 3, 3), 2, 3, 1, 0)
    yield permuted("twelve axes", (4,) * 12, *range(11, -1, -1))
    yield permuted("qubits", (2,) * 24, *random.Random(0).sample(range(24), 24))


def _slices() -> Iterator[Layout]:
    every, inner, even = slice(None), slice(1, -1), slice(None, None, 2)
    yield from sliced("the interior", (258, 258, 258), inner, inner, inner)
    yield from sliced("the interior", (4098, 4098), inner, inner)
    yield from sliced("a crop", (96, 3, 256, 256), every, every, slice(13, 237), slice(7, 231))
    yield from sliced("a crop", (64, 300, 300, 3), every, slice(21, 245), slice(5, 229))
    yield from sliced("every other row and column", (4096, 4096), even, even)
    yield from sliced("every third element", (3 << 22,), slice(None, None, 3))
    yield from sliced("three channels", (1 << 22, 4), every, slice(3))
    yield from sliced("one channel", (64, 256, 256, 3), every, every, every, 1)
    yield from sliced("half of each row", (1 << 17, 128), every, slice(64, None))
    yield from sliced("all but a column", (2048, 8191), every, slice(1, None))
    yield from sliced("some tokens", (32, 16, 512, 128), every, every, slice(100, 357))
    yield from sliced("a face", (256, 256, 256), every, every, 5)


def _repeats() -> Iterator[Layout]:
    for shape, whole in [
        ((4096, 1), (4096, 4096)),
        ((1, 4097), (4096, 4097)),
        ((1 << 22, 1), (1 << 22, 3)),
        ((8, 8, 1, 512, 128), (8, 8, 4, 512, 128)),
        ((64, 256, 1, 256, 1), (64, 256, 2, 256, 2)),
        ((1, 64, 1, 1), (64, 64, 63, 63)),
    ]:
        yield Layout(f"{shape} expanded to {whole}", shape, lambda base, to=whole: base.expand(to))
    for size, step in (3, 1), (400, 160), (7, 2):
        shape = (64, (1 << 18) * step // size)
        name = f"windows of {size} by {step} in {shape}"
        yield Layout(name, shape, lambda base, size=size, step=step: base.unfold(1, size, step))
    yield Layout(
        "3 by 3 patches", (16, 32, 58, 58), lambda base: base.unfold(2, 3, 1).unfold(3, 3, 1)
    )


def _random(seed: int) -> Layout:
    choice = random.Random(seed)
    rank, total = choice.randint(2, 7), 2 ** choice.uniform(20, 24.5)
    weights = [choice.random() + 0.1 for _ in range(rank)]
    shape = tuple(max(3, round(total ** (each / sum(weights))) | 1) for each in weights)
    while math.prod(shape) > 1 << 25:
        shape = tuple(each // 2 | 1 if each == max(shape) else each for each in shape)
    order = tuple(choice.sample(range(rank), rank))
    cuts = tuple(
        choice.choice([slice(None)] * 4 + [slice(1, None), slice(0, None, 2)]) for _ in shape
    )
    is_destination = choice.random() < 0.3
    cut_text = ", ".join(f"{each.start or ''}::{each.step or ''}" for each in cuts)
    name = f"{'into' if is_destination else 'from'} {shape}[{cut_text}] by {order}"
    return Layout(name, shape, lambda base: base[cuts].permute(order), is_destination)


def all_layouts() -> list[Layout]:
    return [*_permutations(), *_slices(), *_repeats(), *map(_random, range(40))]
