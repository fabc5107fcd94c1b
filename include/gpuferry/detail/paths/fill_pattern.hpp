#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <gpuferry/detail/paths/direct.hpp>

namespace gpuferry::detail {

/// Repeats the first `width` (1, 2 or 4) bytes of `value` over `bytes` at `dst`.
inline void set_words(std::byte* dst, std::size_t bytes, const std::byte* value, std::size_t width,
                      const resolved_stream& stream) {
  const context_guard guard{*stream.context};
  const auto set = [&](const auto& call, auto word) {
    std::memcpy(&word, value, sizeof word);
    call(device_address(dst), word, bytes / sizeof word, stream.handle);
  };
  if (width == 4) {
    set(driver().set_32, std::uint32_t{});
  } else if (width == 2) {
    set(driver().set_16, std::uint16_t{});
  } else {
    set(driver().set_8, std::uint8_t{});
  }
}

/// Repeats `pattern` over device memory. The pattern travels in the calls themselves, so it need
/// not outlive them, and they can be captured.
inline void fill_pattern(std::byte* dst, std::size_t bytes, std::span<const std::byte> pattern,
                         const resolved_stream& stream) {
  std::size_t width = 4;
  while (width > 1 && (pattern.size() | address_of(dst)) % width != 0) {
    width /= 2;
  }
  if (std::memcmp(pattern.data(), pattern.data() + width, pattern.size() - width) == 0) {
    set_words(dst, bytes, pattern.data(), width, stream);
    return;
  }
  for (std::size_t offset = 0; offset < pattern.size(); offset += width) {
    set_words(dst + offset, width, pattern.data() + offset, width, stream);
  }
  for (std::size_t done = pattern.size(); done < bytes; done *= 2) {
    copy_unified(dst + done, dst, std::min(done, bytes - done), stream);
  }
}

}  // namespace gpuferry::detail
