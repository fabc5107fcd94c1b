#pragma once

#include <cstdint>
#include <gpuferry/gpuferry.hpp>
#include <vector>

namespace gpuferry_test {

/// The library's operations, as compiled into a shared library with hidden visibility.
struct plugin {
  using buffer = gpuferry::device_buffer<std::uint8_t>;
  using host_bytes = std::vector<std::uint8_t>;

  buffer (*allocate)(std::size_t size, gpuferry::stream_ref stream, bool from_pool);
  void (*upload)(buffer& dst, const host_bytes& src, gpuferry::stream_ref stream);
  void (*download_async)(host_bytes& dst, const buffer& src, gpuferry::stream_ref stream);
  void (*destroy)(buffer doomed);
  void (*trim)();
  gpuferry::settings (*settings)();
  void (*configure)(const gpuferry::settings& chosen);
};

}  // namespace gpuferry_test
