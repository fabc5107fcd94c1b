#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/arguments/operand.hpp>
#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/memory/queue.hpp>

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
[[gnu::noinline]] inline void copy_across_registrations(std::byte* dst, const std::byte* src,
                                                        std::size_t bytes, const queue& stream) {
  for (std::size_t done = 0; done < bytes;) {
    std::size_t piece = bytes - done;
    for (const std::byte* side : {static_cast<const std::byte*>(dst), src}) {
      if (const pointer_facts facts = facts_about(side + done); facts.known()) {
        piece = std::min(piece, facts.bytes_from(side + done));
      }
    }
    copy_unified(dst + done, src + done, piece, stream);
    done += piece;
  }
}

inline void copy_by_driver(const operand& dst, const operand& src, const queue& stream) {
  if (dst.kind == memory_kind::partly_pinned || src.kind == memory_kind::partly_pinned) {
    copy_across_registrations(dst.data, src.data, src.bytes, stream);
  } else if (src.on_host() && dst.on_device()) {
    upload(dst.data, src.data, src.bytes, stream);
  } else if (dst.on_host() && src.on_device()) {
    download(dst.data, src.data, src.bytes, stream);
  } else {
    copy_unified(dst.data, src.data, src.bytes, stream);
  }
}

}  // namespace gpuferry::detail
