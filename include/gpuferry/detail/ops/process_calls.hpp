#pragma once

#include <cstdint>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/process.hpp>

namespace GPUFERRY_NAMESPACE::detail {

GPUFERRY_DETAIL_ENTRY int count_gpus() {
  require_usable_process();
  return driver().device_count;
}

GPUFERRY_DETAIL_ENTRY int device_of_pointer(const void* pointer) {
  require_usable_process();
  const pointer_attributes found = query_pointer(pointer);
  return found.type == CU_MEMORYTYPE_DEVICE || found.managed != 0 ? found.device : any_device;
}

GPUFERRY_DETAIL_ENTRY bool is_device_only(const void* pointer) {
  require_usable_process();
  const pointer_attributes found = query_pointer(pointer);
  return found.type == CU_MEMORYTYPE_DEVICE && found.managed == 0;
}

inline void require_device(int id) {
  if (const int count = count_gpus(); id < 0 || id >= count) {
    throw_invalid_argument(
        "gpuferry: device %d does not exist: this process sees %d GPU%s, numbered from 0", id,
        count, count == 1 ? "" : "s");
  }
}

GPUFERRY_DETAIL_ENTRY void name_device(int id) {
  require_device(id);
  process().contexts.note_named(id);
}

GPUFERRY_DETAIL_ENTRY std::uint64_t bytes_copied_by(path taken) {
  return process().counters.total(taken);
}

GPUFERRY_DETAIL_ENTRY std::uint64_t bytes_captured() {
  return bytes_copied_by(byte_counters::captured);
}

GPUFERRY_DETAIL_ENTRY memory_report report_memory() {
  process_state& state = process();
  heap& memory = state.memory;
  const std::size_t relay = state.staging.scratch_bytes(true);
  return {.staging = state.staging.pinned_bytes(),
          .pinned_cache = memory.cache.size_bytes(),
          .awaiting_release =
              memory.retired.total(on_devices).bytes + memory.retired.total(on_the_host).bytes,
          .relay = relay,
          .pool = memory.pools.idle_bytes(),
          .scratch = std::max(relay, state.staging.scratch_bytes()) - relay,
          .ipc = memory.ipc_bytes};
}

GPUFERRY_DETAIL_ENTRY void trim_memory() {
  process_state& state = process();
  process_state::trim();
  state.releases.rest_if_empty();
}

GPUFERRY_DETAIL_ENTRY bool load_copy_kernels(int device) {
  process_state& state = process();
  const cuda_context& gpu = state.contexts.primary(device);
  static_cast<void>(host_link_rate(gpu));  // A kernel's first launch over that link needs it.
  state.releases.prepare(gpu, true);
  return state.kernels.of(gpu).load(true);
}

GPUFERRY_DETAIL_ENTRY settings read_settings() { return process().current_settings(); }

GPUFERRY_DETAIL_ENTRY void apply_settings(const settings& chosen) {
  if (chosen.host_threads > max_count) {
    throw_invalid_argument("gpuferry: host_threads is %u, but must be at most %u",
                           chosen.host_threads, max_count);
  }
  if (chosen.kernels < kernels::automatic || chosen.kernels > kernels::prefer) {
    throw_invalid_argument("gpuferry: kernels is %d, which is not a gpuferry::kernels",
                           static_cast<int>(chosen.kernels));
  }
  if (chosen.max_sms > max_count) {
    throw_invalid_argument("gpuferry: max_sms is %u, but must be at most %u", chosen.max_sms,
                           max_count);
  }
  require_given_cpu(chosen.host_cpus, "gpuferry: host_cpus");
  process_state& state = process();
  state.configure(chosen);
  state.memory.shrink_cache();
  if (state.staging.pinned().is_over_budget()) {
    state.memory.trim_staging();
  }
  if (state.staging.is_scratch_over_budget()) {
    state.staging.trim_scratch();
  }
  if (state.releases.is_over_threshold()) {
    state.memory.trim_devices();
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
