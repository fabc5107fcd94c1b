#include "exchange.hpp"

namespace gpuferry_test {
namespace {

gpu_list gpus_with_contexts() {
  gpu_list found = every_gpu();
  std::erase_if(found, [](int gpu) {
    return simulated() ? !sim()->ever_had_context(gpu) : !has_context(gpu);
  });
  return found;
}

TEST_CASE("only GPUs in use or added as helpers carry traffic or get a context", "[helpers]") {
  NEED_CUBE();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const copy_case upload{{kind::device}, {kind::pinned}, by_multipath};
  transfer{between(0, 2), mib}.run(stream, traffic::through_host(0, 2, mib));
  CHECK_ERROR(gf::invalid_argument, (transfer{between(0, 2, by_relay), mib}.copy(stream)),
              "helper");
  CHECK(check_routed(upload, striped, stream).via.empty());
  for (const collective which : every_collective) exchange{which, {0, 2}, {.part = mib}}.run();
  CHECK(gpus_with_contexts() == gpu_list{0, 2});

  const gf::device_buffer<byte> in_use(1, gf::device{1});
  CHECK(helpers_of(check_routed(between(0, 2), mib, stream)) == gpu_list{1});
  CHECK(helpers_of(check_routed(between(0, 2, by_multipath), striped, stream)) == gpu_list{1});

  gf::add_helper(gf::device{5});
  CHECK(helpers_of(check_routed(between(0, 2), mib, stream)) == gpu_list{5});
  CHECK(helpers_of(check_routed(upload, striped, stream)) == gpu_list{5});
  CHECK(gpus_with_contexts() == gpu_list{0, 1, 2, 5});
}

TEST_CASE("a helper short of memory drops out, and comes back", "[helpers]") {
  NEED_MACHINE("cube8");
  IN_FRESH_PROCESS();
  add_helpers();
  const gf::stream stream{gf::device{0}};
  // The links may be verified before the memory runs out, or not.
  if (sim()->seed() % 2 == 1) check_routed(between(0, 2, by_multipath), striped, stream);
  gf::trim();

  sim()->limit_device_memory(5, 1);
  CHECK(helpers_of(check_routed(between(0, 2), mib, stream)) == gpu_list{1});
  CHECK(helpers_of(check_routed(between(0, 2, by_multipath), striped, stream)) == gpu_list{1});

  gf::trim();
  sim()->limit_device_memory(1, 1);
  const transfer attempt{between(0, 2), mib};
  CHECK(attempt.explain(stream).path == gf::path::host_staged);
  attempt.run(stream, traffic::through_host(0, 2, mib));
  exchange{collective::all_to_all, {0, 2}, {.part = mib}}.run();

  sim()->limit_device_memory(5, gpuferry_sim::unlimited);
  CHECK(helpers_of(check_routed(between(0, 2), mib, stream)) == gpu_list{5});
}

TEST_CASE("a hop that loses writes is never used", "[helpers]") {
  NEED_MACHINE("cube8");
  using gpuferry_sim::link_fault;
  if (!scenario()) {
    for (const char* hop : {"first", "second", "pool"}) check_passed(run_scenario(hop));
    return;
  }
  const auto [from, to] = scenario() == "first" ? std::pair{0, 5} : std::pair{5, 2};
  const kind memory = scenario() == "pool" ? kind::pool : kind::device;
  sim()->break_link(from, to, memory == kind::pool ? link_fault::pool_memory : link_fault::tail);
  add_helpers();
  const gf::stream stream{gf::device{0}};
  for (const gf::copy_options options : {gf::copy_options{}, by_relay, by_multipath}) {
    const gf::route route = check_routed(between(0, 2, options, memory), 2 * mib, stream);
    CHECK(helpers_of(route) == gpu_list{1});
  }
  for (const collective which : every_collective) {
    exchange{which, {0, 1, 2, 5}, {.part = 70 * kib, .memory = memory}}.run();
  }
}

TEST_CASE("a broken link between NVLink peers is relayed around", "[helpers]") {
  NEED_MACHINE("nvswitch8");
  IN_FRESH_PROCESS();
  sim()->break_link(0, 1, gpuferry_sim::link_fault::all_writes);
  gf::add_helper(gf::device{6});
  const gf::stream stream{gf::device{0}};
  for (const gf::copy_options options : {gf::copy_options{}, by_multipath}) {
    transfer{between(0, 1, options), large}.run(stream, relayed(0, 6, 1, large));
  }
}

TEST_CASE("another's pool memory crosses no link that it was not granted", "[helpers]") {
  NEED_RELAY();
  add_helpers();
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  void* address = nullptr;
  must(cudaMallocAsync(&address, large, stream.get()));
  stream.synchronize();
  const gf::device_span<byte> foreign{static_cast<byte*>(address), large};
  const bytes data = pattern(large, 1);
  region host{{kind::pinned}, data};
  region far{{kind::device, 2}, bytes(large)};

  CHECK_ERROR(gf::invalid_argument, copy_operands(far.all(), foreign, stream, by_relay), "relay");
  CHECK(explain_and_reset_traffic([&] {
          return explain_operands(foreign, host.all(), stream, by_multipath);
        }).via.empty());
  CHECK(explain_operands(far.all(), foreign, stream).path == gf::path::host_staged);
  reset_traffic();
  copy_operands(foreign, host.all(), stream, by_multipath);
  copy_operands(far.all(), foreign, stream);
  stream.synchronize();
  if (simulated()) {
    CHECK(traffic::observed() == traffic::through_host(0, 2, large).add(traffic::host, 0, large));
  }
  CHECK_BYTES(far.read(), data);

  exchange group{collective::broadcast, {0, 1, 2}, {.part = large}};
  group.srcs[0] = foreign;
  for (bytes& expected : group.after)
    std::copy(data.begin(), data.end(), &expected[exchange::guard]);
  group.run();
  must(cudaFreeAsync(address, stream.get()));
  stream.synchronize();
}

}  // namespace
}  // namespace gpuferry_test
