#pragma once

#include <functional>
#include <memory>

#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/memory.hpp"

namespace gpuferry_test {

/// CUDA lets go of a destroyed graph's buffers in its own time. Declared first in a test, this
/// waits for that, so that a later test's count of memory does not change under it.
struct graphs_released_at_end {
  ~graphs_released_at_end() {
    CHECK(eventually([] { return gf::trim(), gf::held_memory().awaiting_release == 0; }));
  }
};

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
    captured_ = {captured, cudaGraphDestroy};
    executable_ = instantiate();
  }

  [[nodiscard]] std::size_t nodes() const {
    std::size_t count = 0;
    must(cudaGraphGetNodes(captured_.get(), nullptr, &count));
    return count;
  }

  void launch() const {
    const scoped_device current{stream_.device().id()};
    must(cudaGraphLaunch(executable_.get(), stream_.get()));
  }

  /// Launches another executable of the same graph.
  void launch_twin(gf::stream_ref stream) const {
    must(cudaGraphLaunch(instantiate().get(), stream.get()));
  }

  void run() const {
    launch();
    stream_.synchronize();
  }

 private:
  [[nodiscard]] std::shared_ptr<CUgraphExec_st> instantiate() const {
    const scoped_device current{stream_.device().id()};
    cudaGraphExec_t executable = nullptr;
    must(cudaGraphInstantiate(&executable, captured_.get(), 0));
    return {executable, cudaGraphExecDestroy};
  }

  gf::stream_ref stream_;
  std::shared_ptr<CUgraph_st> captured_;
  std::shared_ptr<CUgraphExec_st> executable_;
};

}  // namespace gpuferry_test
