#pragma once

// The pinned memory in which a non-blocking download lands.

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "buffers.hpp"

namespace gpuferry_python {

/// Whether the program has chosen `pinned_cache`.
inline std::atomic<bool> is_pinned_cache_chosen{
    std::getenv("GPUFERRY_PINNED_CACHE") != nullptr};  // NOLINT(concurrency-mt-unsafe): only read.

/// Lets the cache keep a download of this size for the next, as PyTorch's does with no limit.
inline void grow_pinned_cache(std::size_t bytes) {
  without_gil([&] {
    gf::settings chosen = gf::current_settings();
    if (!is_pinned_cache_chosen && bytes > chosen.pinned_cache) {
      chosen.pinned_cache = bytes + bytes / 8;  // A buffer may be that much larger than asked.
      gf::configure(chosen);
    }
  });
}

/// Hands out pinned memory for downloads. Small ones share a buffer, since pinning is slow.
class pinned_results {
 public:
  struct part {
    nb::object memory;
    std::size_t offset;

    [[nodiscard]] std::byte* data() const {
      return nb::inst_ptr<pinned_memory>(memory)->data() + offset;
    }
  };

  /// Call it for every size before the first `take`.
  void expect(std::size_t bytes) noexcept {
    expected_ += bytes < own_buffer_from ? padded(bytes) : 0;
  }

  part take(std::size_t bytes, int device) {
    if (bytes >= own_buffer_from) {
      return {make_pinned(bytes, device), 0};
    }
    if (padded(bytes) > room_) {
      room_ = std::clamp(expected_, padded(bytes), 2 * own_buffer_from);
      shared_ = {make_pinned(room_, device), 0};
    }
    expected_ -= std::min(expected_, padded(bytes));
    room_ -= padded(bytes);
    return {shared_.memory, std::exchange(shared_.offset, shared_.offset + padded(bytes))};
  }

 private:
  static constexpr std::size_t own_buffer_from = std::size_t{1} << 20;

  static std::size_t padded(std::size_t bytes) noexcept { return gf::detail::round_up(bytes, 64); }

  std::size_t expected_ = 0;
  std::size_t room_ = 0;
  part shared_{};
};

}  // namespace gpuferry_python
