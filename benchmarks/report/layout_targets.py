"""The targets for layers of blocks, permutations and faces."""

from collections.abc import Iterator

import units
from measures import Figure, Target, each, ratio_figure, time_against
from results import KIB, Result

CACHE_BLOCKS = 64 * 128


@each
def share_of_contiguous(case: Result) -> Figure:
    ours, theirs = case.counters["library_s"], case.counters["baseline_s"]
    moved = case.size * CACHE_BLOCKS
    rates = units.rate(moved, ours), units.rate(moved, theirs)
    return ratio_figure(*rates, units.ratio(theirs, ours), case)


def kernel_call_microseconds(cases: list[Result]) -> list[Figure]:
    calls = [(case.counters["library_call_s"], case) for case in cases if case.label == "kernel"]
    return [Figure(units.duration(call), "", call * 1e6, "", case) for call, case in calls]


def layout_targets() -> Iterator[Target]:
    for ids, where in (("host_ids", "the host"), ("gpu_ids", "the GPU")):
        for size in (4 * KIB, 32 * KIB):
            title = f"64 layers by 128 ids on {where}, blocks of {units.size(size)}"
            yield Target(
                f"{title}: against the contiguous rate",
                f"layers/cache/{ids}",
                share_of_contiguous,
                0.85,
                smallest=size,
                largest=size,
            )
    title = "the same: time in the call, where a kernel moves them"
    yield Target(
        title, "layers/cache", kernel_call_microseconds, 50, at_most=True, bound_text="50 µs"
    )
    for title, family, reference, bound in (
        (
            "1,000,000 blocks of 64 B, ids on the GPU: time against CUB",
            "layers/million/gpu_ids",
            "baseline",
            1,
        ),
        (
            "the same as pieces on the host, against CUB with an upload",
            "layers/million/host_pieces",
            "baseline",
            1.5,
        ),
        (
            "8,192² transposed, 1 to 8 B: time against a tiled kernel",
            "permute/transpose",
            "baseline",
            1.15,
        ),
        ("NHWC to NCHW and back: time against `cub::DeviceCopy`", "permute/images", "baseline", 1),
        ("the same against `cub::DeviceFor`", "permute/images", "for_each", 1),
        ("the same against a flat copy", "permute/images", "flat", 2),
        (
            "pageable tensors, permuted: time against a flat copy",
            "permute/pageable",
            "baseline",
            1.3,
        ),
        ("six faces of 256³, prepared: time against one kernel", "permute/faces", "baseline", 1.3),
    ):
        yield Target(title, family, time_against(reference), bound, at_most=True)
