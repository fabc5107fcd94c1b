#include <optional>

#include "support/all.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

void copy_despite(injected_failure failure, const copy_case& what, std::size_t size) {
  const gf::stream stream{gf::device{0}};
  transfer attempt{what, size};
  const bool returned = failure.survives([&] { attempt.copy(stream.get()); });
  CAPTURE(sim()->failed_call());
  stream.synchronize();
  if (returned) attempt.check_arrived();
  attempt.undo();
  attempt.run(stream);
}

TEST_CASE("failing each call of each path gives an error or the right bytes", "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS("GPUFERRY_PINNED_BUDGET=128K");
  std::vector<copy_case> cases = every_path();
  const gf::copy_options staged{.path = gf::path::host_staged};
  cases.push_back({{kind::device}, {kind::pageable}, staged});
  cases.push_back({{kind::pageable}, {kind::device}, staged});
  for (const copy_case& what : cases) {
    CAPTURE(what);
    sweep([&](injected_failure failure) { copy_despite(failure, what, 150 * kib); });
  }
  CHECK(library_threads_fall_asleep());
}

TEST_CASE("the same holds for urgent and background copies", "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS("GPUFERRY_PINNED_BUDGET=128K");
  for (const gf::priority level : {gf::priority::urgent, gf::priority::background}) {
    for (const copy_case& what : every_path_at(level)) {
      CAPTURE(what);
      sweep([&](injected_failure failure) { copy_despite(failure, what, 40 * kib); });
    }
  }
  CHECK(library_threads_fall_asleep());
}

/// Destroys a copy's buffers straight after it, while a stall holds back whatever it queued.
void abandon_after(injected_failure failure) {
  const gf::stream stream{gf::device{0}};
  const gf::stream side{gf::device{0}};
  const bytes data = pattern(150 * kib, 1);
  std::optional<region> src{std::in_place, place{kind::pool}, data};
  std::optional<region> dst{std::in_place, place{kind::pool}, bytes(data.size())};
  const gf::copy_options staged{.path = gf::path::host_staged};
  (void)explain_operands(dst->all(), src->all(), stream, staged);

  gate stalled{stream};
  stalled.open_soon();
  failure.survives([&] { copy_operands(dst->all(), src->all(), stream.get(), staged); });
  src.reset();
  dst.reset();
  // This frees any block that seems idle, and the simulator aborts if one is used afterwards.
  const region next{{kind::pool}, data.size(), side};
  side.synchronize();
  stream.synchronize();

  const traffic at_the_end = traffic::observed();
  std::this_thread::sleep_for(std::chrono::milliseconds{3});
  CHECK(traffic::observed() == at_the_end);
}

TEST_CASE("what a failed copy has queued keeps its buffers and ends with its stream", "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS("GPUFERRY_PINNED_BUDGET=128K");
  const scoped_behaviour queues{behaviour::shared_queue, false};
  sweep(abandon_after);
}

TEST_CASE("failing each call of a pair's first use gives an error or the right bytes", "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS();
  for (const kind what : {kind::device, kind::pool}) {
    sweep([&](injected_failure failure) {
      for (const int device : {0, 1}) {
        const scoped_device current{device};
        if (sim()->peer_enabled(device, 1 - device)) must(cudaDeviceDisablePeerAccess(1 - device));
      }
      gf::topology::refresh();
      copy_despite(failure, {{what, 1}, {what, 0}}, 5001);
    });
  }
}

TEST_CASE("failing each call of the other operations leaks nothing", "[sweep]") {
  NEED_SWEEP_MACHINE();
  IN_FRESH_PROCESS();
  sweep([](injected_failure failure) {
    std::optional<gf::stream> stream;
    gf::device_buffer<double> plain;
    gf::device_buffer<double> pooled;
    gf::pinned_host_buffer<double> pinned;
    std::vector<double> host(1001);
    std::optional<gf::host_registration> pin;
    std::optional<gf::event> done;
    const bool returned = failure.survives([&] {
      stream.emplace(gf::device{0});
      plain = gf::device_buffer<double>(1001, gf::device{0});
      pooled = gf::device_buffer<double>(1001, *stream);
      pinned = gf::pinned_host_buffer<double>(1001);
      pin.emplace(host);
      gf::fill(pooled, 1.1, *stream);
      plain.used_on(*stream);
      gf::copy(host, pooled, *stream);
      done = stream->record();
      done->synchronize();
    });
    if (returned) CHECK(std::count(host.begin(), host.end(), 1.1) == 1001);
  });
}

}  // namespace
}  // namespace gpuferry_test
