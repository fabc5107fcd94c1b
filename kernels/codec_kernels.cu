// The entry points of the codec's kernels. `./run kernels` compiles them to PTX and embeds that.
#include "codec_logic.hpp"
#include "gpu_warp.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

GPUFERRY_KERNEL gpuferry_encode_bf16(const codec_arguments job) {
  gpu_memory memory;
  code_tiles<coding::encode, float_format::bf16>(memory, job, gpu_warp{});
}

GPUFERRY_KERNEL gpuferry_decode_bf16(const codec_arguments job) {
  gpu_memory memory;
  code_tiles<coding::decode, float_format::bf16>(memory, job, gpu_warp{});
}

GPUFERRY_KERNEL gpuferry_encode_fp16(const codec_arguments job) {
  gpu_memory memory;
  code_tiles<coding::encode, float_format::fp16>(memory, job, gpu_warp{});
}

GPUFERRY_KERNEL gpuferry_decode_fp16(const codec_arguments job) {
  gpu_memory memory;
  code_tiles<coding::decode, float_format::fp16>(memory, job, gpu_warp{});
}

GPUFERRY_KERNEL gpuferry_encode_fp32(const codec_arguments job) {
  gpu_memory memory;
  code_tiles<coding::encode, float_format::fp32>(memory, job, gpu_warp{});
}

GPUFERRY_KERNEL gpuferry_decode_fp32(const codec_arguments job) {
  gpu_memory memory;
  code_tiles<coding::decode, float_format::fp32>(memory, job, gpu_warp{});
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
