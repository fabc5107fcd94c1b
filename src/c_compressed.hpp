#pragma once

// What a gpuferry_compressed is.

#include <cstddef>
#include <mutex>
#include <unordered_set>

#include "c_arguments.hpp"

/// A `compressed_host_buffer` whose element type is chosen at run time. Its sizes are in bytes.
struct gpuferry_compressed {
 public:
  gpuferry_compressed(std::size_t bytes, gpuferry::detail::float_format type)
      : value_bytes_{type == gpuferry::detail::float_format::fp32 ? 4U : 2U},
        storage_{gpuferry::detail::allocate_compressed(values_in(bytes, "bytes"), type,
                                                       gpuferry::detail::any_device)} {
    const std::lock_guard lock{alive().mutex};
    alive().buffers.insert(this);
  }

  gpuferry_compressed(const gpuferry_compressed&) = delete;
  gpuferry_compressed& operator=(const gpuferry_compressed&) = delete;

  ~gpuferry_compressed() {
    const std::lock_guard lock{alive().mutex};
    alive().buffers.erase(this);
  }

  /// C takes any `void*` for one of these.
  [[nodiscard]] static const gpuferry_compressed& checked(const gpuferry_compressed* given,
                                                          const char* name) {
    const std::lock_guard lock{alive().mutex};
    if (!alive().buffers.contains(given)) {
      gpuferry::detail::throw_invalid_argument(
          "gpuferry: %s, %p, is not from gpuferry_alloc_compressed, or has been freed", name,
          static_cast<const void*>(given));
    }
    return *given;
  }

  [[nodiscard]] gpuferry::detail::memory_ref whole() const {
    return {storage_.data(), storage_.bytes(), storage_.alloc()};
  }

  [[nodiscard]] gpuferry::detail::memory_ref part(std::size_t offset, std::size_t bytes) const {
    return gpuferry::detail::compressed_part(
        whole(), values_in(offset, "offset") * value_bytes_,
        values_in(bytes, "bytes") * value_bytes_,
        {1, gpuferry::detail::compression_granularity * value_bytes_, "bytes"});
  }

 private:
  struct registry {
    std::mutex mutex;
    std::unordered_set<const gpuferry_compressed*> buffers;
  };

  static registry& alive() {
    static registry& all = *new registry;  // A buffer may be freed while the program exits.
    return all;
  }

  [[nodiscard]] std::size_t values_in(std::size_t bytes, const char* name) const {
    if (gpuferry_c::checked(bytes, gpuferry_c::max_bytes, name) % value_bytes_ != 0) {
      gpuferry::detail::throw_invalid_argument("gpuferry: %s is %zu, but each value has %zu bytes",
                                               name, bytes, value_bytes_);
    }
    return bytes / value_bytes_;
  }

  std::size_t value_bytes_;
  gpuferry::detail::storage storage_;
};
