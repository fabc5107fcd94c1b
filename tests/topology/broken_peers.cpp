#include <string>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using gpuferry_sim::link_fault;

TEST_CASE("peer access that loses writes is found, explained and undone", "[peers]") {
  NEED_MACHINE("broken_p2p");
  if (!scenario()) {
    for (const char* first_source : {"0", "1"}) check_passed(run_scenario(first_source));
    return;
  }
  const int from = std::stoi(*scenario());
  const int to = 1 - from;
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, to}, {kind::device, from}}, 5001};
  attempt.run(stream);

  const gf::route route = attempt.explain(stream);
  CAPTURE(route);
  CHECK(route.path == gf::path::host_staged);
  CHECK(mentions(printed(route), "IOMMU"));
  CHECK(gf::topology::get().link(0, 1).capable);
  CHECK_FALSE(gf::topology::get().link(0, 1).verified);
  CHECK_FALSE(sim()->peer_enabled(0, 1));
  CHECK_FALSE(sim()->peer_enabled(1, 0));

  for (const kind what : {kind::foreign_device, kind::pool}) {
    const bytes data = pattern(5001, 1);
    region src{{what, 0}, data};
    region dst{{what, 1}, bytes(data.size())};
    must(cudaMemcpyPeerAsync(dst.data(), 1, src.data(), 0, data.size(), stream.get()));
    stream.synchronize();
    CHECK_BYTES(dst.read(), data);  // The application's own copy still arrives.
  }
}

TEST_CASE("no way for a link to lose writes gives a wrong byte", "[peers]") {
  NEED_MACHINE("nvlink2");
  if (!scenario()) {
    for (const link_fault fault :
         {link_fault::all_writes, link_fault::tail, link_fault::pool_memory,
          link_fault::source_side_stream, link_fault::destination_side_stream}) {
      for (const char* source : {"0", "1"}) {
        CAPTURE(fault, source);
        check_passed(run_scenario(source + std::to_string(static_cast<int>(fault))));
      }
    }
    return;
  }
  const int lossy_source = scenario()->front() - '0';
  sim()->break_link(lossy_source, 1 - lossy_source,
                    static_cast<link_fault>(scenario()->back() - '0'));
  for (const kind what : {kind::device, kind::pool}) {
    for (const int stream_device : {0, 1}) {
      const gf::stream stream{gf::device{stream_device}};
      for (const int from : {0, 1}) {
        for (const kind other : {kind::device, kind::pool}) {
          const copy_case copy{{what, 1 - from}, {other, from}};
          CAPTURE(copy, stream_device);
          transfer{copy, 5001}.run(stream);
        }
      }
    }
  }
}

TEST_CASE("a broken link that other code enabled is left on and not used", "[peers]") {
  NEED_MACHINE("broken_p2p");
  IN_FRESH_PROCESS();
  must(cudaSetDevice(0));
  must(cudaDeviceEnablePeerAccess(1, 0));
  transfer{{{kind::device, 1}, {kind::device, 0}}, 5001}.run(gf::stream{gf::device{0}},
                                                             traffic::through_host(0, 1, 5001));
  CHECK(sim()->peer_enabled(0, 1));
  CHECK_FALSE(sim()->peer_enabled(1, 0));
}

TEST_CASE("verification does not wait for the caller's queued work", "[peers]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, 1}, {kind::pool, 0}}, 5001};
  {
    const gate stalled{stream};
    const gate legacy_stalled{gf::default_stream(gf::device{1})};
    attempt.copy(stream);
    CHECK(gf::topology::get().link(0, 1).verified);
  }
  stream.synchronize();
  attempt.check_arrived();
}

TEST_CASE("verification that cannot run gives up, stages, and is tried again", "[peers]") {
  NEED(on_machine("nvlink2") && sim()->seed() == 1, "nvlink2 with seed 1, as it waits for seconds");
  IN_FRESH_PROCESS();
  const scoped_behaviour queues{behaviour::shared_queue, true};
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, 1}, {kind::device, 0}}, 5001};
  {
    const gate stalled{stream};
    attempt.copy(stream);
    CHECK_FALSE(gf::topology::get().link(0, 1).verified);
  }
  stream.synchronize();
  attempt.check_arrived();
  CHECK(eventually([&] { return attempt.explain(stream).path == gf::path::peer; }));
}

TEST_CASE("with peer access off no peer call is made", "[peers]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS("GPUFERRY_P2P=off");
  sim()->reset_calls();
  const gf::stream stream{gf::device{0}};
  for (const kind what : {kind::device, kind::pool}) {
    const transfer attempt{{{what, 1}, {what, 0}}, 5001};
    attempt.run(stream, traffic::through_host(0, 1, 5001));
    CHECK(mentions(printed(attempt.explain(stream)), "GPUFERRY_P2P"));
  }
  CHECK_FALSE(gf::enable_peer_access(gf::device{0}, gf::device{1}));
  for (const char* call : {"cuCtxEnablePeerAccess", "cuMemcpyPeerAsync", "cuMemPoolSetAccess",
                           "cuDeviceCanAccessPeer", "cuDeviceGetP2PAttribute"}) {
    CAPTURE(call);
    CHECK(sim()->calls(call) == 0);
  }
}

TEST_CASE("trusted peer access is enabled and not verified", "[peers]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS("GPUFERRY_P2P=trust");
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, 1}, {kind::device, 0}}, 5001};
  sim()->reset_traffic();
  attempt.copy(stream);
  stream.synchronize();
  CHECK(traffic::observed() == traffic::over(0, 1, 5001));
  CHECK(gf::topology::get().link(0, 1).enabled);
  CHECK_FALSE(gf::topology::get().link(0, 1).verified);
  attempt.check_arrived();
}

TEST_CASE("a check that fails on a full GPU leaks nothing, toggles nothing and recovers",
          "[peers]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, 1}, {kind::device, 0}}, 5001};
  sim()->limit_device_memory(1, 1);
  attempt.run(stream);
  const gpuferry_sim::resources before = sim()->live();
  sim()->reset_calls();

  for (int round = 0; round < 20; ++round) attempt.run(stream);
  CHECK(attempt.explain(stream).path == gf::path::host_staged);
  CHECK(sim()->live().device_bytes == before.device_bytes);
  CHECK(sim()->live().pinned_bytes == before.pinned_bytes);
  CHECK(sim()->calls("cuCtxEnablePeerAccess") == 0);
  CHECK(sim()->calls("cuCtxDisablePeerAccess") == 0);

  sim()->limit_device_memory(1, gpuferry_sim::unlimited);
  attempt.run(stream, traffic::over(0, 1, 5001));
}

TEST_CASE("an inconclusive check does not revoke access that was promised", "[peers]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, 1}, {kind::device, 0}}, 5001};
  REQUIRE(gf::enable_peer_access(gf::device{0}, gf::device{1}));
  gf::topology::refresh();
  sim()->limit_device_memory(1, 1);
  attempt.run(stream, traffic::through_host(0, 1, 5001));
  CHECK(sim()->peer_enabled(0, 1));
  CHECK(sim()->peer_enabled(1, 0));
}

TEST_CASE("a sound link passes its check in whatever order the two GPUs run", "[peers]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  const scoped_behaviour queues{behaviour::shared_queue, false};
  for (int round = 0; round < 20; ++round) {
    gf::topology::refresh();
    REQUIRE(gf::enable_peer_access(gf::device{0}, gf::device{1}));
  }
}

}  // namespace
}  // namespace gpuferry_test
