#pragma once

#include <cstddef>
#include <utility>

#include <gpuferry/detail/message.hpp>
#include <gpuferry/stream.hpp>

namespace gpuferry::detail {

struct allocation;
class heap;

/// Tells the heap that other code may use the block on streams of its own.
void allow_untracked_use(allocation& block);

/// Owns an allocation, and hands it back to the heap that made it.
class storage {
 public:
  storage() = default;
  storage(allocation* block, heap& source) noexcept;

  storage(storage&& other) noexcept
      : held_{std::exchange(other.held_, {})},
        moved_from_{std::exchange(other.moved_from_, true)} {}

  storage& operator=(storage&& other) noexcept {
    storage taken{std::move(other)};
    std::swap(held_, taken.held_);
    std::swap(moved_from_, taken.moved_from_);
    return *this;
  }

  ~storage() {
    if (held_.block != nullptr) {
      retire();
    }
  }

  [[nodiscard]] std::byte* data() const noexcept { return held_.data; }
  [[nodiscard]] std::size_t bytes() const noexcept { return held_.bytes; }

  /// Null for an empty buffer.
  [[nodiscard]] allocation* block() const {
    if (moved_from_) {
      throw_invalid_argument("gpuferry: the buffer has been moved from");
    }
    return held_.block;
  }

  void used_on(stream_ref stream) const;
  void reset(stream_ref stream);

 private:
  struct holding {
    allocation* block = nullptr;
    heap* source = nullptr;
    std::byte* data = nullptr;
    std::size_t bytes = 0;
  };

  void retire() const noexcept;

  holding held_;
  bool moved_from_ = false;
};

}  // namespace gpuferry::detail

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/storage.hpp>
#endif
