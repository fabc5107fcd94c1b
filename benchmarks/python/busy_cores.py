"""Pageable copies on a host whose cores have other work."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing import get_context
from threading import Barrier
from typing import Any

import torch
from timing import OURS, Job, report, seconds_of

import gpuferry as gf

Times = dict[str, float]
PROCESSES = 8


def _cases() -> Iterator[tuple[int, str, dict[str, Job]]]:
    """Each with its size in MiB, its name, and ways that have been checked."""
    for mib in 1, 4, 16, 64, 256:
        for direction, source, target in ("up", "cpu", "cuda"), ("down", "cuda", "cpu"):
            src = gf.to(torch.rand(mib << 18, device="cuda"), source)
            dst = gf.to(torch.zeros(mib << 18, device="cuda"), target)
            gf.explain(dst, src)  # It sets staging up.
            gf.copy(dst, src)
            if not torch.equal(gf.to(dst, "cuda"), gf.to(src, "cuda")):
                raise SystemExit(f"wrong bytes: {mib} MiB {direction}")
            jobs: dict[str, Job] = {
                OURS: partial(gf.copy, dst, src),
                "`copy_`": partial(dst.copy_, src),
            }
            yield mib, f"{mib} MiB {direction}", jobs


def _means(mib: int, jobs: dict[str, Job], before_run: Job, before_copy: Job) -> Times:
    """The mean of a run has its share of the stalls, which a median of single copies hides."""
    samples: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(3):
        for name, job in jobs.items():
            before_run()
            run = []
            for _ in range(min(max(2, 256 // mib), 24)):
                before_copy()
                run.append(seconds_of(job))
            samples[name].append(statistics.mean(run))
    return {name: statistics.median(taken) for name, taken in samples.items()}


def _nothing() -> None:
    pass


def _report(case: str, times: Times, least: float) -> None:
    report(case, times, f"{least} times as fast", times["`copy_`"] >= least * times[OURS])


def _alone(load: str, before_copy: Job) -> None:
    for mib, case, jobs in _cases():
        _report(
            f"{case}, {load}", _means(mib, jobs, _nothing, before_copy), 1.5 if mib >= 64 else 0.9
        )


@contextmanager
def _every_core_busy() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            spinning = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(spinning.kill)
        yield


def loaded() -> None:
    with _every_core_busy():
        _alone("every core busy", _nothing)


def after_openmp() -> None:
    values = torch.zeros(1 << 20)

    def parallel_loop() -> None:
        time.sleep(0.001)
        values.add_(1)  # Its threads then spin for milliseconds.

    _alone("just after an OpenMP loop", parallel_loop)


def _in_step(barrier: Barrier) -> dict[str, Times]:
    wait: Callable[[], Any] = partial(barrier.wait, 60)
    return {case: _means(mib, jobs, wait, _nothing) for mib, case, jobs in _cases()}


def processes() -> None:
    spawning = get_context("spawn")
    with spawning.Manager() as manager, ProcessPoolExecutor(PROCESSES, spawning) as pool:
        results = list(pool.map(_in_step, [manager.Barrier(PROCESSES)] * PROCESSES))
    for case, ways in results[0].items():
        times = {name: statistics.mean(each[case][name] for each in results) for name in ways}
        _report(f"{case}, {PROCESSES} processes at once", times, 0.9)
