#include <new>

#include "support/all.hpp"
#include "support/operator_new.hpp"

namespace gpuferry_test {
namespace {

thread_local std::size_t allocation_count = 0;

std::size_t allocations_in(const std::function<void()>& action) {
  (void)sim();  // Its first call allocates.
  allocation_count = 0;
  before_allocation = [] { ++allocation_count; };
  action();
  before_allocation = nullptr;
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
