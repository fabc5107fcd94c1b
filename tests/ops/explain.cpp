#include <string>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("explain gives a printable route and copies nothing", "[explain]") {
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_path()) {
    CAPTURE(what);
    const transfer attempt{what, 5001};
    const gf::route route = attempt.explain(stream);
    stream.synchronize();
    attempt.check_untouched();

    CHECK(route.path != gf::path::automatic);
    CHECK(route.via.empty());
    CHECK(mentions(std::string{route.reason}, " "));
    CHECK(mentions(printed(route), std::string{route.reason}));
    CHECK(mentions(printed(route), std::string{gf::to_string(route.path)}));
  }
}

TEST_CASE("explain needs no stream", "[explain]") {
  gf::device_buffer<int> a(10, gf::device{0});
  gf::device_buffer<int> b(10, gf::device{0});
  CHECK(gf::explain(b, a).path == gf::path::local);
  CHECK(gf::explain(b, a, {.path = gf::path::host_staged}).path == gf::path::host_staged);
}

TEST_CASE("paths print as they are spelled", "[explain]") {
  CHECK(printed(gf::path::automatic) == "automatic");
  CHECK(printed(gf::path::local) == "local");
  CHECK(printed(gf::path::peer) == "peer");
  CHECK(printed(gf::path::uva) == "uva");
  CHECK(printed(gf::path::host_staged) == "host_staged");
}

TEST_CASE("a copy returns ahead of a stalled stream unless explain says it blocks", "[explain]") {
  const gf::stream stream{gf::device{0}};
  const std::size_t size = GENERATE(std::size_t{100}, 2 * mib + 1);
  for (const copy_case& what : every_path()) {
    CAPTURE(what, size);
    transfer attempt{what, size};
    attempt.run(stream);  // First use may block.
    attempt.undo();
    const bool blocks = attempt.explain(stream).blocks_caller;
    if (what.returns_early()) CHECK_FALSE(blocks);
    if (what.dst.what == kind::pageable && !what.returns_early()) CHECK(blocks);
    if (blocks) continue;

    gate stalled{stream};
    attempt.copy(stream);
    if (!what.dst.on_gpu()) attempt.check_untouched();
    stalled.open();
    stream.synchronize();
    attempt.check_arrived();
  }
}

}  // namespace
}  // namespace gpuferry_test
