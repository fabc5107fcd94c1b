#include <sched.h>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

const copy_case async_upload{{kind::device}, {kind::pageable}, async_form};

TEST_CASE("threads start on first need and sleep when idle", "[workers]") {
  IN_FRESH_PROCESS("GPUFERRY_HOST_THREADS=3");
  const gf::stream stream{gf::device{0}};
  transfer{{{kind::device}, {kind::pinned}}, 4 * kib}.run(stream);
  transfer{{{kind::device}, {kind::pageable}}, 4 * kib}.run(stream);
  transfer{{{kind::device, second_gpu()}, {kind::device}}, 4 * kib}.run(stream);
  CHECK(library_threads().empty());

  transfer{async_upload, large}.run(stream);
  CHECK_FALSE(library_threads().empty());
  CHECK(library_threads("gpuferry-copy").size() <= 3);
  CHECK(library_threads_fall_asleep());

  transfer{async_upload, large}.run(stream);
  CHECK(library_threads_fall_asleep());
}

TEST_CASE("threads keep to the process's CPU affinity, in number and in place", "[workers]") {
  IN_FRESH_PROCESS();
  cpu_set_t one_cpu{};
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one_cpu);
  REQUIRE(sched_setaffinity(0, sizeof one_cpu, &one_cpu) == 0);

  transfer{async_upload, large}.run(gf::stream{gf::device{0}});
  CHECK(library_threads("gpuferry-copy").size() == 1);
  for (const pid_t thread : library_threads()) {
    cpu_set_t allowed{};
    REQUIRE(sched_getaffinity(thread, sizeof allowed, &allowed) == 0);
    CHECK(CPU_EQUAL(&allowed, &one_cpu));
  }
}

}  // namespace
}  // namespace gpuferry_test
