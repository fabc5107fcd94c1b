#include "compute/baseline_kernels.hpp"

#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_copy.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_memcpy.cuh>

#include <cstdint>

#include "support/plain_cuda.hpp"

namespace bench {
namespace {

constexpr unsigned tile = 32;
constexpr unsigned tile_rows = 8;

template <class T>
__global__ void transpose(T* dst, const T* src, unsigned side) {
  __shared__ T held[tile][tile + 1];
  for (unsigned row = threadIdx.y; row < tile; row += tile_rows) {
    held[row][threadIdx.x] =
        src[std::size_t{blockIdx.y * tile + row} * side + blockIdx.x * tile + threadIdx.x];
  }
  __syncthreads();
  for (unsigned row = threadIdx.y; row < tile; row += tile_rows) {
    dst[std::size_t{blockIdx.x * tile + row} * side + blockIdx.y * tile + threadIdx.x] =
        held[threadIdx.x][row];
  }
}

template <class T>
void launch_transpose(void* dst, const void* src, unsigned side, cudaStream_t stream) {
  transpose<<<dim3{side / tile, side / tile}, dim3{tile, tile_rows}, 0, stream>>>(
      static_cast<T*>(dst), static_cast<const T*>(src), side);
}

/// A block for each row of a face.
__global__ void copy_faces(float* grid, unsigned side) {
  const unsigned axis = blockIdx.y / 2;
  const unsigned across = axis == 0 ? 1 : axis == 1 ? side : side * side;
  const unsigned along = axis == 0 ? side : 1;
  const unsigned rows = axis == 2 ? side : side * side;
  float* const line = grid + (blockIdx.x + 1) * rows + (threadIdx.x + 1) * along;
  if (blockIdx.y % 2 == 0) {
    line[0] = line[(side - 2) * across];
  } else {
    line[(side - 1) * across] = line[across];
  }
}

struct scaled {
  int factor;
  __host__ __device__ int operator()(int index) const { return index * factor; }
};

/// Gives an iterator over one channel of one image.
template <class T>
struct channel_at {
  T* data;
  int pixels;
  bool channels_last;

  __host__ __device__ auto operator()(int index) const {
    return thrust::make_permutation_iterator(
        data + (channels_last ? index / 3 * 3 * pixels + index % 3 : index * pixels),
        thrust::make_transform_iterator(thrust::counting_iterator<int>{0},
                                        scaled{channels_last ? 3 : 1}));
  }
};

/// Is called with an index of the destination.
template <class T>
struct swap_last_axes {
  T* dst;
  const T* src;
  unsigned rows;
  unsigned columns;

  __device__ void operator()(unsigned index) const {
    const unsigned line = index / columns;
    dst[index] = src[(line / rows * columns + index % columns) * rows + line % rows];
  }
};

template <class T>
void copy_channels(cub_storage storage, const images& job, cudaStream_t stream) {
  const auto channels = [&](void* data, bool channels_last) {
    return thrust::make_transform_iterator(
        thrust::counting_iterator<int>{0},
        channel_at<T>{static_cast<T*>(data), job.pixels, channels_last});
  };
  check(cub::DeviceCopy::Batched(
      storage.data, storage.bytes, channels(job.src, !job.to_channels_last),
      channels(job.dst, job.to_channels_last),
      thrust::make_constant_iterator(static_cast<unsigned>(job.pixels)), 3 * job.count, stream));
}

template <class T>
void copy_elements(const images& job, cudaStream_t stream) {
  const auto pixels = static_cast<unsigned>(job.pixels);
  const swap_last_axes<T> one{static_cast<T*>(job.dst), static_cast<T*>(job.src),
                              job.to_channels_last ? pixels : 3, job.to_channels_last ? 3 : pixels};
  check(cub::DeviceFor::Bulk(3 * pixels * static_cast<unsigned>(job.count), one, stream));
}

}  // namespace

void launch_tiled_transpose(void* dst, const void* src, unsigned side, std::size_t element,
                            cudaStream_t stream) {
  (element == 1   ? launch_transpose<std::uint8_t>
   : element == 2 ? launch_transpose<std::uint16_t>
   : element == 4 ? launch_transpose<std::uint32_t>
                  : launch_transpose<std::uint64_t>)(dst, src, side, stream);
}

void launch_six_faces(float* grid, unsigned side, cudaStream_t stream) {
  copy_faces<<<dim3{side - 2, 6}, side - 2, 0, stream>>>(grid, side);
}

void cub_copy_batch(cub_storage storage, void** dsts, void** srcs, unsigned* sizes, unsigned count,
                    cudaStream_t stream) {
  check(cub::DeviceMemcpy::Batched(storage.data, storage.bytes, srcs, dsts, sizes, count, stream));
}

void cub_copy_channels(cub_storage storage, const images& job, cudaStream_t stream) {
  (job.element == 1 ? copy_channels<std::uint8_t> : copy_channels<float>)(storage, job, stream);
}

void cub_copy_elements(const images& job, cudaStream_t stream) {
  (job.element == 1 ? copy_elements<std::uint8_t> : copy_elements<float>)(job, stream);
}

}  // namespace bench
