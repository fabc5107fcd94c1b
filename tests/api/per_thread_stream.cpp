// Built with CUDA_API_PER_THREAD_DEFAULT_STREAM, in a program whose other files are not. It uses
// none of the test helpers that call CUDA, which would then have two definitions.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <gpuferry/gpuferry.hpp>

#include "support/catch.hpp"

namespace gf = gpuferry;

TEST_CASE("stream 0 is the per-thread stream where the translation unit says so", "[threads]") {
  REQUIRE(cudaSetDevice(0) == cudaSuccess);
  gf::pinned_host_buffer<std::uint8_t> source(100);
  gf::pinned_host_buffer<std::uint8_t> result(100);
  gf::device_buffer<std::uint8_t> middle(100, gf::device{0});
  std::fill(source.begin(), source.end(), 7);
  std::fill(result.begin(), result.end(), 0);

  // The legacy stream would refuse these copies during the capture.
  cudaGraph_t graph = nullptr;
  REQUIRE(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal) == cudaSuccess);
  CHECK_NOTHROW(gf::copy(middle.first(100), source.first(100), cudaStream_t{}));
  CHECK_NOTHROW(gf::copy(result.first(100), middle.first(100), cudaStream_t{}));
  REQUIRE(cudaStreamEndCapture(cudaStreamPerThread, &graph) == cudaSuccess);
  CHECK(result[99] == 0);

  cudaGraphExec_t executable = nullptr;
  REQUIRE(cudaGraphInstantiate(&executable, graph, 0) == cudaSuccess);
  CHECK(cudaGraphLaunch(executable, cudaStreamPerThread) == cudaSuccess);
  CHECK(cudaStreamSynchronize(cudaStreamPerThread) == cudaSuccess);
  CHECK(result[99] == 7);
  CHECK(cudaGraphExecDestroy(executable) == cudaSuccess);
  CHECK(cudaGraphDestroy(graph) == cudaSuccess);

  CHECK(gf::default_stream(gf::device{0}).get() == cudaStreamLegacy);
}
