#include <string>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("discovering and printing the topology makes no context", "[topology]") {
  IN_FRESH_PROCESS();
  const auto& topology = gf::topology::get();
  CHECK_FALSE(printed(topology).empty());
  REQUIRE(topology.device_count() == gpu_count());
  for (int from = 0; from < gpu_count(); ++from) {
    for (int to = 0; to < gpu_count(); ++to) {
      if (from == to) continue;
      CAPTURE(from, to);
      const auto link = topology.link(gf::device{from}, gf::device{to});
      CHECK(link.capable == peer_capable(from, to));
      CHECK_FALSE(link.enabled);
      CHECK_FALSE(link.verified);
    }
  }
  for (int device = 0; device < gpu_count(); ++device) CHECK_FALSE(has_context(device));
}

TEST_CASE("the topology is discovered once", "[topology]") {
  NEED_SIMULATOR();
  const std::string first = printed(gf::topology::get());
  sim()->reset_calls();
  CHECK(printed(gf::topology::get()) == first);
  CHECK(sim()->calls("cuDeviceCanAccessPeer") == 0);
}

TEST_CASE("a pair is enabled and verified at its first use, and only that pair", "[topology]") {
  NEED_SIMULATOR();
  NEED_GPUS(2);
  const std::string first_use = scenario().value_or("");
  if (first_use.empty()) {
    for (const char* name : {"copy", "explain", "enable"}) check_passed(run_scenario(name));
    return;
  }
  const auto& topology = gf::topology::get();
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, 1}, {kind::device, 0}}, 100};
  CHECK_FALSE(sim()->peer_enabled(0, 1));

  if (first_use == "copy") attempt.run(stream);
  if (first_use == "explain") (void)attempt.explain(stream);
  if (first_use == "enable") {
    CHECK(gf::enable_peer_access(gf::device{0}, gf::device{1}) == direct(0, 1));
  }

  for (int from = 0; from < gpu_count(); ++from) {
    for (int to = 0; to < gpu_count(); ++to) {
      if (from == to) continue;
      CAPTURE(from, to);
      const bool on = from + to == 1 && direct(0, 1);
      CHECK(topology.link(from, to).capable == peer_capable(from, to));
      CHECK(topology.link(from, to).enabled == on);
      CHECK(topology.link(from, to).verified == on);
      CHECK(sim()->peer_enabled(from, to) == on);
    }
  }

  sim()->reset_calls();
  attempt.run(stream);
  CHECK(sim()->calls("cuCtxEnablePeerAccess") == 0);
}

}  // namespace
}  // namespace gpuferry_test
