#pragma once

#include <atomic>
#include <memory>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/cuda/context.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Lets this thread allocate and query for a scope without spoiling any thread's graph capture.
class relaxed_capture {
 public:
  relaxed_capture() noexcept { exchange(); }
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;
  ~relaxed_capture() { exchange(); }

 private:
  [[gnu::noinline]] void exchange() noexcept { driver().exchange_capture_mode.attempt(&mode_); }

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

[[gnu::noinline]] inline void move_into_graph(CUuserObject object, CUgraph graph) {
  const CUresult result =
      driver().retain_in_graph.attempt(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
  if (result != CUDA_SUCCESS) {
    driver().release_user_object.attempt(object, 1);
    check(result, "cuGraphRetainUserObject");
  }
}

/// Counts the graphs that refer to a resource. CUDA drops a hold once the graph, its clones and
/// its executables are destroyed and their launches have finished. Must outlive its holds.
class graph_holds {
 public:
  void add(CUgraph graph) {
    CUuserObject object = nullptr;
    driver().create_user_object(&object, &count_, drop, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    ++count_;
    move_into_graph(object, graph);
  }

  [[nodiscard]] bool any() const noexcept { return count_ != 0; }

 private:
  static void drop(void* count) noexcept { --*static_cast<std::atomic<int>*>(count); }

  std::atomic<int> count_{0};
};

/// Hands an object to a graph, which destroys it as it would drop a hold. The destructor must not
/// call CUDA.
template <class T>
void give_to_graph(std::unique_ptr<T> owned, CUgraph graph) {
  CUuserObject object = nullptr;
  const auto destroy = [](void* given) { delete static_cast<T*>(given); };
  driver().create_user_object(&object, owned.get(), destroy, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
  static_cast<void>(owned.release());
  move_into_graph(object, graph);
}

/// Owns a stream or an event. Destroying either does not block, and queued work still runs.
template <class Handle>
class owned_handle {
 public:
  owned_handle() = default;
  owned_handle(Handle handle, const cuda_context& context) noexcept
      : handle_{handle}, context_{&context} {}

  owned_handle(owned_handle&& other) noexcept
      : handle_{std::exchange(other.handle_, nullptr)}, context_{other.context_} {}

  owned_handle& operator=(owned_handle&& other) noexcept {
    owned_handle taken{std::move(other)};
    std::swap(handle_, taken.handle_);
    std::swap(context_, taken.context_);
    return *this;
  }

  ~owned_handle() {
    if (handle_ != nullptr) {
      destroy();
    }
  }

  [[nodiscard]] Handle get() const noexcept { return handle_; }
  [[nodiscard]] const cuda_context& context() const noexcept { return *context_; }
  explicit operator bool() const noexcept { return handle_ != nullptr; }

  /// The caller takes the handle over.
  [[nodiscard]] Handle release() noexcept { return std::exchange(handle_, nullptr); }

 private:
  [[gnu::noinline]] void destroy() const noexcept {
    if (!may_clean_up() || !context_->alive()) {
      return;
    }
    const context_guard guard{*context_};
    if constexpr (std::is_same_v<Handle, CUstream>) {
      driver().destroy_stream.attempt(handle_);
    } else {
      driver().destroy_event.attempt(handle_);
    }
  }

  Handle handle_ = nullptr;
  const cuda_context* context_ = nullptr;
};

using owned_stream = owned_handle<CUstream>;
using owned_event = owned_handle<CUevent>;

[[nodiscard, gnu::noinline]] inline owned_stream make_stream(const cuda_context& context,
                                                             int cuda_priority = 0) {
  const context_guard guard{context};
  const relaxed_capture relaxed;
  CUstream stream = nullptr;
  if (cuda_priority == 0) {
    driver().create_stream(&stream, CU_STREAM_NON_BLOCKING);
  } else {
    driver().create_stream_with_priority(&stream, CU_STREAM_NON_BLOCKING, cuda_priority);
  }
  return {stream, context};
}

[[nodiscard, gnu::noinline]] inline owned_event make_event(
    const cuda_context& context, unsigned flags = CU_EVENT_DISABLE_TIMING) {
  const context_guard guard{context.context_for_events()};
  CUevent event = nullptr;
  driver().create_event(&event, flags);
  return {event, context.context_for_events()};
}

[[nodiscard, gnu::noinline]] inline std::shared_ptr<owned_event> make_shared_event(
    const cuda_context& context) {
  return std::make_shared<owned_event>(make_event(context));
}

/// Queries an event that was recorded outside any capture, without spoiling one.
[[nodiscard, gnu::noinline]] inline CUresult query(const owned_event& event) noexcept {
  const context_guard guard{event.context()};
  const relaxed_capture relaxed;
  return driver().query_event.attempt(event.get());
}

/// Whether the work before the event is known to be over. A reset ends all work.
[[nodiscard]] inline bool has_passed(const owned_event& event) noexcept {
  return !event.context().alive() || query(event) == CUDA_SUCCESS;
}

/// Blocks until the stream is empty, without spoiling another stream's capture.
[[gnu::noinline]] inline CUresult drain(CUstream stream, const cuda_context& context) noexcept {
  const context_guard guard{context};
  const relaxed_capture relaxed;
  return driver().synchronize_stream.attempt(stream);
}

/// Enqueues the one stream memory operation that touches no memory. Where the platform has none of
/// them, it notes that instead.
[[gnu::noinline]] inline CUresult enqueue_barrier(CUstream stream,
                                                  const cuda_context& context) noexcept {
  const context_guard guard{context};
  CUstreamBatchMemOpParams barrier{};
  barrier.operation = CU_STREAM_MEM_OP_BARRIER;
  const CUresult result = context.lacks_value_waits
                              ? CUDA_ERROR_NOT_SUPPORTED
                              : driver().memory_operations.attempt(stream, 1, &barrier, 0);
  if (result != CUDA_ERROR_NOT_SUPPORTED) {
    return result;
  }
  context.lacks_value_waits = true;
  return CUDA_SUCCESS;
}

/// No attribute says whether streams can wait on values, so this tries an operation of that family.
[[gnu::cold, gnu::noinline]] inline void probe_value_waits(const cuda_context& context) {
  if (!context.lacks_value_waits && !context.value_waits_probed.exchange(true)) {
    enqueue_barrier(make_stream(context).get(), context);
  }
}

class stream_timeline;

/// A stream as one operation sees it: with its context found and its capture status known.
struct resolved_stream {
  CUstream handle;
  const cuda_context* context;
  stream_timeline* owner = nullptr;  ///< Null for a borrowed stream.
  bool capturing = false;
  unsigned long long id = 0;  ///< CUDA's id of a borrowed stream, or 0 if it has not been asked.

  [[nodiscard]] int device() const noexcept { return context->device; }

  /// CUDA's priority of the stream. In a capture it is 0: a graph runs at that of its launch.
  [[nodiscard, gnu::noinline]] int cuda_priority() const {
    int level = 0;
    if (!capturing) {
      const context_guard guard{*context};
      driver().priority_of_stream(handle, &level);
    }
    return level;
  }

  [[gnu::noinline]] void record(const owned_event& event) const {
    const context_guard guard{*context};
    driver().record_event(event.get(), handle);
  }

  [[gnu::noinline]] void wait(const owned_event& event,
                              unsigned flags = CU_EVENT_WAIT_DEFAULT) const {
    const context_guard guard{*context};
    driver().wait_event(handle, event.get(), flags);
  }

  /// Asks whether the stream is empty, without spoiling another stream's capture.
  [[nodiscard, gnu::noinline]] CUresult query() const noexcept {
    const context_guard guard{*context};
    const relaxed_capture relaxed;
    return driver().query_stream.attempt(handle);
  }

  void synchronize() const { check(drain(handle, *context), "cuStreamSynchronize"); }

  /// Whether its next operation would also wait for the legacy stream, which no query shows.
  [[nodiscard]] bool follows_legacy_stream() const {
    unsigned flags = CU_STREAM_NON_BLOCKING;
    if (owner == nullptr && handle != CU_STREAM_LEGACY) {
      const context_guard guard{*context};
      driver().stream_flags(handle, &flags);
    }
    return flags != CU_STREAM_NON_BLOCKING;
  }

  /// Blocks until all the work is over that its next operation would wait for.
  [[gnu::noinline]] void wait_for_turn() const {
    if (!follows_legacy_stream()) {
      return synchronize();
    }
    const owned_event reached = make_event(*context);
    record(reached);
    const relaxed_capture relaxed;
    driver().synchronize_event(reached.get());
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
