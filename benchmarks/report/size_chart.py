"""Draws the rate of pageable copies against their size. It needs Matplotlib."""

import argparse
from pathlib import Path

import matplotlib
import units
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from results import GIB, KIB, MIB, Run, load

LINES = (
    ("pinned", "baseline_s", "cudaMemcpyAsync, pinned", {"color": "#9aa0a6", "linestyle": "--"}),
    ("pageable/default", "library_s", "gpuferry, pageable", {"color": "#1f77b4", "marker": "."}),
    (
        "pageable/default",
        "baseline_s",
        "cudaMemcpyAsync, pageable",
        {"color": "#5f6368", "marker": "."},
    ),
)
TICKS = 4 * KIB, 256 * KIB, 16 * MIB, GIB


def draw(axes: Axes, run: Run, way: str) -> None:
    for family, counter, label, style in LINES:
        cases = [
            each
            for each in run.results
            if each.family == f"{family}/{way}" and each.size >= TICKS[0]
        ]
        rates = [each.size / each.counters[counter] / 1e9 for each in cases]
        axes.plot([each.size for each in cases], rates, label=label, **style)
    axes.set_xscale("log", base=2)
    axes.set_xticks(TICKS, map(units.size, TICKS))
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the file written by --benchmark_out")
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    given = parser.parse_args()
    run = load(given.results)
    matplotlib.rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    up, down = figure.subplots(1, 2, sharey=True)
    draw(up, run, "up")
    draw(down, run, "down")
    machine = "modelled" if run.modelled else run.context["gpu"]
    up.set(title=f"Host to device ({machine})", ylabel="GB/s")
    down.set(title="Device to host")
    figure.legend(handles=up.lines, loc="outside lower center", ncols=len(LINES), frameon=False)
    figure.savefig(given.chart, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))


if __name__ == "__main__":
    main()
