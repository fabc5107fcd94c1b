// Pinned batches over the host's link while other kernels fill the GPU.
#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compute/gpu_load.hpp"
#include "compute/suites.hpp"
#include "support/contenders.hpp"
#include "support/scattered.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

trip trip_for(direction way) { return way == direction::up ? trip::up : trip::down; }

/// 256 MiB in pieces of the benchmark's size, as one call ("library") and prepared, beside one
/// contiguous copy ("pinned"). The counter <name>_load_s is the median time of the other kernels,
/// which begin before the copy and end after it; "nothing" gives their time alone.
void measure_compute_lost(benchmark::State& state, workspace& work, load kind, direction way,
                          std::size_t piece, std::chrono::milliseconds duration) {
  const slots shape = slots::spaced(piece, 256 * mib / piece).limited_to(work.capacity());
  const scattered_copy job{work, trip_for(way), shape, order::shuffled};
  comparison plan = against(
      job, one_shot_batch,
      {prepared_batch(job, {}).who,
       baseline_pinned(work, way, shape.count * piece, job.stream().get(), "pinned"), no_copy()});
  plan.contenders[1].name = "prepared";
  plan.equal_time = false;
  plan.min_samples = 9;

  gpu_load other{work, kind, 20ms};
  std::map<std::string, std::vector<double>> load_seconds;
  for (contender& who : plan.contenders) {
    who.set_up = [&] {
      other.start();
      wait_at_random();
    };
    who.tear_down = [&, name = who.name] { load_seconds[name].push_back(other.seconds_taken()); };
  }
  compare(state, plan, work.data(), duration);
  state.counters["count"] = static_cast<double>(shape.count);
  for (auto& [name, seconds] : load_seconds) {
    std::sort(seconds.begin(), seconds.end());
    state.counters[name + "_load_s"] = seconds[seconds.size() / 2];
  }
}

/// Few or large pieces, against the driver's batch call.
void measure_wait_for_sms(benchmark::State& state, workspace& work, load kind, direction way,
                          slots shape, std::chrono::milliseconds duration) {
  const scattered_copy job{work, trip_for(way), shape.limited_to(work.capacity()), order::shuffled};
  comparison plan = against(job, one_shot_batch, {job.driver_batch()});
  plan.equal_time = false;
  plan.min_samples = 25;

  gpu_load other{work, kind, 50ms};
  for (contender& who : plan.contenders) {
    who.set_up = [&] {
      if (!other.is_running()) {
        other.start();
        wait_at_random();
      }
    };
  }
  compare(state, plan, work.data(), duration);
  state.counters["count"] = static_cast<double>(job.shape().count);
}

}  // namespace

void add_busy_gpu(registry& all) {
  const std::chrono::milliseconds duration = all.chosen().sample_time;
  for (const direction way : {direction::up, direction::down}) {
    for (const load kind : {load::short_kernels, load::fp32_4096, load::bf16_4096,
                            load::bf16_4096_spare, load::bf16_8192}) {
      all.add("busy/lost/" + to_string(kind) + "/" + to_string(way), {4 * kib, 32 * kib},
              [=](benchmark::State& state, workspace& work, std::size_t piece) {
                measure_compute_lost(state, work, kind, way, piece, duration);
              });
    }
    const std::map<std::size_t, std::vector<std::size_t>> pieces_by_count{
        {8, {512, 256 * kib}}, {32, {64, 4 * kib}}, {256, {32 * kib, 256 * kib}}};
    for (const load kind : {load::short_kernels, load::bf16_8192, load::long_kernel}) {
      for (const auto& [count, pieces] : pieces_by_count) {
        all.add("busy/wait/" + to_string(kind) + "/" + to_string(way) + "/" +
                    std::to_string(count) + "x",
                pieces,
                [=, count = count](benchmark::State& state, workspace& work, std::size_t piece) {
                  measure_wait_for_sms(state, work, kind, way, slots::spaced(piece, count),
                                       duration);
                });
      }
    }
  }
}

}  // namespace bench
