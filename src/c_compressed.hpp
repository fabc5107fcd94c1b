#pragma once

// What a gpuferry_compressed is.

#include <cstddef>

#include "c_handles.hpp"

/// A `compressed_host_buffer` whose element type is chosen at run time. Its sizes are in bytes.
struct gpuferry_compressed : gpuferry_c::handle<gpuferry_compressed> {
 public:
  static constexpr const char* maker = "gpuferry_alloc_compressed";

  gpuferry_compressed(std::size_t bytes, gpuferry::detail::float_format type)
      : value_bytes_{type == gpuferry::detail::float_format::fp32 ? 4U : 2U},
        storage_{gpuferry::detail::allocate_compressed(values_in(bytes, "bytes"), type,
                                                       gpuferry::detail::any_device)} {}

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
