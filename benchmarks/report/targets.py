"""The speed targets, and how a run is held against them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import units
from layout_targets import layout_targets
from measures import Figure, Measure, Target, each, ratio_figure, speed_against
from overlap_targets import bound_process_targets, busy_gpu_targets, neighbour_targets
from results import GIB, KIB, MIB, Result


@each
def times_faster(case: Result) -> Figure:
    ours, theirs = case.counters["library_s"], case.counters["baseline_s"]
    return ratio_figure(
        units.duration(ours), units.duration(theirs), units.ratio(theirs, ours), case
    )


@each
def time_per_copy(case: Result) -> Figure:
    copies = case.size / (4 * KIB)
    ours, theirs = case.counters["library_s"] / copies, case.counters["baseline_s"] / copies
    return ratio_figure(
        units.duration(ours), units.duration(theirs), units.ratio(ours, theirs), case
    )


@each
def call_share(case: Result) -> Figure:
    call, whole = case.counters["library_call_s"], case.counters["library_s"]
    return ratio_figure(units.duration(call), units.duration(whole), units.ratio(call, whole), case)


@each
def heap_allocations(case: Result) -> Figure:
    count = case.counters["library_heap"]
    return Figure(f"{count:.0f}", "", count, "", case)


@each
def staging_held(case: Result) -> Figure:
    held = case.counters["staging_bytes"]
    return Figure(units.size(held), "", held, "", case)


def staging_growth(cases: list[Result]) -> list[Figure]:
    """Staging at 1 GiB over staging at 256 MiB, both far larger than a ring."""
    held = {(case.family, case.size): case.counters["staging_bytes"] for case in cases}
    figures = []
    for case in cases:
        if case.size == GIB and (case.family, 256 * MIB) in held:
            large, small = held[case.family, GIB], held[case.family, 256 * MIB]
            growth = units.ratio(large, small)
            figures.append(ratio_figure(units.size(large), units.size(small), growth, case))
    return figures


def faster_baseline(case: Result) -> float:
    """Seconds for the faster of a loop and the driver's batch or 2D call, where there is one."""
    return min(case.counters[key] for key in ("loop_s", "driver_s") if key in case.counters)


@each
def against_faster_baseline(case: Result) -> Figure:
    ours, theirs = case.counters["library_s"], faster_baseline(case)
    return ratio_figure(
        units.duration(ours), units.duration(theirs), units.ratio(theirs, ours), case
    )


def spread_per_piece(counter: str, show: Callable[[float], str]) -> Measure:
    """The counter per piece at 1,000,000 and at 100,000 pieces: the larger over the smaller."""

    def measure(cases: list[Result]) -> list[Figure]:
        by_family = {case.family: case for case in cases}
        figures = []
        for family, large in by_family.items():
            small = by_family.get(family.rsplit("/", 1)[0] + "/100000x")
            if small and large.counters["count"] == 1_000_000:
                costs = [case.counters[counter] / case.counters["count"] for case in (large, small)]
                spread = units.ratio(max(costs), min(costs))
                figures.append(ratio_figure(show(costs[0]), show(costs[1]), spread, large))
        return figures

    return measure


def contiguous_targets() -> Iterator[Target]:
    speed = speed_against("baseline")
    ways = ("up", "down")
    pageable = [
        (f"pageable {way}, {form} form", f"pageable/{form}/{way}")
        for form in ("default", "async")
        for way in ways
    ]

    for way in ways:
        yield Target(f"pinned {way}, 1 MiB and more", f"pinned/{way}", speed, 0.98, smallest=MIB)

    for family, operands in (
        ("buffers", "buffers on a `gf::stream`"),
        ("raw_stream", "buffers on a raw stream"),
        ("foreign", "foreign pointers on a raw stream"),
    ):
        title = f"run of 4 KiB copies, time of each: {operands}"
        yield Target(title, f"small_copies/{family}", time_per_copy, 1.15, at_most=True)
    title = "run of 4 KiB copies: heap allocations"
    yield Target(title, "small_copies", heap_allocations, 0, at_most=True)

    for title, family in pageable:
        yield Target(f"{title}, 1 GiB", family, speed, 4, smallest=GIB, largest=GIB)
        title = f"{title}, 1 GiB, against the pinned rate"
        yield Target(title, family, speed_against("pinned"), 0.85, smallest=GIB, largest=GIB)
    for title, family in pageable:
        yield Target(f"{title}, 16 MiB", family, speed, 2, smallest=16 * MIB, largest=16 * MIB)
    for way in ways:
        title = f"pageable {way}, default form, every size from 64 B"
        yield Target(title, f"pageable/default/{way}", speed, 0.9)

    yield Target("1 GiB from a freshly mapped file", "cold/mapped_file", speed, 3, smallest=GIB)
    yield Target("1 GiB into memory never touched", "cold/untouched", speed, 3, smallest=GIB)

    for way in ways:
        title = f"pageable {way}, async form, 1 GiB: the call against the whole transfer"
        family = f"pageable/async/{way}"
        yield Target(title, family, call_share, 0.05, at_most=True, smallest=GIB, largest=GIB)

    for buffer, family, bound in (
        ("kept", "host_staged", 1.6),
        ("fresh", "host_staged_vs_fresh", 20),
    ):
        title = f"`host_staged`, 64 MiB and more, against a {buffer} pinned buffer"
        yield Target(title, f"device/{family}", speed, bound, smallest=64 * MIB)

    title = "first allocation of 1 GiB pinned, against `cudaHostAlloc`"
    yield Target(
        title, "allocation/first", times_faster, 5, smallest=GIB, largest=GIB, needs_huge_pages=True
    )

    title = "staging memory for one copy"
    yield Target(title, "staging", staging_held, 128 * MIB, at_most=True, bound_text="128 MiB")
    title = "staging memory at 1 GiB, against that at 256 MiB"
    yield Target(title, "staging", staging_growth, 1, at_most=True)


def scattered_targets() -> Iterator[Target]:
    trips = {
        "up": "pinned up",
        "down": "pinned down",
        "local": "on one GPU",
        "pageable_up": "pageable up",
        "pageable_down": "pageable down",
    }
    faster = against_faster_baseline

    pages = "4,096 scattered pieces of 4 KiB"
    for trip, bound in (("up", 10), ("down", 4), ("local", 50)):
        title = f"{pages}, {trips[trip]}, against `cudaMemcpyBatchAsync`"
        yield Target(title, f"batch/pages/{trip}", faster, bound, smallest=16 * MIB)
    for trip in ("up", "down"):
        title = f"{pages}, prepared, {trips[trip]}, against the contiguous rate"
        pinned = speed_against("pinned")
        yield Target(title, f"batch/prepared/{trip}", pinned, 0.8, smallest=16 * MIB)
    for trip in ("pageable_up", "pageable_down"):
        title = f"{pages}, {trips[trip]}, against a loop"
        yield Target(title, f"batch/pages/{trip}", faster, 5, smallest=16 * MIB)

    for column, name, times in (
        ("up", trips["up"], 10),
        ("down", trips["down"], 5),
        ("scatter", "on one GPU from packed rows", 2.5),
        ("gather", "on one GPU to packed rows", 2.5),
        ("local", "on one GPU with that pitch on both sides", 2.5),
    ):
        title = f"262,144 rows of 4 B at pitch 2,048, {name}, against `cudaMemcpy2DAsync`"
        yield Target(title, f"strided/column/{column}", faster, times, smallest=MIB)

    for family, unit, call in (("batch", "pieces", "batch"), ("strided", "rows", "2D")):
        for trip, name in trips.items():
            title = f"{unit} of any size and count, {name}, against a loop or the {call} call"
            yield Target(title, f"{family}/sweep/{trip}", faster, 0.9)

    for cost, measure in (
        ("time", spread_per_piece("library_s", units.nanoseconds)),
        ("memory", spread_per_piece("memory_bytes", units.fractional_bytes)),
    ):
        title = f"{cost} per piece at 1,000,000 pieces, against that at 100,000"
        yield Target(title, "batch/many", measure, 1.5, at_most=True)


def growth_per_item(ours: str, theirs: str | None = None, items: int = 1) -> Measure:
    """The time for so many items at the largest count, over that at the smallest."""

    def measure(cases: list[Result]) -> list[Figure]:
        by_count = {int(case.counters["count"]): case for case in cases}
        if len(by_count) < 2:
            return []
        counts = min(by_count), max(by_count)

        def costs_of(contender: str) -> tuple[str, float]:
            costs = [by_count[n].counters[f"{contender}_s"] * items / n for n in counts]
            shown = (f"{units.short_duration(cost)} at {n:,}" for cost, n in zip(costs, counts))
            return "; ".join(shown), units.ratio(costs[1], costs[0])

        library, growth = costs_of(ours)
        baseline = ""
        if theirs:
            plain, plain_growth = costs_of(theirs)
            baseline = f"{plain} (ratio {units.number(plain_growth)})"
        large = by_count[counts[1]]
        both = replace(large, family=large.family.rsplit("/", 1)[0])
        return [ratio_figure(library, baseline, growth, both)]

    return measure


def speed_with_idle_staging(cases: list[Result]) -> list[Figure]:
    """Also says how full the streams left the budget, and what the first upload then reached."""

    def labelled(case: Result) -> Result:
        held = units.size(case.counters["idle_bytes"])
        first = units.rate(case.size, case.counters["first_s"])
        stalled = int(case.counters["stalled"])
        return replace(case, label=f"{stalled} streams, {held} idle; first upload {first}")

    return speed_against("baseline")([labelled(case) for case in cases])


def scaling_targets() -> Iterator[Target]:
    beside_baseline = growth_per_item("library", "baseline")
    for title, family, measure in (
        ("allocating a pool buffer, beside `cudaMallocAsync`", "pool", beside_baseline),
        (
            "releasing a pool buffer, beside `cudaFreeAsync`",
            "pool",
            growth_per_item("library_release", "baseline_release"),
        ),
        ("allocating a pinned buffer from the cache", "pinned_cache", growth_per_item("library")),
        ("a stream with one 64 KiB pageable upload, async form", "streams", beside_baseline),
        (
            "`explain` of a transpose within one array, per million elements, beside a flat copy",
            "overlap/transpose",
            growth_per_item("library", "baseline", items=1_000_000),
        ),
        (
            "`explain_batch` within one buffer, per piece, beside a flat copy",
            "overlap/pieces",
            beside_baseline,
        ),
        ("`explain_blocks`, per interleaved layer", "overlap/layers", growth_per_item("library")),
        (
            "refusing a batch of columns that overlap, per column",
            "overlap/refused_columns",
            growth_per_item("library"),
        ),
    ):
        title = f"time at ten times the count: {title}"
        yield Target(title, f"scaling/{family}", measure, 2, at_most=True)

    title = "a batch of transposed pairs, against a loop of copies"
    yield Target(title, "scaling/transposed_pairs", speed_against("baseline"), 1)

    title = "idle staging gives way: pageable up, 1 GiB, after stalled streams, against `trim`"
    yield Target(title, "scaling/idle_staging", speed_with_idle_staging, 0.9, smallest=GIB)


def without_transport(measure: Measure) -> Measure:
    """For a contender other than the one whose transport ends the label."""
    return lambda cases: measure(
        [replace(case, label=case.label.partition("; ")[0]) for case in cases]
    )


@each
def against_quicker_setting(case: Result) -> Figure:
    ours = case.counters["automatic_s"]
    best = min(case.counters["forced_s"], case.counters["unaware_s"])
    return ratio_figure(units.duration(ours), units.duration(best), units.ratio(ours, best), case)


def mpi_targets() -> Iterator[Target]:
    def at(size: int, title: str, call: str, measure: Measure, bound: float) -> Target:
        return Target(f"MPI {title}", f"mpi/{call}", measure, bound, smallest=size, largest=size)

    by_hand = "against staging by hand"
    title = f"`send` and `recv`, 256 MiB, {by_hand}"
    yield at(256 * MIB, title, "send", speed_against("baseline"), 20)
    title = f"`send` and `recv`, 256 MiB of pool memory, {by_hand}"
    yield at(256 * MIB, title, "send", speed_against("baseline", "window"), 20)
    title = "`send` and `recv`, 256 MiB, IPC off, against MPI from host to host"
    yield at(256 * MIB, title, "send", without_transport(speed_against("host", "staged")), 0.9)
    yield at(GIB, f"`all_reduce`, 1 GiB of float32, {by_hand}", "all_reduce", times_faster, 3)
    names = {"send": "`send` and `recv`", "nonblocking": "`isend` and `irecv`"}
    for call in ("send", "nonblocking", "sendrecv", "broadcast", "all_gather", "all_reduce"):
        title = f"{names.get(call, f'`{call}`')}, 16,000 floats, {by_hand}"
        yield at(64_000, title, call, times_faster, 0.9)
    for call in ("send", "all_reduce"):
        for memory in ("cuda_malloc", "plain", "pool"):
            title = f"CUDA-aware MPI, `{call}`, {memory}: time against the quicker setting"
            family = f"mpi/aware/{call}/{memory}"
            yield Target(title, family, against_quicker_setting, 1.6, at_most=True)


def all_targets() -> Iterator[Target]:
    yield from contiguous_targets()
    yield from scattered_targets()
    yield from layout_targets()
    yield from scaling_targets()
    yield from busy_gpu_targets()
    yield from neighbour_targets()
    yield from bound_process_targets()
    yield from mpi_targets()
