// Every CUDA runtime finds the driver through dlsym, so this is where the hooks get in.
//
// RTLD_NEXT and RTLD_DEFAULT depend on who calls. So the real function must be reached by a tail
// call, and this file is always compiled with optimisation.

#include <dlfcn.h>

#include <atomic>

#include <gpuferry/detail/cuda/symbols.hpp>

#include "symbols.hpp"

namespace gpuferry_run {
namespace {

/// From a noexcept function, only a noexcept one can be reached by a tail call.
using dlsym_function = void* (*)(void*, const char*) noexcept;

#if defined(__x86_64__)
constexpr const char* oldest_glibc = "GLIBC_2.2.5";
#else
constexpr const char* oldest_glibc = "GLIBC_2.17";
#endif

/// That of another preloaded library, or glibc's. It may be needed before any constructor has run.
[[gnu::noinline]] dlsym_function next_dlsym() noexcept {
  static constinit std::atomic<dlsym_function> next{nullptr};
  if (next == nullptr) {
    const auto glibc = reinterpret_cast<dlsym_function>(dlvsym(RTLD_NEXT, "dlsym", oldest_glibc));
    next = reinterpret_cast<dlsym_function>(glibc(RTLD_NEXT, "dlsym"));
  }
  return next;
}

/// With no driver behind them, this library's exports are not to be found.
[[gnu::noinline]] void* look_up_hooked(void* handle, const char* name,
                                       const hooked_symbol& hook) noexcept {
  const bool has_driver = find_next(name) != nullptr;
  void* const found = next_dlsym()(handle, name);
  if (found == nullptr || !gpuferry::detail::has_static_storage(found)) {
    return found != nullptr ? wrap(hook, found) : nullptr;
  }
  void* volatile result = has_driver ? found : next_dlsym()(RTLD_NEXT, name);  // No tail call.
  return result;
}

}  // namespace

void* find_next(const char* symbol) noexcept {
  void* volatile found = next_dlsym()(RTLD_NEXT, symbol);
  if (found == nullptr) {  // A plugin may have loaded the driver for itself alone.
    void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    found = driver != nullptr ? next_dlsym()(driver, symbol) : nullptr;
  }
  return found;
}

void* load_next(const char* symbol) noexcept {
  void* const found = find_next(symbol);
  return found == nullptr && dlopen("libcuda.so.1", RTLD_LAZY) != nullptr ? find_next(symbol)
                                                                          : found;
}

}  // namespace gpuferry_run

extern "C" [[gnu::visibility("default")]] void* dlsym(void* handle, const char* name) noexcept {
  using namespace gpuferry_run;
  if (name[0] == 'c' && name[1] == 'u' && name[2] >= 'A' && name[2] <= 'Z') {
    rebind_variables_of(__builtin_return_address(0));
    if (const hooked_symbol* const hook = handle != RTLD_NEXT ? find_hook(name) : nullptr) {
      return look_up_hooked(handle, name, *hook);
    }
  }
  return next_dlsym()(handle, name);
}
