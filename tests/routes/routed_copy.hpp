#pragma once

// The relayed and striped copies that this machine can run, and the links that they must cross.

#include <numeric>
#include <vector>

#include "support/all.hpp"

#define NEED_RELAY() NEED(can_relay(), "a GPU with peer access to GPUs 0 and 2")
#define NEED_CUBE() NEED(cube_wired(), "GPUs wired as cube8's are")

namespace gpuferry_test {

inline constexpr gf::copy_options by_relay{.path = gf::path::relay};
inline constexpr gf::copy_options by_multipath{.path = gf::path::multipath};

/// Large enough to be worth several stripes.
inline constexpr std::size_t striped = 6 * mib + 13;

using gpu_list = std::vector<int>;

inline gpu_list every_gpu() {
  gpu_list all(static_cast<std::size_t>(gpu_count()));
  std::iota(all.begin(), all.end(), 0);
  return all;
}

inline void add_helpers(const gpu_list& helpers = every_gpu()) {
  for (const int helper : helpers) gf::add_helper(gf::device{helper});
}

inline bool can_relay() { return gpu_count() > 2 && peer_capable(0, 1) && peer_capable(1, 2); }

/// There GPU 0 reaches GPU 2 only through 5, on double links, or through 1, on a single one.
inline bool cube_wired() { return gpu_count() == 8 && peer_capable(0, 5) && !peer_capable(0, 2); }

inline copy_case between(int from, int to, gf::copy_options options = {},
                         kind what = kind::device) {
  return {{what, to}, {what, from}, options};
}

inline gpu_list helpers_of(const gf::route& route) {
  gpu_list helpers;
  for (const gf::device helper : route.via) helpers.push_back(helper.id());
  std::sort(helpers.begin(), helpers.end());
  return helpers;
}

inline traffic relayed(int from, int helper, int to, std::size_t size) {
  return traffic::over(from, helper, size).add(helper, to, size);
}

/// One copy for each direction of relay and multipath. It makes every GPU a helper.
inline std::vector<copy_case> every_route(kind what = kind::device) {
  add_helpers();
  std::vector<copy_case> cases{{{what}, {kind::pinned}, by_multipath},
                               {{kind::pinned}, {what}, by_multipath}};
  if (can_relay()) {
    cases.insert(cases.end(), {between(0, 2, by_relay, what), between(2, 0, by_multipath, what)});
  } else if (gpu_count() > 1 && direct(0, 1)) {
    cases.push_back(between(0, 1, by_multipath, what));
  }
  return cases;
}

/// Copies, and checks the data, and that each byte went once: directly, or through one of the
/// helpers that explain names, all of which carry some.
inline gf::route check_routed(const copy_case& what, std::size_t size, gf::stream_ref stream) {
  const transfer attempt{what, size, size % 61, size % 127};
  gf::route route = explain_and_reset_traffic([&] { return attempt.explain(stream); });
  CAPTURE(what, size, route);
  attempt.copy(stream);
  stream.synchronize();
  if (simulated()) {
    const int from = what.src.on_gpu() ? what.src.device : traffic::host;
    const int to = what.dst.on_gpu() ? what.dst.device : traffic::host;
    const traffic seen = traffic::observed();
    traffic expected;
    std::uint64_t left = size;
    for (const int helper : helpers_of(route)) {
      CAPTURE(seen, helper);
      REQUIRE(seen.links.contains({from, helper}));
      const std::uint64_t share = seen.links.at({from, helper});
      expected.add(from, helper, share).add(helper, to, share);
      left -= share;
    }
    CHECK(seen == expected.add(from, to, left));
    if (route.path == gf::path::relay) CHECK(left == 0);
  }
  attempt.check_arrived();
  return route;
}

}  // namespace gpuferry_test
