#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <tuple>
#include <utility>

#include <gpuferry/detail/ipc/handles.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A mapping. Only once it is closed may the exporter free the memory.
class imported_allocation final : public allocation {
 public:
  imported_allocation(const shared_block& theirs, const cuda_context& mapped_in)
      : allocation{origin::ipc_memory, theirs.bytes, mapped_in},
        lock_{ipc_state().leases, theirs.lease} {}

  [[nodiscard]] bool release(intrusion /*allowed*/) override {
    if (context->alive()) {
      const context_guard guard{*context};
      const relaxed_capture relaxed;
      if (!ipc_state().close_memory.succeeds(device_address(data))) {
        return false;
      }
    }
    lock_.end();
    return true;
  }

 private:
  import_lock lock_;
};

/// Maps another process's allocation for one GPU. CUDA counts repeated opens, so each has its own
/// allocation.
[[nodiscard]] inline owned_block map_block(const shared_block& theirs, const exporter& from,
                                           const cuda_context& context) {
  const auto alloc = std::make_shared<imported_allocation>(theirs, context);
  alloc->source =
      from.is_on(uuid_of(context)) ? memory_source::imported : memory_source::imported_over_link;
  const context_guard guard{context};
  const relaxed_capture relaxed;
  CUdeviceptr address = 0;
  ipc_state().open_memory(&address, theirs.handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  alloc->data = as_pointer(address);
  return owned_block{process().memory.index.add(alloc)};
}

/// Whether a GPU can use what an exporter shares.
enum class mapping_status : std::uint8_t { usable, peer_access_off, cannot_open, corrupt };

[[nodiscard]] constexpr const char* to_string(mapping_status status) noexcept {
  switch (status) {
    case mapping_status::usable:
      break;
    case mapping_status::peer_access_off:
      return "the memory is on another GPU, and peer access is switched off (GPUFERRY_P2P=off)";
    case mapping_status::cannot_open:
      return "CUDA cannot map the other process's memory for this GPU: the two GPUs have no peer "
             "access or too many peers, or the processes are in containers that do not share IPC";
    case mapping_status::corrupt:
      return "the mapping of the other GPU failed verification: test data did not arrive intact. "
             "The usual remedy is to turn off the IOMMU (or boot with iommu=pt) and PCIe ACS";
  }
  return "the mapping works";
}

/// Whether a refusal to open a handle would only be repeated.
[[nodiscard]] constexpr bool is_lasting_refusal(cudaError_t code) noexcept {
  switch (code) {
    case cudaErrorInvalidValue:
    case cudaErrorInvalidDevice:
    case cudaErrorDeviceUninitialized:
    case cudaErrorMapBufferObjectFailed:
    case cudaErrorPeerAccessUnsupported:
    case cudaErrorOperatingSystem:
    case cudaErrorInvalidResourceHandle:
    case cudaErrorNotSupported:
      return true;
    default:
      return false;
  }
}

/// Whether this GPU's copy engine reads and writes another process's probe correctly.
[[nodiscard]] inline bool probe_is_intact(allocation& mapped, token lease) {
  constexpr int attempts = 4;  // Another importer may pick the same slot at the same time.
  constexpr std::size_t read_bytes = link_check::sample_bytes;
  constexpr std::size_t written_bytes = probe_layout::slot_bytes - link_check::tail;
  link_check test{process().memory};
  test.reserve(0, *mapped.context, origin::device);
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const token seed = random_token();
    std::byte* const slot = mapped.data + link_check::region_bytes +
                            seed / 2 % probe_layout::slots * probe_layout::slot_bytes;
    test.start(seed, &mapped, [&] {
      copy_unified(test.expect(0, lease, read_bytes), mapped.data, read_bytes, test.stream(0));
      copy_unified(slot, test.sample(0), written_bytes, test.stream(0));
      copy_unified(test.expect(0, seed, written_bytes), slot, written_bytes, test.stream(0));
    });
    if (test.wait_or_throw(probe_layout::timeout)) {
      return true;
    }
  }
  return false;
}

/// Tries each exporter's probe once for each GPU of this process.
class mapping_checks {
 public:
  [[nodiscard]] mapping_status of(const exporter& from, const cuda_context& context) {
    const peer_mode mode = from.is_on(uuid_of(context)) ? peer_mode::trust : process().peer.load();
    if (mode == peer_mode::off) {
      return mapping_status::peer_access_off;
    }
    const key call{from.probe.lease, &context, mode};
    std::unique_lock lock{mutex_};
    if (const auto known = known_.find(call); known != known_.end()) {
      return known->second;
    }
    lock.unlock();
    mapping_status status = mapping_status::cannot_open;
    try {
      status = try_probe(from, context, mode);
    } catch (const cuda_error& refusal) {
      if (refusal.code() != cudaErrorTooManyPeers) {
        throw;
      }
      return status;  // Not for good: another link may be given up.
    }
    if (status == mapping_status::corrupt) {
      process().memory.close_imports(false);  // That ends the peer access that opening enabled.
    }
    lock.lock();
    return known_[call] = status;
  }

 private:
  using key = std::tuple<token, const cuda_context*, peer_mode>;

  static mapping_status try_probe(const exporter& from, const cuda_context& context,
                                  peer_mode mode) {
    owned_block mapped;
    try {
      mapped = map_block(from.probe, from, context);
    } catch (const cuda_error& refusal) {
      if (!is_lasting_refusal(refusal.code())) {
        throw;
      }
      return mapping_status::cannot_open;
    }
    if (mode == peer_mode::trust || probe_is_intact(*mapped, from.probe.lease)) {
      return mapping_status::usable;
    }
    static_cast<void>(mapped->uses.wait());  // So that the mapping can be closed at once.
    return mapping_status::corrupt;
  }

  std::mutex mutex_;
  std::map<key, mapping_status> known_;
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline mapping_checks& checked_mappings() {
  static auto* const checks = new mapping_checks;
  return *checks;
}
}  // namespace shared_v1

/// Maps a handle's allocation if the link is good, and gives CUDA's refusals their causes.
[[nodiscard]] inline owned_block open_block(const memory_record& record,
                                            const cuda_context& context) {
  mapping_status status = record.from.is_on(uuid_of(context))
                              ? mapping_status::usable
                              : checked_mappings().of(record.from, context);
  if (status == mapping_status::usable) {
    try {
      return map_block(record.alloc, record.from, context);
    } catch (const cuda_error& refusal) {
      if (is_lasting_refusal(refusal.code())) {
        throw_invalid_argument(
            "%s; the exporter has freed the memory or reset its GPU, or the processes are in "
            "containers that do not share IPC",
            refusal.what());
      }
      if (refusal.code() != cudaErrorTooManyPeers) {
        throw;
      }
      status = mapping_status::cannot_open;
    }
  }
  throw_invalid_argument("%s; open it on the GPU that holds it, and copy from there",
                         to_string(status));
}

}  // namespace GPUFERRY_NAMESPACE::detail
