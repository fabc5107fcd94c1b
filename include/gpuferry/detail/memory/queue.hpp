#pragma once

#include <gpuferry/detail/cuda/handles.hpp>
#include <gpuferry/detail/memory/timeline.hpp>

namespace gpuferry::detail {

/// A stream as one operation sees it: with its context found and its capture status known.
struct resolved_stream {
  CUstream handle;
  const cuda_context* context;
  stream_timeline* owner = nullptr;  ///< Null for a borrowed stream.
  bool capturing = false;
  unsigned long long id = 0;  ///< CUDA's id of a borrowed stream, or 0 if it has not been asked.

  [[nodiscard]] static resolved_stream of(stream_timeline& owned) noexcept {
    return {owned.owned_handle(), owned.key().context, &owned};
  }

  [[nodiscard]] int device() const noexcept { return context->device; }

  /// Not while capturing.
  [[nodiscard]] stream_key key() const {
    if (owner != nullptr) {
      return owner->key();
    }
    return id != 0 ? stream_key{context, id} : stream_key::of(handle, *context);
  }

  void record(const owned_event& event) const {
    const context_guard guard{*context};
    driver().record_event(event.get(), handle);
  }

  void wait(const owned_event& event, unsigned flags = CU_EVENT_WAIT_DEFAULT) const {
    const context_guard guard{*context};
    driver().wait_event(handle, event.get(), flags);
  }

  /// Asks whether the stream is empty, without spoiling another stream's capture.
  [[nodiscard]] CUresult query() const noexcept {
    const context_guard guard{*context};
    const relaxed_capture relaxed;
    return driver().query_stream.attempt(handle);
  }

  void synchronize() const { check(drain(handle, *context), "cuStreamSynchronize"); }
};

}  // namespace gpuferry::detail
