#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "plain_cuda.hpp"
#include "sizes.hpp"

namespace bench {

/// Bytes on the host or on a GPU.
struct region {
  static constexpr int host = -1;

  std::byte* data = nullptr;
  std::size_t size = 0;
  int device = host;
};

/// Ordinary heap memory, left untouched so that several threads can fault it in.
using heap_memory = std::unique_ptr<std::byte[]>;  // NOLINT(modernize-avoid-c-arrays)
heap_memory allocate_heap(std::size_t bytes);

/// One run of random bytes. Every source holds a prefix of it, so every destination must too.
class test_data {
 public:
  explicit test_data(std::size_t size);

  /// The bytes themselves, in pageable memory.
  [[nodiscard]] std::span<const std::byte> first(std::size_t bytes) const {
    return {bytes_.get(), bytes};
  }

  void write_to(region target) const;
  static void poison(region target);
  /// Throws unless `target` holds the random bytes.
  void verify(region target) const;

 private:
  static constexpr std::size_t window_size = 64 * mib;

  void compare(const std::byte* actual, std::size_t offset, std::size_t bytes) const;

  heap_memory bytes_;
  plain_memory window_;  ///< Device memory is read back through this, a piece at a time.
};

}  // namespace bench
