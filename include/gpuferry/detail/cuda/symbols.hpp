#pragma once

#include <pthread.h>

#include <gpuferry/detail/cuda/streams.hpp>

namespace GPUFERRY_NAMESPACE::detail {

// The linker puts these at the two ends of each executable and shared library.
[[gnu::visibility("hidden")]] extern const char image_begin asm("__ehdr_start");
[[gnu::visibility("hidden")]] extern const char image_end asm("_end");

/// Whether the address is that of a variable in the executable or library that holds this code.
[[nodiscard]] inline bool has_static_storage(const void* pointer) noexcept {
  asm(".hidden __ehdr_start, _end");  // GCC drops the attribute of a renamed variable.
  return address_of(pointer) >= address_of(&image_begin) &&
         address_of(pointer) < address_of(&image_end);
}

/// Whether the address is what host code gets for a `__device__` or `__constant__` variable: that
/// of a stand-in in host memory. CUDA recognises only the first byte.
[[nodiscard, gnu::cold, gnu::noinline]] inline bool is_device_symbol(const void* pointer,
                                                                     const cuda_context& context) {
  struct lookup {
    const void* symbol;
    const cuda_context* context;
    bool found = false;

    static void* run(void* self) noexcept {
      auto& asked = *static_cast<lookup*>(self);
      const context_guard guard{*asked.context};
      const relaxed_capture relaxed;
      void* address = nullptr;
      asked.found = cudaGetSymbolAddress(&address, asked.symbol) == cudaSuccess;
      static_cast<void>(cudaGetLastError());
      return nullptr;
    }
  } asked{pointer, &context};

  // Only the runtime knows symbols, and a miss would overwrite the caller's last error.
  if (cudaPeekAtLastError() == cudaSuccess) {
    lookup::run(&asked);
  } else if (pthread_t thread{}; pthread_create(&thread, nullptr, lookup::run, &asked) == 0) {
    pthread_join(thread, nullptr);
  } else {
    throw out_of_memory{"no thread could be started to look the operand up among CUDA's symbols"};
  }
  return asked.found;
}

}  // namespace GPUFERRY_NAMESPACE::detail
