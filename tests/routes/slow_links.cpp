// Links that work, but are slower than the way through the host.

#include "routed_copy.hpp"
#include "support/stream_order.hpp"

namespace gpuferry_test {
namespace {

gf::route once_timed(const transfer& attempt, gf::stream_ref stream) {
  return explain_and_reset_traffic([&] { return attempt.explain(stream); });
}

TEST_CASE("a slow link is avoided by size and direction, and explain gives the rates",
          "[slow links]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  sim()->slow_link(0, 1, 2e9 / gib);
  const gf::stream stream{gf::device{0}};
  const transfer small{between(0, 1), 4 * kib};
  CHECK_FALSE(mentions(small.explain(stream).reason, "timed"));

  const transfer there{between(0, 1), large};
  const gf::route route = once_timed(there, stream);
  CAPTURE(route);
  CHECK(mentions(route.reason, "slower"));
  CHECK(mentions(route.reason, "timed at 2.0 GB/s"));
  there.run(stream, traffic::through_host(0, 1, large));
  transfer{between(0, 1), 300 * kib}.run(stream, traffic::through_host(0, 1, 300 * kib));
  small.run(stream, traffic::over(0, 1, 4 * kib));
  transfer{between(1, 0), large}.run(stream, traffic::over(1, 0, large));
  transfer{between(0, 1, {.path = gf::path::peer}), large}.run(stream, traffic::over(0, 1, large));

  sim()->slow_link(0, 1, std::nullopt);
  gf::topology::refresh();
  CHECK(once_timed(there, stream).path == gf::path::peer);
}

TEST_CASE("a link a little slower than a shared way through the host is kept", "[slow links]") {
  NEED_MACHINE("pcie10");
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const transfer attempt{between(0, 2), 32 * mib};
  const auto calibrate = [] {
    gf::calibrate({.devices = {gf::device{0}, gf::device{2}}, .largest_copy = 32 * mib});
  };
  for (const bool nvml_fails : {false, true}) {
    sim()->fail_nvml(nvml_fails);
    sim()->slow_link(0, 2, 18.0);
    gf::topology::refresh();
    const gf::route route = once_timed(attempt, stream);
    CAPTURE(route, nvml_fails);
    CHECK(route.path == gf::path::peer);
    CHECK(mentions(route.reason, "share their links to the host"));
    calibrate();
    CHECK(attempt.explain(stream).path == gf::path::peer);

    sim()->slow_link(0, 2, 12.0);
    gf::topology::refresh();
    CHECK(once_timed(attempt, stream).path == gf::path::host_staged);
    calibrate();
    CHECK(attempt.explain(stream).path == gf::path::host_staged);
  }
}

TEST_CASE("the same link is left where each GPU has its own to the host", "[slow links]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  sim()->slow_link(0, 1, 18.0);
  CHECK(once_timed(transfer{between(0, 1), 32 * mib}, gf::stream{gf::device{0}}).path ==
        gf::path::host_staged);
}

TEST_CASE("a trusted link is not timed", "[slow links]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  sim()->slow_link(0, 1, 1.0);
  const scoped_settings trusting{[](gf::settings& all) { all.peer = gf::peer_mode::trust; }};
  const gf::stream stream{gf::device{0}};
  const transfer attempt{between(0, 1), large};
  sim()->reset_traffic();
  CHECK(attempt.explain(stream).path == gf::path::peer);
  CHECK(traffic::observed() == traffic{});
}

TEST_CASE("timing a link waits for none of the caller's work, and spoils no capture",
          "[slow links]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  transfer{between(0, 1), kib}.run(stream);
  const transfer attempt{between(0, 1), large};
  {
    const gf::stream elsewhere{gf::device{1}};
    gf::device_buffer<byte> unrelated(kib, gf::device{1});
    const scoped_behaviour one_queue{behaviour::shared_queue, true};
    const gate stalled{stream};
    attempt.copy(stream);
    gf::fill(unrelated, byte{1}, elsewhere);
    elsewhere.synchronize();
  }
  stream.synchronize();
  attempt.check_arrived();

  gf::topology::refresh();
  const transfer again{between(0, 1), large};
  const graph captured{stream, [&] { again.copy(stream); }};
  captured.run();
  again.check_arrived();
}

TEST_CASE("relays and collectives go round a slow link", "[slow links]") {
  NEED_MACHINE("cube8");
  IN_FRESH_PROCESS();
  sim()->slow_link(0, 5, 1.0);
  add_helpers({1, 6});
  const gf::stream stream{gf::device{0}};
  for (const int to : {5, 6, 1}) once_timed(transfer{between(0, to), large}, stream);
  for (const auto& [from, to] : {std::pair{6, 5}, std::pair{1, 2}})
    once_timed(transfer{between(from, to), large}, stream);
  CHECK(helpers_of(check_routed(between(0, 5), large, stream)) == gpu_list{6});
  CHECK(helpers_of(check_routed(between(0, 2), large, stream)) == gpu_list{1});

  const std::array streams{gf::stream{gf::device{0}}, gf::stream{gf::device{5}}};
  std::array buffers{gf::device_buffer<byte>(large, gf::device{0}),
                     gf::device_buffer<byte>(large, gf::device{5})};
  explain_and_reset_traffic([&] { return gf::explain_broadcast(buffers, buffers[0], streams); });
  gf::broadcast(buffers, buffers[0], streams);
  streams[0].synchronize();
  CHECK(sim()->peer_bytes(0, 5) == 0);
  CHECK(sim()->peer_bytes(6, 5) == large);
}

TEST_CASE("with one copy engine, multipath takes only the fastest route", "[slow links]") {
  NEED_MACHINE("cube8");
  IN_FRESH_PROCESS();
  sim()->set_copy_engines(1);
  add_helpers();
  const gf::stream stream{gf::device{0}};
  CHECK(check_routed(between(0, 5, by_multipath), 4 * striped, stream).via.empty());
  sim()->set_copy_engines(std::nullopt);
  gf::topology::refresh();
  CHECK(helpers_of(check_routed(between(0, 5, by_multipath), 4 * striped, stream)) ==
        gpu_list{4, 6});
}

TEST_CASE("a failure while a link is timed fails no copy", "[slow links]") {
  NEED_MACHINE("nvlink2");
  const gf::stream stream{gf::device{0}};
  for (const char* const call : {"cuMemAlloc", "cuEventCreate", "cuEventRecord",
                                 "cuMemcpyPeerAsync", "cuEventElapsedTime"}) {
    CAPTURE(call);
    gf::trim();
    gf::topology::refresh();
    transfer{between(0, 1), kib}.run(stream);
    const transfer attempt{between(0, 1), large};
    sim()->fail({.call = call});
    CHECK(once_timed(attempt, stream).path == gf::path::peer);
    CHECK(sim()->failed_call() == call);
    sim()->clear_failure();
    attempt.run(stream);
  }
  gf::topology::refresh();
}

}  // namespace
}  // namespace gpuferry_test
