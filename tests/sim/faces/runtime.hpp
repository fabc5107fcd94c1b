#pragma once

// What the runtime API adds to the core: the last-error slot, and contexts made on demand.

#include <cuda_runtime_api.h>

#include "core/call.hpp"
#include "core/contexts.hpp"
#include "core/copies.hpp"
#include "core/streams.hpp"

namespace gpuferry_sim {

template <class Body>
cudaError_t runtime_call(std::string_view name, Body body, call_kind kind = call_kind::ordinary) {
  const auto status = static_cast<cudaError_t>(call(name, kind, body));
  if (status != cudaSuccess && status != cudaErrorNotReady) this_thread.last_error = status;
  return status;
}

/// The runtime works in whatever context is current, and otherwise in its device's primary one.
inline void bind_runtime_context() {
  if (this_thread.current == nullptr || !this_thread.current->active) {
    this_thread.current = &runtime_context(runtime_device());
  }
}

/// A call that first gives the current device a context.
template <class Body>
cudaError_t context_call(std::string_view name, Body body) {
  return runtime_call(name, [&] {
    bind_runtime_context();
    return body();
  });
}

/// A call that needs the current device's context only to resolve a default stream.
template <class Body>
cudaError_t stream_call(std::string_view name, cudaStream_t handle, Body body) {
  return runtime_call(name, [&] {
    if (is_default_stream(handle)) bind_runtime_context();
    return body();
  });
}

inline copy_form form_of_kind(cudaMemcpyKind kind, bool synchronous) {
  require(kind <= cudaMemcpyDefault, static_cast<CUresult>(cudaErrorInvalidMemcpyDirection));
  copy_form form{.synchronous = synchronous};
  if (kind != cudaMemcpyDefault) {
    const bool both = kind == cudaMemcpyDeviceToDevice;
    form.dst = both || kind == cudaMemcpyHostToDevice ? stated::device : stated::host;
    form.src = both || kind == cudaMemcpyDeviceToHost ? stated::device : stated::host;
  }
  return form;
}

}  // namespace gpuferry_sim
