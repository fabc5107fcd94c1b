#include "routed_copy.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("relay and multipath copy awkward sizes over the links that explain names", "[routes]") {
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_route()) {
    for (const std::size_t size : {std::size_t{1}, 4 * kib - 1, 64 * kib + 1, mib, striped}) {
      const gf::route route = check_routed(what, size, stream);
      CAPTURE(what, size, route);
      CHECK(route.path == what.options.path);
      CHECK_FALSE(route.blocks_caller);
      if (route.path == gf::path::relay) CHECK(route.via.size() == 1);
    }
  }
}

TEST_CASE("relay and multipath take every kind of GPU memory", "[routes]") {
  const gf::stream stream{gf::device{second_gpu()}};
  for (const kind memory : {kind::pool, kind::foreign_device}) {
    for (copy_case what : every_route(memory)) {
      if (what.src.what == kind::pinned) what.src.what = kind::foreign_pinned;
      CHECK(check_routed(what, 3 * mib + 5, stream).path == what.options.path);
    }
  }
}

TEST_CASE("a relay's ring is smaller than a large copy, and trim frees it", "[routes]") {
  NEED_RELAY();
  add_helpers();
  gf::trim();
  constexpr std::size_t size = 24 * mib + 7;
  check_routed(between(0, 2, by_relay), size, gf::stream{gf::device{2}});
  CHECK(gf::held_memory().relay > 0);
  CHECK(gf::held_memory().relay < size);
  gf::trim();
  CHECK(gf::held_memory().relay == 0);
}

TEST_CASE("every unlinked pair relays through one of its widest helpers", "[routes]") {
  NEED_CUBE();
  add_helpers();
  const auto width = [](int from, int helper, int to) {
    const gf::topology& table = gf::topology::get();
    return std::min(table.link(from, helper).links, table.link(helper, to).links);
  };
  int unlinked = 0;
  for (const int from : every_gpu()) {
    const gf::stream stream{gf::device{from}};
    for (const int to : every_gpu()) {
      if (from == to || peer_capable(from, to)) continue;
      ++unlinked;
      const gf::route route = check_routed(between(from, to), mib, stream);
      CAPTURE(from, to, route);
      REQUIRE(route.path == gf::path::relay);
      for (const int other : every_gpu()) {
        CHECK(width(from, route.via.at(0).id(), to) >= width(from, other, to));
      }
    }
  }
  CHECK(unlinked == 24);
}

TEST_CASE("multipath stripes in proportion to the routes' widths", "[routes]") {
  NEED_CUBE();
  add_helpers();
  const gf::stream stream{gf::device{0}};
  constexpr std::size_t size = 24 * mib;
  CHECK(helpers_of(check_routed(between(4, 5, by_multipath), size, stream)) == gpu_list{0, 6});
  const region src{{kind::device, 0}, size, stream};
  const region dst{{kind::device, 2}, size, stream};
  const gf::device_span<byte> from{src.data(), size};
  const gf::device_span<byte> to{dst.data(), size};
  CHECK(helpers_of(gf::explain(to, from, stream, by_multipath)) == gpu_list{1, 5});
  if (!simulated()) return;
  explain_and_reset_traffic([&] { return gf::explain(to, from, stream, by_multipath); });
  gf::copy(to, from, stream, by_multipath);
  stream.synchronize();
  CHECK(sim()->peer_bytes(0, 1) > size / 4);
  CHECK(sim()->peer_bytes(0, 5) > size * 3 / 5);
}

TEST_CASE("pinned memory is striped over host links that are not shared", "[routes]") {
  NEED_MACHINE("nvswitch8");
  add_helpers();
  const gf::stream stream{gf::device{0}};
  const place gpu{kind::device};
  const place host{kind::pinned};
  for (const auto& [dst, src] : {std::pair{gpu, host}, {host, gpu}}) {
    gpu_list host_links;
    for (const int helper : helpers_of(check_routed({dst, src, by_multipath}, 16 * mib, stream))) {
      host_links.push_back(helper / 2);
    }
    CHECK(host_links == gpu_list{1, 2, 3});
  }
}

}  // namespace
}  // namespace gpuferry_test
