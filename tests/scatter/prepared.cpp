#include <optional>

#include "scatter/scatter_transfer.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("a prepared batch runs many times, on any stream", "[prepared]") {
  const job work{GENERATE(form::prepared, form::prepared_pairs), scattered(100, 1, 300)};
  for (const way& by : every_way()) {
    CAPTURE(by, work);
    scatter_transfer attempt{by, work};
    for (const int device : {0, second_gpu(), 0}) {
      attempt.run(gf::stream{gf::device{device}});
      attempt.refresh();
      gf::trim();
    }
  }
}

TEST_CASE("a prepared batch may be destroyed in flight", "[prepared]") {
  const gf::stream stream{gf::device{0}};
  const job work{form::prepared, scattered(100, 1, 300)};
  for (const way& by : every_way()) {
    if (!by.returns_early()) continue;
    CAPTURE(by);
    scatter_transfer attempt{by, work};
    scatter_transfer other{by, {form::pieces, work.what}};
    (void)attempt.explain(stream);

    gate stalled{stream};
    attempt.queue(stream.get());
    attempt.drop_call();
    stalled.open_soon();  // An allocation may block.
    const scatter_call reuse{form::prepared, other.dst(), other.src(), work.what, by.options};
    gf::trim();
    stream.synchronize();
    attempt.check_arrived();
    other.check_untouched();
  }
}

TEST_CASE("a prepared batch whose buffer has been destroyed refuses to run", "[prepared]") {
  const gf::stream stream{gf::device{0}};
  const form how = GENERATE(form::prepared, form::prepared_pairs);
  const place where{GENERATE(kind::device, kind::pool, kind::pinned)};
  const bool as_source = GENERATE(false, true);
  CAPTURE(how, where, as_source);
  const bytes before = pattern(5000, 1);
  region kept{{kind::device}, before};
  std::optional<region> lost{std::in_place, where, pattern(5000, 2)};
  const scatter_call call{
      how, as_source ? kept : *lost, as_source ? *lost : kept, scattered(100, 1, 30), {}};
  lost.reset();
  CHECK_ERROR(gf::invalid_argument, call.queue(stream), "destroyed");
  gf::trim();
  const region successor{where, before};  // It may well have the same address.
  CHECK_ERROR(gf::invalid_argument, call.queue(stream), "destroyed");
  stream.synchronize();
  CHECK_BYTES(kept.read(), before);
  CHECK_BYTES(successor.read(), before);
}

TEST_CASE("each captured call replays with fresh data, after its list is gone", "[graphs]") {
  const gf::stream stream{gf::device{GENERATE(0, 1) % gpu_count()}};
  const gf::stream other{gf::device{0}};
  const scatter_transfer meanwhile{{gpu_side, pinned_side, with_kernels},
                                   {form::pieces, scattered(200, 1, 50)}};
  for (const job& work : every_form(90, 201)) {
    for (const way& by : every_way()) {
      CAPTURE(by, work, stream.device().id());
      scatter_transfer attempt{by, work};
      const graph captured{stream, [&] { attempt.queue(stream.get()); }};
      attempt.check_untouched();
      attempt.drop_call();
      for (int round = 0; round < 2; ++round) {
        gf::trim();
        meanwhile.run(other);
        attempt.refresh();
        captured.run();
        attempt.check_arrived();
      }
    }
  }
}

TEST_CASE("the program's first kernel can be captured", "[graphs]") {
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const scatter_transfer attempt{{{{kind::device, second_gpu()}}, gpu_side, with_kernels},
                                 {form::pieces, scattered(100, 1, 300)}};
  graph{stream, [&] { attempt.queue(stream); }}.run();
  attempt.check_arrived();
}

}  // namespace
}  // namespace gpuferry_test
