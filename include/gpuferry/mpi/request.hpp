#pragma once

#include <gpuferry/version.hpp>

#include <span>
#include <utility>

#include <gpuferry/detail/mpi/mpi_entry_points.hpp>
#include <gpuferry/mpi/types.hpp>

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/mpi/mpi_calls.hpp>
#endif

namespace GPUFERRY_NAMESPACE::mpi {

/// A send or receive under way. Under MPI_THREAD_MULTIPLE it advances by itself. Otherwise it does
/// only while this rank is in `test`, `wait` or a blocking call of any communicator.
///
/// Destroying an unfinished request cancels a receive that no message has matched, and otherwise
/// waits. While an exception unwinds, a send that has not begun is given up, and its receive
/// throws.
class [[nodiscard]] request {
 public:
  /// Finished, like one with MPI_PROC_NULL.
  request() = default;

  /// Whether it has finished. Throws if it has failed.
  [[nodiscard]] bool test() const {
    if (!detail::mpi_impl::advance_request(started_.get(), false)) {
      return false;
    }
    detail::mpi_impl::status_of(started_.get());
    return true;
  }

  /// Blocks until it has finished. Throws if it has failed.
  status wait() const {  // NOLINT(modernize-use-nodiscard)
    detail::mpi_impl::advance_request(started_.get(), true);
    return detail::mpi_impl::status_of(started_.get());
  }

  friend void wait_all(std::span<const request> requests);

 private:
  friend detail::access;

  explicit request(detail::opaque_ptr<detail::mpi_impl::request_ref> started) noexcept
      : started_{std::move(started)} {}

  detail::opaque_ptr<detail::mpi_impl::request_ref> started_;
};

/// Waits for them all, and then throws the first failure, if any.
inline void wait_all(std::span<const request> requests) {
  for (const request& each : requests) {
    detail::mpi_impl::advance_request(each.started_.get(), true);
  }
  for (const request& each : requests) {
    each.wait();
  }
}

}  // namespace GPUFERRY_NAMESPACE::mpi
