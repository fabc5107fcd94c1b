"""all_reduce between two ranks, beside staging by hand with mpi4py.

mpiexec -n 2 python3 -m mpi4py benchmarks/python/ranks.py. gpuferry_bench_solver has the C++ times.
"""

import statistics
import time
from collections.abc import Callable

import torch
from mpi4py import MPI

import gpuferry as gf

COMM = MPI.COMM_WORLD


def microseconds_of(job: Callable[[], object], repeats: int, rounds: int) -> float:
    samples = []
    for _ in range(rounds):
        job()
        COMM.Barrier()
        start = time.perf_counter()
        for _ in range(repeats):
            job()
        COMM.Barrier()
        samples.append((time.perf_counter() - start) / repeats)
    return 1e6 * statistics.median(samples)


def measure(world: gf.mpi.Communicator, nbytes: int, dtype: torch.dtype) -> tuple[float, float]:
    values = torch.zeros(nbytes // dtype.itemsize, dtype=dtype, device="cuda")
    pinned = torch.empty(len(values), pin_memory=True)  # MPI has no float16.
    staged = pinned.numpy()

    def by_hand() -> None:
        pinned.copy_(values.float())
        COMM.Allreduce(MPI.IN_PLACE, staged)
        values.copy_(pinned.cuda(non_blocking=True) if dtype.itemsize == 2 else pinned)
        torch.cuda.current_stream().synchronize()

    is_large = nbytes > 1 << 20
    ours = microseconds_of(lambda: world.all_reduce(values), 3 if is_large else 30, 11)
    return ours, microseconds_of(by_hand, 1 if is_large else 30, 3 if is_large else 11)


def main() -> None:
    torch.cuda.set_device(COMM.rank % torch.cuda.device_count())
    world = gf.mpi.Communicator(COMM)
    lines = ["| all_reduce | gpuferry, µs | By hand, µs |", "| --- | --: | --: |"]
    for dtype in torch.float16, torch.float32:
        for nbytes in 64_000, 1 << 20, 16 << 20, 64 << 20, 256 << 20:
            ours, by_hand = measure(world, nbytes, dtype)
            lines.append(f"| {nbytes} B of {dtype} | {ours:.1f} | {by_hand:.1f} |")
    if COMM.rank == 0:
        print("\n".join(lines))


if __name__ == "__main__":
    main()
