#pragma once

// A warp as its threads on a GPU see it.

#include "gpu_thread.hpp"

namespace GPUFERRY_NAMESPACE::detail::kernel {

struct gpu_warp {
  /// A variable that each lane has its own of.
  template <class T>
  struct per_lane {
    T own;

    GPUFERRY_KERNEL_CODE T& operator[](u32 /*lane*/) { return own; }
  };

  u32 lane = static_cast<u32>(__nvvm_read_ptx_sreg_tid_x()) % warp_lanes;
  u32 index_in_block = static_cast<u32>(__nvvm_read_ptx_sreg_tid_x()) / warp_lanes;
  u32 index = static_cast<u32>(this_thread().thread) / warp_lanes;
  u32 count = static_cast<u32>(this_thread().threads) / warp_lanes;

  template <class Body>
  GPUFERRY_KERNEL_CODE void each_lane(Body body) const {
    body(lane);
    __nvvm_bar_warp_sync(~0U);
  }

  /// Gives each lane the sum of those before it, and returns the sum of all.
  GPUFERRY_KERNEL_CODE u32 exclusive_sum(per_lane<u32>& numbers) const {
    int sum = static_cast<int>(numbers.own);
    GPUFERRY_UNROLL
    for (u32 distance = 1; distance < warp_lanes; distance *= 2) {
      const int earlier = __nvvm_shfl_sync_up_i32(~0U, sum, static_cast<int>(distance), 0);
      sum += lane >= distance ? earlier : 0;
    }
    numbers.own = static_cast<u32>(sum) - numbers.own;
    return static_cast<u32>(__nvvm_shfl_sync_idx_i32(~0U, sum, warp_lanes - 1, warp_lanes - 1));
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail::kernel
