#include "exchange.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

void sweep_routed(const copy_case& what, std::size_t size) {
  CAPTURE(what);
  transfer attempt{what, size};
  const gf::stream stream{gf::device{0}};
  sweep([&](injected_failure failure) {
    attempt.undo();
    const bool returned = failure.survives([&] { attempt.copy(stream.get()); });
    CAPTURE(sim()->failed_call());
    stream.synchronize();
    if (returned) attempt.check_arrived();
  });
  attempt.undo();
  attempt.run(stream);
}

TEST_CASE("failing each call of a routed copy gives an error or the right bytes", "[sweep]") {
  NEED(on_machine("cube8") && sim()->seed() % 3 == 1, "cube8 with seed 1 or 4");
  IN_FRESH_PROCESS();
  add_helpers({0, 4, 6});
  sweep_routed(between(0, 4, by_relay), mib);
  const copy_case both_ways = between(0, 4, by_multipath);
  REQUIRE(transfer{both_ways, 2 * mib}.explain(gf::stream{gf::device{0}}).via.size() == 1);
  sweep_routed(both_ways, 2 * mib);
}

void sweep_collective(collective which, const gpu_list& gpus) {
  sweep([&](injected_failure failure) {
    exchange group{which, gpus};
    const bool returned = failure.survives([&] { group.queue(); });
    CAPTURE(sim()->failed_call());
    group.synchronize();
    if (returned) group.check_holds(group.after);
    group.refill();
    group.run();
  });
}

TEST_CASE("failing each call of a collective gives an error or the right bytes", "[sweep]") {
  NEED(on_machine("broken_p2p") || on_machine("nvswitch8"), "broken_p2p or nvswitch8");
  IN_FRESH_PROCESS();
  sweep_collective(collective::all_to_all, {0, 1});
  sweep_collective(collective::broadcast, gpu_count() > 2 ? gpu_list{0, 1, 2} : gpu_list{0, 1});
}

}  // namespace
}  // namespace gpuferry_test
