#pragma once

// What a program would write by hand, or take from CUB, to move these layouts.

#include <cuda_runtime_api.h>

#include <cstddef>

namespace bench {

/// The textbook kernel: tiles of 32 by 32 in shared memory. Elements have 1, 2, 4 or 8 bytes.
void launch_tiled_transpose(void* dst, const void* src, unsigned side, std::size_t element,
                            cudaStream_t stream);

/// Copies the six faces of a periodic grid of floats with `side` cells, halos included, into its
/// halos.
void launch_six_faces(float* grid, unsigned side, cudaStream_t stream);

/// Temporary storage for the calls below.
struct cub_storage {
  void* data;
  std::size_t bytes;
};

/// cub::DeviceMemcpy::Batched, with its three lists on the GPU.
void cub_copy_batch(cub_storage storage, void** dsts, void** srcs, unsigned* sizes, unsigned count,
                    cudaStream_t stream);

/// Images of three channels, to be copied between NCHW and NHWC. Elements have 1 or 4 bytes.
struct images {
  void* dst;
  void* src;
  int count;
  int pixels;
  std::size_t element;
  bool to_channels_last;
};

/// cub::DeviceCopy::Batched, with a range for each channel of each image.
void cub_copy_channels(cub_storage storage, const images& job, cudaStream_t stream);

/// cub::DeviceFor::Bulk over the destination, much as later versions of CUB copy an mdspan.
void cub_copy_elements(const images& job, cudaStream_t stream);

}  // namespace bench
