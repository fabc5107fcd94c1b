#pragma once

#include <memory>

#include <gpuferry/detail/ipc/records.hpp>
#include <gpuferry/detail/process.hpp>

namespace gpuferry::detail {

/// What exporting and importing both need.
struct ipc_process_state {
  entry_point<PFN_cuIpcGetMemHandle_v4010> export_memory{"cuIpcGetMemHandle"};
  entry_point<PFN_cuIpcOpenMemHandle_v11000> open_memory{"cuIpcOpenMemHandle"};
  entry_point<PFN_cuIpcCloseMemHandle_v4010> close_memory{"cuIpcCloseMemHandle"};
  entry_point<PFN_cuIpcGetEventHandle_v4010> export_event{"cuIpcGetEventHandle"};
  entry_point<PFN_cuIpcOpenEventHandle_v4010> open_event{"cuIpcOpenEventHandle"};

  const token identity = random_token();
  ipc_lock_file leases;
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline ipc_process_state& ipc_state() {
  static auto* const state = new ipc_process_state;
  return *state;
}
}  // namespace shared_v1

[[nodiscard]] inline CUuuid uuid_of(const cuda_context& gpu) {
  CUuuid uuid{};
  driver().device_uuid(&uuid, gpu.device);
  return uuid;
}

inline void require_other_process(token process) {
  if (process == ipc_state().identity) {
    throw_invalid_argument(
        "the handle is this process's own, which CUDA cannot open; use the original");
  }
}

/// Hands a block back to the heap, which releases it once its last use is over.
struct retire_block {
  void operator()(const allocation* block) const noexcept {
    if (may_clean_up()) {
      shared_state().memory.retire(*block);
    }
  }
};

using owned_block = std::unique_ptr<allocation, retire_block>;

}  // namespace gpuferry::detail
