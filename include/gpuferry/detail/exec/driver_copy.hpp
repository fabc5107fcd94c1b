#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <gpuferry/detail/exec/copy_layout.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Enqueues part of a contiguous copy as one driver call, or as one for each registration that it
/// crosses.
inline void copy_by_driver(const operand& dst, const operand& src, std::size_t offset,
                           std::size_t bytes, const resolved_stream& stream) {
  std::byte* const to = dst.data + offset;
  const std::byte* const from = src.data + offset;
  if (dst.kind == memory_kind::partly_pinned || src.kind == memory_kind::partly_pinned) {
    copy_across_registrations(to, from, bytes, stream);
  } else if (src.on_host() && dst.on_device()) {
    upload(to, from, bytes, stream);
  } else if (dst.on_host() && src.on_device()) {
    download(to, from, bytes, stream);
  } else {
    copy_unified(to, from, bytes, stream);
  }
}

/// Copies between GPUs through a pageable bounce buffer, on the calling thread. It is the last
/// resort when nothing can be pinned: slow and blocking, but right.
[[gnu::cold, gnu::noinline]] inline void copy_through_pageable(const copy_layout& layout,
                                                               std::size_t bytes,
                                                               const cuda_context& dst_gpu,
                                                               const cuda_context& src_gpu,
                                                               const resolved_stream& caller) {
  const owned_stream down_stream = make_stream(src_gpu);
  const owned_stream up_stream = make_stream(dst_gpu);
  launch_context down{{}, {down_stream.get(), &src_gpu}, nullptr, &src_gpu};
  launch_context up{{}, {up_stream.get(), &dst_gpu}, &dst_gpu, nullptr};
  std::vector<std::byte> buffer(std::min(bytes, 4 * mib));
  const chunk_plan chunking{bytes, buffer.size()};
  caller.synchronize();
  try {
    for (std::size_t index = 0; index < chunking.count(); ++index) {
      layout.enqueue({chunking.offset_of(index), chunking.size_of(index), buffer.data(), nullptr},
                     down);
      down.stream.synchronize();
      layout.enqueue({chunking.offset_of(index), chunking.size_of(index), nullptr, buffer.data()},
                     up);
      up.stream.synchronize();
    }
  } catch (...) {
    drain(down_stream.get(), src_gpu);
    drain(up_stream.get(), dst_gpu);
    throw;
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
