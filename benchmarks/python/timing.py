"""Times several ways of doing one job, and prints them as a row of a table."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

import torch

Job = Callable[[], Any]
OURS = "gpuferry"
HEADER = (
    "| Case | gpuferry | PyTorch's best way | Its time | Speed-up | The naive way | Target |\n"
    "| --- | --: | --- | --: | --: | --: | --- |"
)


def seconds_of(job: Job) -> float:
    """From the call to completion. Freeing its result is not counted."""
    torch.cuda.synchronize()
    start = time.perf_counter()
    result = job()
    torch.cuda.synchronize()
    taken = time.perf_counter() - start
    del result
    return taken


def rest() -> None:
    """Lets the threads of the last sample, which spin for a while, go to sleep."""
    time.sleep(0.03)


def medians(jobs: Mapping[str, Job], rounds: int, before: Job | None = None) -> dict[str, float]:
    """Of samples taken in turn, after a round in which each result is compared with the first."""
    expected = None
    for job in jobs.values():
        found = job()
        torch.cuda.synchronize()
        expected = found if expected is None else expected
        torch.testing.assert_close(found, expected, rtol=0, atol=0)
    del found, expected
    samples: dict[str, list[float]] = {name: [] for name in jobs}
    for nth in range(rounds):
        for name in reversed(list(jobs)) if nth % 2 else jobs:
            if before is not None:
                before()
            samples[name].append(seconds_of(jobs[name]))
    return {name: statistics.median(taken) for name, taken in samples.items()}


def time_text(seconds: float) -> str:
    value, unit = (seconds * 1e6, "µs") if seconds < 1e-3 else (seconds * 1e3, "ms")
    return f"{value:.3g} {unit}" if value < 999 else f"{value:,.0f} {unit}"


def report(
    case: str, times: Mapping[str, float], target: str = "", met: bool | None = None
) -> None:
    """The last way is the naive one. Unless `met` says, the target is to be no slower."""
    others = {name: taken for name, taken in times.items() if name != OURS}
    best = min(others, key=others.__getitem__)
    met = times[OURS] <= others[best] if met is None else met
    cells = (
        *(case, time_text(times[OURS]), best, time_text(others[best])),
        *(f"{others[best] / times[OURS]:.2f}", time_text([*others.values()][-1])),
        f"{target or 'No slower'}: {'met' if met else 'MISS'}",
    )
    print(f"| {' | '.join(cells)} |", flush=True)
