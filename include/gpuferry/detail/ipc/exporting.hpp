#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/ipc/handles.hpp>
#include <gpuferry/detail/ops/describe.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Offers an allocation to other processes until it retires, and keeps it while they have it open.
class export_offer final : public ipc_export {
 public:
  export_offer() = default;
  export_offer(const export_offer&) = delete;
  export_offer& operator=(const export_offer&) = delete;
  ~export_offer() override { leases_->forget(lease_); }

  [[nodiscard]] token lease() const noexcept { return lease_; }
  void withdraw() noexcept override { leases_->withdraw(lease_); }
  void request_close() noexcept override { leases_->request_close(lease_); }
  [[nodiscard]] bool any() const noexcept override { return leases_->is_imported(lease_); }

  CUipcMemHandle handle{};  ///< Unused for an event.

 private:
  const ipc_lock_file* leases_ = &ipc_state().leases;
  token lease_ = leases_->offer();
};

[[nodiscard]] inline CUipcMemHandle cuda_handle_of(std::uintptr_t base,
                                                   const cuda_context& context) {
  const context_guard guard{context};
  const relaxed_capture relaxed;
  CUipcMemHandle handle{};
  const CUresult result = ipc_state().export_memory.attempt(&handle, base);
  if (result == CUDA_ERROR_INVALID_VALUE) {
    throw_invalid_argument(
        "CUDA shares only memory from cudaMalloc, not that of a pool or the virtual memory API; "
        "copy it to a device_buffer(size, device) and export that");
  }
  check(result, "cuIpcGetMemHandle");
  return handle;
}

/// Exports one of the library's own plain allocations, once. Its buffer must still exist.
[[nodiscard]] inline shared_block share(allocation& alloc) {
  const std::lock_guard lock{alloc.release_mutex};
  if (!alloc.exported_to) {
    auto offer = std::make_unique<export_offer>();
    offer->handle = cuda_handle_of(address_of(alloc.data), *alloc.context);
    alloc.exported_to = std::move(offer);
  }
  const auto& offer = static_cast<const export_offer&>(*alloc.exported_to);
  return {offer.lease(), alloc.bytes, offer.handle};
}

/// Uploads the test data that importers will read.
inline void write_probe(allocation& probe, token lease) {
  link_check test{process().memory};
  test.reserve(0, *probe.context, origin::device, &probe);
  test.start(lease, nullptr, [] {});
  test.wait_or_throw(probe_layout::timeout);
}

/// Each GPU's description for importers. Its probe is made at the first export, and stays.
class exporter_table {
 public:
  [[nodiscard]] exporter of(const cuda_context& context) {
    std::unique_lock lock{mutex_};
    if (const auto known = known_.find(&context); known != known_.end()) {
      return known->second;
    }
    auto spare = unused_.extract(&context);
    lock.unlock();
    const token identity = ipc_state().identity;
    counted_memory alloc =
        spare ? std::move(spare.mapped()) : allocate_counted(probe_layout::bytes, context);
    try {
      const exporter made{identity, uuid_of(context), share(*alloc)};
      write_probe(*alloc, made.probe.lease);
      lock.lock();
      const auto [entry, first] = known_.emplace(&context, made);
      if (first) {
        static_cast<void>(alloc.release());
      }
      return entry->second;
    } catch (const error&) {
      lock.lock();
      unused_.emplace(&context, std::move(alloc));
      throw;
    }
  }

 private:
  std::mutex mutex_;
  std::map<const cuda_context*, exporter> known_;
  /// For the next attempt. Where every export fails, a new allocation each time would pile up
  /// unfreed.
  std::map<const cuda_context*, counted_memory> unused_;
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline exporter_table& exporters() {
  static auto* const table = new exporter_table;
  return *table;
}
}  // namespace shared_v1

[[nodiscard, gnu::noinline]] inline handle_bytes export_bytes(const memory_ref& given,
                                                              std::size_t element_size,
                                                              bool read_only) {
  process_state& state = process();
  try {
    memory_record record{.from = {.process = ipc_state().identity, .gpu = {}, .probe = {}},
                         .alloc = {},
                         .bytes = given.bytes,
                         .element_size = static_cast<std::uint32_t>(element_size),
                         .read_only = read_only ? 1U : 0U};
    if (given.bytes == 0) {
      return serialize(record);
    }
    const operand memory = describe(given, "range", nullptr, state);
    if (!memory.on_device()) {
      throw_invalid_argument("only a GPU's own memory can be shared, and this is in %s",
                             location_of(memory).c_str());
    }
    if (memory.imported()) {
      throw_invalid_argument("it is imported itself; pass on the handle that it was opened with");
    }
    if (memory.owner != nullptr && memory.owner->kind == origin::resource) {
      throw_invalid_argument(
          "its memory resource would reuse it while others have it open; copy it to a "
          "device_buffer(size, device) and export that");
    }
    const cuda_context& context = state.contexts.primary(memory.device);
    record.from = exporters().of(context);
    if (memory.owner != nullptr && memory.owner->kind == origin::device) {
      record.alloc = share(*memory.owner);
      record.offset = address_of(memory.data) - memory.base;
    } else {
      // When such memory ends is not the library's to know, so it is on offer as long as the probe.
      const pointer_attributes whole = query_pointer(memory.data);
      record.alloc = {record.from.probe.lease, whole.size, cuda_handle_of(whole.start, context)};
      record.offset = address_of(memory.data) - whole.start;
    }
    return serialize(record);
  } catch (const error&) {
    rethrow_from("exporting %zu bytes", given.bytes);
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
