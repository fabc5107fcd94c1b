#pragma once

// The driver's copy calls, each in one form, and the memory that they name.

#include <cuda.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "../profile_file.hpp"
#include "engine.hpp"

namespace gpuferry_run {

/// What CUDA knows of an operand.
struct place {
  memory kind = memory::other;
  int device = -1;
  CUcontext context = nullptr;  ///< Null for pool and virtual memory.
  detail::address_range allocation{};

  [[nodiscard]] static place of(CUdeviceptr address) {
    place found;
    unsigned type = 0;
    unsigned managed = 0;
    std::size_t size = 0;
    void* on_host = nullptr;
    std::array wanted{CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED,
                      CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,   CU_POINTER_ATTRIBUTE_CONTEXT,
                      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                      CU_POINTER_ATTRIBUTE_HOST_POINTER};
    std::array<void*, wanted.size()> answers{
        &type, &managed, &found.device, &found.context, &found.allocation.begin, &size, &on_host};
    detail::driver().pointer_attributes(wanted.size(), wanted.data(), answers.data(), address);
    found.allocation.end = found.allocation.begin + size;
    if (managed != 0) {
      found.kind = memory::managed;
    } else if (type == CU_MEMORYTYPE_DEVICE) {
      found.kind = memory::device;
    } else if (type == CU_MEMORYTYPE_HOST && on_host != nullptr) {
      found.kind = memory::pinned;
    } else if (type == 0 && size == 0) {
      found.kind = memory::pageable;
    }
    return found;
  }

  /// False for the memory of other contexts than its GPU's primary one, and of other processes.
  [[nodiscard]] bool is_ordinary() const {
    if (kind != memory::device) {
      return kind == memory::pageable || kind == memory::pinned;
    }
    const detail::cuda_context* const owner = if_primary(context);
    return context == nullptr || (owner != nullptr && owner->device == device);
  }
};

struct side {
  CUdeviceptr address = 0;
  CUmemorytype stated = CU_MEMORYTYPE_UNIFIED;
  std::size_t pitch = 0;
  std::size_t plane = 0;  ///< In bytes too.
  bool is_plain = true;   ///< False for an array, and wherever the driver might refuse the side.

  /// One side of a 2D or 3D copy whose rows and planes have these sizes.
  [[nodiscard]] static side of(CUmemorytype type, const void* host, CUdeviceptr device,
                               const std::array<std::size_t, 3>& start, std::size_t pitch,
                               std::size_t rows_in_plane, std::size_t width,
                               std::size_t height) noexcept {
    constexpr std::size_t most = INT32_MAX;
    const auto [x, y, z] = start;
    const bool is_linear =
        type == CU_MEMORYTYPE_HOST || type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED;
    const CUdeviceptr base = type == CU_MEMORYTYPE_HOST ? detail::device_address(host) : device;
    return {is_linear ? base + x + (y + z * rows_in_plane) * pitch : 0, type, pitch,
            pitch * rows_in_plane,
            is_linear && std::max({x, y, z, width, height, pitch, rows_in_plane}) <= most &&
                x + width <= pitch && y + height <= rows_in_plane};
  }

  [[nodiscard]] place look_up() const { return address != 0 ? place::of(address) : place{}; }

  [[nodiscard]] bool is_as_stated(const place& found) const noexcept {
    return is_plain && (stated == CU_MEMORYTYPE_UNIFIED ||
                        (stated == CU_MEMORYTYPE_DEVICE) == (found.kind == memory::device));
  }
};

struct copy_call {
  side dst;
  side src;
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;
  CUcontext dst_context = nullptr;  ///< Only the peer calls name these.
  CUcontext src_context = nullptr;
  CUstream stream = nullptr;
  bool is_synchronous = false;

  [[nodiscard]] std::size_t rows() const noexcept { return height * depth; }
  [[nodiscard]] std::size_t bytes() const noexcept { return width * rows(); }

  [[nodiscard]] detail::box shape() const noexcept {
    detail::box made{detail::as_pointer(dst.address), detail::as_pointer(src.address), width};
    made.add_outer_axis({height, detail::times(dst.pitch, 1), detail::times(src.pitch, 1)});
    made.add_outer_axis({depth, detail::times(dst.plane, 1), detail::times(src.plane, 1)});
    return made;
  }
};

// One of these for the arguments of each call, without its stream.

inline copy_call unified_copy(CUdeviceptr dst, CUdeviceptr src, std::size_t bytes) noexcept {
  return {{dst}, {src}, bytes};
}

inline copy_call upload(CUdeviceptr dst, const void* src, std::size_t bytes) noexcept {
  return {{dst, CU_MEMORYTYPE_DEVICE}, {detail::device_address(src), CU_MEMORYTYPE_HOST}, bytes};
}

inline copy_call download(void* dst, CUdeviceptr src, std::size_t bytes) noexcept {
  return {{detail::device_address(dst), CU_MEMORYTYPE_HOST}, {src, CU_MEMORYTYPE_DEVICE}, bytes};
}

inline copy_call device_copy(CUdeviceptr dst, CUdeviceptr src, std::size_t bytes) noexcept {
  return {{dst, CU_MEMORYTYPE_DEVICE}, {src, CU_MEMORYTYPE_DEVICE}, bytes};
}

inline copy_call between_contexts(copy_call call, CUcontext to, CUcontext from) noexcept {
  call.dst_context = to;
  call.src_context = from;
  call.dst.is_plain = call.dst.is_plain && to != nullptr && from != nullptr;
  return call;
}

inline copy_call peer_copy(CUdeviceptr dst, CUcontext to, CUdeviceptr src, CUcontext from,
                           std::size_t bytes) noexcept {
  return between_contexts(device_copy(dst, src, bytes), to, from);
}

inline copy_call copy_2d(const CUDA_MEMCPY2D* job) noexcept {
  if (job == nullptr) {
    return {};
  }
  return {
      side::of(job->dstMemoryType, job->dstHost, job->dstDevice, {job->dstXInBytes, job->dstY, 0},
               job->dstPitch, job->dstY + job->Height, job->WidthInBytes, job->Height),
      side::of(job->srcMemoryType, job->srcHost, job->srcDevice, {job->srcXInBytes, job->srcY, 0},
               job->srcPitch, job->srcY + job->Height, job->WidthInBytes, job->Height),
      job->WidthInBytes, job->Height};
}

/// cuMemcpy2D may refuse pitches that did not come from cuMemAllocPitch, within a GPU.
inline copy_call aligned_copy_2d(const CUDA_MEMCPY2D* job) noexcept {
  constexpr std::size_t alignment = 512;
  copy_call call = copy_2d(job);
  call.dst.is_plain = call.dst.is_plain && ((call.dst.pitch | call.src.pitch) % alignment == 0 ||
                                            call.dst.stated == CU_MEMORYTYPE_HOST ||
                                            call.src.stated == CU_MEMORYTYPE_HOST);
  return call;
}

template <class Job>
copy_call copy_of_planes(const Job& job) noexcept {
  copy_call call{
      side::of(job.dstMemoryType, job.dstHost, job.dstDevice, {job.dstXInBytes, job.dstY, job.dstZ},
               job.dstPitch,
               job.Depth == 1 && job.dstZ == 0 && job.dstHeight == 0 ? job.dstY + job.Height
                                                                     : job.dstHeight,
               job.WidthInBytes, job.Height),
      side::of(job.srcMemoryType, job.srcHost, job.srcDevice, {job.srcXInBytes, job.srcY, job.srcZ},
               job.srcPitch,
               job.Depth == 1 && job.srcZ == 0 && job.srcHeight == 0 ? job.srcY + job.Height
                                                                     : job.srcHeight,
               job.WidthInBytes, job.Height),
      job.WidthInBytes, job.Height, job.Depth};
  call.dst.is_plain =
      call.dst.is_plain && job.dstLOD == 0 && job.srcLOD == 0 && job.Depth <= INT32_MAX;
  return call;
}

inline copy_call copy_3d(const CUDA_MEMCPY3D* job) noexcept {
  return job != nullptr ? copy_of_planes(*job) : copy_call{};
}

inline copy_call peer_copy_3d(const CUDA_MEMCPY3D_PEER* job) noexcept {
  return job != nullptr ? between_contexts(copy_of_planes(*job), job->dstContext, job->srcContext)
                        : copy_call{};
}

/// CUmemcpyAttributes, which CUDA's headers have only from 12.8.
struct batch_attributes {
  enum access_order : int { in_stream_order = 1, during_the_call = 2, any = 3 };

  access_order src_order;
  CUmemLocation src_hint;
  CUmemLocation dst_hint;
  unsigned flags;
};

#if CUDA_VERSION >= 12080
static_assert(sizeof(batch_attributes) == sizeof(CUmemcpyAttributes));
#endif

struct batch_call {
  const CUdeviceptr* dsts;
  const CUdeviceptr* srcs;
  const std::size_t* sizes;
  std::size_t count;
  const batch_attributes* attributes;
  const std::size_t* attribute_starts;
  std::size_t attribute_count;
  CUstream stream;

  [[nodiscard]] bool has_pieces() const noexcept {
    return dsts != nullptr && srcs != nullptr && sizes != nullptr && count != 0;
  }

  [[nodiscard]] std::size_t bytes() const noexcept {
    std::size_t sum = 0;
    for (std::size_t index = 0; index < count; ++index) {
      sum += sizes[index];
    }
    return sum;
  }

  /// Whether the driver would take these attributes, and may read the sources in stream order.
  [[nodiscard]] bool is_plain() const noexcept {
    constexpr unsigned prefer_overlap = 1;
    bool plain = attributes != nullptr && attribute_starts != nullptr && attribute_count != 0 &&
                 stream != CU_STREAM_LEGACY;
    for (std::size_t index = 0; plain && index < attribute_count; ++index) {
      const batch_attributes& each = attributes[index];
      const std::size_t start = attribute_starts[index];
      plain = (index == 0 ? start == 0 : start > attribute_starts[index - 1]) && start < count &&
              (each.src_order == batch_attributes::in_stream_order ||
               each.src_order == batch_attributes::any) &&
              each.flags <= prefer_overlap;
    }
    return plain;
  }
};

}  // namespace gpuferry_run
