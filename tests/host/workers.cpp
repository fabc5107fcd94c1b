#include <algorithm>
#include <atomic>
#include <map>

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
  CHECK(library_threads("gpuferry-copy").empty());

  transfer{async_upload, large}.run(stream);
  CHECK_FALSE(library_threads().empty());
  CHECK(library_threads("gpuferry-copy").size() <= 3);
  CHECK(library_threads_fall_asleep());

  transfer{async_upload, large}.run(stream);
  CHECK(library_threads_fall_asleep());
}

TEST_CASE("a small job wakes one worker at most, and a large one more", "[workers]") {
  IN_FRESH_PROCESS("GPUFERRY_HOST_THREADS=6");
  const gf::stream stream{gf::device{0}};
  const auto workers_woken_by = [&](std::size_t size) {
    const transfer download{{{kind::pageable}, {kind::device}, async_form}, size};
    (void)download.explain(stream);
    CHECK(library_threads_fall_asleep());
    std::map<pid_t, std::string> before;
    for (const pid_t worker : library_threads("gpuferry-copy"))
      before[worker] = activity_of(worker);
    download.copy(stream);
    must(cudaStreamSynchronize(stream.get()));
    download.check_arrived();
    CHECK(library_threads_fall_asleep());
    return std::ranges::count_if(
        before, [](const auto& was) { return activity_of(was.first) != was.second; });
  };
  CHECK(workers_woken_by(4 * kib) <= 1);
  CHECK(workers_woken_by(16 * mib) > 1);
}

TEST_CASE("a job that keeps step with a link gets more threads if they are slow", "[workers]") {
  namespace detail = gf::detail;
  struct slow_job final : detail::host_job {
    explicit slow_job(const detail::handshake& steps)
        : host_job{detail::chunk_plan::whole(32 * mib), 128 * kib, steps} {}

    void process(std::size_t /*offset*/, std::size_t /*slot_offset*/,
                 std::size_t /*size*/) noexcept override {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  };
  const std::size_t most = slow_job{{}}.threads();
  detail::counter stream_side;
  stream_side.raise_to(1);
  slow_job paced{{.stream_side = &stream_side, .lead = 1}};
  CHECK(paced.threads() == detail::tuning::threads_for_link);
  CHECK(paced.threads() < most);
  REQUIRE(paced.step([](std::size_t) {}));
  CHECK(paced.threads() == most);
}

/// A job of ten slices that notes its name at each.
struct named_job final : gf::detail::host_job {
  named_job(char letter, gf::priority level, std::string& order,
            const gf::detail::handshake& steps = {})
      : host_job{gf::detail::chunk_plan::whole(10), 1, steps}, name{letter}, log{&order} {
    priority = level;
  }

  void process(std::size_t /*offset*/, std::size_t /*slot_offset*/,
               std::size_t /*size*/) noexcept override {
    *log += name;
  }

  char name;
  std::string* log;
};

TEST_CASE("a worker takes urgent jobs first and background ones last", "[workers]") {
  IN_FRESH_PROCESS();
  static auto* const pool = new gf::detail::worker_pool;  // Its threads never end.
  pool->configure(1, {});
  std::string order;
  const auto submit = [&](char name, gf::priority level) {
    auto job = std::make_shared<named_job>(name, level, order);
    pool->submit(job);
    return job;
  };
  const std::array jobs{submit('b', gf::priority::background), submit('n', gf::priority::normal),
                        submit('u', gf::priority::urgent)};
  REQUIRE(pool->start());
  for (const auto& job : jobs) job->wait_until_finished();
  CHECK(order == std::string(10, 'u') + std::string(10, 'n') + std::string(10, 'b'));
}

TEST_CASE("the caller does a small job that is ready, and hands over one that is not",
          "[workers]") {
  IN_FRESH_PROCESS();
  static auto* const pool = new gf::detail::worker_pool;  // Its threads never end.
  std::string order;
  const auto ready = std::make_shared<named_job>('r', gf::priority::normal, order);
  pool->run_or_submit(ready);
  CHECK(ready->finished());
  CHECK_FALSE(pool->has_jobs());

  static gf::detail::counter stream_side;
  const auto late =
      std::make_shared<named_job>('l', gf::priority::normal, order,
                                  gf::detail::handshake{.stream_side = &stream_side, .lead = 1});
  pool->run_or_submit(late);
  CHECK_FALSE(pool->is_at_rest());
  pool->configure(1, {});
  REQUIRE(pool->start());
  stream_side.raise_to(1);
  late->wait_until_finished();
  CHECK(order == std::string(10, 'r') + std::string(10, 'l'));
}

TEST_CASE("small asynchronous downloads arrive after a pause, and in a run", "[workers]") {
  const gf::stream stream{gf::device{0}};
  for (const std::size_t size : {std::size_t{1}, 4 * kib, gf::detail::tuning::by_caller_to}) {
    for (int round = 0; round < 6; ++round) {
      const transfer download{{{kind::pageable}, {kind::device}, async_form}, size};
      if (round < 3) CHECK(library_threads_fall_asleep());
      download.copy(stream);
      must(cudaStreamSynchronize(stream.get()));
      download.check_arrived();
    }
  }
}

TEST_CASE("eighty large asynchronous copies fit behind a stalled stream", "[workers]") {
  const bool up = GENERATE(true, false);
  const scoped_behaviour queues{behaviour::shared_queue, false};
  NEED(!simulated() || on_machine("single"), "a GPU, or the simulated machine single");
  const gf::stream stream{gf::device{0}};
  const place host{kind::pageable};
  const place gpu{kind::device};
  const transfer repeated{{up ? gpu : host, up ? host : gpu, async_form}, 27 * mib};
  (void)repeated.explain(stream);
  gate stalled{stream};
  for (int count = 0; count < 80; ++count) repeated.copy(stream);
  stalled.open();
  stream.synchronize();
  repeated.check_arrived();
}

/// A job whose first slice lasts until it is told to end.
struct lingering_job final : gf::detail::host_job {
  lingering_job() : host_job{gf::detail::chunk_plan::whole(100), 10} {}

  void process(std::size_t offset, std::size_t /*slot_offset*/,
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
  CHECK(eventually([&] {
    step();
    return job.finished();
  }));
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
