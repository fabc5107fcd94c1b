#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// Everything that the library does with memory of two GPUs, which may be one, leaving out the
/// test helpers that make CUDA calls of their own.
void use_library(gf::device first, gf::device second) {
  const gf::stream stream{first};
  gf::device_buffer<byte> a(5001, first);
  gf::device_buffer<byte> b(5001, second);
  gf::device_buffer<byte> pooled(5001, stream);
  gf::pinned_host_buffer<byte> pinned(5001, first);
  const bytes data = pattern(5001, 1);
  bytes result(5001);

  gf::fill(a, byte{1}, stream);
  gf::copy(a, data, stream);
  gf::copy(b, a, stream);
  gf::copy(pooled, b, stream, {.path = gf::path::host_staged});
  gf::copy(pinned, pooled, stream);
  gf::copy(b, pinned, stream);
  gf::copy(result, b, stream, async_form);
  stream.record().synchronize();
  CHECK_BYTES(result, data);
  CHECK_THROWS_AS(gf::device_buffer<byte>(std::size_t{1} << 50, second), gf::out_of_memory);
  CHECK_FALSE(printed(gf::topology::get()).empty());
  gf::trim();
}

void use_library() {
  use_library(gf::device{0}, gf::device{second_gpu()});
  bytes host(5001);
  const gf::host_registration pin{host};
}

TEST_CASE("a thread with no context, no error and no output keeps them so", "[thread_state]") {
  if (!scenario()) {
    const process_result result = run_scenario("quiet", {"GPUFERRY_LOG=0"});
    check_passed(result);
    CHECK(result.errors.empty());
    CHECK_FALSE(mentions(result.output, "gpuferry"));
    return;
  }
  use_library();
  CHECK(current_context() == nullptr);
  CHECK(cudaPeekAtLastError() == cudaSuccess);
  for (int device = 2; device < gpu_count(); ++device) CHECK_FALSE(has_context(device));
}

TEST_CASE("the current device and the caller's last error are kept", "[thread_state]") {
  on_threads(1, [](std::size_t) {
    must(cudaSetDevice(gpu_count() - 1));
    CUcontext context = current_context();
    REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);
    use_library();
    CHECK(current_context() == context);
    CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
  });
}

TEST_CASE("a program that uses only GPU 1 gets no context on GPU 0", "[thread_state]") {
  NEED_GPUS(2);
  IN_FRESH_PROCESS();
  const gf::device only{1};
  use_library(only, only);
  on_threads(1, [&](std::size_t) { use_library(only, only); });
  {
    gf::pinned_host_buffer<byte> pinned(100);
    bytes host(100);
    const gf::host_registration pin{host};
    gf::copy(pinned, host, gf::default_stream(only));
    gf::default_stream(only).synchronize();
  }
  gf::topology::refresh();
  gf::trim();
  CHECK_FALSE(has_context(0));
  if (simulated()) CHECK_FALSE(sim()->ever_had_context(0));
}

}  // namespace
}  // namespace gpuferry_test
