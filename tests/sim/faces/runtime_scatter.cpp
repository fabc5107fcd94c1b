// The runtime API: 2D and batched copies.

#include "core/batches.hpp"
#include "core/copies.hpp"
#include "faces/runtime.hpp"

using namespace gpuferry_sim;

namespace {

cudaError_t copy_2d_call(std::string_view name, void* dst, const void* src, rows shape,
                         cudaMemcpyKind kind, cudaStream_t lane, bool synchronous) {
  return context_call(name, [&] {
    require(shape.fit(), static_cast<CUresult>(cudaErrorInvalidPitchValue));
    copy_rows(address_of(dst), address_of(src), shape, lane, form_of_kind(kind, synchronous));
  });
}

#if CUDART_VERSION >= 12080
cudaError_t batch_call(const void* const* dsts, const void* const* srcs, const size_t* sizes,
                       size_t count, const cudaMemcpyAttributes* attributes, const size_t* starts,
                       size_t attribute_count, size_t* failed, cudaStream_t lane) {
  return context_call("cudaMemcpyBatchAsync", [&] {
    require(dsts != nullptr && srcs != nullptr && attributes != nullptr);
    std::vector<CUdeviceptr> to, from;
    for (size_t index = 0; index < count; ++index) {
      to.push_back(address_of(dsts[index]));
      from.push_back(address_of(srcs[index]));
    }
    std::vector<CUmemcpyAttributes> converted(attribute_count);
    for (size_t index = 0; index < attribute_count; ++index) {
      converted[index].srcAccessOrder =
          static_cast<CUmemcpySrcAccessOrder>(attributes[index].srcAccessOrder);
    }
    copy_batch(to.data(), from.data(), sizes, count, converted.data(), starts, attribute_count,
               failed, lane);
  });
}
#endif

}  // namespace

extern "C" {

cudaError_t cudaMemcpy2D(void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_2d_call(__func__, dst, src, {width, height, dst_pitch, src_pitch}, kind, nullptr,
                      true);
}

cudaError_t cudaMemcpy2D_ptds(void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_2d_call("cudaMemcpy2D", dst, src, {width, height, dst_pitch, src_pitch}, kind,
                      cudaStreamPerThread, true);
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t lane) {
  return copy_2d_call(__func__, dst, src, {width, height, dst_pitch, src_pitch}, kind, lane, false);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemcpyBatchAsync(void* const* dsts, const void* const* srcs, const size_t* sizes,
                                 size_t count, cudaMemcpyAttributes* attributes, size_t* starts,
                                 size_t attribute_count, cudaStream_t lane) {
  return batch_call(dsts, srcs, sizes, count, attributes, starts, attribute_count, nullptr, lane);
}
#elif CUDART_VERSION >= 12080
cudaError_t cudaMemcpyBatchAsync(void** dsts, void** srcs, size_t* sizes, size_t count,
                                 cudaMemcpyAttributes* attributes, size_t* starts,
                                 size_t attribute_count, size_t* failed, cudaStream_t lane) {
  return batch_call(dsts, srcs, sizes, count, attributes, starts, attribute_count, failed, lane);
}
#endif

}  // extern "C"
