#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

#include <gpuferry/detail/ipc/sharing.hpp>
#include <gpuferry/detail/mpi/group.hpp>

/// Processes on one GPU take turns at running kernels, unless MPS serves them. A copy within a GPU
/// is a kernel, but one to or from the host is not, so a little data is quicker through the host.
namespace gpuferry::detail::ranks {

[[nodiscard]] inline bool gives_turns(const context& gpu) noexcept {
  // Headers before 12.3 lack the name, and drivers before it refuse the question.
  constexpr auto mps_enabled = static_cast<CUdevice_attribute>(133);
  int enabled = 0;
  return driver().device_attribute.attempt(&enabled, mps_enabled, gpu.device) != CUDA_SUCCESS ||
         enabled == 0;
}

/// Whether any two ranks take turns on the GPU of their memory. Collective.
[[nodiscard]] inline bool any_take_turns(group& ranks, const region& memory) {
  using gpu_name = std::array<char, sizeof(CUuuid)>;
  constexpr gpu_name none{};
  gpu_name own = none;
  if (CUuuid uuid{}; memory.gpu != nullptr && gives_turns(*memory.gpu) &&
                     driver().device_uuid.attempt(&uuid, memory.gpu->device) == CUDA_SUCCESS) {
    std::memcpy(own.data(), &uuid, own.size());
  }
  std::vector<gpu_name> all(static_cast<std::size_t>(ranks.size));
  check_mpi(MPI_Allgather(own.data(), sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE,
                          ranks.traffic.get()),
            "MPI_Allgather");
  const bool any = std::any_of(all.begin(), all.end(), [&](const gpu_name& each) {
    return each != none && std::count(all.begin(), all.end(), each) > 1;
  });
  ranks.some_take_turns = any;
  return any;
}

}  // namespace gpuferry::detail::ranks
