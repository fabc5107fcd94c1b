#pragma once

#include <cuda.h>
#include <pthread.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>

#include <gpuferry/detail/ipc/ipc_entry_points.hpp>
#include <gpuferry/detail/ipc/lock_file.hpp>
#include <gpuferry/detail/process.hpp>

/// What travels between processes. Nothing here has padding, so all its bytes are defined.
namespace GPUFERRY_NAMESPACE::detail {

/// A whole CUDA allocation, which is all that CUDA can share.
struct shared_block {
  token lease = 0;
  std::uint64_t bytes = 0;
  CUipcMemHandle handle{};
};

/// A GPU as one process exports from it.
struct exporter {
  token process = 0;
  CUuuid gpu{};
  shared_block probe;  ///< Test data, for importers to verify their link with.

  [[nodiscard]] bool is_on(const CUuuid& other) const noexcept {
    return std::memcmp(&gpu, &other, sizeof gpu) == 0;
  }
};

struct memory_record {
  static constexpr std::uint16_t kind = 1;
  static constexpr const char* noun = "memory";

  exporter from;
  shared_block alloc;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint32_t element_size = 0;
  std::uint32_t read_only = 0;
};

struct event_record {
  static constexpr std::uint16_t kind = 2;
  static constexpr const char* noun = "an event";

  token process = 0;
  token lease = 0;
  CUipcEventHandle handle{};
};

/// A record, marked and summed so that other bytes are not taken for one.
struct encoded_handle {
  static constexpr std::array<char, 4> own_mark{'G', 'F', 'R', 'Y'};
  static constexpr std::uint16_t own_version = 1;

  std::array<char, 4> mark = own_mark;
  std::uint16_t version = own_version;
  std::uint16_t kind = 0;
  std::array<std::byte, 240> record{};
  std::uint64_t checksum = 0;

  /// FNV-1a, which any change of one byte changes.
  [[nodiscard]] std::uint64_t sum() const noexcept {
    std::uint64_t state = 0xcbf29ce484222325;
    for (const std::byte next :
         std::as_bytes(std::span{this, 1}).first(offsetof(encoded_handle, checksum))) {
      state = (state ^ static_cast<std::uint64_t>(next)) * 0x100000001b3;
    }
    return state;
  }
};

static_assert(sizeof(encoded_handle) == sizeof(handle_bytes));

template <class Record>
concept serializable = std::has_unique_object_representations_v<Record> &&
                       sizeof(Record) <= sizeof(encoded_handle::record);

template <serializable Record>
[[nodiscard]] handle_bytes serialize(const Record& record) noexcept {
  encoded_handle encoded{.kind = Record::kind};
  std::memcpy(encoded.record.data(), &record, sizeof record);
  encoded.checksum = encoded.sum();
  handle_bytes bytes;
  std::memcpy(bytes.data(), &encoded, sizeof encoded);
  return bytes;
}

template <serializable Record>
[[nodiscard]] Record deserialize(std::span<const std::byte> bytes) {
  encoded_handle encoded;
  if (bytes.size() != sizeof encoded) {
    throw_invalid_argument("the handle is damaged: it has %zu bytes instead of %zu", bytes.size(),
                           sizeof encoded);
  }
  std::memcpy(static_cast<void*>(&encoded), bytes.data(), sizeof encoded);
  if (encoded.mark != encoded_handle::own_mark || encoded.checksum != encoded.sum()) {
    throw_invalid_argument("the handle is damaged, or was not made by gpuferry");
  }
  if (encoded.version != encoded_handle::own_version) {
    throw_invalid_argument("the handle is of format %d, and this build of gpuferry reads format %d",
                           encoded.version, encoded_handle::own_version);
  }
  if (encoded.kind != Record::kind) {
    throw_invalid_argument("the handle is not one of %s", Record::noun);
  }
  Record record;
  std::memcpy(static_cast<void*>(&record), encoded.record.data(), sizeof record);
  return record;
}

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
  static auto* const state = [] {
    static auto* const made = new ipc_process_state;
    pthread_atfork(nullptr, nullptr, [] { made->leases.close_in_child(); });
    return made;
  }();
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

/// Hands an allocation back to the heap, which releases it once its last use is over.
struct retire_block {
  void operator()(allocation* alloc) const noexcept {
    shared_state().releases.retire_from_destructor(*alloc);
  }
};

using owned_block = std::unique_ptr<allocation, retire_block>;

/// Device memory that IPC or MPI keeps for itself, and that counts as such until it is retired.
struct retire_counted {
  void operator()(allocation* kept) const noexcept {
    shared_state().memory.ipc_bytes -= kept->bytes;
    retire_block{}(kept);
  }
};

using counted_memory = std::unique_ptr<allocation, retire_counted>;

/// Never frees other memory to make room, since that would block.
[[nodiscard]] inline counted_memory allocate_counted(std::size_t bytes, const cuda_context& gpu) {
  heap& memory = process().memory;
  counted_memory made{memory.index.add(memory.allocate_device(bytes, gpu))};
  memory.ipc_bytes += bytes;
  return made;
}

/// An allocation that an exporter keeps for importers to check their link on: test data made from
/// the allocation's token, for them to read, and then slots for them to write.
struct probe_layout {
  static constexpr std::size_t bytes =
      2 * mib;  ///< A whole allocation of CUDA's, shared with nothing.
  static constexpr std::size_t slot_bytes = 8 * kib;
  static constexpr std::size_t slots = (bytes - link_check::region_bytes) / slot_bytes;
  static constexpr std::chrono::seconds timeout{5};
};

}  // namespace GPUFERRY_NAMESPACE::detail
