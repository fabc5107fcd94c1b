"""Checks the report's arithmetic and verdicts, and that it reads what the benchmarks write."""

import os
import unittest
from dataclasses import replace
from pathlib import Path

from report import render
from results import GIB, KIB, MIB, Result, Run, load
from targets import all_targets, mpi_targets, scaling_targets

CONTEXT = {
    "gpu": "Test GPU",
    "gpu_count": "1",
    "cpu": "Test CPU",
    "num_cpus": "4",
    "cuda_runtime": "12.0",
    "cuda_driver": "12.0",
    "huge_pages": "madvise",
    "date": "2000-01-01",
}


def timed(family: str, size: int, library: float, baseline: float, **more: float) -> Result:
    return Result(family, size, {"library_s": library, "baseline_s": baseline, **more})


def report(*results: Result, problems: dict[str, str] | None = None) -> str:
    return render(Run(CONTEXT, list(results), problems or {}), with_detail=False)


class ReportTest(unittest.TestCase):
    def test_a_range_is_judged_by_its_worst_size(self) -> None:
        text = report(
            timed("pinned/up", 4 * KIB, 9, 1),
            timed("pinned/up", 4 * MIB, 2e-4, 1e-4),
            timed("pinned/up", GIB, 0.02, 0.02),
        )
        self.assertIn("(worst: 4 MiB) | 21.0 GB/s | 41.9 GB/s | 0.500 | ≥ 0.98 | **MISS** |", text)

    def test_an_upper_bound_is_judged_by_the_slowest_case(self) -> None:
        text = report(
            timed("small_copies/buffers/up", MIB, 256e-6, 256e-6, library_heap=0),
            timed("small_copies/buffers/down", MIB, 512e-6, 256e-6, library_heap=0),
        )
        self.assertIn("(worst: down) | 2.00 µs | 1.00 µs | 2.00 | ≤ 1.15 | **MISS** |", text)
        self.assertIn("| ≤ 0 | met |", text)

    def test_staging_that_grows_with_the_copy_is_a_miss(self) -> None:
        text = report(
            Result("staging/host_staged", 256 * MIB, {"staging_bytes": 16 * MIB}),
            Result("staging/host_staged", GIB, {"staging_bytes": 64 * MIB}),
        )
        self.assertIn("| ≤ 128 MiB | met |", text)
        self.assertIn("| 64 MiB | 16 MiB | 4.00 | ≤ 1 | **MISS** |", text)

    def test_a_sweep_is_judged_by_its_worst_case_against_the_faster_baseline(self) -> None:
        def case(count: int, size: int, loop: float, driver: float) -> Result:
            counters = {"count": count, "library_s": 1e-5, "loop_s": loop, "driver_s": driver}
            return Result(f"batch/sweep/up/{count}x", size, counters, "kernel")

        text = report(case(2, 64, 8e-6, 9e-5), case(16, 1001, 9e-5, 5e-6), case(16, 8, 1, 1))
        self.assertIn("(worst: 16x, 1001 B; kernel) | 10.0 µs | 5.00 µs | 0.500 | ≥ 0.9 |", text)

    def test_cost_per_piece_may_neither_grow_nor_shrink(self) -> None:
        def case(count: int, seconds: float, memory: float) -> Result:
            counters = {"count": count, "library_s": seconds, "memory_bytes": memory}
            return Result(f"batch/many/up/{count}x", 64, counters)

        text = report(case(100_000, 1e-3, 64e5), case(1_000_000, 12e-3, 32e6))
        self.assertIn("| 12.0 ns | 10.0 ns | 1.20 | ≤ 1.5 | met |", text)
        self.assertIn("| 32.0 B | 64.0 B | 2.00 | ≤ 1.5 | **MISS** |", text)

    def test_allocation_and_release_are_each_judged_by_their_growth_per_buffer(self) -> None:
        def case(count: int, allocate: float, release: float) -> Result:
            more = {"count": count, "library_release_s": release, "baseline_release_s": count / 2e6}
            return timed(f"scaling/pool/{count}x", 256, allocate, count * 1e-6, **more)

        text = report(case(10_000, 0.02, 0.075), case(100_000, 0.3, 7.5))
        self.assertIn(
            "`cudaMallocAsync` | 2.00 µs at 10,000; 3.00 µs at 100,000 "
            "| 1.00 µs at 10,000; 1.00 µs at 100,000 (ratio 1.00) | 1.50 | ≤ 2 | met |",
            text,
        )
        self.assertIn(
            "`cudaFreeAsync` | 7.50 µs at 10,000; 75.0 µs at 100,000 "
            "| 500 ns at 10,000; 500 ns at 100,000 (ratio 1.00) | 10.0 | ≤ 2 | **MISS** |",
            text,
        )

    def test_a_cost_that_does_not_grow_at_all_meets_its_target(self) -> None:
        def case(count: int) -> Result:
            return timed(f"scaling/overlap/transpose/{count}x", 1, 2e-6, count / 1e12, count=count)

        text = report(case(10**7), case(10**8))
        self.assertIn("| 200 ns at 10,000,000; 20.0 ns at 100,000,000 |", text)
        self.assertIn("| 0.100 | ≤ 2 | met |", text)

    def test_growth_needs_both_counts_and_no_baseline(self) -> None:
        def case(count: int) -> Result:
            counters = {"count": count, "library_s": count * 4e-7}
            return Result(f"scaling/pinned_cache/{count}x", 16 * KIB, counters)

        self.assertNotIn("from the cache", report(case(1000)))
        self.assertIn("400 ns at 10,000 |  | 1.00 | ≤ 2 | met |", report(case(1000), case(10_000)))

    def test_an_upload_slowed_by_idle_staging_is_a_miss(self) -> None:
        def text(seconds: float) -> str:
            more = {"idle_bytes": 511 * MIB, "first_s": 0.1, "stalled": 250}
            return report(timed("scaling/idle_staging", GIB, seconds, 0.025, **more))

        self.assertIn("(250 streams, 511 MiB idle; first upload 10.7 GB/s) | 13.4 GB/s |", text(0.08))
        self.assertIn("| 42.9 GB/s | 0.312 | ≥ 0.9 | **MISS** |", text(0.08))
        self.assertIn("| 0.962 | ≥ 0.9 | met |", text(0.026))

    @unittest.skipUnless("SMOKE_RESULTS" in os.environ, "needs the results of a simulated run")
    def test_a_simulated_run_has_the_counters_of_every_scaling_target(self) -> None:
        run = load(Path(os.environ["SMOKE_RESULTS"]))
        for target in scaling_targets():
            self.assertIsNotNone(replace(target, smallest=0).worst(run), target)
        self.assertIn("### `scaling/pool`, µs, modelled", render(run, with_detail=True))

    def test_a_wrong_byte_at_any_size_overrides_a_good_ratio(self) -> None:
        text = report(timed("pinned/up", MIB, 1, 1), problems={"pinned/up/1GiB": "wrong data"})
        self.assertIn("**FAILED**", text)
        self.assertIn("- `pinned/up/1GiB`: wrong data", text)

    def test_compute_lost_is_a_share_of_the_copys_time(self) -> None:
        counters = {"count": 65536, "library_s": 8e-3, "prepared_s": 5e-3, "pinned_s": 4.8e-3}
        counters |= {"nothing_load_s": 0.02, "library_load_s": 0.0208, "prepared_load_s": 0.022}
        text = report(Result("busy/lost/short_kernels/up", 4096, counters))
        self.assertIn("| 800 µs | 8.00 ms | 0.100 | ≤ 0.2 | met |", text)
        self.assertIn("| 2.00 ms | 5.00 ms | 0.400 | ≤ 0.2 | **MISS** |", text)
        self.assertIn("| 33.6 GB/s | 55.9 GB/s | 0.600 | ≥ 0.85 | **MISS** |", text)

    def test_cpu_time_leaves_out_the_gap_between_copies(self) -> None:
        counters = {"library_cpu_s": 80e-6, "baseline_cpu_s": 40e-6, "nothing_cpu_s": 20e-6}
        text = report(Result("cpu/default/up", 4096, counters))
        self.assertIn("| 60.0 µs | 20.0 µs | 3.00 | ≤ 2.5 | **MISS** |", text)

    def test_a_bound_process_is_held_against_an_unbound_one(self) -> None:
        bound = timed("binding/openmp/default/up", 256 * MIB, 0.01, 1)
        self.assertNotIn("OMP_PROC_BIND", report(bound))
        text = report(bound, timed("binding/none/default/up", 256 * MIB, 0.005, 1))
        self.assertIn("| 26.8 GB/s | 53.7 GB/s | 0.500 | ≥ 0.9 | **MISS** |", text)

    def test_an_empty_run_meets_nothing(self) -> None:
        self.assertNotIn("| met |", report())
        self.assertIn("no figure for", report())

    @unittest.skipUnless("SMOKE_RESULTS" in os.environ, "needs the results of a simulated run")
    def test_a_simulated_run_covers_every_family_and_earns_no_verdict(self) -> None:
        run = load(Path(os.environ["SMOKE_RESULTS"]))
        for target in all_targets():
            if target.family.startswith(("mpi/", "busy/", "binding/one_cpu/", "layers/", "permute/")):
                continue  # Other programs or processes measure these.
            self.assertTrue(
                any(case.family.startswith(target.family) for case in run.results), target
            )
        text = render(run, with_detail=True)
        self.assertTrue(text.startswith("**Modelled"))
        self.assertIn("forced on one GPU", text)
        self.assertNotRegex(text, r"\| met \||MISS")

    def test_ranks_with_ipc_off_are_held_against_the_host_rate(self) -> None:
        counters = {"library_s": 1e-3, "baseline_s": 0.05, "staged_s": 0.04, "host_s": 0.02}
        counters["window_s"] = 0.002
        text = report(Result("mpi/send", 256 * MIB, counters, "2 ranks sharing one GPU; ipc"))
        self.assertIn("one GPU; ipc) | 268 GB/s | 5.37 GB/s | 50.0 | ≥ 20 | met |", text)
        self.assertIn("one GPU; ipc) | 134 GB/s | 5.37 GB/s | 25.0 | ≥ 20 | met |", text)
        self.assertIn("one GPU) | 6.71 GB/s | 13.4 GB/s | 0.500 | ≥ 0.9 | **MISS** |", text)

    @unittest.skipUnless("SMOKE_MPI_RESULTS" in os.environ, "needs the results of simulated ranks")
    def test_simulated_ranks_cover_every_call(self) -> None:
        run = load(Path(os.environ["SMOKE_MPI_RESULTS"]))
        for target in mpi_targets():
            ran = target.smallest <= MIB and not target.family.startswith("mpi/aware/")
            self.assertEqual(bool(target.cases(run)), ran, target)
        text = render(run, with_detail=True)
        self.assertIn("### `mpi/all_reduce`, µs, 2 ranks sharing one GPU, modelled", text)
        self.assertIn("| 1 MiB | host_staged |", text)
        self.assertIn("| 2 MiB | ipc |", text)
        self.assertNotRegex(text, r"\| met \||MISS")


if __name__ == "__main__":
    unittest.main()
