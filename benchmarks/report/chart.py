#!/usr/bin/env python3
"""Draws the headline results of gpuferry_bench as an SVG bar chart."""

import argparse
import sys
import xml.etree.ElementTree as xml
from dataclasses import dataclass
from pathlib import Path

import units
from results import GIB, MIB, Run, load
from targets import faster_baseline

HEADLINES = (
    ("Pinned memory up, 1 GiB", "pinned/up", GIB),
    ("std::vector up, 1 GiB", "pageable/default/up", GIB),
    ("std::vector down, 1 GiB", "pageable/default/down", GIB),
    ("GPU memory through the host, 64 MiB", "device/host_staged", 64 * MIB),
    ("4,096 scattered pieces of 4 KiB, up", "batch/pages/up", 16 * MIB),
    ("A column of 262,144 floats, up", "strided/column/up", MIB),
)

WIDTH, LEFT, LONGEST_BAR = 760, 270, 400
TOP, ROW, BAR = 44, 44, 15
SERIES = (("gpuferry", "#1f77b4"), ("Plain CUDA", "#9aa0a6"))


@dataclass(frozen=True)
class Row:
    title: str
    rates: tuple[float, float]
    """In GB/s, in the order of SERIES."""


def rows_of(run: Run) -> list[Row]:
    """Each headline at its own size, or at the nearest smaller one, which the title then names."""
    rows = []
    for title, family, size in HEADLINES:
        cases = [
            case
            for case in run.results
            if f"{case.family}/".startswith(f"{family}/") and case.size <= size
        ]
        if case := max(cases, key=lambda case: case.size, default=None):
            baseline = case.counters.get("baseline_s") or faster_baseline(case)
            ours, theirs = (case.size / time / 1e9 for time in (case.counters["library_s"], baseline))
            named = title if case.size == size else f"{family}, {units.size(case.size)}"
            rows.append(Row(named, (ours, theirs)))
    return rows


def draw(run: Run) -> str:
    rows = rows_of(run)
    if not rows:
        raise ValueError("the run has none of the headline cases")
    height = TOP + ROW * len(rows)
    svg = xml.Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "font-size": "13"},
        viewBox=f"0 0 {WIDTH} {height}",
    )

    def box(x: float, y: float, width: float, tall: float, colour: str) -> None:
        place = {"x": x, "y": y, "width": width, "height": tall}
        xml.SubElement(svg, "rect", {key: f"{value:.1f}" for key, value in place.items()}, fill=colour)

    def text(x: float, y: float, words: str, anchor: str = "start") -> None:
        xml.SubElement(svg, "text", {"text-anchor": anchor}, x=f"{x:.1f}", y=f"{y:.1f}").text = words

    box(0, 0, WIDTH, height, "white")
    text(LEFT - 10, 24, "Modelled, not measured" if run.modelled else run.context["gpu"], "end")
    for index, (name, colour) in enumerate(SERIES):
        box(LEFT + 110 * index, 13, 12, 12, colour)
        text(LEFT + 110 * index + 18, 24, name)

    scale = LONGEST_BAR / max(rate for row in rows for rate in row.rates)
    for number, row in enumerate(rows):
        top = TOP + ROW * number
        text(LEFT - 10, top + BAR + 4, row.title, "end")
        for index, (rate, (_, colour)) in enumerate(zip(row.rates, SERIES)):
            y = top + (BAR + 1) * index
            box(LEFT, y, rate * scale, BAR, colour)
            text(LEFT + rate * scale + 6, y + BAR - 3, f"{units.number(rate)} GB/s")
    xml.indent(svg)
    return xml.tostring(svg, encoding="unicode")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the file written by --benchmark_out")
    try:
        print(draw(load(parser.parse_args().results)))
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"no chart can be drawn: {error!r}")


if __name__ == "__main__":
    main()
