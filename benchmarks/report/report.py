#!/usr/bin/env python3
"""Prints the results of gpuferry_bench as Markdown tables."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import units
from measures import Figure, Target
from results import Result, Run, load
from targets import all_targets, faster_baseline


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def heading(run: Run) -> str:
    context = run.context
    hardware = (
        f"{context['gpu_count']} × {context['gpu']}; {context['cpu']}, {context['num_cpus']} CPUs; "
        f"CUDA runtime {context['cuda_runtime']}, driver {context['cuda_driver']}; "
        f"huge pages: {context['huge_pages']}; {context['date'][:10]}."
    )
    if run.modelled:
        return f"**Modelled: {context['modelled']}.**\n\n{hardware}"
    return hardware


def case_title(run: Run, target: Target, figure: Figure) -> str:
    """Names the worst case wherever the target spans more than one."""
    worst = []
    if figure.case.family != target.family:
        worst.append(figure.case.family.removeprefix(f"{target.family}/"))
    if len({case.size for case in target.cases(run)}) > 1:
        worst.append(units.size(figure.case.size))
    notes = [f"worst: {', '.join(worst)}"] if worst else []
    if figure.case.label:
        notes.append(figure.case.label)
    return f"{target.title} ({'; '.join(notes)})" if notes else target.title


def verdict(run: Run, target: Target, figure: Figure) -> str:
    if run.modelled:
        return "modelled"
    if any(
        name.startswith(f"{target.family}/") and not message.startswith("skipped")
        for name, message in run.problems.items()
    ):
        return "**FAILED**"
    if target.met_by(figure):
        return "met"
    return "no huge pages" if target.needs_huge_pages and not run.huge_pages else "**MISS**"


def summary(run: Run) -> str:
    targets = list(all_targets())
    rows = [
        (
            case_title(run, target, figure),
            figure.library,
            figure.baseline,
            figure.shown,
            target.describe(),
            verdict(run, target, figure),
        )
        for target in targets
        if (figure := target.worst(run))
    ]
    parts = [table(("Case", "gpuferry", "Baseline", "Ratio", "Target", "Result"), rows)]
    parts.append("Medians. The baseline is `cudaMemcpyAsync` unless the case names another.")
    if len(rows) < len(targets):
        parts.append(
            f"This run has no figure for {len(targets) - len(rows)} of {len(targets)} targets."
        )
    return "\n\n".join(parts)


def detail_row(case: Result) -> dict[str, str]:
    counters = case.counters
    row = {"Size": units.size(case.size)}
    if "staging_bytes" in counters:
        return row | {"Staging": units.size(counters["staging_bytes"])}
    moved = case.size * (2 if case.family.startswith("both/") else 1)
    for key, name in (("library", "gpuferry"), ("baseline", "Baseline")):
        row[name] = units.rate(moved, counters[f"{key}_s"])
        row[f"{name} call"] = units.duration(counters[f"{key}_call_s"])
        row[f"{name} complete"] = units.duration(counters[f"{key}_s"])
    row["Ratio"] = units.number(units.ratio(counters["baseline_s"], counters["library_s"]))
    return row


def is_scattered(case: Result) -> bool:
    return case.family.startswith(("batch/", "strided/"))


def scattered_row(case: Result) -> dict[str, str]:
    """One line for a batch or a strided copy, with times in microseconds."""
    counters = case.counters
    row = {"Count": f"{counters['count']:.0f}"} if "count" in counters else {}
    row |= {"Size": units.size(case.size), "Engine": case.label}
    for key in ("library", "library_call", "prefer", "never", "loop", "driver", "pinned"):
        if f"{key}_s" in counters:
            name = {"library": "gpuferry", "library_call": "call"}.get(key, key)
            row[name] = units.number(counters[f"{key}_s"] * 1e6)
    if "memory_bytes" in counters:
        row["Time per piece"] = units.nanoseconds(counters["library_s"] / counters["count"])
        row["Memory per piece"] = units.fractional_bytes(
            counters["memory_bytes"] / counters["count"]
        )
    else:
        theirs = counters["pinned_s"] if "pinned_s" in counters else faster_baseline(case)
        row["Ratio"] = units.number(units.ratio(theirs, counters["library_s"]))
    return row


def scaling_row(case: Result) -> dict[str, str]:
    """One line for a count of items, with the times for all of them in microseconds."""
    counters = case.counters
    row = {"Count": f"{counters['count']:.0f}", "Size": units.size(case.size)}
    for key in ("library", "baseline", "library_release", "baseline_release"):
        if f"{key}_s" in counters:
            name = key.replace("library", "gpuferry").replace("_", " ")
            row[name] = units.number(counters[f"{key}_s"] * 1e6)
    return row


def ranks_row(case: Result) -> dict[str, str]:
    """One line for a call between ranks, with times in microseconds."""
    counters = case.counters
    row = {"Size": units.size(case.size), "Transport": case.label.rpartition("; ")[2]}
    if case.family.startswith("mpi/aware/"):
        return row | times_row(case)
    for key in ("library", "staged", "window", "baseline", "host"):
        row[{"library": "gpuferry"}.get(key, key)] = units.number(counters[f"{key}_s"] * 1e6)
    row["Ratio"] = units.number(units.ratio(counters["baseline_s"], counters["library_s"]))
    return row


def times_row(case: Result) -> dict[str, str]:
    """One line with every time that the case measured, in microseconds."""
    row = {"Count": f"{case.counters['count']:.0f}"} if "count" in case.counters else {}
    row["Size"] = units.size(case.size)
    for key, seconds in case.counters.items():
        if key.endswith("_s") and not key.endswith("_call_s"):
            name = key.removesuffix("_s").replace("library", "gpuferry").replace("_", " ")
            row[name] = units.number(seconds * 1e6)
    return row


def section_of(case: Result) -> str:
    """The family, less a last part that only gives the count."""
    counted = "count" in case.counters and not case.family.startswith("busy/lost/")
    return case.family.rsplit("/", 1)[0] if counted else case.family


def detail(run: Run) -> str:
    sections = []
    for family, group in groupby(run.results, key=section_of):
        cases = list(group)
        row_of, note = detail_row, cases[0].label
        if is_scattered(cases[0]):
            row_of, note = scattered_row, "µs"
        elif family.startswith("scaling/") and "count" in cases[0].counters:
            row_of, note = scaling_row, "µs"
        elif family.startswith(("busy/", "cpu/", "priority/", "queue/")):
            row_of, note = times_row, "µs"
        elif family.startswith("mpi/"):
            row_of, note = ranks_row, f"µs, {note.partition('; ')[0]}"
        title = ", ".join(filter(None, [f"`{family}`", note, "modelled" if run.modelled else ""]))
        rows = [row_of(case) for case in cases]
        sections.append(f"### {title}\n\n{table(list(rows[0]), [list(r.values()) for r in rows])}")
    return "\n\n".join(sections)


def render(run: Run, with_detail: bool) -> str:
    parts = [heading(run), summary(run)]
    if run.problems:
        parts.append("\n".join(f"- `{name}`: {why}" for name, why in run.problems.items()))
    if with_detail:
        parts.append(detail(run))
    return "\n\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="files written by --benchmark_out")
    parser.add_argument("--detail", action="store_true", help="add every size of every benchmark")
    arguments = parser.parse_args()
    try:
        run = load(*arguments.results)
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"cannot read the results of gpuferry_bench: {error!r}")
    print(render(run, arguments.detail))


if __name__ == "__main__":
    main()
