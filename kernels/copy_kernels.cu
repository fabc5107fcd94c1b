// The entry points of the copy kernels. `./run kernels` compiles them to PTX and embeds that.
#include "box_logic.hpp"
#include "copy_logic.hpp"
#include "gpu_thread.hpp"
#include "permute_logic.hpp"
#include "strided_logic.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

GPUFERRY_KERNEL gpuferry_copy_table(const table_arguments job) {
  gpu_memory memory;
  copy_table(memory, job, this_thread());
}

GPUFERRY_KERNEL gpuferry_copy_inline(const inline_arguments job) {
  gpu_memory memory;
  copy_inline(memory, job, this_thread());
}

GPUFERRY_KERNEL gpuferry_copy_range(const range_arguments job) {
  gpu_memory memory;
  copy_range(memory, job, this_thread());
}

GPUFERRY_KERNEL gpuferry_copy_blocks(const blocks_arguments job) {
  gpu_memory memory;
  copy_blocks(memory, job, this_thread());
}

GPUFERRY_KERNEL gpuferry_copy_box(const box_arguments job) {
  gpu_memory memory;
  copy_box(memory, job, this_thread());
}

GPUFERRY_KERNEL gpuferry_copy_boxes(const boxes_arguments job) {
  gpu_memory memory;
  copy_boxes(memory, job, this_thread());
}

GPUFERRY_KERNEL gpuferry_permute(const permute_arguments job) {
  gpu_memory memory;
  permute(memory, job, gpu_block{});
}

GPUFERRY_KERNEL gpuferry_copy_strided_1(const strided_arguments job) {
  gpu_memory memory;
  copy_strided<u8>(memory, job, gpu_block{});
}

GPUFERRY_KERNEL gpuferry_copy_strided_2(const strided_arguments job) {
  gpu_memory memory;
  copy_strided<u16>(memory, job, gpu_block{});
}

GPUFERRY_KERNEL gpuferry_copy_strided_4(const strided_arguments job) {
  gpu_memory memory;
  copy_strided<u32>(memory, job, gpu_block{});
}

GPUFERRY_KERNEL gpuferry_copy_strided_8(const strided_arguments job) {
  gpu_memory memory;
  copy_strided<u64>(memory, job, gpu_block{});
}

GPUFERRY_KERNEL gpuferry_copy_strided_16(const strided_arguments job) {
  gpu_memory memory;
  copy_strided<u128>(memory, job, gpu_block{});
}

GPUFERRY_KERNEL gpuferry_copy_shifted(const strided_arguments job) {
  gpu_memory memory;
  copy_direct<shifted_words>(memory, job, gpu_block{});
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
