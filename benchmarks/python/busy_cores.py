"""Pageable copies while another process spins on every core."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from timing import OURS, Job, medians, report

import gpuferry as gf


@contextmanager
def _every_core_busy() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            spinning = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(spinning.kill)
        yield


def _repeating(call: Callable[[Any, Any], Any], dst: Any, src: Any, count: int) -> Job:
    """A sample of many copies has its share of the stalls, which a median of single ones hides."""

    def job() -> Any:
        for _ in range(count):
            call(dst, src)
        return dst

    return job


def loaded() -> None:
    for mib in 4, 16, 64, 256:
        count = max(2, 128 // mib)
        for direction, source, target in ("up", "cpu", "cuda"), ("down", "cuda", "cpu"):
            src = torch.rand(mib << 18, device="cuda").to(source)
            jobs = {
                name: _repeating(call, torch.zeros_like(src, device=target), src, count)
                for name, call in {OURS: gf.copy, "`copy_`": torch.Tensor.copy_}.items()
            }
            with _every_core_busy():
                times = {name: taken / count for name, taken in medians(jobs, 5).items()}
            least = 1.5 if mib >= 64 else 0.9
            met = times["`copy_`"] >= least * times[OURS]
            report(f"{mib} MiB {direction}, every core busy", times, f"{least} times as fast", met)
