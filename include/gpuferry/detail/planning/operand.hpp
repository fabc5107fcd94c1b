#pragma once

#include <cstddef>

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

enum class memory_kind { pageable, partly_pinned, pinned, managed, device };

/// One side of a transfer, as it turned out to be.
struct operand : memory_ref {
  memory_kind kind = memory_kind::pageable;
  int device = -1;  ///< For `memory_kind::device`.

  [[nodiscard]] bool on_host() const noexcept { return kind <= memory_kind::pinned; }
  [[nodiscard]] bool on_device() const noexcept { return kind == memory_kind::device; }
  [[nodiscard]] bool is_pageable() const noexcept { return kind < memory_kind::pinned; }
};

}  // namespace gpuferry::detail
