"""The targets for copies beside other work on the GPU and the CPUs."""

from collections.abc import Iterator

import units
from measures import Figure, Measure, Target, each, ratio_figure, speed_against, time_against
from results import GIB, KIB, MIB, Result

WAYS = ("up", "down")
LOADS = {
    "short_kernels": "short kernels",
    "fp32_4096": "cuBLAS, fp32, 4,096³",
    "bf16_4096": "cuBLAS, bf16, 4,096³",
    "bf16_4096_spare": "cuBLAS, bf16, 4,096³, told to spare 4 SMs",
    "bf16_8192": "cuBLAS, bf16, 8,192³",
}


def compute_lost(contender: str) -> Measure:
    def measure(case: Result) -> Figure:
        counters = case.counters
        lost = max(0.0, counters[f"{contender}_load_s"] - counters["nothing_load_s"])
        copy = counters[f"{contender}_s"]
        return ratio_figure(units.duration(lost), units.duration(copy), lost / copy, case)

    return each(measure)


def share_of_link(contender: str) -> Measure:
    def measure(case: Result) -> Figure:
        moved = case.size * int(case.counters["count"])
        ours, theirs = case.counters[f"{contender}_s"], case.counters["pinned_s"]
        rates = units.rate(moved, ours), units.rate(moved, theirs)
        return ratio_figure(*rates, units.ratio(theirs, ours), case)

    return each(measure)


@each
def microseconds(case: Result) -> Figure:
    ours, theirs = case.counters["library_s"], case.counters["baseline_s"]
    return Figure(units.duration(ours), units.duration(theirs), ours * 1e6, "", case)


@each
def cpu_time(case: Result) -> Figure:
    gap = case.counters["nothing_cpu_s"]
    ours, theirs = case.counters["library_cpu_s"] - gap, case.counters["baseline_cpu_s"] - gap
    ratio = units.ratio(ours, theirs)
    return ratio_figure(units.duration(ours), units.duration(theirs), ratio, case)


@each
def cores_busy(case: Result) -> Figure:
    def cores(contender: str) -> float:
        return units.ratio(case.counters[f"{contender}_cpu_s"], case.counters[f"{contender}_s"])

    def shown(contender: str) -> str:
        seconds = case.counters[f"{contender}_s"]
        return f"{units.number(cores(contender))} for {units.duration(seconds)}"

    return Figure(shown("library"), shown("baseline"), round(cores("library"), 2), "", case)


@each
def calls_queued(case: Result) -> Figure:
    ours, pinned = case.counters["library_queued"], case.counters["baseline_queued"]
    return Figure(f"{ours:.0f}", f"{pinned:.0f}", ours, "", case)


def bound_against_unbound(cases: list[Result]) -> list[Figure]:
    seconds = {(case.family, case.size): case.counters["library_s"] for case in cases}
    figures = []
    for case in cases:
        unbound = seconds.get((case.family.replace("/openmp/", "/none/"), case.size))
        if "/openmp/" in case.family and unbound:
            bound = case.counters["library_s"]
            rates = units.rate(case.size, bound), units.rate(case.size, unbound)
            figures.append(ratio_figure(*rates, unbound / bound, case))
    return figures


def busy_gpu_targets() -> Iterator[Target]:
    for load, name in LOADS.items():
        family = f"busy/lost/{load}"
        for contender, call in (("library", "one call"), ("prepared", "prepared")):
            for size in (4 * KIB, 32 * KIB):
                title = f"256 MiB in pieces of {units.size(size)}, {call}, beside {name}"
                lost, rate = compute_lost(contender), share_of_link(contender)
                only = {"smallest": size, "largest": size}
                yield Target(f"{title}: compute lost", family, lost, 0.2, at_most=True, **only)
                yield Target(f"{title}: against the contiguous rate", family, rate, 0.85, **only)
    title = "few or large pieces on a busy GPU: time against `cudaMemcpyBatchAsync`"
    yield Target(title, "busy/wait", time_against("driver"), 1.2, at_most=True)


def bound_process_targets() -> Iterator[Target]:
    title = "pageable, 256 MiB, with `OMP_PROC_BIND=true`, against the unbound rate"
    yield Target(title, "binding", bound_against_unbound, 0.9)
    for form, bound in (("default", 0.9), ("async", 0.5)):
        title = f"pageable, {form} form, from 64 KiB, under `taskset` to one CPU"
        yield Target(title, f"binding/one_cpu/{form}", speed_against("baseline"), bound)


def neighbour_targets() -> Iterator[Target]:
    for way in WAYS:
        for family, case, limit in (
            ("urgent", "an urgent 256 KiB behind a plain 1 GiB", 150),
            ("background", "a plain 256 KiB behind a background 1 GiB", 400),
        ):
            yield Target(
                f"{case}, {way}",
                f"priority/{family}/{way}",
                microseconds,
                limit,
                at_most=True,
                smallest=GIB,
                bound_text=f"{limit} µs",
            )
        title = f"the rate of a background 1 GiB, {way}"
        yield Target(title, f"priority/bulk/{way}", speed_against("baseline"), 0.93, smallest=GIB)
    for way in WAYS:
        for form in ("default", "async"):
            title = f"CPU time, pageable {way}, {form} form, any size, with idle gaps"
            yield Target(title, f"cpu/{form}/{way}", cpu_time, 2.5, at_most=True)
        title = f"cores busy in 50,000 asynchronous pageable copies of 4 KiB, {way}"
        yield Target(title, f"cpu/loop/{way}", cores_busy, 2, at_most=True, smallest=128 * MIB)
        title = f"asynchronous 27 MiB copies queued before one blocks, {way}, beside pinned ones"
        yield Target(title, f"queue/{way}", calls_queued, 80, smallest=27 * MIB)
