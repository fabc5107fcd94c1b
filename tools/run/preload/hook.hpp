#pragma once

// How a handler takes the place of a driver function.

#include <cuda.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <tuple>
#include <utility>

#include "symbols.hpp"

namespace gpuferry_run {

/// The function that a program would have called without this library.
template <class... Arguments>
struct next_call {
  CUresult (*function)(Arguments...);
  bool is_per_thread;  ///< To it, a null stream is the thread's own.

  CUresult operator()(Arguments... arguments) const noexcept { return function(arguments...); }

  [[nodiscard]] CUstream meaning_of(CUstream given) const noexcept {
    if (given != nullptr) {
      return given;
    }
    return is_per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  }
};

/// `Handler` takes a `next_call`, and then the driver function's arguments.
template <auto Handler, bool PerThread>
class hook;

template <class... Arguments, CUresult (*Handler)(next_call<Arguments...>, Arguments...),
          bool PerThread>
class hook<Handler, PerThread> {
 public:
  template <std::size_t Index>
  using argument = std::tuple_element_t<Index, std::tuple<Arguments...>>;

  static CUresult call(void* next, Arguments... arguments) {
    return Handler({reinterpret_cast<CUresult (*)(Arguments...)>(next), PerThread}, arguments...);
  }

  /// The same for an exported symbol, whose next function is looked up at its first call.
  [[nodiscard]] static auto call_symbol(const char* symbol, std::atomic<void*>& known) noexcept {
    void* next = known.load(std::memory_order_acquire);
    if (next == nullptr) [[unlikely]] {
      known = next = load_next(symbol);
    }
    return [next](Arguments... arguments) {
      return next != nullptr ? call(next, arguments...) : CUDA_ERROR_NOT_INITIALIZED;
    };
  }

  /// A function that runs the handler with `found` as the next. Other preloaded libraries may give
  /// different ones for the same name, and each must get its own calls. Beyond a few, it is
  /// `found`.
  [[nodiscard]] static void* wrap(void* found) noexcept {
    return wrap(found, std::make_index_sequence<slots>{});
  }

 private:
  static constexpr std::size_t slots = 4;

  template <std::size_t Slot>
  static CUresult call_slot(Arguments... arguments) {
    return call(nexts[Slot].load(std::memory_order_acquire), arguments...);
  }

  template <std::size_t... Slots>
  static void* wrap(void* found, std::index_sequence<Slots...> /*all*/) noexcept {
    const std::array<void*, slots> wrappers{reinterpret_cast<void*>(call_slot<Slots>)...};
    for (std::size_t slot = 0; slot < slots; ++slot) {
      void* taken = nullptr;
      if (found == wrappers[slot] || nexts[slot].compare_exchange_strong(taken, found) ||
          taken == found) {
        return wrappers[slot];
      }
    }
    return found;
  }

  static inline constinit std::array<std::atomic<void*>, slots> nexts{};
};

}  // namespace gpuferry_run
