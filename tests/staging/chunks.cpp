// Streams borrow chunks from one pool, and give them back.

#include <list>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("staging that small copies have left idle serves a large one", "[staging]") {
  NEED_MACHINE("single");  // A real GPU blocks the making of so many stalled streams.
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const scoped_budget budget{160 * mib};
  const copy_case upload{{kind::device}, {kind::pageable}, async_form};
  const transfer small{upload, mib};
  const transfer whole{upload, 40 * mib};
  const gf::stream stream{gf::device{0}};
  std::list<gf::stream> streams;
  while (streams.size() < 200) streams.emplace_back(gf::device{0});
  gate stalled{stream};
  for (const gf::stream& each : streams) {
    if (small.explain(each).blocks_caller) break;
    each.wait(stream);
    small.copy(each);
  }
  CHECK(gf::held_memory().staging > 150 * mib);
  stalled.open();
  for (const gf::stream& each : streams) each.synchronize();
  sim()->reset_calls();
  CHECK_FALSE(mentions(whole.explain(stream).reason, "GPUFERRY_PINNED_BUDGET"));
  whole.run(stream);
  CHECK(sim()->blocking_frees() == 0);
}

TEST_CASE("copies make only the streams that they need", "[staging]") {
  NEED_SIMULATOR();
  const gf::stream stream{gf::device{0}};
  const transfer upload{{{kind::device}, {kind::pageable}, async_form}, large};
  const transfer download{{{kind::pageable}, {kind::device}, async_form}, large};
  const transfer staged{{{kind::device}, {kind::device}, {.path = gf::path::host_staged}}, large};
  gf::trim();
  const std::size_t before = sim()->live().streams;
  upload.run(stream);
  download.run(stream);
  CHECK(sim()->live().streams == before);
  staged.run(stream);
  CHECK(sim()->live().streams == before + 1);
}

TEST_CASE("staging that a GPU fault has caught comes back after a reset", "[staging]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> target(large, gf::device{0});
  const bytes source(large);
  gf::copy(target, source, stream);
  stream.synchronize();
  sim()->raise_fault(0);
  CHECK_THROWS_AS(gf::copy(target, source, stream), gf::cuda_error);
  must(cudaDeviceReset());
  gf::trim();
  CHECK(gf::held_memory().staging == 0);
}

}  // namespace
}  // namespace gpuferry_test
