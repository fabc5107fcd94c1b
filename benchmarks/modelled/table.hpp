#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace modelled {

/// A row of the table.
enum class target {
  relay,
  automatic_relay,
  multipath,
  scatter,
  gather,
  broadcast,
  all_to_all,
  pinned_up,
  pinned_down,
  all_in_use,
  two_in_use,
  one_gpu,
  halo,
  unordered_halo,
  slowed,
  all_at_once,
  slower_alone,
  slower_at_once,
  published,  ///< `driver` is the simulator's rate, and `bound` the real one, both in GB/s.
};

/// One measured case, in a form that can be passed between processes. Rates are in GiB/s.
struct sample {
  target row;
  std::array<char, 64> name;
  double library, driver;
  double bound;  ///< What the row's target is a multiple of.
};

void print_heading();
/// Prints a row for each target that has samples, naming the worst. False if any is missed.
bool print_rows(std::string_view machine_name, const std::vector<sample>& samples);
/// The same for the simulator's errors against the published figures.
bool print_errors(const std::vector<std::pair<std::string, std::vector<sample>>>& machines);
void print_detail(std::string_view machine_name, const std::vector<sample>& samples);

}  // namespace modelled
