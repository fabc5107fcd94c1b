"""Uploads a mapped file of 2.5 GB beside KvikIO's pread, from the page cache and from the disk.

It needs KvikIO and CuPy. The file is made in the folder that TMPDIR names.
"""

import mmap
import os
import tempfile
from functools import partial

import cupy
import kvikio
import kvikio.defaults
import numpy as np
import torch
from timing import HEADER, OURS, Job, medians, report

import gpuferry as gf

BYTES = 2_500_000_000


def _by_mapping(file: int, into: torch.Tensor, mappings: list[mmap.mmap]) -> torch.Tensor:
    mappings.append(mmap.mmap(file, 0, access=mmap.ACCESS_READ))
    gf.copy(into, np.frombuffer(mappings[-1], np.uint8))
    return into


def _by_kvikio(name: str, into: torch.Tensor, threads: int) -> torch.Tensor:
    if kvikio.defaults.get("num_threads") != threads:
        kvikio.defaults.set("num_threads", threads)
    with kvikio.CuFile(name) as file:
        file.pread(cupy.asarray(into)).get()
    return into


def main() -> None:
    kvikio.defaults.set("compat_mode", kvikio.CompatMode.ON)
    empty = partial(torch.empty, BYTES, dtype=torch.uint8, device="cuda")
    mappings: list[mmap.mmap] = []
    with tempfile.NamedTemporaryFile() as file:
        file.write(gf.to(empty().random_(), "cpu").numpy().data)
        file.flush()
        os.fsync(file.fileno())

        def evict() -> None:
            mappings.clear()
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

        threads = len(os.sched_getaffinity(0))
        jobs: dict[str, Job] = {
            OURS: partial(_by_mapping, file.fileno(), empty(), mappings),
            f"KvikIO, {threads} threads": partial(_by_kvikio, file.name, empty(), threads),
        }
        print(HEADER.replace("PyTorch's best way", "Baseline"))
        report("In the page cache", medians(jobs, 5, mappings.clear))
        times = medians(jobs, 3, evict)
        report("On the disk", times, "0.95", 0.95 * times[OURS] <= min(times.values()))


if __name__ == "__main__":
    main()
