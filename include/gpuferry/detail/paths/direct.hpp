#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/arguments/operand.hpp>
#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/memory/queue.hpp>

namespace gpuferry::detail {

inline void upload(std::byte* dst, const std::byte* src, std::size_t bytes,
                   const resolved_stream& stream) {
  const context_guard guard{*stream.context};
  driver().copy_up(device_address(dst), src, bytes, stream.handle);
}

inline void download(std::byte* dst, const std::byte* src, std::size_t bytes,
                     const resolved_stream& stream) {
  const context_guard guard{*stream.context};
  driver().copy_down(dst, device_address(src), bytes, stream.handle);
}

inline void copy_unified(std::byte* dst, const std::byte* src, std::size_t bytes,
                         const resolved_stream& stream) {
  const context_guard guard{*stream.context};
  driver().copy_unified(device_address(dst), device_address(src), bytes, stream.handle);
}

inline void copy_peer(std::byte* dst, const cuda_context& dst_context, const std::byte* src,
                      const cuda_context& src_context, std::size_t bytes,
                      const resolved_stream& stream) {
  const context_guard guard{*stream.context};
  driver().copy_peer(device_address(dst), dst_context.handle, device_address(src),
                     src_context.handle, bytes, stream.handle);
}

/// The driver refuses a copy that starts in a registration and runs past its end.
[[gnu::noinline]] inline void copy_across_registrations(std::byte* dst, const std::byte* src,
                                                        std::size_t bytes,
                                                        const resolved_stream& stream) {
  for (std::size_t done = 0; done < bytes;) {
    std::size_t piece = bytes - done;
    for (const std::byte* side : {static_cast<const std::byte*>(dst), src}) {
      if (const pointer_attributes attributes = query_pointer(side + done); attributes.known()) {
        piece = std::min(piece, attributes.bytes_from(side + done));
      }
    }
    copy_unified(dst + done, src + done, piece, stream);
    done += piece;
  }
}

inline void copy_by_driver(const operand& dst, const operand& src, const resolved_stream& stream) {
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
