#include "support/operator_new.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "support/machine.hpp"

// Sanitizers bring their own operator new, whose checks are worth more.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#ifndef SANITIZED
[[gnu::noinline]] void* operator new(std::size_t size) {
  using namespace gpuferry_test;
  if (before_allocation != nullptr && !(simulated() && sim()->inside_simulator())) {
    before_allocation();
  }
  if (void* address = std::malloc(std::max<std::size_t>(size, 1))) return address;
  throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* address) noexcept { std::free(address); }
[[gnu::noinline]] void operator delete(void* address, std::size_t) noexcept { std::free(address); }
#endif
