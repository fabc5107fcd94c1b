#pragma once

// Copies and fills: which way the bytes go, and when the call returns.

#include <cuda.h>

#include <cstddef>
#include <cstdint>

#include "core/command.hpp"

namespace gpuferry_sim {

/// What the caller says that an operand is.
enum class stated { nothing, host, device };

struct copy_form {
  stated dst = stated::nothing;
  stated src = stated::nothing;
  bool synchronous = false;
  bool peer_call = false;
};

/// A copy of at least one byte, with its operands checked and its route chosen.
copy_command checked_copy(CUdeviceptr dst, CUdeviceptr src, const rows& shape, int stream_device,
                          copy_form form);
/// Makes a copy read a snapshot of its source.
void read_source_now(copy_command& copy);

void copy_rows(CUdeviceptr dst, CUdeviceptr src, const rows& shape, CUstream handle,
               copy_form form);
void copy_2d(const CUDA_MEMCPY2D* job, CUstream handle, bool synchronous);
/// A plane at a time.
void copy_3d(const CUDA_MEMCPY3D* job, CUstream handle, bool synchronous);
void copy_linear(CUdeviceptr dst, CUdeviceptr src, std::size_t size, CUstream handle,
                 copy_form form);
void copy_between_contexts(CUdeviceptr dst, CUcontext dst_context, CUdeviceptr src,
                           CUcontext src_context, std::size_t size, CUstream handle,
                           bool synchronous);

/// Writes `count` elements of `width` bytes; `pattern` is the element repeated to fill 32 bits.
void fill_linear(CUdeviceptr dst, std::uint32_t pattern, std::size_t width, std::size_t count,
                 CUstream handle, bool synchronous);

}  // namespace gpuferry_sim
