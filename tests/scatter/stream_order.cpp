#include <optional>

#include "scatter/scatter_transfer.hpp"

namespace gpuferry_test {
namespace {

/// Puts a call between flat copies that write both its operands and that read and overwrite them.
void check_order(const way& by, const job& work, gf::stream_ref stream) {
  CAPTURE(by, work, stream.device().id());
  scatter_transfer attempt{by, work};
  region fresh{{kind::pinned}, attempt.source()};
  region background{{kind::pinned}, attempt.before()};
  region junk{{kind::pinned}, bytes(fresh.size())};
  region result{{kind::pinned}, bytes(background.size())};
  const auto flat = [&](region& to, region& from) {
    copy_operands(to.all(), from.all(), stream, async_form);
  };
  const auto sequence = [&](gate* stalled) {
    flat(attempt.src(), fresh);
    flat(attempt.dst(), background);
    if (stalled != nullptr && !by.returns_early()) stalled->open_soon();
    attempt.queue(stream);
    flat(attempt.src(), junk);
    flat(result, attempt.dst());
  };
  sequence(nullptr);  // First use may block.
  stream.synchronize();
  result.write(bytes(result.size()));
  if (by.returns_early()) CHECK_FALSE(attempt.explain(stream).blocks_caller);
  {
    gate stalled{stream};
    sequence(&stalled);
  }
  stream.synchronize();
  CHECK_BYTES(result.read(), attempt.after());
}

TEST_CASE("each call is one operation on a stream of any device", "[order]") {
  for (int device = 0; device <= second_gpu(); ++device) {
    const gf::stream stream{gf::device{device}};
    for (const job& work : every_form(70, 201)) {
      for (const way& by : every_way()) check_order(by, work, stream);
    }
  }
  const job work{form::pieces, scattered(70, 1, 300)};
  for (const way& by : every_way()) check_order(by, work, gf::default_stream(gf::device{0}));
}

TEST_CASE("batches waiting on one stream each keep their own list", "[order]") {
  const gf::stream stream{gf::device{0}};
  const shape all = scattered(2000, 1, 30);
  for (const way& by : every_way()) {
    if (!by.returns_early() || by.options.kernels == gf::kernels::never) continue;
    CAPTURE(by);
    scatter_transfer whole{by, {form::pieces, all}};
    (void)whole.explain(stream);
    {
      const gate stalled{stream};
      for (auto first = all.pieces.begin(); first != all.pieces.end(); first += 250) {
        scatter_call{form::pieces, whole.dst(), whole.src(), {{first, first + 250}}, by.options}
            .queue(stream);
      }
    }
    stream.synchronize();
    whole.check_arrived();
  }
}

TEST_CASE("the default form has finished with pageable memory when it returns", "[order]") {
  const gf::stream stream{gf::device{0}};
  for (const job& work : every_form(90, 201)) {
    for (const way& by : every_way()) {
      if (by.returns_early()) continue;
      CAPTURE(by, work);
      scatter_transfer attempt{by, work};
      attempt.queue(stream);
      if (by.src.pageable()) {
        attempt.src().write(bytes(attempt.src().size()));
        stream.synchronize();
      }
      CHECK_BYTES(attempt.dst().read(), attempt.after());
      stream.synchronize();
    }
  }
}

TEST_CASE("a temporary source does not dangle in the asynchronous form", "[lifetime]") {
  const gf::stream stream{gf::device{0}};
  auto values = counting_buffer(6);
  gate stalled{stream};
  stalled.open_soon();
  gf::copy_batch(values, std::vector{10, 11}, {{1, 0, 1}, {0, 1, 1}}, stream, async_form);
  gf::copy_blocks(values, std::vector{12}, {2}, {0}, 1, stream, async_form);
  gf::copy(gf::pitched(values.subspan(3), {.width = 1, .height = 2, .pitch_bytes = 8}),
           std::vector{13, 15}, stream, async_form);
  stream.synchronize();
  CHECK(elements_of(values) == std::vector{11, 10, 12, 13, 4, 15});
}

TEST_CASE("buffers destroyed with a call in flight are neither reused nor freed", "[lifetime]") {
  const gf::stream stream{gf::device{second_gpu()}};
  for (const job& work : every_form(70, 201)) {
    for (const way& by : every_way()) {
      if (by.pageable()) continue;
      CAPTURE(by, work);
      std::optional<scatter_transfer> attempt{std::in_place, by, work};
      const bytes expected = attempt->after();
      const bytes blank(attempt->src().size());
      region result{{by.dst.where.on_gpu() ? kind::pinned : kind::device}, bytes(expected.size())};
      (void)attempt->explain(stream);

      gate stalled{stream};
      attempt->queue(stream.get());
      copy_operands(result.all(), attempt->dst().all(), stream.get());
      attempt.reset();
      stalled.open_soon();  // An allocation may block.
      const region reuse{by.src.where, blank};
      gf::trim();
      stream.synchronize();
      CHECK_BYTES(result.read(), expected);
    }
  }
}

TEST_CASE("a batch waits for the allocation of a pool buffer", "[lifetime]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream maker{gf::device{0}};
  const gf::stream user{gf::device{0}};
  REQUIRE(gf::load_kernels(gf::device{0}));
  for (const job& work : every_form(70, 201)) {
    CAPTURE(work);
    region src{{kind::device}, pattern(64 * kib, 1)};
    gate stalled{maker};
    stalled.open_soon();
    region dst{{kind::pool}, src.size(), maker};
    scatter_call{work.how, dst, src, work.what, with_kernels}.queue(user);
    user.synchronize();
    const bytes result = dst.read();
    bytes model = result;
    work.what.apply(model, src.read());
    CHECK_BYTES(result, model);
  }
}

TEST_CASE("the calls leave no trace", "[trace]") {
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const auto check_no_trace = [&](const way& by) {
    for (const job& work : every_form(70, 21)) {
      CAPTURE(by, work);
      const scatter_transfer attempt{by, work};
      must(DRIVER(cuCtxSetCurrent)(nullptr));
      attempt.queue(stream);
      CHECK(current_context() == nullptr);
      CHECK(cudaPeekAtLastError() == cudaSuccess);
      stream.synchronize();
    }
  };
  for (const way& by : every_way()) {
    if (by.dst.where.device == 0 && by.src.where.device == 0) check_no_trace(by);
  }
  for (int device = 1; device < gpu_count(); ++device) CHECK_FALSE(has_context(device));
  if (gpu_count() > 1) check_no_trace({peer_side, gpu_side, with_kernels});
}

TEST_CASE("a blocking download has arrived in a registered part of its destination", "[order]") {
  const gf::stream stream{gf::device{0}};
  const bool by_other_code = GENERATE(false, true);
  // The destination has about 3,000 bytes, and the middle third is registered.
  for (const job& work : {job{form::pieces, {{{0, 0, 9}, {2900, 20, 9}, {1400, 40, 99}}}},
                          job{form::pieces, {{{1900, 0, 1000}, {500, 0, 1000}}}},
                          job{form::strided, rows_of({50, 2, 3, {0, 60, 1400}, {0, 64, 200}})}}) {
    CAPTURE(work, by_other_code);
    const side dst{{kind::pageable}, by_other_code ? registered::none : registered::middle};
    scatter_transfer attempt{{dst, gpu_side}, work};
    std::shared_ptr<void> foreign;
    if (by_other_code) {
      must(cudaHostRegister(attempt.dst().data() + 1000, 1000, cudaHostRegisterPortable));
      foreign = {attempt.dst().data() + 1000, cudaHostUnregister};
    }
    gate stalled{stream};
    stalled.open_soon();
    attempt.queue(stream);
    CHECK_BYTES(attempt.dst().read(), attempt.after());
    stream.synchronize();
  }
}

TEST_CASE("lists waiting behind a stalled stream leave most of the budget free", "[order]") {
  constexpr std::size_t limit = mib;
  const scoped_budget budget{limit};
  const gf::stream stream{gf::device{0}};
  const scatter_transfer attempt{{gpu_side, gpu_side}, {form::pieces, scattered(70, 1, 9)}};
  (void)attempt.explain(stream);
  {
    const gate stalled{stream};
    for (int round = 0; round < 200; ++round) attempt.queue(stream);
    CHECK(gf::held_memory().staging > 0);
    CHECK(gf::held_memory().staging <= limit / 2);
  }
  stream.synchronize();
  attempt.check_arrived();
}

}  // namespace
}  // namespace gpuferry_test
