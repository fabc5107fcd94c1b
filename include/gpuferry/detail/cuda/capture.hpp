#pragma once

#include <atomic>

#include <gpuferry/detail/cuda/driver.hpp>

namespace gpuferry::detail {

/// Lets this thread allocate and query for a scope without spoiling any thread's graph capture.
class relaxed_capture {
 public:
  relaxed_capture() noexcept { driver().exchange_capture_mode.attempt(&mode_); }
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;
  ~relaxed_capture() { driver().exchange_capture_mode.attempt(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

[[nodiscard]] inline bool is_capturing(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  driver().is_capturing(stream, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

struct capture {
  cuuint64_t id = 0;
  CUgraph graph = nullptr;
};

[[nodiscard]] inline capture capture_of(CUstream stream) {
  capture found;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  driver().capture_info(stream, &status, &found.id, &found.graph, nullptr, nullptr);
  if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
    throw_cuda(cudaErrorStreamCaptureInvalidated, "adding to the capture");
  }
  return found;
}

/// Counts the graphs that refer to a resource. CUDA drops a hold once the graph, its clones and
/// its executables are destroyed and their launches have finished. Must outlive its holds.
class graph_holds {
 public:
  void add(CUgraph graph) {
    CUuserObject object = nullptr;
    driver().create_user_object(&object, &count_, drop, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    ++count_;
    const CUresult result =
        driver().retain_in_graph.attempt(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (result != CUDA_SUCCESS) {
      driver().release_user_object.attempt(object, 1);
      check(result, "cuGraphRetainUserObject");
    }
  }

  [[nodiscard]] bool any() const noexcept { return count_ != 0; }

 private:
  static void drop(void* count) noexcept { --*static_cast<std::atomic<int>*>(count); }

  std::atomic<int> count_{0};
};

}  // namespace gpuferry::detail
