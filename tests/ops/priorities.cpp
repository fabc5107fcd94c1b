#include "support/all.hpp"
#include "support/stream_order.hpp"

namespace gpuferry_test {
namespace {

constexpr gf::copy_options urgent{.priority = gf::priority::urgent};
constexpr gf::copy_options background{.priority = gf::priority::background};

int highest_cuda_priority() {
  const scoped_device current{0};
  int highest = 0;
  must(cudaDeviceGetStreamPriorityRange(nullptr, &highest));
  return highest;
}

TEST_CASE("every path delivers at every priority, in stream order", "[priorities]") {
  const gf::priority level = GENERATE(gf::priority::urgent, gf::priority::background);
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_path_at(level)) {
    CAPTURE(what);
    transfer{what, 1}.run(stream);
    transfer{what, 70'001}.run(stream.get());
    transfer{what, 48 * kib, 16, 32}.run(stream);
    check_stream_order(what, 5000, stream);
  }
}

TEST_CASE("an urgent copy gives the copy engine nothing", "[priorities]") {
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_path_at(gf::priority::urgent)) {
    const bool left_to_driver = what.options.path == gf::path::uva &&
                                !direct(what.src.device, what.dst.device) &&
                                what.src.device != what.dst.device;
    if (what.host_to_host() || left_to_driver) continue;
    CAPTURE(what);
    const transfer attempt{what, 256 * kib, 0, 0};
    const gf::route taken = attempt.explain(stream);
    CHECK(taken.sms > 0);
    CHECK(mentions(taken.reason, "does not queue behind"));
    if (simulated()) sim()->reset_calls();
    attempt.copy(stream);
    if (simulated()) {
      CHECK(sim()->calls("cuMemcpyHtoDAsync") + sim()->calls("cuMemcpyDtoHAsync") +
                sim()->calls("cuMemcpyAsync") + sim()->calls("cuMemcpyPeerAsync") ==
            0);
      CHECK(sim()->last_launch().priority == highest_cuda_priority());
      CHECK(sim()->last_launch().blocks <= taken.sms);
    }
    stream.synchronize();
    attempt.check_arrived();
  }
}

TEST_CASE("an urgent copy that can have no kernel still arrives, and says so", "[priorities]") {
  const gf::stream stream{gf::device{0}};
  const scoped_settings none{[](gf::settings& values) { values.kernels = gf::kernels::never; }};
  for (const kind host : {kind::pinned, kind::pageable}) {
    const transfer attempt{{{kind::device}, {host}, urgent}, 5000};
    const gf::route taken = attempt.explain(stream);
    CHECK(taken.sms == 0);
    CHECK(taken.engine == gf::engine::copy_engine);
    CHECK(mentions(taken.reason, "GPUFERRY_KERNELS"));
    CHECK(mentions(taken.reason, "may queue behind"));
    attempt.run(stream);
  }
}

TEST_CASE("a background copy goes in chunks, with a memory operation after each", "[priorities]") {
  const bool up = GENERATE(true, false);
  const gf::stream stream{gf::device{0}};
  const place gpu{kind::device};
  const place host{kind::pinned};
  const transfer attempt{{up ? gpu : host, up ? host : gpu, background}, 16 * mib + 5};
  CHECK(mentions(attempt.explain(stream).reason, "between its chunks"));
  CHECK_FALSE(attempt.explain(stream).blocks_caller);
  if (simulated()) sim()->reset_calls();
  attempt.copy(stream);
  if (simulated()) {
    CHECK(sim()->calls(up ? "cuMemcpyHtoDAsync" : "cuMemcpyDtoHAsync") == 3);
    CHECK(sim()->calls("cuStreamBatchMemOp") == 3);
  }
  stream.synchronize();
  attempt.check_arrived();
}

TEST_CASE("without stream memory operations a background copy says that it cannot yield",
          "[priorities]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  sim()->fail({.call = "cuStreamBatchMemOp", .code = CUDA_ERROR_NOT_SUPPORTED, .always = true});
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device}, {kind::pinned}, background}, 5000};
  attempt.run(stream);
  CHECK(mentions(attempt.explain(stream).reason, "holds the copy engine"));
}

TEST_CASE("urgent and background copies can be captured", "[priorities]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}, gf::stream_priority::high};
  for (gf::copy_options how : {urgent, background}) {
    for (const kind source : {kind::pinned, kind::pageable, kind::device}) {
      how.path = source == kind::device ? gf::path::host_staged : gf::path::automatic;
      transfer attempt{{{kind::device}, {source}, how}, 70'001};
      const graph captured{stream, [&] { attempt.copy(stream); }};
      attempt.check_untouched();
      for (int launch = 0; launch < 2; ++launch) {
        attempt.undo();
        captured.run();
        attempt.check_arrived();
      }
    }
  }
}

TEST_CASE("a stream has the priority asked for, and its copies' own streams follow",
          "[priorities]") {
  const transfer staged{{{kind::device}, {kind::device}, {.path = gf::path::host_staged}}, 5000};
  for (const auto level :
       {gf::stream_priority::high, gf::stream_priority::normal, gf::stream_priority::high}) {
    const gf::stream stream{gf::device{0}, level};
    const int expected = level == gf::stream_priority::high ? highest_cuda_priority() : 0;
    int actual = 1;
    must(cudaStreamGetPriority(stream.get(), &actual));
    CHECK(actual == expected);
    for (const gf::stream_ref each : {gf::stream_ref{stream}, gf::stream_ref{stream.get()}}) {
      staged.copy(each);
      if (simulated()) CHECK(sim()->last_copy_priority() == expected);
      stream.synchronize();
      staged.check_arrived();
    }
  }
}

TEST_CASE("a priority that does not exist is refused", "[priorities]") {
  // NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange)
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device}, {kind::pinned}, {.priority = gf::priority{7}}}, 100};
  CHECK_ERROR(gf::invalid_argument, attempt.copy(stream), "7 is not a gpuferry::priority");
  attempt.check_untouched();
  CHECK_ERROR(gf::invalid_argument, gf::stream(gf::device{0}, gf::stream_priority{-1}),
              "-1 is not a gpuferry::stream_priority");
  // NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)
}

}  // namespace
}  // namespace gpuferry_test
