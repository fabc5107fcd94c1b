// Batches and strided copies over relays and several routes.

#include "routed_copy.hpp"
#include "scatter/scatter_transfer.hpp"
#include "scatter/view_pair.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("every form of batch takes every route, with kernels or without", "[routes]") {
  const gf::stream stream{gf::device{0}};
  for (copy_case route : every_route()) {
    for (const gf::kernels choice : {gf::kernels::never, gf::kernels::prefer}) {
      route.options.kernels = choice;
      for (const job& work : every_form(100, 2000, 16)) {
        CAPTURE(route, work.how);
        const scatter_transfer attempt{{{route.dst}, {route.src}, route.options}, work};
        const gf::route taken = attempt.explain(stream);
        CHECK(taken.path == route.options.path);
        CHECK((taken.engine == gf::engine::kernel) == (choice == gf::kernels::prefer));
        attempt.run(stream);
      }
    }
  }
}

TEST_CASE("a large strided copy between unlinked GPUs is relayed unasked", "[routes]") {
  NEED_CUBE();
  add_helpers();
  const gf::stream stream{gf::device{0}};
  for (const view_pair& views : {view_pair{16, {20'000, 4}, {.padding = 1}, {.padding = 2}},
                                 view_pair{16, {300, 290}, {}, {{1, 0}}}}) {
    const view_transfer attempt{{kind::device, 2}, {kind::device, 0}, views};
    const gf::route route = explain_and_reset_traffic([&] { return attempt.explain(stream); });
    REQUIRE(route.path == gf::path::relay);
    CHECK(route.engine == gf::engine::kernel);
    attempt.copy(stream);
    stream.synchronize();
    if (simulated()) CHECK(sim()->device_to_host_bytes(0) == 0);
    CHECK_BYTES(attempt.dst.read(), attempt.after());
  }
}

TEST_CASE("a relay whose link loses kernels' accesses is left to the copy engine", "[routes]") {
  NEED_MACHINE("cube8");
  IN_FRESH_PROCESS();
  add_helpers({0, 2, 5});
  sim()->break_link(5, 2, gpuferry_sim::link_fault::kernel_accesses);
  const gf::stream stream{gf::device{0}};
  const view_transfer attempt{
      {kind::device, 2}, {kind::device, 0}, {4, {500, 3}, {.padding = 1}, {}}};
  CHECK(mentions(attempt.explain(stream, by_relay).reason, "did not pass verification"));
  attempt.copy(stream, by_relay);
  stream.synchronize();
  CHECK_BYTES(attempt.dst.read(), attempt.after());
}

TEST_CASE("an urgent copy has kernels on every route", "[routes]") {
  const gf::stream stream{gf::device{0}};
  for (copy_case route : every_route()) {
    route.options.priority = gf::priority::urgent;
    const transfer attempt{route, 2 * mib + 16};
    CHECK(attempt.explain(stream).engine == gf::engine::kernel);
    attempt.run(stream);
  }
}

}  // namespace
}  // namespace gpuferry_test
