#include <array>

#include "exchange.hpp"
#include "support/stream_order.hpp"

namespace gpuferry_test {
namespace {

/// Out of order, and on cube8 with a GPU that has no link to the others.
gpu_list some_gpus() { return gpu_count() < 8 ? gpu_list{second_gpu()} : gpu_list{3, 0, 2}; }

TEST_CASE("every collective is exact with equal, uneven and zero counts", "[collectives]") {
  for (const gpu_list& gpus : {every_gpu(), some_gpus(), gpu_list{0}}) {
    const std::size_t last = gpus.size() - 1;
    for (const collective which : every_collective) {
      CAPTURE(gpus);
      exchange{which, gpus, {.part = 0}}.run();
      exchange{which, gpus, {.part = 1, .root = last}}.run();
      exchange{which, gpus, {.uneven = true, .memory = kind::pool, .root = last / 2}}.run();
      exchange{which, gpus, {.part = 5003, .uneven = true, .memory = kind::foreign_device}}.run();
    }
  }
}

TEST_CASE("collectives large enough to be pipelined and relayed are exact", "[collectives]") {
  const gpu_list gpus = every_gpu();
  const std::size_t last = gpus.size() - 1;
  exchange{collective::broadcast, gpus, {.part = 3 * mib + 1, .root = last}}.run();
  exchange{collective::scatter, gpus, {.part = 2 * mib + 1}}.run();
  exchange{collective::gather, gpus, {.part = 3 * mib, .uneven = true, .root = last}}.run();
  const gpu_list few = gpu_count() < 8 ? gpus : gpu_list{5, 0, 2, 3};
  exchange{collective::all_gather, few, {.part = mib + 1, .in_place = true}}.run();
  exchange{collective::all_to_all, few, {.part = mib + 1, .memory = kind::pool}}.run();
}

TEST_CASE("broadcast and all_gather work in place", "[collectives]") {
  const gpu_list gpus = every_gpu();
  exchange{collective::broadcast, gpus, {.in_place = true, .root = gpus.size() / 2}}.run();
  exchange{collective::all_gather, gpus, {.uneven = true, .in_place = true}}.run();
  exchange{collective::all_gather, {0}, {.in_place = true}}.run();
}

TEST_CASE("a large broadcast reaches each GPU once, and not through the host", "[collectives]") {
  NEED(on_machine("cube8") || on_machine("nvswitch8"), "cube8 or nvswitch8");
  const exchange group{collective::broadcast, every_gpu(), {.part = mib, .in_place = true}};
  group.run();
  explain_and_reset_traffic(
      [&] { return gf::explain_broadcast(group.dsts, group.srcs[0], group.streams); });
  group.queue();
  group.synchronize();
  std::map<int, std::uint64_t> received;
  for (const auto& [link, size] : traffic::observed().links) received[link.second] += size;
  CHECK(received.size() == 7);
  for (int gpu = 1; gpu < 8; ++gpu) CHECK(received[gpu] == mib);
}

TEST_CASE("collectives count in elements, and take buffers, arrays and streams", "[collectives]") {
  NEED_GPUS(2);
  using buffer = gf::device_buffer<std::int32_t>;
  const std::array streams{gf::stream{gf::device{0}}, gf::stream{gf::device{1}}};
  std::array srcs{buffer(3, streams[0]), buffer(4, streams[1])};
  std::array dsts{buffer(5, gf::device{0}), buffer(2, gf::device{1})};
  gf::copy(srcs[0], std::vector{1, 2, 3}, streams[0]);
  gf::copy(srcs[1], std::vector{4, 5, 6, 7}, streams[1]);
  gf::all_to_all(dsts, srcs, std::array<std::size_t, 4>{1, 2, 4, 0}, streams);
  buffer all(7, gf::device{1});
  gf::gather(all, dsts, std::array{streams[0].get(), streams[1].get()});
  std::vector<std::int32_t> result(7);
  gf::copy(result, all, streams[0]);
  CHECK(result == std::vector{1, 4, 5, 6, 7, 2, 3});
}

/// One stream alone writes every operand before the collective, and another reads and overwrites
/// them all after it.
void check_ordered(exchange& group, gf::stream_ref earlier, gf::stream_ref later) {
  std::vector<region> fresh;
  std::vector<region> results;
  std::vector<region> junk;
  for (std::size_t i = 0; i < group.regions.size(); ++i) {
    const bytes blank(group.regions[i].size());
    group.regions[i].write(blank);
    fresh.emplace_back(place{kind::pinned}, group.before[i]);
    results.emplace_back(place{kind::pinned}, blank);
    junk.emplace_back(place{kind::pinned}, blank);
  }
  own_work writer;
  own_work reader;
  gate stalled{earlier};
  stalled.open_soon();
  for (std::size_t i = 0; i < fresh.size(); ++i) writer.copy(group.regions[i], fresh[i], earlier);
  group.queue();
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    reader.copy(results[i], group.regions[i], later);
    reader.copy(group.regions[i], junk[i], later);
  }
  group.synchronize();
  for (std::size_t i = 0; i < fresh.size(); ++i) CHECK_BYTES(results[i].read(), group.after[i]);
}

TEST_CASE("a collective follows and precedes the work on all its streams", "[collectives]") {
  const gpu_list gpus = gpu_count() < 8 ? every_gpu() : gpu_list{5, 0, 2, 3};
  for (const collective which : every_collective) {
    exchange group{which, gpus, {.part = 100 * kib, .uneven = which > collective::all_to_all}};
    group.run();  // First use may block.
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      CAPTURE(which, i);
      check_ordered(group, group.streams[i], group.streams[(i + 1) % gpus.size()]);
    }
  }
}

TEST_CASE("a collective with nothing to move still orders its streams", "[collectives]") {
  NEED_GPUS(2);
  const scoped_behaviour queues{behaviour::shared_queue, false};
  exchange group{collective::counted_all_to_all, {0, 1}, {.part = 0}};
  check_ordered(group, group.streams[0], group.streams[1]);
  check_ordered(group, group.streams[1], group.streams[0]);
}

TEST_CASE("collectives get by with little staging memory, or none", "[collectives]") {
  IN_FRESH_PROCESS("GPUFERRY_P2P=off");
  const gpu_list gpus = gpu_count() < 8 ? every_gpu() : gpu_list{0, 2, 3, 4};
  for (const std::size_t limit : {64 * kib, std::size_t{0}}) {
    const scoped_budget budget{limit};
    for (const collective which : every_collective) exchange{which, gpus, {.part = 70 * kib}}.run();
    CHECK(gf::held_memory().staging <= limit);
  }
}

TEST_CASE("a captured collective replays with fresh data", "[collectives]") {
  const gpu_list gpus = gpu_count() < 8 ? every_gpu() : gpu_list{0, 5, 2, 3};
  for (const collective which : every_collective) {
    exchange group{which, gpus, {.part = which == collective::scatter ? mib : 3001}};
    const gf::stream_ref origin = group.streams[0];
    const std::span others = std::span{group.streams}.subspan(1);
    const graph captured{origin, [&] {
                           for (const gf::stream_ref other : others) other.wait(origin);
                           group.queue();
                           for (const gf::stream_ref other : others) origin.wait(other);
                         }};
    group.check_holds(group.before);
    for (int round = 0; round < 2; ++round) {
      group.refill();
      gf::trim();
      captured.run();
      group.check_holds(group.after);
    }
  }
}

TEST_CASE("a collective's sources may be destroyed in flight", "[collectives]") {
  for (const kind memory : {kind::device, kind::pool}) {
    exchange group{collective::gather, every_gpu(), {.memory = memory}};
    group.run();
    group.refill();
    gate stalled{group.streams[0]};
    stalled.open_soon();
    group.queue();
    group.regions.erase(group.regions.begin() + 1, group.regions.end());
    gf::trim();
    group.synchronize();
    group.check_holds(group.after);
  }
}

TEST_CASE("threads run collectives on the same GPUs at once", "[collectives]") {
  std::vector<exchange> groups;
  groups.reserve(every_collective.size());
  for (const collective which : every_collective) groups.emplace_back(which, every_gpu());
  CHECK_NOTHROW(on_threads(groups.size(), [&](std::size_t thread) {
    groups[thread].queue();
    groups[thread].synchronize();
  }));
  for (const exchange& group : groups) group.check_holds(group.after);
}

}  // namespace
}  // namespace gpuferry_test
