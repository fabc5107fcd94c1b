// Batches of equal pieces at shuffled positions. The library's time takes in its validation; the
// arrays that the driver's batch call wants are made beforehand.
#include <algorithm>
#include <future>
#include <string>

#include "suites.hpp"
#include "support/contenders.hpp"
#include "support/heap_counter.hpp"
#include "support/scattered.hpp"

namespace bench {
namespace {

/// 4,096 pieces of 4 KiB. A benchmark's size is that of the whole batch.
void add_pages(registry& all) {
  const slots pages = slots::spaced(4 * kib, 4096).limited_to(all.max_size());
  const std::vector total{pages.count * pages.width};
  for (const trip way : all_trips) {
    all.add_comparison("batch/pages/" + to_string(way), total, [=](workspace& work, std::size_t) {
      const scattered_copy job{work, way, pages, order::shuffled};
      const bool pageable = way == trip::pageable_up || way == trip::pageable_down;
      return against(job, one_shot_batch, {pageable ? job.loop() : job.driver_batch()});
    });
  }
  for (const direction way : {direction::up, direction::down}) {
    all.add_comparison(
        "batch/prepared/" + to_string(way), total, [=](workspace& work, std::size_t bytes) {
          const scattered_copy job{work, way == direction::up ? trip::up : trip::down, pages,
                                   order::shuffled};
          return against(job, prepared_batch,
                         {baseline_pinned(work, way, bytes, job.stream().get(), "pinned")});
        });
  }
}

std::size_t held_bytes() {
  const auto held = gf::held_memory();
  return held.staging + held.pinned_cache + held.awaiting_release;
}

/// The heap at its peak plus what the library comes to hold, from a trimmed state. It runs on a
/// new thread, where no scratch memory is left over from earlier calls.
std::size_t memory_needed(const contender& library) {
  gf::trim();
  const std::size_t before = held_bytes();
  std::size_t held = before;
  const auto run = [&] {
    library.call();
    held = std::max(held, held_bytes());
    library.wait();
    held = std::max(held, held_bytes());
  };
  const std::size_t heap = std::async(std::launch::async, peak_heap_bytes, run).get();
  return heap + held - before;
}

/// 100,000 and 1,000,000 pieces of 64 B, with the counters `count` and `memory_bytes`.
void add_many(registry& all) {
  constexpr std::size_t width = 64;
  const std::size_t most = slots::spaced(width, 1'000'000).limited_to(all.max_size()).count;
  for (const trip way : all_trips) {
    for (const std::size_t count : {most / 10, most}) {
      all.add("batch/many/" + to_string(way) + "/" + std::to_string(count) + "x", {width},
              [way, count, time = all.chosen().sample_time](benchmark::State& state,
                                                            workspace& work, std::size_t bytes) {
                const scattered_copy job{work, way, slots::spaced(bytes, count), order::shuffled};
                comparison plan = against(job, one_shot_batch, {});
                plan.min_samples = 3;
                compare(state, plan, work.data(), time);
                state.counters["count"] = static_cast<double>(count);
                state.counters["memory_bytes"] =
                    static_cast<double>(memory_needed(plan.contenders.front()));
              });
    }
  }
}

}  // namespace

void add_batches(registry& all) {
  add_pages(all);
  add_many(all);
  add_sweep(all, "batch/sweep", order::shuffled, one_shot_batch);
}

}  // namespace bench
