#pragma once

#include <cstddef>
#include <vector>

namespace gpuferry::detail {

/// One value for each ordered pair of GPUs.
template <class T>
class pair_matrix {
 public:
  pair_matrix() = default;
  explicit pair_matrix(int gpus) : gpus_{gpus}, values_(position(gpus, 0)) {}

  [[nodiscard]] int gpus() const noexcept { return gpus_; }

  [[nodiscard]] std::size_t position(int from, int to) const noexcept {
    return static_cast<std::size_t>(from) * static_cast<std::size_t>(gpus_) +
           static_cast<std::size_t>(to);
  }

  T& operator()(int from, int to) noexcept { return values_[position(from, to)]; }
  const T& operator()(int from, int to) const noexcept { return values_[position(from, to)]; }

  friend bool operator==(const pair_matrix& a, const pair_matrix& b) {
    return a.values_ == b.values_;
  }

 private:
  int gpus_ = 0;
  std::vector<T> values_;
};

/// A GPU's ordinal as an index.
[[nodiscard]] constexpr std::size_t index_of(int gpu) noexcept {
  return static_cast<std::size_t>(gpu);
}

}  // namespace gpuferry::detail
