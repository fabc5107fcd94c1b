#include <cstdlib>
#include <new>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

thread_local bool counting_allocations = false;
thread_local std::size_t allocation_count = 0;

std::size_t allocations_in(const std::function<void()>& action) {
  (void)sim();  // Its first call allocates.
  allocation_count = 0;
  counting_allocations = true;
  action();
  counting_allocations = false;
  return allocation_count;
}

TEST_CASE("a run of small copies makes no heap allocation", "[allocations]") {
  NEED(allocations_in([] { ::operator delete(::operator new(1)); }) == 1,
       "a replaceable operator new");
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_path()) {
    CAPTURE(what);
    const transfer attempt{what, 4 * kib};
    const std::function<void()> run = [&] {
      for (int i = 0; i < 20; ++i) attempt.copy(stream);
      stream.synchronize();
    };
    {
      // The warm-up has as many copies in flight as any later run can.
      gate stalled{stream};
      stalled.open_soon();
      run();
    }
    run();
    CHECK(allocations_in(run) == 0);
  }
}

}  // namespace
}  // namespace gpuferry_test

// Sanitizers bring their own operator new, whose checks are worth more than this count.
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
  if (counting_allocations && !(simulated() && sim()->inside_simulator())) ++allocation_count;
  if (void* address = std::malloc(std::max<std::size_t>(size, 1))) return address;
  throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* address) noexcept { std::free(address); }
[[gnu::noinline]] void operator delete(void* address, std::size_t) noexcept { std::free(address); }
#endif
