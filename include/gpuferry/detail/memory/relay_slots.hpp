#pragma once

#include <atomic>
#include <cstddef>

#include <gpuferry/detail/cuda/capture.hpp>
#include <gpuferry/detail/cuda/context.hpp>

namespace gpuferry::detail {

/// A ring's slots on a helper GPU, counted in `total`. The destructor blocks behind queued work.
class relay_slots {
 public:
  relay_slots(std::size_t bytes, const context& home, std::atomic<std::size_t>& total)
      : bytes_{bytes}, home_{&home}, total_{&total} {
    const context_guard guard{home};
    const relaxed_capture relaxed;
    driver().allocate(&address_, bytes);
    total += bytes;
  }

  relay_slots(const relay_slots&) = delete;
  relay_slots& operator=(const relay_slots&) = delete;

  ~relay_slots() {
    if (home_->alive()) {
      const context_guard guard{*home_};
      const relaxed_capture relaxed;
      driver().free.attempt(address_);
    }
    *total_ -= bytes_;
  }

  [[nodiscard]] std::byte* data() const noexcept { return as_pointer(address_); }
  [[nodiscard]] bool serves(std::size_t bytes, const context& home) const noexcept {
    return home_ == &home && bytes_ >= bytes;
  }

 private:
  CUdeviceptr address_ = 0;
  std::size_t bytes_;
  const context* home_;
  std::atomic<std::size_t>* total_;
};

}  // namespace gpuferry::detail
