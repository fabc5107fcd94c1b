#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/cuda/streams.hpp>

namespace GPUFERRY_NAMESPACE::detail {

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
[[gnu::noinline, gnu::cold]] inline void copy_across_registrations(std::byte* dst,
                                                                   const std::byte* src,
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

/// Calls `enqueue(offset, bytes)` for each chunk of a background copy. The copy engine serves one
/// stream for as long as that has copies back to back, but turns to the others at a memory
/// operation.
template <class Enqueue>
void enqueue_in_background(const chunk_plan& chunking, const resolved_stream& stream,
                           Enqueue enqueue) {
  for (std::size_t index = 0; index < chunking.count(); ++index) {
    enqueue(chunking.offset_of(index), chunking.size_of(index));
    check(enqueue_barrier(stream.handle, *stream.context), "cuStreamBatchMemOp");
  }
}

[[nodiscard]] inline bool has_batch_call(const cuda_context& context) {
  return CUDA_VERSION >= 12080 && driver().copy_batch != nullptr &&
         context.reaches_registered_by_host_address;
}

/// Whether cuMemcpyBatchAsync can be used on the stream. Driver 580 crashes in it on a green one.
[[nodiscard]] inline bool takes_batch_call(const resolved_stream& stream) {
  return !stream.capturing && stream.handle != CU_STREAM_LEGACY &&
         has_batch_call(*stream.context) && green_context_of(stream.handle) == nullptr;
}

/// Whether copies may go in one call, and when that reads their sources.
enum class batching { off, in_stream_order, during_the_call };

/// Gathers independent copies for cuMemcpyBatchAsync, which leaves no gaps between them on the
/// link. Where that call is off or refuses, they go one by one to `copy_one`. The stream's
/// context must be current.
template <class CopyOne>
class batch_call {
 public:
  batch_call(CUstream stream, batching mode, CopyOne copy_one) noexcept
      : stream_{stream}, mode_{mode}, allowed_{mode != batching::off}, copy_one_{copy_one} {}

  void add(std::byte* dst, const std::byte* src, std::size_t bytes) {
    dsts_[count_] = device_address(dst);
    srcs_[count_] = device_address(src);
    sizes_[count_] = bytes;
    if (++count_ == capacity) {
      flush();
    }
  }

  void flush() {
    if (!allowed_ || count_ < 2 || !submit()) {
      for (std::size_t i = 0; i < count_; ++i) {
        copy_one_(as_pointer(dsts_[i]), as_pointer(srcs_[i]), sizes_[i]);
      }
    }
    count_ = 0;
  }

 private:
  static constexpr std::size_t capacity = tuning::pieces_per_batch_call;

  bool submit() noexcept {
#if CUDA_VERSION >= 12080
    CUmemcpyAttributes attributes{};
    attributes.srcAccessOrder = mode_ == batching::during_the_call
                                    ? CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL
                                    : CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
    std::size_t first = 0;
    std::size_t failed = 0;
    allowed_ = reinterpret_cast<PFN_cuMemcpyBatchAsync_v12080>(driver().copy_batch)(
                   dsts_.data(), srcs_.data(), sizes_.data(), count_, &attributes, &first, 1,
                   &failed, stream_) == CUDA_SUCCESS;
#else
    allowed_ = false;
#endif
    return allowed_;
  }

  CUstream stream_;
  batching mode_;
  bool allowed_;
  CopyOne copy_one_;
  std::size_t count_ = 0;
  std::array<CUdeviceptr, capacity> dsts_;
  std::array<CUdeviceptr, capacity> srcs_;
  std::array<std::size_t, capacity> sizes_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
