"""What a target is, and the measures that several groups of targets share."""

from collections.abc import Callable
from dataclasses import dataclass

import units
from results import Result, Run


@dataclass(frozen=True)
class Figure:
    library: str
    baseline: str
    value: float
    """What the target bounds."""
    shown: str
    case: Result


Measure = Callable[[list[Result]], list[Figure]]


@dataclass(frozen=True)
class Target:
    title: str
    family: str
    """A family of benchmarks, or the first parts of several families' names."""
    measure: Measure
    bound: float
    at_most: bool = False
    smallest: int = 0
    largest: int = 2**63
    bound_text: str = ""
    needs_huge_pages: bool = False

    def worst(self, run: Run) -> Figure | None:
        """The least favourable figure, or None if the run has none for this target."""
        figures = self.measure(self.cases(run))
        choose = max if self.at_most else min
        return choose(figures, key=lambda figure: figure.value, default=None)

    def cases(self, run: Run) -> list[Result]:
        return [
            result
            for result in run.results
            if f"{result.family}/".startswith(f"{self.family}/")
            and self.smallest <= result.size <= self.largest
        ]

    def met_by(self, figure: Figure) -> bool:
        return figure.value <= self.bound if self.at_most else figure.value >= self.bound

    def describe(self) -> str:
        return f"{'≤' if self.at_most else '≥'} {self.bound_text or format(self.bound, 'g')}"


def ratio_figure(library: str, baseline: str, value: float, case: Result) -> Figure:
    return Figure(library, baseline, value, units.number(value), case)


def each(measure_one: Callable[[Result], Figure]) -> Measure:
    return lambda cases: [measure_one(case) for case in cases]


def speed_against(reference: str, contender: str = "library") -> Measure:
    def measure(case: Result) -> Figure:
        ours, theirs = case.counters[f"{contender}_s"], case.counters[f"{reference}_s"]
        rates = units.rate(case.size, ours), units.rate(case.size, theirs)
        return ratio_figure(*rates, units.ratio(theirs, ours), case)

    return each(measure)


def time_against(reference: str, contender: str = "library") -> Measure:
    def measure(case: Result) -> Figure:
        ours, theirs = case.counters[f"{contender}_s"], case.counters[f"{reference}_s"]
        times = units.duration(ours), units.duration(theirs)
        return ratio_figure(*times, units.ratio(ours, theirs), case)

    return each(measure)
