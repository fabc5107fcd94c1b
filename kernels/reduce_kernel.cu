// The entry point of the reducing kernel. `./run kernels` compiles it to PTX and embeds that.
#include "gpu_thread.hpp"
#include "reduce_logic.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {
namespace {

struct gpu_float16_format {
  GPUFERRY_KERNEL_CODE static float widen(u16 value) {
    float wide = 0;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value));
    return wide;
  }

  GPUFERRY_KERNEL_CODE static u32 narrow(float value) {
    u16 rounded = 0;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(rounded) : "f"(value));
    return rounded;
  }
};

}  // namespace

GPUFERRY_KERNEL gpuferry_combine(const reduce_arguments job) {
  gpu_memory memory;
  const grid_place me = this_thread();
  combine<gpu_float16_format>(memory, job, me.thread, me.threads);
}

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
