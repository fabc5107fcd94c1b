"""Runs unmodified programs alone, under gpuferry-run and under its profiler, and prints tables.

It needs a GPU, PyTorch and Numba.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

IN_CPP = "large", "narrow", "small"
IN_PYTHON = "pytorch", "model", "numba"


@dataclass
class Samples:
    """Of several runs of one command."""

    by_case: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    totals: list[float] = field(default_factory=list)

    def add_run(self, *command: str | Path) -> None:
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        if done.returncode != 0:
            sys.exit(f"{command} failed:\n{done.stderr}")
        lines = [line.split("\t") for line in done.stdout.splitlines()]
        for case, seconds, calls in lines:
            self.by_case[case].append(float(seconds) / int(calls))
        self.totals.append(sum(float(seconds) for _, seconds, _ in lines))

    def median(self, case: str) -> float:
        return statistics.median(self.by_case[case])


def time_text(seconds: float) -> str:
    return f"{seconds * 1e6:.4g} µs" if abs(seconds) < 1e-3 else f"{seconds * 1e3:.4g} ms"


def compare(name: str, launcher: Path, program: Path, ported: Samples, rounds: int) -> str:
    """Prints the rows of one program's cases, and gives the row of its prediction."""
    script = sys.executable, Path(__file__).with_name("python_program.py")
    command = (program, name) if name in IN_CPP else (*script, name)
    alone, under, profiled = Samples(), Samples(), Samples()
    predicted = []
    with tempfile.NamedTemporaryFile(suffix=".json") as output:
        for _ in range(rounds):
            alone.add_run(*command)
            under.add_run(launcher, *command)
            profiled.add_run(launcher, "--output", output.name, *command)
            sites = json.loads(Path(output.name).read_text())["sites"]
            predicted.append(sum(site["saved_by_run"] for site in sites))
    for case in alone.by_case:
        plain, ours = alone.median(case), under.median(case)
        same = "C++," + case.partition(",")[2]
        share = f"{ported.median(same) / ours:.2f}" if same in ported.by_case else ""
        cells = case, time_text(plain), time_text(ours), f"{plain / ours:.3g}", share
        print(f"| {' | '.join(cells)} | {time_text(profiled.median(case))} |", flush=True)
    measured = statistics.median(alone.totals) - statistics.median(under.totals)
    return f"| {name} | {time_text(statistics.median(predicted))} | {time_text(measured)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("launcher", type=Path, help="the path of gpuferry-run")
    parser.add_argument("program", type=Path, help="the path of gpuferry_bench_run")
    parser.add_argument("--only", nargs="+", choices=IN_CPP + IN_PYTHON, default=IN_CPP + IN_PYTHON)
    parser.add_argument("--rounds", type=int, default=3, help="runs of each program in each way")
    given = parser.parse_args()
    ported = Samples()
    for _ in range(given.rounds):
        ported.add_run(given.program, "ported")
    print("| Case | Alone | gpuferry-run | Speed-up | Share of `gf::copy`'s rate | Profiled |")
    print("| --- | --: | --: | --: | --: | --: |")
    rows = [
        compare(name, given.launcher, given.program, ported, given.rounds) for name in given.only
    ]
    print("\n| Program | Predicted saving | Measured |\n| --- | --: | --: |", *rows, sep="\n")


if __name__ == "__main__":
    main()
