"""Prints how long one small file takes to compile with gpuferry, in each form, and with Thrust."""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


@dataclass(frozen=True)
class Case:
    name: str
    source: Path
    flags: tuple[str, ...] = ()


CASES = (
    Case("thrust/device_vector.h, only included", HERE / "with_thrust.cpp"),
    Case("gpuferry.hpp and a copy, compiled form", HERE / "with_gpuferry.cpp",
         ("-DGPUFERRY_COMPILED",)),
    Case("gpuferry.hpp and a copy, header-only", HERE / "with_gpuferry.cpp"),
    Case("gpuferry.cpp, once for the compiled form", ROOT / "src/gpuferry.cpp"),
)


def cpu_seconds(command: list[str]) -> float:
    """Runs a compiler. Its CPU time depends less on other load than the time on the clock."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compilers(nvcc: str) -> dict[str, list[str]]:
    """The command of each compiler, by its heading."""
    host = os.environ.get("CXX", "g++")
    include = Path(nvcc).resolve().parent.parent / "include"
    return {
        Path(host).name: [host, "-isystem", str(include), "-isystem", str(include / "cccl")],
        "nvcc": [nvcc, "-ccbin", host, "-x", "cu"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run compile-time", description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="how many to take the median of")
    parser.add_argument("--against", metavar="COMMIT",
                        help="also compile with that commit's headers, in the same rounds")
    options = parser.parse_args()
    runs = options.runs
    if runs < 1:
        parser.error("--runs must be at least 1")
    nvcc = shutil.which("nvcc") or sys.exit("nvcc was not found; set CUDA_PATH")

    commands = compilers(nvcc)
    print(f"| CPU seconds at -O2, median of {runs} | {' | '.join(commands)} |")
    print("| --- |" + " ---: |" * len(commands))
    with tempfile.TemporaryDirectory() as folder:
        cases = list(CASES)
        if options.against:
            archive = subprocess.run(["git", "-C", ROOT, "archive", options.against, "include"],
                                     check=True, stdout=subprocess.PIPE).stdout
            subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
            cases.append(Case(f"header-only at {options.against}", HERE / "with_gpuferry.cpp",
                              (f"-I{folder}/include",)))
        seconds = {(case, name): [] for case in cases for name in commands}
        for _ in range(runs):
            for (case, name), found in seconds.items():
                found.append(cpu_seconds([
                    *commands[name], "-std=c++20", "-O2", *case.flags, f"-I{ROOT / 'include'}",
                    "-c", str(case.source), "-o", f"{folder}/case.o"]))
        for case in cases:
            medians = (statistics.median(seconds[case, name]) for name in commands)
            print(f"| {case.name} | {' | '.join(f'{m:.2f}' for m in medians)} |")


if __name__ == "__main__":
    main()
