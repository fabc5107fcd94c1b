#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <random>

#include "control.hpp"

namespace gpuferry_sim {

/// Everything that the seed decides.
class chance {
 public:
  chance(std::uint64_t seed, bool coherent) : coherent_{coherent} { reseed(seed); }

  /// Seeds 1 and 2 draw opposite behaviours, as do 3 and 4, and so on.
  void reseed(std::uint64_t seed) {
    seed_ = seed;
    engine_.seed((seed + 1) / 2);
    for (std::size_t index = 0; index < behaviour_count; ++index) {
      const auto which = static_cast<behaviour>(index);
      const bool by_seed =
          which != behaviour::reaches_pageable_memory && which < behaviour::served_by_mps;
      drawn_.at(index) = by_seed && below(2) == seed % 2 && seed != 0;
    }
    engine_.seed(seed);
  }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  [[nodiscard]] bool behaves(behaviour which) const {
    if (which == behaviour::host_page_tables) return chosen(which) || coherent_;
    if (which != behaviour::reaches_pageable_memory) return chosen(which);
    return chosen(which) || chosen(behaviour::host_page_tables) || coherent_;
  }
  void fix(behaviour which, std::optional<bool> value) {
    fixed_.at(static_cast<std::size_t>(which)) = value;
  }

  // The standard distributions differ between libraries; these give one sequence everywhere.
  std::uint64_t below(std::uint64_t bound) { return engine_() % bound; }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }

 private:
  [[nodiscard]] bool chosen(behaviour which) const {
    const auto index = static_cast<std::size_t>(which);
    return fixed_.at(index).value_or(drawn_.at(index));
  }

  bool coherent_;
  std::uint64_t seed_ = 0;
  std::mt19937_64 engine_;
  std::array<bool, behaviour_count> drawn_{};
  std::array<std::optional<bool>, behaviour_count> fixed_{};
};

}  // namespace gpuferry_sim
