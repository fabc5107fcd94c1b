#pragma once

#include <cstddef>
#include <cstdint>

namespace gpuferry::detail {

struct allocation;

/// One side of a transfer, as the caller gave it.
struct memory_ref {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  allocation* owner = nullptr;  ///< Null for memory that did not come from a library buffer.
  bool declared_on_device = false;
  bool temporary = false;  ///< A container that dies when the call returns.
};

struct endpoints {
  memory_ref dst;
  memory_ref src;
};

enum class memory_kind { pageable, partly_pinned, pinned, managed, device };

/// Whose memory is behind a device address.
enum class memory_source : std::uint8_t {
  this_process,
  imported,            ///< Another process's, on the GPU that has mapped it.
  imported_over_link,  ///< Another process's, on another GPU.
};

/// One side of a transfer, as it turned out to be.
struct operand : memory_ref {
  memory_kind kind = memory_kind::pageable;
  int device = -1;          ///< For `memory_kind::device`.
  std::uintptr_t base = 0;  ///< Where its allocation or registration starts; if pageable, the byte
                            ///< that was asked about.
  bool unreachable_by_kernels = false;  ///< Pinned at another address on the GPU, or `over_link()`.
  memory_source source = memory_source::this_process;

  [[nodiscard]] bool on_host() const noexcept { return kind <= memory_kind::pinned; }
  [[nodiscard]] bool on_device() const noexcept { return kind == memory_kind::device; }
  [[nodiscard]] bool imported() const noexcept { return source != memory_source::this_process; }
  [[nodiscard]] bool over_link() const noexcept {
    return source == memory_source::imported_over_link;
  }
  [[nodiscard]] bool is_pageable() const noexcept { return kind < memory_kind::pinned; }
};

}  // namespace gpuferry::detail
