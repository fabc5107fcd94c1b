#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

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

/// What a scattered copy leaves in its destination: the `width` bytes from `sources[i]` at
/// `i * pitch`, and poison everywhere else.
struct placement {
  std::size_t width = 0;
  std::size_t pitch = 0;
  std::vector<std::size_t> sources;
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
  /// Throws unless `target` holds the random bytes: as `scattered` places them, or else in one run.
  void verify(region target, const placement* scattered = nullptr) const;

 private:
  static constexpr std::size_t window_size = 64 * mib;

  void compare(const std::byte* actual, std::size_t offset, std::size_t bytes,
               const placement& expected) const;
  /// How many of `bytes` at `actual`, which came from `offset`, precede the first wrong one.
  [[nodiscard]] std::size_t correct_prefix(const std::byte* actual, std::size_t offset,
                                           std::size_t bytes, const placement& expected) const;

  heap_memory bytes_;
  plain_memory window_;  ///< Device memory is read back through this, a piece at a time.
};

}  // namespace bench
