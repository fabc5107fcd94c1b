// Two ranks, beside the code that is usually written by hand. Rank 0 runs the benchmarks, and tells
// rank 1 each step to take with it.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <gpuferry/detail/mpi/calls.hpp>
#include <gpuferry/detail/mpi/protocol.hpp>

#include "rank.hpp"
#include "support/arguments.hpp"
#include "support/hardware.hpp"

namespace bench {
namespace {

struct order {
  enum { time, verify, stop } step;
  job work;
};

order share(order given) {
  MPI_Bcast(&given, sizeof given, MPI_BYTE, 0, MPI_COMM_WORLD);
  return given;
}

void meet() { MPI_Barrier(MPI_COMM_WORLD); }

/// For a failure after which the ranks would be out of step.
[[noreturn]] void give_up(const std::exception& error) {
  std::cerr << "gpuferry_bench_mpi: " << error.what() << '\n';
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::terminate();
}

template <class Step>
auto in_step(Step step) try {
  return step();
} catch (const std::exception& error) {
  give_up(error);
}

void follow(rank_state& own) {
  for (order next = share({}); next.step != order::stop; next = share({})) {
    if (next.step == order::verify) {
      static_cast<void>(own.gives_right_result(next.work));
    } else {
      meet();
      own.run(next.work);
      meet();
    }
  }
}

/// The time runs from when both ranks are ready until both have finished. A job that fits the CPU's
/// caches first runs untimed, so that it finds them and the GPU as a loop would, and not as another
/// contender left them. So does a larger one that is short enough for a context switch to matter.
contender on_both_ranks(rank_state& own, const job& work) {
  const auto start = [work] {
    share({order::time, work});
    meet();
  };
  const auto call = [&own, work] { in_step([&] { own.run(work); }); };
  const auto run_untimed = [=] {
    start();
    const double begun = MPI_Wtime();
    call();
    meet();
    return MPI_Wtime() - begun;
  };
  for (int trial = 0; work.how == method::automatic && trial < 8; ++trial) run_untimed();
  const bool rehearses = work.how >= method::automatic
                             ? std::min(run_untimed(), run_untimed()) < 5e-3
                             : work.floats * sizeof(float) <= 16 * mib;
  return {.name = method_names[static_cast<std::size_t>(work.how)],
          .call = call,
          .wait = meet,
          .set_up =
              [=] {
                if (rehearses) run_untimed();
                start();
              },
          .verify =
              [&own, work] {
                share({order::verify, work});
                if (!in_step([&] { return own.gives_right_result(work); })) {
                  throw std::runtime_error{"wrong data"};
                }
              }};
}

/// Steps of four times, 16,000 floats, and both sides of each size where the method changes.
std::vector<std::size_t> sizes_for(call what, std::size_t max_size) {
  namespace limits = gf::detail::mpi_impl::limits;
  const std::size_t parts = what == call::all_reduce ? 2 : 1;
  const std::size_t largest =
      what == call::send || what == call::all_reduce ? max_size : max_size / 4;
  std::vector<std::size_t> all = sizes(4 * kib, largest);
  all.insert(
      all.end(),
      {16'000 * sizeof(float), parts * limits::small_message,
       parts * (limits::small_message + 4 * kib), parts * (limits::time_sliced_ipc_from - 4 * kib),
       parts * limits::time_sliced_ipc_from, parts * (limits::mapped_from - 4 * kib),
       parts * limits::mapped_from, parts * (limits::time_sliced_bounce_from - 4 * kib),
       parts * limits::time_sliced_bounce_from});
  std::erase_if(all, [&](std::size_t bytes) { return bytes > largest; });
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

int lead(rank_state& own, const options& chosen) {
  report_hardware();
  const std::string where =
      gf::device_count() == 1 ? "2 ranks sharing one GPU" : "2 ranks on 2 GPUs";
  registry all{{.max_size = kib}};  // The ranks bring their own memory.
  const auto add = [&](const std::string& name, const job& first, method last, std::size_t least,
                       std::size_t most) {
    std::vector<std::size_t> wanted = sizes_for(first.what, most);
    std::erase_if(wanted, [&](std::size_t bytes) { return bytes < least; });
    all.add(name, wanted,
            [&, first, last](benchmark::State& state, workspace& unused, std::size_t bytes) {
              job work = first;
              work.floats = bytes / sizeof(float);
              comparison plan;
              for (job each = work; each.how <= last;
                   each.how = static_cast<method>(static_cast<int>(each.how) + 1)) {
                plan.contenders.push_back(on_both_ranks(own, each));
              }
              compare(state, plan, unused.data(), chosen.sample_time);
              state.SetLabel(where + "; " + to_string(own.transport(work)));
            });
  };
  for (std::size_t nth = 0; nth < call_names.size(); ++nth) {
    add(std::string{"mpi/"} + call_names[nth], {static_cast<call>(nth), method::library, 0},
        method::host, 0, chosen.max_size);
  }
  if (gf::detail::mpi_impl::mpi_takes_device_pointers()) {
    for (const call what : {call::send, call::all_reduce}) {
      for (std::size_t kind = 0; kind < memory_names.size(); ++kind) {
        add(std::string{"mpi/aware/"} + call_names[static_cast<std::size_t>(what)] + '/' +
                memory_names[kind],
            {what, method::automatic, 0, static_cast<memory>(kind)}, method::unaware, 64'000,
            std::min(chosen.max_size, 256 * mib));
      }
    }
  }
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  share({order::stop, {}});
  return all.exit_status(matched);
}

int take_part(const options& chosen) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks != 2) throw std::invalid_argument{"it needs 2 ranks on one machine: mpiexec -n 2"};
  if (chosen.max_size > 4 * gib) throw std::invalid_argument{"MPI's counts stop at --max_mib=4096"};
  rank_state own{chosen.max_size / sizeof(float)};
  if (own.leads()) return lead(own, chosen);
  follow(own);
  return 0;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  // Open MPI's ob1 uses CUDA IPC only if the rank has its context by MPI_Init.
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only read.
  if (const char* const rank = std::getenv("OMPI_COMM_WORLD_LOCAL_RANK")) {
    bench::check(cudaSetDevice(std::stoi(rank) % gpuferry::device_count()));
  }
  MPI_Init(&argc, &argv);
  benchmark::Initialize(&argc, argv);
  const int status = bench::take_part(bench::parse_options({argv + 1, argv + argc}));
  MPI_Finalize();
  return status;
} catch (const std::exception& error) {
  bench::give_up(error);
}
