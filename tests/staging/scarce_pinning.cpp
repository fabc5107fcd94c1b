#include <list>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("copies succeed when little or no memory can be pinned", "[scarce]") {
  NEED_SIMULATOR();
  if (!scenario()) {
    for (const char* limit : {"0", "100000"}) check_passed(run_scenario(limit));
    return;
  }
  sim()->limit_pinned_memory(std::stoul(*scenario()));
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_path()) {
    if (what.has(kind::pinned)) continue;
    CAPTURE(what);
    transfer{what, mib + 1}.run(stream);
  }
  CHECK(cudaPeekAtLastError() == cudaSuccess);
  CHECK_ERROR(gf::out_of_memory, gf::pinned_host_buffer<byte>(mib), "pin");
}

TEST_CASE("staging keeps to its budget however many streams want it", "[scarce]") {
  const std::size_t limit = GENERATE(std::size_t{0}, 256 * kib);
  const scoped_budget budget{limit};
  std::list<gf::stream> streams;
  std::list<transfer> transfers;
  for (const copy_case& what : every_path()) {
    streams.emplace_back(gf::device{0});
    transfers.emplace_back(what, 300 * kib);
  }
  auto stream = streams.begin();
  for (const transfer& each : transfers) {
    each.copy(*stream++);
    CHECK(gf::held_memory().staging <= limit);
  }
  for (const gf::stream& each : streams) each.synchronize();
  for (const transfer& each : transfers) each.check_arrived();
}

TEST_CASE("a copy between GPUs with no staging is one operation on its stream", "[scarce]") {
  if (!scenario()) {
    check_passed(run_scenario("staging driver"));
    if (simulated()) check_passed(run_scenario("direct access"));
    return;
  }
  const scoped_behaviour access{behaviour::reaches_pageable_memory, *scenario() == "direct access"};
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const scoped_budget budget{0};
  const gf::stream stream{gf::device{0}};
  for (const std::size_t size : {std::size_t{5001}, large}) {
    CAPTURE(size);
    const bytes data = pattern(size, 1);
    region fresh{{kind::pinned}, data};
    region src{{kind::device}, bytes(size)};
    region dst{{kind::device, second_gpu()}, bytes(size)};

    gate stalled{stream};
    copy_operands(src.all(), fresh.all(), stream);
    stalled.open_soon();
    copy_operands(dst.all(), src.all(), stream, {.path = gf::path::host_staged});
    stream.synchronize();
    CHECK_BYTES(dst.read(), data);
  }
}

}  // namespace
}  // namespace gpuferry_test
