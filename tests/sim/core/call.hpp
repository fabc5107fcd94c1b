#pragma once

#include <cuda.h>

#include <new>
#include <string_view>
#include <type_traits>

#include "core/state.hpp"

namespace gpuferry_sim {

enum class call_kind {
  ordinary,
  infallible,  ///< Needs a working driver, but a test cannot make it fail.
  driverless,  ///< Also works with no driver, after fork and at exit.
};

/// Counts a call, and refuses it if CUDA is unavailable or a test has asked for that.
void admit(std::string_view name, call_kind kind);

/// Runs one API call under the lock. `body` returns a status or nothing, and may throw a refusal.
/// `name` must outlive the program.
template <class Body>
CUresult call(std::string_view name, call_kind kind, Body body) noexcept {
  const entered inside;
  try {
    admit(name, kind);
    if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
      body();
      return CUDA_SUCCESS;
    } else {
      return body();
    }
  } catch (const refusal& refused) {
    return refused.code;
  } catch (const std::bad_alloc&) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
}

}  // namespace gpuferry_sim
