// Replaces the global allocation functions. The array and nothrow forms forward to these.
#include "heap_counter.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "sim/control.hpp"

namespace {

std::atomic<std::uint64_t> allocations{0};
// Null until this file's statics are initialised, which is before anything is measured.
const gpuferry_sim::control* const simulator = gpuferry_sim::find();

// Bytes are followed only on request, to keep the cost out of timed samples.
std::atomic<bool> following_bytes{false};
std::atomic<std::ptrdiff_t> live_bytes{0};
std::atomic<std::ptrdiff_t> peak_bytes{0};

bool outside_simulator() { return simulator == nullptr || !simulator->inside_simulator(); }

/// `sign` is 1 for a block handed out and -1 for one given back.
void follow(void* memory, std::ptrdiff_t sign) {
  if (!following_bytes.load(std::memory_order_relaxed) || !outside_simulator()) return;
  const std::ptrdiff_t live = live_bytes +=
      sign * static_cast<std::ptrdiff_t>(::malloc_usable_size(memory));
  std::ptrdiff_t peak = peak_bytes.load();
  while (live > peak && !peak_bytes.compare_exchange_weak(peak, live)) {
  }
}

void release(void* memory) noexcept {
  follow(memory, -1);
  std::free(memory);
}

void* counted_allocation(std::size_t bytes, std::size_t alignment) {
  if (outside_simulator()) allocations.fetch_add(1, std::memory_order_relaxed);
  void* memory = nullptr;
  if (::posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)),
                       std::max<std::size_t>(bytes, 1)) != 0) {
    throw std::bad_alloc{};
  }
  follow(memory, 1);
  return memory;
}

}  // namespace

std::uint64_t bench::heap_allocations() noexcept { return allocations.load(); }

std::size_t bench::peak_heap_bytes(const std::function<void()>& work) {
  live_bytes = 0;
  peak_bytes = 0;
  following_bytes = true;
  try {
    work();
  } catch (...) {
    following_bytes = false;
    throw;
  }
  following_bytes = false;
  return static_cast<std::size_t>(peak_bytes.load());
}

void* operator new(std::size_t bytes) { return counted_allocation(bytes, 1); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return counted_allocation(bytes, static_cast<std::size_t>(alignment));
}

void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
