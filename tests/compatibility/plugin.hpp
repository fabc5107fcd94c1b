#pragma once

#include <cstddef>

namespace gpuferry_test {

/// What a shared library with a build of its own can be asked. No type here depends on the build.
struct build_calls {
  /// Sends the bytes from pageable memory through every GPU, and back into `dst`.
  void (*round_trip)(unsigned char* dst, const unsigned char* src, std::size_t size);
  /// Throws `gpuferry::invalid_argument`.
  void (*copy_unequal_sizes)();
  std::size_t (*cache_setting)();
  void (*set_cache_setting)(std::size_t bytes);
};

}  // namespace gpuferry_test
