#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>

#include <gpuferry/detail/mpi/native_collective.hpp>
#include <gpuferry/detail/mpi/pairwise_collective.hpp>
#include <gpuferry/detail/mpi/ring_collective.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

inline constexpr int max_ranks_to_ask = limits::small_collective / limits::small_message;

/// Whether a collective is better left to MPI's own if ranks share a time-sliced GPU. A broadcast
/// or an all_to_all runs no kernel of its own, so its messages decide.
[[nodiscard]] inline bool is_too_small_for_time_slicing(mpi::collective what, std::size_t bytes,
                                                        int ranks) noexcept {
  return what != mpi::collective::broadcast && what != mpi::collective::all_to_all &&
         ranks <= max_ranks_to_ask && bytes <= limits::small_collective &&
         bytes / static_cast<std::size_t>(ranks) < limits::time_sliced_ipc_from;
}

/// Whether any two ranks' memory is on one time-sliced GPU. Collective, and only for a call
/// that `is_too_small_for_time_slicing`.
[[nodiscard]] inline bool any_share_time_sliced_gpu(group& ranks, const region& memory) {
  using gpu_name = std::array<char, sizeof(CUuuid)>;
  constexpr gpu_name none{};
  gpu_name own = none;
  if (CUuuid uuid{}; memory.gpu != nullptr && is_time_sliced(*memory.gpu) &&
                     driver().device_uuid.attempt(&uuid, memory.gpu->device) == CUDA_SUCCESS) {
    std::memcpy(own.data(), &uuid, own.size());
  }
  std::array<gpu_name, max_ranks_to_ask> room{};
  const auto all = std::span{room}.first(static_cast<std::size_t>(ranks.size));
  check_mpi(MPI_Allgather(own.data(), sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE,
                          ranks.traffic.get()),
            "MPI_Allgather");
  const bool any = std::any_of(all.begin(), all.end(), [&](const gpu_name& each) {
    return each != none && std::count(all.begin(), all.end(), each) > 1;
  });
  if (any) {
    ranks.any_time_sliced = true;
  }
  return any;
}

/// Whether a collective is left to MPI's own, given what all ranks can do.
[[nodiscard]] inline bool is_native(mpi::collective what, std::size_t bytes, int ranks,
                                    const capabilities& all) noexcept {
  if (is_small(what, bytes, ranks)) {
    return true;
  }
  if (what == mpi::collective::all_reduce) {
    return !all.reduces_on_gpu;
  }
  return what != mpi::collective::all_to_all && all.passes_pointer &&
         bytes <= limits::largest_mpi_message;
}

/// `self` has taken its operands, or failed to.
[[gnu::noinline]] inline void run_collective(participant& self) try {
  const mpi_context scope{self.ranks->cuda_aware, self.dst};
  native_collective native{self};
  native.start_early();
  reducer resources;
  const bool reduces_on_gpu = !self.failure && self.reduces() && !self.is_small() &&
                              resources.prepare(self.dst, self.src) == nullptr;
  const capabilities all =
      agree(self, {native_collective::passes_pointer(*self.ranks, self.call.what, self.dst),
                   reduces_on_gpu, !pending().any()});
  group& ranks = *self.ranks;
  if (self.transposes() && !self.is_small()) {
    run_pairwise(self);
  } else if (is_native(self.call.what, self.dst.bytes, ranks.size, all) ||
             (is_too_small_for_time_slicing(self.call.what, self.dst.bytes, ranks.size) &&
              any_share_time_sliced_gpu(ranks, self.dst))) {
    native.run(all);
  } else {
    ring_collective{self}.run(resources);
  }
} catch (const error&) {
  rethrow_from_wait(to_string(self.call.what));
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
