#pragma once

#include <functional>
#include <memory>

#include "support/catch.hpp"
#include "support/memory.hpp"

namespace gpuferry_test {

/// An executable graph of whatever `work` queues on a stream, captured in the strictest mode.
class graph {
 public:
  graph(gf::stream_ref stream, const std::function<void()>& work) : stream_{stream} {
    const scoped_device current{stream.device().id()};
    cudaStream_t handle = stream.get();
    cudaGraph_t captured = nullptr;
    must(cudaStreamBeginCapture(handle, cudaStreamCaptureModeGlobal));
    CHECK_NOTHROW(work());
    REQUIRE(cudaStreamEndCapture(handle, &captured) == cudaSuccess);
    cudaGraphExec_t executable = nullptr;
    must(cudaGraphInstantiate(&executable, captured, 0));
    executable_ = {executable, cudaGraphExecDestroy};
    must(cudaGraphDestroy(captured));
  }

  void launch() const {
    const scoped_device current{stream_.device().id()};
    must(cudaGraphLaunch(executable_.get(), stream_.get()));
  }

  void run() const {
    launch();
    stream_.synchronize();
  }

 private:
  gf::stream_ref stream_;
  std::shared_ptr<CUgraphExec_st> executable_;
};

}  // namespace gpuferry_test
