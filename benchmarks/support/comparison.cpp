#include "comparison.hpp"

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <stdexcept>
#include <thread>

#include "heap_counter.hpp"
#include "sim/control.hpp"

namespace bench {
namespace {

using steady = std::chrono::steady_clock;

struct sample {
  double call = 0;
  double complete = 0;
  std::uint64_t allocations = 0;
  double cpu = 0;
};

double seconds_now() {
  if (const auto* simulator = gpuferry_sim::find()) return simulator->clock();
  return std::chrono::duration<double>{steady::now().time_since_epoch()}.count();
}

double cpu_seconds_now() {
  timespec used{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

void run_if_set(const action& step) {
  if (step) step();
}

sample take_sample(const contender& who, const test_data& data, bool checked,
                   std::chrono::microseconds idle_gap = {}) try {
  if (checked) {
    for (const region& destination : who.destinations) test_data::poison(destination);
  }
  run_if_set(who.set_up);

  const double cpu_before = idle_gap.count() != 0 ? cpu_seconds_now() : 0;
  const std::uint64_t allocations_before = heap_allocations();
  const double start = seconds_now();
  who.call();
  const double returned = seconds_now();
  run_if_set(who.wait);
  const double complete = seconds_now();
  const std::uint64_t allocations = heap_allocations() - allocations_before;
  double cpu = 0;
  if (idle_gap.count() != 0) {
    std::this_thread::sleep_for(idle_gap);
    cpu = cpu_seconds_now() - cpu_before;
  }

  if (checked) {
    for (const region& destination : who.destinations)
      data.verify(destination, who.scattered.get());
    run_if_set(who.verify);
  }
  run_if_set(who.tear_down);
  return {returned - start, complete - start, allocations, cpu};
} catch (const std::exception& error) {
  throw std::runtime_error{who.name + ": " + error.what()};
}

double median(const std::vector<sample>& samples, double sample::*field) {
  std::vector<double> values;
  values.reserve(samples.size());
  for (const sample& each : samples) values.push_back(each.*field);
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

using samples_of_each = std::vector<std::vector<sample>>;

samples_of_each sample_equally_often(const comparison& plan, const test_data& data,
                                     std::chrono::duration<double> duration) {
  const auto& contenders = plan.contenders;
  samples_of_each samples(contenders.size());

  const auto warm = steady::now() + duration / 8;
  for (const contender& who : contenders) take_sample(who, data, true);
  while (steady::now() < warm) {
    for (const contender& who : contenders) take_sample(who, data, false);
  }

  const auto deadline = steady::now() + duration;
  for (bool last = false; !last;) {
    last = samples.front().size() + 1 >= plan.min_samples && steady::now() >= deadline;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      samples[i].push_back(take_sample(contenders[i], data, last, plan.idle_gap));
    }
  }
  return samples;
}

samples_of_each sample_equally_long(const comparison& plan, const test_data& data,
                                    std::chrono::duration<double> duration) {
  const auto& contenders = plan.contenders;
  samples_of_each samples(contenders.size());
  std::vector time_left(contenders.size(), duration / static_cast<double>(contenders.size()));
  std::vector<double> best;
  best.reserve(contenders.size());
  for (const contender& who : contenders) best.push_back(take_sample(who, data, true).complete);

  for (bool any = true; any;) {
    any = false;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const bool slow = best[i] > 2 * *std::min_element(best.begin(), best.end());
      const std::size_t needed = std::max<std::size_t>(plan.min_samples / (slow ? 2 : 1), 1);
      if (samples[i].size() >= needed && time_left[i].count() <= 0) continue;
      const auto start = steady::now();
      samples[i].push_back(take_sample(contenders[i], data, false));
      time_left[i] -= steady::now() - start;
      best[i] = std::min(best[i], samples[i].back().complete);
      any = true;
    }
  }
  take_sample(contenders.front(), data, true);
  return samples;
}

}  // namespace

void compare(benchmark::State& state, const comparison& plan, const test_data& data,
             std::chrono::duration<double> duration) {
  const auto& contenders = plan.contenders;
  const samples_of_each samples = plan.equal_time ? sample_equally_long(plan, data, duration)
                                                  : sample_equally_often(plan, data, duration);
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    state.counters[contenders[i].name + "_s"] = median(samples[i], &sample::complete);
    state.counters[contenders[i].name + "_call_s"] = median(samples[i], &sample::call);
    if (plan.idle_gap.count() != 0) {
      state.counters[contenders[i].name + "_cpu_s"] = median(samples[i], &sample::cpu);
    }
  }
  std::uint64_t allocations = 0;
  for (const sample& each : samples.front()) allocations += each.allocations;
  state.counters["library_heap"] = static_cast<double>(allocations);
  state.counters["samples"] = static_cast<double>(samples.front().size());
  state.SetIterationTime(median(samples.front(), &sample::complete));
  state.SetLabel(plan.label);
}

double time_once(const contender& who, const test_data& data) {
  return take_sample(who, data, true).complete;
}

}  // namespace bench
