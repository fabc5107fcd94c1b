#pragma once

#include <cuda.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/machine.hpp"
#include "core/shared_file.hpp"
#include "core/storage.hpp"

namespace gpuferry_sim {

struct pool {
  int device = 0;
  CUmemoryPool handle = nullptr;
  bool is_default = false;
  bool ever_used = false;
  bool destroyed = false;
  per_device<bool> granted;
  std::uint64_t release_threshold = 0;
  std::uint64_t used = 0, used_high = 0;
  std::uint64_t reserved = 0, reserved_high = 0;  ///< Used and idle.
  std::array<int, 3> reuse_policies{1, 1, 1};
};

struct context;
struct physical_memory;
struct reservation;

enum class memory_kind { device, pool, mapped, imported, managed, pinned, registered };

/// A range that CUDA knows. Queued work shares ownership, so that a late use is caught.
struct allocation {
  memory_kind kind = memory_kind::device;
  /// Where it lives; for host and imported memory, the device current when it was made.
  int device = 0;
  context* owner = nullptr;  ///< Null for pool and virtual memory.
  unsigned long long id = 0;
  CUdeviceptr base = 0;
  std::size_t size = 0;
  std::byte* bytes = nullptr;  ///< Equal to `base` unless the memory is on a GPU.
  bool usable = true;          ///< False once freed, and before a stream-ordered allocation runs.
  bool read_only = false;
  unsigned host_flags = 0;
  bool graph_owned = false;
  /// For mapped memory: it is on the host, though only GPUs have access. Its copies are modelled as
  /// those of GPU 0's memory.
  bool in_host_memory = false;

  std::optional<backing> storage;
  std::optional<address_range> addresses;
  std::shared_ptr<pool> origin;  ///< For pool memory.

  // For mapped memory.
  std::shared_ptr<reservation> reserved;
  std::shared_ptr<physical_memory> physical;
  per_device<CUmemAccess_flags> access;

  // For exported and imported memory.
  std::shared_ptr<shared_file> shared;
  int exporter_device = 0;
  int opens = 0;

  [[nodiscard]] bool on_gpu() const { return kind != memory_kind::managed && !page_locked(); }
  /// A graph allocation has no pointer attributes until its graph runs.
  [[nodiscard]] bool awaits_graph() const { return graph_owned && !usable; }
  /// The GPU that holds the bytes.
  [[nodiscard]] int home() const {
    return kind == memory_kind::imported ? exporter_device : device;
  }
  [[nodiscard]] bool page_locked() const {
    return kind == memory_kind::pinned || kind == memory_kind::registered;
  }
  /// Ends the allocation's life: queued work that touches it from now on aborts.
  void invalidate() {
    usable = false;
    if (storage) storage->poison();
  }
};

/// One side of a copy, or the target of a fill or of a value operation.
struct operand {
  std::shared_ptr<allocation> owner;  ///< Null for pageable memory.
  std::byte* bytes = nullptr;

  [[nodiscard]] bool pageable() const { return owner == nullptr; }
  [[nodiscard]] bool is(memory_kind kind) const { return owner && owner->kind == kind; }
  [[nodiscard]] bool on_gpu() const { return owner && owner->on_gpu(); }
  [[nodiscard]] bool on_host() const { return !owner || owner->page_locked(); }
};

}  // namespace gpuferry_sim
