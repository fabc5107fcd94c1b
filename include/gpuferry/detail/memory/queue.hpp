#pragma once

#include <gpuferry/detail/cuda/handles.hpp>
#include <gpuferry/detail/memory/timeline.hpp>

namespace gpuferry::detail {

/// A stream as one operation sees it: with its context found and its capture status known.
struct queue {
  CUstream handle;
  const context* home;
  timeline* owner = nullptr;  ///< Null for a borrowed stream.
  bool capturing = false;
  unsigned long long id = 0;  ///< CUDA's id of a borrowed stream, or 0 if it has not been asked.

  [[nodiscard]] static queue of(timeline& owned) noexcept {
    return {owned.owned_handle(), owned.key().home, &owned};
  }

  [[nodiscard]] int device() const noexcept { return home->device; }

  /// Not while capturing.
  [[nodiscard]] stream_key key() const {
    if (owner != nullptr) {
      return owner->key();
    }
    return id != 0 ? stream_key{home, id} : stream_key::of(handle, *home);
  }

  void record(const owned_event& event) const {
    const context_guard guard{*home};
    driver().record_event(event.get(), handle);
  }

  void wait(const owned_event& event, unsigned flags = CU_EVENT_WAIT_DEFAULT) const {
    const context_guard guard{*home};
    driver().wait_event(handle, event.get(), flags);
  }

  /// Asks whether the stream is empty, without spoiling another stream's capture.
  [[nodiscard]] CUresult query() const noexcept {
    const context_guard guard{*home};
    const relaxed_capture relaxed;
    return driver().query_stream.attempt(handle);
  }

  void synchronize() const { check(drain(handle, *home), "cuStreamSynchronize"); }
};

}  // namespace gpuferry::detail
