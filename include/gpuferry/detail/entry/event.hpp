#pragma once

#include <gpuferry/detail/cuda/handles.hpp>
#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/event.hpp>

namespace gpuferry {

GPUFERRY_DETAIL_ENTRY bool event::ready() const try {
  require_queryable();
  const detail::context_guard guard{*context_};
  const detail::relaxed_capture relaxed;
  return detail::is_complete(detail::driver().query_event.attempt(handle_), "cuEventQuery");
} catch (const cuda_error&) {
  detail::rethrow_from_wait("querying an event");
}

GPUFERRY_DETAIL_ENTRY void event::synchronize() const try {
  require_queryable();
  const detail::context_guard guard{*context_};
  const detail::relaxed_capture relaxed;
  detail::driver().synchronize_event(handle_);
} catch (const cuda_error&) {
  detail::rethrow_from_wait("synchronizing an event");
}

GPUFERRY_DETAIL_ENTRY void event::require_queryable() const {
  detail::require_usable_process();
  static_cast<void>(get());
  if (captured_) {
    detail::throw_invalid_argument(
        "gpuferry: an event recorded in a graph capture can only be waited for there");
  }
}

GPUFERRY_DETAIL_ENTRY void event::destroy() noexcept {
  const detail::owned_event doomed{handle_, *context_};
}

GPUFERRY_DETAIL_ENTRY std::chrono::duration<double, std::milli> elapsed(const event& start,
                                                                        const event& end) {
  start.require_queryable();
  end.require_queryable();
  if (start.context_ != end.context_) {
    detail::throw_invalid_argument(
        "gpuferry: elapsed needs two events of one device, but got devices %d and %d",
        start.context_->device, end.context_->device);
  }
  start.synchronize();
  end.synchronize();
  const detail::context_guard guard{*start.context_};
  const detail::relaxed_capture relaxed;
  float milliseconds = 0;
  detail::driver().elapsed_time(&milliseconds, start.get(), end.get());
  return std::chrono::duration<double, std::milli>{milliseconds};
}

}  // namespace gpuferry
