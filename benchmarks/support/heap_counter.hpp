#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace bench {

/// Calls to operator new so far, on all threads. The simulator's own are left out.
std::uint64_t heap_allocations() noexcept;

/// The most that operator new had handed out while `work` ran, beyond what was out before.
std::size_t peak_heap_bytes(const std::function<void()>& work);

}  // namespace bench
