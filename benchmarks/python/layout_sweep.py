"""Times strided copies beside PyTorch's copy_ and a flat copy, and prints the worst first.

Within a GPU the times are the GPU's own. Over the host's link they run from the call to completion.
"""

import argparse
import statistics
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from layouts import Layout, all_layouts
from timing import seconds_of, time_text

import gpuferry as gf

DTYPES = torch.uint8, torch.int16, torch.int32, torch.int64
PLACES = {
    "gpu": ("cuda", "cuda"),
    "up": ("pageable", "cuda"),
    "down": ("cuda", "pageable"),
    "pinned-up": ("pinned", "cuda"),
    "pinned-down": ("cuda", "pinned"),
}
"""Of the source and the destination."""


class Result(NamedTuple):
    case: str
    ours: float
    theirs: float
    flat: float


class Memory:
    """Random bytes, of which each case takes its tensors."""

    def __init__(self, place: str) -> None:
        made = torch.empty(1 << 26, dtype=torch.int64, device="cuda").random_(-(1 << 63), None)
        self._words = made if place == "cuda" else gf.to(made, "cpu")
        if place == "pinned":
            self._words = gf.pinned_empty(made.shape, torch.int64).copy_(self._words)

    def tensor(self, shape: tuple[int, ...], dtype: torch.dtype) -> torch.Tensor:
        return self._words.view(dtype)[: torch.Size(shape).numel()].view(shape)


def gpu_seconds_of(job: Callable[[], object], repeats: int = 4) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    torch.cuda._sleep(600_000)  # The GPU starts once all the copies are queued.
    start.record()
    for _ in range(repeats):
        job()
    end.record()
    end.synchronize()
    return start.elapsed_time(end) / 1e3 / repeats


def operands(
    layout: Layout, dtype: torch.dtype, source: Memory, target: Memory
) -> tuple[torch.Tensor, torch.Tensor]:
    view = layout.view((target if layout.is_destination else source).tensor(layout.shape, dtype))
    other = (source if layout.is_destination else target).tensor(view.shape, dtype)
    return (view, other) if layout.is_destination else (other, view)


def measure(layout: Layout, dtype: torch.dtype, source: Memory, target: Memory) -> Result:
    dst, src = operands(layout, dtype, source, target)
    case = f"{layout.name}, {dtype.itemsize} B"
    gf.copy(dst.zero_(), src)
    if not torch.equal(gf.to(dst, "cuda"), gf.to(src, "cuda")):
        raise SystemExit(f"wrong bytes: {case}")
    flat = (side.tensor((src.numel(),), dtype) for side in (target, source))
    jobs = partial(gf.copy, dst, src), partial(dst.copy_, src), partial(gf.copy, *flat)
    timed = gpu_seconds_of if dst.is_cuda and src.is_cuda else seconds_of
    samples = [[timed(job) for job in jobs] for _ in range(3)]
    return Result(case, *map(statistics.median, zip(*samples, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--place", choices=PLACES, default="gpu")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth case")
    parser.add_argument("--worst", type=int, default=20, metavar="N", help="print so many cases")
    options = parser.parse_args()
    source, target = map(Memory, PLACES[options.place])
    cases = [(layout, dtype) for layout in all_layouts() for dtype in DTYPES][:: options.every]
    results = [measure(*case, source, target) for case in cases]
    results.sort(key=lambda each: each.theirs / each.ours)
    print("| Case | gpuferry | `copy_` | Speed-up | A flat copy |\n| --- | --: | --: | --: | --: |")
    for case, *times in results[: options.worst]:
        ours, theirs, flat = map(time_text, times)
        print(f"| {case} | {ours} | {theirs} | {times[1] / times[0]:.2f} | {flat} |")
    gains = [each.theirs / each.ours for each in results]
    share = statistics.geometric_mean(each.flat / each.ours for each in results)
    print(
        f"\n{torch.cuda.get_device_name()}, {len(results)} cases: the speed-up is {gains[0]:.2f} "
        f"at worst and {statistics.geometric_mean(gains):.2f} as a geometric mean, and under 0.95 "
        f"in {sum(gain < 0.95 for gain in gains)}. The mean rate is {share:.2f} of a flat copy's."
    )


if __name__ == "__main__":
    main()
