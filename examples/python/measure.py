"""Times pageable transfers by PyTorch's and CuPy's own calls and by gpuferry, as a Markdown table.

Both move the same bytes between the same arrays, in turn. A figure is the median time from the call
to completion, Python's overhead included.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import ferry
import frameworks

Copy = Callable[[Any, Any], object]


def median_seconds(
    contenders: list[Copy], dst: Any, src: Any, wait: Callable[[], object], samples: int
) -> list[float]:
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(samples):
        for copy, taken in zip(contenders, times):
            start = time.perf_counter()
            copy(dst, src)
            wait()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def rows(framework: frameworks.Framework, mib: int, samples: int) -> Iterator[str]:
    source = np.random.default_rng(mib).random(mib << 18, dtype=np.float32)
    sink = np.empty_like(source)

    # Each of ours is verified against the framework's opposite call, which also warms both up.
    for up, down in (framework.upload, ferry.copy), (ferry.copy, framework.download):
        tensor = framework.zeros(source.shape)
        sink.fill(-1)
        up(tensor, source)
        down(sink, tensor)
        framework.synchronize()
        if not np.array_equal(sink, source):
            raise RuntimeError(f"{mib} MiB came back wrong with {framework.name}")

    for way, own, dst, src in (
        ("up", framework.upload, tensor, source),
        ("down", framework.download, sink, tensor),
    ):
        ours, theirs = median_seconds([ferry.copy, own], dst, src, framework.synchronize, samples)
        rates = " | ".join(f"{source.nbytes / taken / 1e9:.1f} GB/s" for taken in (ours, theirs))
        yield f"| {framework.name} | pageable {way}, {mib} MiB | {rates} | {theirs / ours:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, nargs="+", default=[1, 16, 256, 1024], help="the sizes")
    parser.add_argument("--samples", type=int, default=15)
    arguments = parser.parse_args()
    if min(*arguments.mib, arguments.samples) < 1:
        parser.error("sizes and samples must be at least 1")

    found = frameworks.available()
    print("| Framework | Case | gpuferry | Its own call | Ratio |")
    print("| --- | --- | --- | --- | --- |")
    for framework in found:
        for mib in arguments.mib:
            for row in rows(framework, mib, arguments.samples):
                print(row, flush=True)


if __name__ == "__main__":
    main()
