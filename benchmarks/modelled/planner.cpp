#include "planner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include <gpuferry/detail/plan/stripes.hpp>

namespace modelled {
namespace {

namespace planning = gpuferry::detail;

constexpr int planned_gpus = 16;

/// A switch joins every pair, and gives the most routes. Otherwise the GPUs form a hypercube whose
/// links alternate between one and two NVLinks.
planning::network sixteen_gpus(bool switched) {
  planning::network net{{}, planning::pair_matrix<planning::network::link>{planned_gpus}};
  for (int from = 0; from < planned_gpus; ++from) {
    net.gpus.push_back({25e9, from / 2 * 2, true});
    for (int to = 0; to < planned_gpus; ++to) {
      const auto differing = static_cast<unsigned>(from ^ to);
      if (switched && from != to) {
        net.links(from, to) = {300e9, true, true};
      } else if (std::has_single_bit(differing)) {
        net.links(from, to) = {std::countr_zero(differing) % 2 == 0 ? 25e9 : 50e9, false, true};
      }
    }
  }
  return net;
}

/// From each of the first `sources` GPUs to every GPU.
std::vector<planning::demand> to_all(int sources, std::size_t bytes) {
  std::vector<planning::demand> demands;
  for (int from = 0; from < sources; ++from) {
    for (int to = 0; to < planned_gpus; ++to) demands.push_back({from, to, bytes});
  }
  return demands;
}

struct planning_case {
  const char* name;
  decltype(&planning::plan_stripes) plan;
  std::vector<planning::demand> demands;
};

double median_milliseconds(const planning_case& task, const planning::network& net) {
  using clock = std::chrono::steady_clock;
  std::array<double, 9> times{};
  for (double& time : times) {
    const clock::time_point start = clock::now();
    if (task.plan(net, task.demands).stripes.empty()) throw std::runtime_error{"a plan is empty"};
    time = std::chrono::duration<double, std::milli>{clock::now() - start}.count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace

void print_planner_times() {
  constexpr std::size_t whole = std::size_t{256} << 20, part = whole / planned_gpus;
  constexpr double target_milliseconds = 10;
  const std::array<planning_case, 5> tasks{{
      {"multipath", planning::plan_stripes, {{0, 3, whole}}},
      {"scatter", planning::plan_stripes, to_all(1, part)},
      {"broadcast", planning::plan_trees, to_all(1, whole)},
      {"all_gather", planning::plan_trees, to_all(planned_gpus, part)},
      {"all_to_all", planning::plan_stripes, to_all(planned_gpus, part)},
  }};
  std::puts(
      "\nPlanning for 16 GPUs with no cache: wall time on this computer, median of 9, in ms.\n\n"
      "| Plan | Hypercube | Switch | Target | Result |\n|---|--:|--:|---|---|");
  for (const planning_case& task : tasks) {
    const double cube = median_milliseconds(task, sixteen_gpus(false));
    const double switched = median_milliseconds(task, sixteen_gpus(true));
    std::printf("| %s | %.3f | %.3f | under %g | %s |\n", task.name, cube, switched,
                target_milliseconds,
                std::max(cube, switched) < target_milliseconds ? "met" : "MISS");
  }
}

}  // namespace modelled
