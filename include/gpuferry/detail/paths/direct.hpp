#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/memory/queue.hpp>
#include <gpuferry/detail/planning/operand.hpp>

namespace gpuferry::detail {

inline void upload(std::byte* dst, const std::byte* src, std::size_t bytes, const queue& stream) {
  const context_guard guard{*stream.home};
  driver().copy_up(device_address(dst), src, bytes, stream.handle);
}

inline void download(std::byte* dst, const std::byte* src, std::size_t bytes, const queue& stream) {
  const context_guard guard{*stream.home};
  driver().copy_down(dst, device_address(src), bytes, stream.handle);
}

inline void copy_unified(std::byte* dst, const std::byte* src, std::size_t bytes,
                         const queue& stream) {
  const context_guard guard{*stream.home};
  driver().copy_unified(device_address(dst), device_address(src), bytes, stream.handle);
}

inline void copy_peer(std::byte* dst, const context& dst_home, const std::byte* src,
                      const context& src_home, std::size_t bytes, const queue& stream) {
  const context_guard guard{*stream.home};
  driver().copy_peer(device_address(dst), dst_home.handle, device_address(src), src_home.handle,
                     bytes, stream.handle);
}

/// The driver refuses a copy that starts in a registration and runs past its end.
[[nodiscard]] inline std::size_t longest_piece(const operand& side, std::size_t offset) {
  const std::size_t rest = side.bytes - offset;
  if (side.kind != memory_kind::partly_pinned) {
    return rest;
  }
  const pointer_facts facts = facts_about(side.data + offset);
  return facts.known() ? std::min(rest, facts.bytes_from(side.data + offset)) : rest;
}

inline void copy_by_driver(const operand& dst, const operand& src, const queue& stream) {
  auto* call = copy_unified;
  if (src.on_host() && dst.on_device()) {
    call = upload;
  } else if (dst.on_host() && src.on_device()) {
    call = download;
  }
  for (std::size_t done = 0; done < src.bytes;) {
    const std::size_t bytes = std::min(longest_piece(dst, done), longest_piece(src, done));
    call(dst.data + done, src.data + done, bytes, stream);
    done += bytes;
  }
}

}  // namespace gpuferry::detail
