"""Copies into tensors that exist."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import triton
import triton.language as tl
from timing import OURS, Job, medians, report, rest

import gpuferry as gf


def copying(call: Callable[[Any, Any], Any], dst: Any, src: Any) -> Job:
    def job() -> Any:
        call(dst, src)
        return dst

    return job


def many() -> None:
    def loop(dsts: list[torch.Tensor], srcs: list[torch.Tensor]) -> None:
        for dst, src in zip(dsts, srcs, strict=True):
            dst.copy_(src)

    srcs = [torch.randn(64, device="cuda") for _ in range(1000)]
    ways = {OURS: gf.copy_many, "`_foreach_copy_`": torch._foreach_copy_, "A loop": loop}
    jobs = {
        name: copying(call, [*map(torch.zeros_like, srcs)], srcs) for name, call in ways.items()
    }
    times = {name: taken / len(srcs) for name, taken in medians(jobs, 51).items()}
    report("`copy_many` of 1,000 small GPU tensors, for each", times, "1 µs", times[OURS] <= 1e-6)


def _empty(count: int, place: str) -> torch.Tensor:
    device = "cuda" if place == "GPU" else "cpu"
    return torch.empty(count, device=device, pin_memory=place == "pinned")


def _both_copying(dst: torch.Tensor, src: torch.Tensor, non_blocking: bool) -> dict[str, Job]:
    def ours() -> None:
        gf.copy(dst, src, non_blocking=non_blocking)

    def theirs() -> None:
        dst.copy_(src, non_blocking=non_blocking)

    return {OURS: ours, "`copy_`": theirs}


def _single_sizes(source: str, target: str, non_blocking: bool) -> dict[int, dict[str, float]]:
    """The two ways share their tensors, since the speed of pageable memory depends on its pages."""
    found = {}
    for nbytes in 4, 256, 4 << 10, 64 << 10, 1 << 20, 4 << 20, 16 << 20:
        src, dst = _empty(nbytes // 4, source).normal_(), _empty(nbytes // 4, target).zero_()
        gf.copy(dst, src)
        torch.testing.assert_close(dst, src, check_device=False)
        rounds = 601 if nbytes <= 1 << 20 else 101
        found[nbytes] = medians(_both_copying(dst, src, non_blocking), rounds)
    return found


def single() -> None:
    ends = [("pageable", "GPU"), ("GPU", "pageable"), ("pinned", "GPU"), ("GPU", "pinned")]
    for source, target, non_blocking in [
        *((*each, way) for way in (False, True) for each in ends),
        ("GPU", "GPU", False),
    ]:
        found = _single_sizes(source, target, non_blocking)
        added = {nbytes: times[OURS] - times["`copy_`"] for nbytes, times in found.items()}
        worst = max(added, key=added.__getitem__)
        case = f"One tensor, {source} to {target}{', non-blocking' if non_blocking else ''}"
        sizes = f"worst: {worst:,} B; {added[4] * 1e6:.1f} µs more at 4 B"
        report(f"{case} ({sizes})", found[worst], "2 µs more", added[worst] <= 2e-6)


def images() -> None:
    def through_pinned(dst: torch.Tensor, src: torch.Tensor) -> None:
        dst.copy_(staging.copy_(src).to("cuda", non_blocking=True))

    src = torch.randint(256, (64, 512, 512, 3), dtype=torch.uint8).permute(0, 3, 1, 2)
    staging = torch.empty_like(src, pin_memory=True)
    ways = {OURS: gf.copy, "A reused pinned buffer": through_pinned, "`copy_`": torch.Tensor.copy_}
    empty = partial(torch.zeros, src.shape, dtype=src.dtype, device="cuda")
    jobs = {name: copying(call, empty(), src) for name, call in ways.items()}
    report("48 MiB of channels-last images, up into a contiguous tensor", medians(jobs, 15, rest))


@triton.jit
def _copy_blocks(
    dsts: tl.tensor, srcs: tl.tensor, dst_ids: tl.tensor, src_ids: tl.tensor, words: tl.constexpr
) -> None:
    layer, pair, within = tl.program_id(0), tl.program_id(1), tl.arange(0, words)
    dst = tl.load(dsts + layer).to(tl.pointer_type(tl.float32))
    src = tl.load(srcs + layer).to(tl.pointer_type(tl.float32))
    block = tl.load(src + tl.load(src_ids + pair) * words + within)
    tl.store(dst + tl.load(dst_ids + pair) * words + within, block)


def cache() -> None:
    layers = [torch.randn(256, 1024, device="cuda") for _ in range(32)]
    pools = [[torch.zeros(16, 1024, pin_memory=True) for _ in layers] for _ in range(4)]
    slots, pages = [3, 9, 0, 12], [200, 17, 64, 5]
    ids = torch.tensor(slots, device="cuda"), torch.tensor(pages, device="cuda")
    tables = [
        torch.tensor([*map(torch.Tensor.data_ptr, side)]).cuda() for side in (pools[2], layers)
    ]
    swap = gf.prepare_blocks(pools[0], layers)

    def loop(pool: list[torch.Tensor], _: Any) -> None:
        for dst, src in zip(pool, layers, strict=True):
            for slot, page in zip(slots, pages, strict=True):
                dst[slot].copy_(src[page], non_blocking=True)

    ways = {
        "prepared": lambda *_: swap(*ids, non_blocking=True),
        "not prepared": lambda *both: gf.copy_blocks(*both, *ids, non_blocking=True),
        "A Triton kernel": lambda *_: _copy_blocks[len(layers), len(slots)](*tables, *ids, 1024),
        "A loop": loop,
    }
    jobs = {
        name: copying(call, pool, layers)
        for (name, call), pool in zip(ways.items(), pools, strict=True)
    }
    times = medians(jobs, 201)
    prepared, unprepared = times.pop("prepared"), times.pop("not prepared")
    case, met = "32 layers by 4 blocks of 4 KiB, down", prepared <= 1.3 * times["A Triton kernel"]
    report(f"{case}, prepared", {OURS: prepared, **times}, "1.3 times as long", met)
    report(f"{case}, not prepared", {OURS: unprepared, **times}, "150 µs", unprepared <= 150e-6)
