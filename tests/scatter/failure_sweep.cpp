#include <optional>

#include "scatter/scatter_transfer.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

/// Fails one call of a job, its preparation included. The next attempt must then work.
void scatter_despite(injected_failure failure, const way& by, const job& work) {
  const gf::stream stream{gf::device{0}};
  scatter_transfer attempt{by, {form::pieces, work.what}};
  std::optional<scatter_call> call;
  const auto prepare_and_queue = [&] {
    if (!call) call.emplace(work.how, attempt.dst(), attempt.src(), work.what, by.options);
    call->queue(stream.get());
  };
  const bool returned = failure.survives(prepare_and_queue);
  CAPTURE(sim()->failed_call());
  stream.synchronize();
  if (returned) attempt.check_arrived();
  attempt.refresh();
  prepare_and_queue();
  stream.synchronize();
  attempt.check_arrived();
}

TEST_CASE("failing each call of each way gives an error or the right bytes", "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS("GPUFERRY_PINNED_BUDGET=128K");
  for (const way& by : every_way()) {
    // What involves one GPU alone is the same on both machines.
    if (!on_machine("nvlink2") && by.dst.where.device == by.src.where.device) continue;
    // A copy engine may take a call for each piece, and a kernel needs many to take a table.
    const std::size_t count = by.options.kernels == gf::kernels::prefer ? 70 : 4;
    for (const job& work : every_form(count, 21)) {
      CAPTURE(by, work);
      sweep([&](injected_failure failure) { scatter_despite(failure, by, work); });
    }
  }
  CHECK(library_threads_fall_asleep());
}

TEST_CASE("failing each call of a batch that turns the ring is survived", "[sweep]") {
  NEED_MACHINE("no_p2p");
  IN_FRESH_PROCESS("GPUFERRY_PINNED_BUDGET=128K");
  const job work{form::pieces, scattered(70, 2000, 2200)};
  for (const way& by : {way{peer_side, gpu_side}, way{gpu_side, pageable_side, async_form},
                        way{pageable_side, gpu_side}}) {
    CAPTURE(by);
    sweep([&](injected_failure failure) { scatter_despite(failure, by, work); });
  }
}

TEST_CASE("failing each call of the kernels' first use between peers is survived", "[sweep]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  const job work{form::pieces, scattered(70, 1, 30)};
  sweep([&](injected_failure failure) {
    for (const int device : {0, 1}) {
      must(cudaSetDevice(device));
      must(cudaDeviceReset());
    }
    gf::topology::refresh();
    check_ways(work, {{peer_side, gpu_side, {.kernels = gf::kernels::never}}});
    scatter_despite(failure, {peer_side, gpu_side, with_kernels}, work);
  });
}

TEST_CASE("once a list of mixed pairs has thrown, its pageable memory is left alone", "[sweep]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS("GPUFERRY_PINNED_BUDGET=1M");
  sweep([](injected_failure failure) {
    const gf::stream stream{gf::device{0}};
    const auto src = counting_buffer(100);
    auto dst = counting_buffer(100, -100);
    gf::device_buffer<int> far(100, gf::device{1});
    std::vector<int> result(100);
    gate stalled{stream};
    stalled.open_soon();
    const bool returned = failure.survives([&] {
      gf::copy_batch({{result, src}, {dst, src}, {far, src}}, stream.get(), async_form);
    });
    if (!returned) std::fill(result.begin(), result.end(), -1);
    stream.synchronize();
    CHECK(result == (returned ? elements_of(src) : std::vector<int>(100, -1)));
  });
}

}  // namespace
}  // namespace gpuferry_test
