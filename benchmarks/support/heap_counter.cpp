// Replaces the global allocation functions. The array and nothrow forms forward to these.
#include "heap_counter.hpp"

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

void* counted_allocation(std::size_t bytes, std::size_t alignment) {
  if (simulator == nullptr || !simulator->inside_simulator()) {
    allocations.fetch_add(1, std::memory_order_relaxed);
  }
  void* memory = nullptr;
  if (::posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)),
                       std::max<std::size_t>(bytes, 1)) != 0) {
    throw std::bad_alloc{};
  }
  return memory;
}

}  // namespace

std::uint64_t bench::heap_allocations() noexcept { return allocations.load(); }

void* operator new(std::size_t bytes) { return counted_allocation(bytes, 1); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return counted_allocation(bytes, static_cast<std::size_t>(alignment));
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
