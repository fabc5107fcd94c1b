#pragma once

#include <cstdint>

namespace bench {

/// Calls to operator new so far, on all threads. The simulator's own are left out.
std::uint64_t heap_allocations() noexcept;

}  // namespace bench
