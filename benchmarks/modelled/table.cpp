#include "table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <optional>
#include <string>

namespace modelled {
namespace {

struct goal {
  target row;
  const char* title;
  std::optional<double> factor;  ///< None for a row that is only reported.
  const char* of;
};

constexpr std::array<goal, 18> goals{{
    {target::relay, "each unlinked pair, relay", 0.9, "the best single relay"},
    {target::automatic_relay, "each unlinked pair, automatic", 0.9, "the best single relay"},
    {target::multipath, "every pair, multipath", 0.85, "the best flow"},
    {target::scatter, "scatter", 0.8, "the root's links"},
    {target::gather, "gather", 0.8, "the root's links"},
    {target::broadcast, "broadcast", 0.8, "the widest spanning tree"},
    {target::all_to_all, "all_to_all", 0.85, "the cut bound"},
    {target::pinned_up, "pinned to one GPU, multipath", 3, "the driver"},
    {target::pinned_down, "one GPU to pinned, multipath", 3, "the driver"},
    {target::all_in_use, "every pair and size, all GPUs in use", 0.95, "the driver"},
    {target::two_in_use, "every pair and size, two GPUs in use", 0.95, "the driver"},
    {target::one_gpu, "pinned and local, every size", 0.95, "the driver"},
    {target::halo, "halo exchange at 192³", 1, "a loop of cudaMemcpy2DAsync"},
    {target::unordered_halo, "halo exchange at 192³", {}, "a loop that waits for no neighbour"},
    {target::slowed, "each link slowed in turn, automatic", 0.9, "the best forced path"},
    {target::all_at_once, "all pairs at once, automatic", 0.9, "the best forced path"},
    {target::slower_alone, "slower links, one copy", {}, "the best forced path"},
    {target::slower_at_once, "slower links, all pairs at once", {}, "the best forced path"},
}};

double ratio(const sample& one) { return one.library / one.bound; }

bool misses(const sample& one, const goal& aim) { return aim.factor && ratio(one) < *aim.factor; }

const char* verdict(const sample& one, const goal& aim) {
  if (!aim.factor) return "no target";
  return misses(one, aim) ? "MISS" : "met";
}

}  // namespace

void print_heading() {
  std::puts(
      "Modelled on the simulator's clock, not measured: GiB/s, warm, from call to completion.\n"
      "A copy, a broadcast, a scattered or gathered buffer, and each GPU's buffer in all_to_all\n"
      "are 256 MiB unless a size is named. A GPU's own share is not counted.\n\n"
      "| Machine | Case | Worst case | Driver alone (modelled) | gpuferry (modelled) | Ratio "
      "| Target | Result |\n"
      "|---|---|---|--:|--:|--:|---|---|");
}

bool print_rows(std::string_view machine_name, const std::vector<sample>& samples) {
  bool all_met = true;
  for (const goal& aim : goals) {
    const sample* worst = nullptr;
    int count = 0, missed = 0;
    for (const sample& one : samples) {
      if (one.row != aim.row) continue;
      ++count;
      missed += misses(one, aim) ? 1 : 0;
      if (worst == nullptr || ratio(one) < ratio(*worst)) worst = &one;
    }
    if (worst == nullptr) continue;
    std::printf("| %s | %s | %s | %.2f | %.2f | %.3f | %g x %s (%.4g) | %s (%d of %d) |\n",
                std::string{machine_name}.c_str(), aim.title, worst->name.data(), worst->driver,
                worst->library, ratio(*worst), aim.factor.value_or(1), aim.of, worst->bound,
                verdict(*worst, aim), missed > 0 ? missed : count, count);
    all_met = all_met && missed == 0;
  }
  return all_met;
}

bool print_errors(const std::vector<std::pair<std::string, std::vector<sample>>>& machines) {
  constexpr double largest_median = 0.15;
  std::string figures, medians;
  std::array<char, 256> row{};
  bool all_met = true;
  for (const auto& [name, samples] : machines) {
    std::vector<double> errors;
    for (const sample& one : samples) {
      if (one.row != target::published) continue;
      const double error = one.driver / one.bound - 1;
      errors.push_back(std::abs(error));
      std::snprintf(row.data(), row.size(), "| %s | %s | %.1f | %.1f | %+.0f%% |\n", name.c_str(),
                    one.name.data(), one.bound, one.driver, 100 * error);
      figures += row.data();
    }
    if (errors.empty()) continue;
    std::sort(errors.begin(), errors.end());
    const double median = (errors[errors.size() / 2] + errors[(errors.size() - 1) / 2]) / 2;
    std::snprintf(row.data(), row.size(), "| %s | %zu | %.1f%% | %.0f%% | at most %.0f%% | %s |\n",
                  name.c_str(), errors.size(), 100 * median, 100 * errors.back(),
                  100 * largest_median, median <= largest_median ? "met" : "MISS");
    medians += row.data();
    all_met = all_met && median <= largest_median;
  }
  if (!figures.empty()) {
    std::printf(
        "\nPlain CUDA on the simulator, against what others measured on real machines, in GB/s. "
        "\"0 and 1\"\nis the sum of both directions at once.\n\n"
        "| Machine | Copy | Published | Modelled | Error |\n|---|---|--:|--:|--:|\n%s\n"
        "| Machine | Figures | Median error | Largest | Target | Result "
        "|\n|---|--:|--:|--:|---|---|\n%s",
        figures.c_str(), medians.c_str());
  }
  return all_met;
}

void print_detail(std::string_view machine_name, const std::vector<sample>& samples) {
  for (const goal& aim : goals) {
    for (const sample& one : samples) {
      if (one.row != aim.row) continue;
      std::printf("| %s | %s | %s | %.2f | %.2f | %.3f | %g x %.4g | %s |\n",
                  std::string{machine_name}.c_str(), aim.title, one.name.data(), one.driver,
                  one.library, ratio(one), aim.factor.value_or(1), one.bound, verdict(one, aim));
    }
  }
}

}  // namespace modelled
