#include "../warnings.hpp"
#include "support/catch.hpp"

namespace machine_report {
namespace {

/// Three GPUs whose NVLinks carry 45 of a nominal 50 GB/s, but for 0->1.
findings machine_with(double rate_from_0_to_1) {
  findings found;
  found.copy_bytes = std::size_t{64} << 20U;
  found.peer_mode = "verify";
  found.gpus.resize(3);
  for (int from = 0; from < 3; ++from) {
    for (int to = 0; to < 3; ++to) {
      if (from == to) continue;
      found.legs.push_back({.from = from,
                            .to = to,
                            .kind = "nvlink",
                            .nvlinks = 2,
                            .capable = true,
                            .verified = true,
                            .nominal = 50e9,
                            .path = "peer",
                            .one_way = 45e9,
                            .latency = 5e-6});
    }
  }
  found.legs.front().one_way = rate_from_0_to_1;
  return found;
}

std::string summary(const findings& found) {
  std::string text;
  for (const warning& each : diagnose(found)) {
    text += each.code;
    for (const std::string& place : each.where) text.append(" ").append(place);
  }
  return text;
}

TEST_CASE("a link a little under the others is not reported") {
  CHECK(summary(machine_with(40e9)).empty());
}

TEST_CASE("a link far under its nominal rate is reported") {
  findings found = machine_with(20e9);
  CHECK(summary(found) == "under_nominal 0->1 (20.0 against 50.0 GB/s)");
  found.modelled = true;
  CHECK(summary(found) == "under_nominal 0->1 (20.0 against 50.0 GB/s, modelled)");
}

TEST_CASE("a link with no nominal rate is compared with its siblings only") {
  findings found = machine_with(20e9);
  found.legs.front().nominal = 0;
  CHECK(summary(found) == "under_siblings 0->1 (20.0 against 45.0 GB/s)");
  found.legs.front().nvlinks = 1;
  CHECK(summary(found).empty());
}

TEST_CASE("a link is not blamed for short copies, nor for a path that avoids it") {
  findings found = machine_with(20e9);
  found.copy_bytes = 65536;
  CHECK(summary(found) == "size_too_small 0->1");
  found = machine_with(20e9);
  found.legs.front().path = "host_staged";
  CHECK(summary(found).empty());
}

TEST_CASE("a link that the library avoids for its slowness is reported") {
  findings found = machine_with(20e9);
  found.legs.front().path = "host_staged";
  found.legs.front().reason = "But the direct link is slower for a copy of this size.";
  CHECK(summary(found) == "slow_peer_link 0->1");
}

}  // namespace
}  // namespace machine_report
