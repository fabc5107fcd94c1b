#include <utility>
#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// Operands for calls that must be refused before anything is queued.
struct refusals {
  refusals() {
    write_device(a.data(), pattern(1000, 1), 0);
    write_device(b.data(), pattern(1000, 2), 0);
    reset_traffic();
  }

  void check_nothing_was_queued() {
    stream.synchronize();
    if (simulated()) CHECK(traffic::observed() == traffic{});
    CHECK_BYTES(read_device(a.data(), 1000, 0), pattern(1000, 1));
    CHECK_BYTES(read_device(b.data(), 1000, 0), pattern(1000, 2));
    CHECK_BYTES(host, pattern(1000, 3));
    CHECK(cudaPeekAtLastError() == cudaSuccess);
  }

  gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> a{1000, gf::device{0}};
  gf::device_buffer<byte> b{1000, gf::device{0}};
  bytes host = pattern(1000, 3);
};

static_assert(std::derived_from<gf::error, std::runtime_error>);
static_assert(std::derived_from<gf::invalid_argument, gf::error>);
static_assert(std::derived_from<gf::out_of_memory, gf::error>);
static_assert(std::derived_from<gf::cuda_error, gf::error>);

TEST_CASE_METHOD(refusals, "unequal sizes are refused", "[errors]") {
  CHECK_ERROR(gf::invalid_argument, gf::copy(b.first(999), a, stream), "copy", "999", "1000");
  CHECK_ERROR(gf::invalid_argument, gf::copy(host, a.first(7), stream), "copy", "7", "1000");
  CHECK_ERROR(gf::invalid_argument, gf::copy(b, a.first(0), stream), "1000");
  CHECK_ERROR(gf::invalid_argument, gf::explain(b.first(999), a), "999", "1000");
  check_nothing_was_queued();
}

TEST_CASE_METHOD(refusals, "overlapping ranges are refused, adjacent ones are not", "[errors]") {
  const std::span<byte> view{host};
  CHECK_ERROR(gf::invalid_argument, gf::copy(a, a, stream), "overlap");
  CHECK_ERROR(gf::invalid_argument, gf::copy(a.first(10), a.subspan(9, 10), stream), "overlap");
  CHECK_ERROR(gf::invalid_argument, gf::copy(a.subspan(9, 10), a.first(10), stream), "overlap");
  CHECK_ERROR(gf::invalid_argument, gf::copy(view.first(9), view.subspan(1, 9), stream), "overlap");
  check_nothing_was_queued();

  gf::copy(a.first(500), a.subspan(500), stream);
  stream.synchronize();
  CHECK_BYTES(read_device(a.data(), 500, 0), read_device(a.data() + 500, 500, 0));
}

TEST_CASE_METHOD(refusals, "a size that overflows is refused", "[errors]") {
  constexpr std::size_t count = SIZE_MAX / 8 + 2;
  auto* doubles = reinterpret_cast<double*>(a.data());
  CHECK_ERROR(gf::invalid_argument, gf::device_buffer<double>(count, gf::device{0}), "overflow");
  CHECK_ERROR(gf::invalid_argument, gf::device_buffer<double>(count, stream), "overflow");
  CHECK_ERROR(gf::invalid_argument, gf::pinned_host_buffer<double>(count), "overflow");
  CHECK_ERROR(gf::invalid_argument, gf::fill(gf::device_span<double>(doubles, count), 1.0, stream),
              "overflow");
  CHECK_THROWS_AS(gf::pinned_host_buffer<byte>(SIZE_MAX - 5), gf::error);
  check_nothing_was_queued();
}

TEST_CASE_METHOD(refusals, "more memory than exists is out_of_memory", "[errors]") {
  constexpr std::size_t size = std::size_t{1} << 50;
  CHECK_ERROR(gf::out_of_memory, gf::device_buffer<byte>(size, gf::device{0}), "device 0");
  CHECK_ERROR(gf::out_of_memory, gf::device_buffer<byte>(size, stream), "device 0");
  CHECK_ERROR(gf::out_of_memory, gf::pinned_host_buffer<byte>(size), "pin");
  check_nothing_was_queued();
}

TEST_CASE("a device that does not exist is refused", "[errors]") {
  CHECK_ERROR(gf::invalid_argument, gf::device{-1}, "-1");
  CHECK_ERROR(gf::invalid_argument, gf::device{gpu_count()}, std::to_string(gpu_count()));
  CHECK_ERROR(gf::invalid_argument, gf::topology::get().link(0, 99), "99");
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_CASE_METHOD(refusals, "moved-from objects are refused", "[errors]") {
  gf::device_buffer<byte> buffer(1000, gf::device{0});
  gf::pinned_host_buffer<byte> pinned(1000);
  gf::stream gone{gf::device{0}};
  gf::event event = stream.record();
  const auto owners =
      std::tuple{std::move(buffer), std::move(pinned), std::move(gone), std::move(event)};

  CHECK_ERROR(gf::invalid_argument, gf::copy(buffer, a, stream), "moved");
  CHECK_ERROR(gf::invalid_argument, gf::copy(a, pinned, stream), "moved");
  CHECK_ERROR(gf::invalid_argument, gf::copy(buffer, pinned, stream), "moved");
  CHECK_ERROR(gf::invalid_argument, gf::fill(buffer, byte{1}, stream), "moved");
  CHECK_ERROR(gf::invalid_argument, buffer.subspan(0, 0), "moved");
  CHECK_ERROR(gf::invalid_argument, gf::copy(b, a, gone), "moved");
  CHECK_ERROR(gf::invalid_argument, gone.synchronize(), "moved");
  CHECK_ERROR(gf::invalid_argument, stream.wait(event), "moved");
  check_nothing_was_queued();
}
// NOLINTEND(bugprone-use-after-move)

TEST_CASE_METHOD(refusals, "pointers to the wrong memory are refused", "[errors]") {
  using span = gf::device_span<byte>;
  gf::pinned_host_buffer<byte> pinned(1000);
  CHECK_ERROR(gf::invalid_argument, gf::copy(span(host.data(), 1000), a, stream), "host");
  CHECK_ERROR(gf::invalid_argument, gf::copy(a, span(host.data(), 1000), stream), "host");
  CHECK_ERROR(gf::invalid_argument, gf::copy(a, span(pinned.data(), 1000), stream), "host");
  CHECK_ERROR(gf::invalid_argument, gf::fill(span(host.data(), 1000), byte{1}, stream), "host");
  CHECK_ERROR(gf::invalid_argument, gf::copy(a, span(nullptr, 1000), stream), "null");
  check_nothing_was_queued();
}

TEST_CASE_METHOD(refusals, "a span that runs past its allocation is refused", "[errors]") {
  region foreign{{kind::foreign_device}, 1000, stream};
  gf::device_buffer<byte> big(large, gf::device{0});
  const gf::device_span<byte> too_long{foreign.data(), large};
  CHECK_ERROR(gf::invalid_argument, gf::copy(too_long, big, stream), "allocation");
  CHECK_ERROR(gf::invalid_argument,
              gf::copy(big, too_long, stream, {.path = gf::path::host_staged}), "allocation");
  check_nothing_was_queued();
}

TEST_CASE_METHOD(refusals, "a forced path that does not fit the operands is refused", "[errors]") {
  bytes other(1000);
  const auto by = [](gf::path path) { return gf::copy_options{.path = path}; };
  CHECK_ERROR(gf::invalid_argument, gf::copy(a, host, stream, by(gf::path::peer)), "peer");
  CHECK_ERROR(gf::invalid_argument, gf::copy(host, a, stream, by(gf::path::local)), "local");
  CHECK_ERROR(gf::invalid_argument, gf::copy(host, other, stream, by(gf::path::peer)), "peer");
  CHECK_ERROR(gf::invalid_argument, gf::explain(a, host, by(gf::path::peer)), "peer");
  check_nothing_was_queued();
}

TEST_CASE("forcing a path that two GPUs lack is refused", "[errors]") {
  NEED_GPUS(2);
  const gf::stream stream{gf::device{0}};
  for (const gf::path path : {gf::path::local, gf::path::peer}) {
    if (path == gf::path::peer && direct(0, 1)) continue;
    const transfer attempt{{{kind::device, 1}, {kind::device, 0}, {.path = path}}, 100};
    CHECK_ERROR(gf::invalid_argument, attempt.copy(stream), printed(path), "device 0", "device 1");
    stream.synchronize();
    attempt.check_untouched();
  }
}

TEST_CASE_METHOD(refusals, "empty copies do nothing", "[errors]") {
  gf::device_buffer<byte> none;
  bytes nothing;
  const gate stalled{gf::default_stream(gf::device{0})};
  const auto blocked = gf::default_stream(gf::device{0});
  if (simulated()) sim()->reset_calls();
  gf::copy(none, nothing, blocked);
  gf::copy(nothing, none, blocked);
  gf::copy(nothing, a.subspan(1000), blocked, async_form);
  gf::copy(a.first(0), a.first(0), blocked, {.path = gf::path::host_staged});
  gf::copy(gf::device_span<byte>{nullptr, 0}, nothing, blocked);
  gf::fill(none, byte{1}, blocked);
  CHECK_FALSE(blocked.ready());
  if (simulated()) CHECK(sim()->calls("cuMemcpyAsync") + sim()->calls("cuEventRecord") == 0);
}

TEST_CASE("no driver and no GPU each give a sentence that says so", "[errors]") {
  if (!scenario()) {
    check_passed(run_scenario("GPU", {"GPUFERRY_SIM=no_gpu", "CUDA_VISIBLE_DEVICES=-1"}));
    if (simulated()) check_passed(run_scenario("driver", {"GPUFERRY_SIM=no_driver"}));
    return;
  }
  CHECK_ERROR(gf::cuda_error, gf::device_count(), *scenario());
  CHECK_ERROR(gf::cuda_error, gf::device{0}, *scenario());
  CHECK_ERROR(gf::cuda_error, gf::pinned_host_buffer<int>(10), *scenario());
  CHECK_ERROR(gf::cuda_error, gf::topology::get().device_count(), *scenario());
}

}  // namespace
}  // namespace gpuferry_test
