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

}  // namespace GPUFERRY_NAMESPACE::detail
