#include <gpuferry/detail/plan/choose_path.hpp>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using gf::detail::executor;
using gf::detail::link_status;
using gf::detail::make_plan;
using gf::detail::memory_kind;

gf::detail::operand side(memory_kind what, std::size_t size, int device = 0) {
  return {{.bytes = size}, what, what == memory_kind::device ? device : -1};
}

TEST_CASE("only a verified or trusted link is planned as direct", "[planner]") {
  const auto dst = side(memory_kind::device, mib - 1, 1);  // Too small to be relayed.
  const auto src = side(memory_kind::device, mib - 1, 0);
  for (int value = 0; value <= static_cast<int>(link_status::enabled_by_others); ++value) {
    const auto verdict = static_cast<link_status>(value);
    CAPTURE(to_string(verdict));
    const bool works = verdict == link_status::verified || verdict == link_status::trusted;
    gf::detail::plan_inputs now{.options = {}, .link = verdict};
    CHECK(make_plan(dst, src, now).executor ==
          (works ? executor::peer_copy : executor::gpu_pipeline));
    now.capturing = true;
    CHECK(make_plan(dst, src, now).executor ==
          (works ? executor::driver_copy : executor::gpu_pipeline));
    if (works) continue;
    now.can_stage = false;
    CHECK_ERROR(gf::out_of_memory, make_plan(dst, src, now), "GPUFERRY_PINNED_BUDGET");
    now.capturing = false;
    CHECK(make_plan(dst, src, now).executor == executor::pageable_bounce);
    CHECK(make_plan(dst, src, now).blocks_caller);
  }
}

TEST_CASE("pageable copies are staged from the tuned sizes, in chunks that cover them",
          "[planner]") {
  const bool upload = GENERATE(true, false);
  const auto plan_for = [&](std::size_t size) {
    const auto gpu = side(memory_kind::device, size);
    const auto host = side(memory_kind::pageable, size);
    return upload ? make_plan(gpu, host, {}) : make_plan(host, gpu, {});
  };
  const std::size_t least =
      upload ? gf::detail::tuning::staged_upload_from : gf::detail::tuning::staged_download_from;
  CHECK(plan_for(least - 1).executor == executor::driver_copy);
  for (const std::size_t size : {least, least + 1, 100 * mib - 1, 5 * gib + 1}) {
    CAPTURE(upload, size);
    const gf::detail::copy_plan staged = plan_for(size);
    REQUIRE(staged.executor == executor::worker_pipeline);
    const std::size_t last = staged.chunking.count() - 1;
    CHECK(staged.chunking.offset_of(last) + staged.chunking.size_of(last) == size);
    CHECK(staged.chunking.slots >= 2);
    CHECK(staged.chunking.slots <= gf::detail::chunk_plan::max_slots);
  }
}

TEST_CASE("the stream is drained around a driver's pageable copy only where needed", "[planner]") {
  const auto drains = [](memory_kind source, const gf::detail::plan_inputs& now) {
    const auto chosen = make_plan(side(memory_kind::device, 100), side(source, 100), now);
    CHECK(chosen.executor == executor::driver_copy);
    return std::pair{chosen.drain_first, chosen.drain_after};
  };
  const gf::copy_options uva{.path = gf::path::uva};
  const gf::copy_options snapshot{.pageable = gf::pageable::snapshot};
  CHECK(drains(memory_kind::pageable, {}) == std::pair{true, false});
  CHECK(drains(memory_kind::pageable, {.options = snapshot}) == std::pair{false, false});
  CHECK(drains(memory_kind::pageable, {.options = async_form, .can_stage = false}) ==
        std::pair{true, false});
  CHECK(drains(memory_kind::pageable, {.options = {}, .gpu_reaches_pageable = true}) ==
        std::pair{true, true});
  CHECK(drains(memory_kind::partly_pinned, {.options = uva}) == std::pair{true, true});
}

}  // namespace
}  // namespace gpuferry_test
