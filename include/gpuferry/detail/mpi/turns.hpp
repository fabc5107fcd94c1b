#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>

#include <gpuferry/detail/ipc/sharing.hpp>
#include <gpuferry/detail/mpi/group.hpp>

/// Processes on one GPU take turns at running kernels, unless MPS serves them. A copy within a GPU
/// is a kernel, but one to or from the host is not, so a little data is quicker through the host.
namespace gpuferry::detail::mpi_impl {

[[nodiscard]] inline bool is_time_sliced(const cuda_context& gpu) noexcept {
  // Headers before 12.3 lack the name, and drivers before it refuse the question.
  constexpr auto mps_enabled = static_cast<CUdevice_attribute>(133);
  int enabled = 0;
  return driver().device_attribute.attempt(&enabled, mps_enabled, gpu.device) != CUDA_SUCCESS ||
         enabled == 0;
}

inline constexpr int max_ranks_to_ask = limits::small_collective / limits::small_message;

/// Whether a collective is better left to MPI's own if ranks take turns. A broadcast runs no kernel
/// of its own, so its messages decide.
[[nodiscard]] inline bool is_too_small_for_time_slicing(mpi::collective what, std::size_t bytes,
                                                        int ranks) noexcept {
  return what != mpi::collective::broadcast && ranks <= max_ranks_to_ask &&
         bytes <= limits::small_collective &&
         bytes / static_cast<std::size_t>(ranks) < limits::time_sliced_ipc_from;
}

/// Whether any two ranks take turns on the GPU of their memory. Collective, and only for a call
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

}  // namespace gpuferry::detail::mpi_impl
