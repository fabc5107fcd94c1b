#include "routed_copy.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("relay is automatic from 1 MiB between unlinked GPUs", "[choice]") {
  NEED_CUBE();
  add_helpers();
  const gf::stream stream{gf::device{0}};
  for (const kind memory : {kind::device, kind::pool}) {
    const gf::route route = check_routed(between(0, 2, {}, memory), mib, stream);
    CHECK(route.path == gf::path::relay);
    CHECK(helpers_of(route) == gpu_list{5});
    CHECK(mentions(printed(route), "via device 5"));
    const transfer smaller{between(0, 2, {}, memory), mib - 1};
    CHECK(smaller.explain(stream).path == gf::path::host_staged);
    smaller.run(stream, traffic::through_host(0, 2, mib - 1));
  }
}

TEST_CASE("a working link and a host link are used alone unless multipath is asked", "[choice]") {
  NEED(gpu_count() > 1 && direct(0, 1), "peer access");
  add_helpers();
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : {between(0, 1), copy_case{{kind::device}, {kind::pinned}}}) {
    const gf::route route = check_routed(what, large, stream);
    CHECK(route.path == (what.src.on_gpu() ? gf::path::peer : gf::path::uva));
    CHECK(route.via.empty());
  }
}

TEST_CASE("relay over PCIe is not automatic, but can be forced", "[choice]") {
  NEED_MACHINE("pcie10");
  IN_FRESH_PROCESS();
  for (int peer = 1; peer <= 8; ++peer)
    REQUIRE(gf::enable_peer_access(gf::device{0}, gf::device{peer}));
  const gf::stream stream{gf::device{9}};
  const transfer attempt{between(9, 0), large};
  CHECK(attempt.explain(stream).path == gf::path::host_staged);
  attempt.run(stream, traffic::through_host(9, 0, large));
  CHECK(check_routed(between(9, 0, by_relay), large, stream).via.size() == 1);
}

TEST_CASE("small copies of plain memory between incapable GPUs are the driver's", "[choice]") {
  NEED(gpu_count() == 2 && !peer_capable(0, 1), "two GPUs without peer access");
  const gf::stream stream{gf::device{0}};
  const auto check_staging = [&](const copy_case& what, std::size_t size, bool by_driver) {
    CAPTURE(what, size);
    gf::trim();
    const transfer attempt{what, size};
    CHECK(attempt.explain(stream).path == gf::path::host_staged);
    CHECK(attempt.explain(stream).blocks_caller == by_driver);
    attempt.run(stream, traffic::through_host(0, 1, size));
    CHECK((gf::held_memory().staging == 0) == by_driver);
  };
  check_staging(between(0, 1), 5001, true);
  check_staging(between(0, 1), 8 * mib - 1, true);
  check_staging(between(0, 1), 8 * mib, false);
  check_staging(between(0, 1, {}, kind::pool), 5001, false);
  check_staging(between(0, 1, {.path = gf::path::host_staged}), 5001, false);

  const transfer attempt{between(0, 1), 5001};
  const graph captured{stream, [&] {
                         CHECK_FALSE(attempt.explain(stream).blocks_caller);
                         attempt.copy(stream);
                       }};
  captured.run();
  attempt.check_arrived();
}

TEST_CASE("a small copy is not left to the driver where peer access loses writes", "[choice]") {
  NEED_MACHINE("broken_p2p");
  const gf::stream stream{gf::device{0}};
  const transfer attempt{between(0, 1), 5001};
  CHECK_FALSE(attempt.explain(stream).blocks_caller);
  attempt.run(stream, traffic::through_host(0, 1, 5001));
}

void check_refused(const copy_case& what, gf::stream_ref stream) {
  CAPTURE(what);
  const transfer attempt{what, 5001};
  CHECK_ERROR(gf::invalid_argument, attempt.explain(stream), gf::to_string(what.options.path));
  CHECK_ERROR(gf::invalid_argument, attempt.copy(stream), gf::to_string(what.options.path));
  stream.synchronize();
  attempt.check_untouched();
}

TEST_CASE("with peer access off nothing is relayed or left to the driver", "[choice]") {
  NEED_CUBE();
  IN_FRESH_PROCESS("GPUFERRY_P2P=off");
  add_helpers();
  const gf::stream stream{gf::device{0}};
  const transfer attempt{between(0, 2), mib};
  CHECK_FALSE(attempt.explain(stream).blocks_caller);
  attempt.run(stream, traffic::through_host(0, 2, mib));
  check_refused(between(0, 2, by_relay), stream);
  CHECK(check_routed({{kind::device}, {kind::pinned}, by_multipath}, striped, stream).via.empty());
}

TEST_CASE("relay and multipath are refused where they cannot be taken", "[choice]") {
  add_helpers();
  const gf::stream stream{gf::device{0}};
  for (const gf::copy_options options : {by_relay, by_multipath}) {
    check_refused({{kind::device}, {kind::pageable}, options}, stream);
    check_refused({{kind::pageable}, {kind::device}, options}, stream);
    check_refused({{kind::pinned}, {kind::pinned}, options}, stream);
    if (gpu_count() == 2 && !direct(0, 1)) check_refused(between(0, 1, options), stream);
  }
  check_refused({{kind::device}, {kind::pinned}, by_relay}, stream);
  // On cube8 these two are linked, and have no neighbour in common.
  if (gpu_count() == 2 || cube_wired()) check_refused(between(0, 1, by_relay), stream);
}

}  // namespace
}  // namespace gpuferry_test
