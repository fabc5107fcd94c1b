#include <sched.h>
#include <atomic>

#include <gpuferry/detail/host/worker_pool.hpp>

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

/// A job whose first slice lasts until it is told to end.
struct lingering_job final : gf::detail::host_job {
  lingering_job() : host_job{gf::detail::chunk_plan::whole(100), 10} {}

  void process(std::size_t offset, std::size_t /*ring_offset*/,
               std::size_t /*size*/) noexcept override {
    if (offset != 0) return;
    begun = true;
    eventually([&] { return may_end.load(); });
  }

  std::atomic<bool> begun{false};
  std::atomic<bool> may_end{false};
};

TEST_CASE("an abandoned job finishes only with its failure set and no slice running", "[workers]") {
  lingering_job job;
  const auto step = [&] { job.step([](std::size_t) {}); };
  const std::jthread worker{step};
  CHECK(eventually([&] { return job.begun.load(); }));
  const std::jthread watchdog{[&] { job.abandon(cudaErrorIllegalAddress); }};
  CHECK(eventually([&] { return job.failure() != 0; }));
  for (int attempt = 0; attempt < 20; ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
    step();
  }
  CHECK_FALSE(job.finished());

  job.may_end = true;
  gf::detail::worker_pool::help_until_finished(job);
  CHECK(job.failure() == cudaErrorIllegalAddress);
}

TEST_CASE("a first kernel is loaded while a staged copy is in flight", "[workers]") {
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const transfer download{{{kind::pageable}, {kind::device}, async_form}, large};
  gate stalled{stream};
  download.copy(stream);
  stalled.open_soon();
  CHECK(gf::load_kernels(gf::device{0}));  // It waits for the stream, and that for the workers.
  stream.synchronize();
  download.check_arrived();
}

}  // namespace
}  // namespace gpuferry_test
