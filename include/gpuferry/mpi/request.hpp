#pragma once

#include <gpuferry/version.hpp>

#include <exception>
#include <span>
#include <utility>

#include <gpuferry/detail/mpi/messages.hpp>
#include <gpuferry/mpi/types.hpp>

namespace GPUFERRY_NAMESPACE::mpi {

/// A send or receive under way. It advances only while some thread of this rank is in `test`,
/// `wait` or a blocking call of any communicator, so call `test` now and then to overlap it.
///
/// Destroying an unfinished request cancels a receive that no message has matched, and otherwise
/// waits. While an exception unwinds, a send that has not begun is given up, and its receive
/// throws.
class [[nodiscard]] request {
 public:
  /// Finished, like one with MPI_PROC_NULL.
  request() = default;

  request(request&&) noexcept = default;

  request& operator=(request&& other) noexcept {
    request taken{std::move(other)};
    operation_.swap(taken.operation_);
    std::swap(exceptions_at_start_, taken.exceptions_at_start_);
    return *this;
  }

  ~request() {
    const bool unwinding = std::uncaught_exceptions() > exceptions_at_start_;
    if (is_pending() && detail::may_clean_up() && detail::mpi_impl::may_call_mpi()) {
      if (!operation_->abandon(unwinding)) {
        detail::mpi_impl::spin_until([&] { return !is_pending(); }, [] {});
      }
      detail::mpi_impl::pending().advance();
    }
  }

  /// Whether it has finished. Throws if it has failed.
  [[nodiscard]] bool test() const {
    if (is_pending()) {
      detail::mpi_impl::require_not_finalized();
      detail::mpi_impl::pending().advance();
    }
    if (is_pending()) {
      return false;
    }
    detail::mpi_impl::status_or_throw(operation_.get());
    return true;
  }

  /// Blocks until it has finished. Throws if it has failed.
  status wait() const {  // NOLINT(modernize-use-nodiscard)
    if (is_pending()) {
      detail::mpi_impl::require_not_finalized();
      finish();
    }
    return detail::mpi_impl::status_or_throw(operation_.get());
  }

  friend void wait_all(std::span<const request> requests);

 private:
  friend detail::access;

  explicit request(detail::mpi_impl::operation_ptr started) noexcept
      : operation_{std::move(started)} {}

  [[nodiscard]] bool is_pending() const noexcept { return operation_ && !operation_->finished(); }

  void finish() const noexcept {
    detail::mpi_impl::advance_until([&] { return !is_pending(); });
  }

  detail::mpi_impl::operation_ptr operation_;
  int exceptions_at_start_ = std::uncaught_exceptions();
};

/// Waits for them all, and then throws the first failure, if any.
inline void wait_all(std::span<const request> requests) {
  for (const request& each : requests) {
    if (each.is_pending()) {
      detail::mpi_impl::require_not_finalized();
      each.finish();
    }
  }
  for (const request& each : requests) {
    each.wait();
  }
}

}  // namespace GPUFERRY_NAMESPACE::mpi
