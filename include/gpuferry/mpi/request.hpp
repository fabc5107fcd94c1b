#pragma once

/// \file
/// Requests: the handles of non-blocking sends and receives.
///
/// Include `<gpuferry/mpi.hpp>` to use them.

#include <gpuferry/version.hpp>

#include <span>
#include <utility>

#include <gpuferry/detail/mpi/mpi_entry_points.hpp>
#include <gpuferry/mpi/types.hpp>

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/mpi/mpi_calls.hpp>
#endif

namespace GPUFERRY_NAMESPACE::mpi {

/// A send or receive under way, from `communicator::isend` or `communicator::irecv`.
///
/// **Cost.** Each request has its own CUDA event and its own handshake, so a burst of small ones is
/// slower than staging them together by hand. A `prepared_exchange` does stage them together.
///
/// **Progress.** If MPI was started by `MPI_Init_thread` with `MPI_THREAD_MULTIPLE`, a thread of
/// the library's advances requests and exchanges while your program computes. It polls while any is
/// pending, and sleeps otherwise. `options::progress_thread` turns it off.
///
/// Without that thread, requests advance only while their rank is inside `test`, `wait` or a
/// blocking call of any `communicator`. Your own MPI calls do not advance them. So `isend`, then
/// `MPI_Barrier`, then `wait` deadlocks if the receiver must finish its `recv` before it reaches
/// the barrier: wait first. `communicator::explain` says if there is no such thread, and why.
///
/// **Blocks.** Destroying an incomplete request cancels it if it is a receive that no message has
/// matched, and otherwise waits for it. During stack unwinding, a send that has not begun is
/// abandoned instead, and the matching receive throws.
class [[nodiscard]] request {
 public:
  /// Makes a request that has already completed, like one with `MPI_PROC_NULL`.
  request() = default;

  /// Returns whether the request has completed, and advances all pending requests.
  ///
  /// **Blocks** only as `communicator::isend` does.
  ///
  /// **Throws** the request's error, if it has failed.
  [[nodiscard]] bool test() const {
    if (!detail::mpi_impl::advance_request(started_.get(), false)) {
      return false;
    }
    detail::mpi_impl::status_of(started_.get());
    return true;
  }

  /// Blocks until the request has completed, and advances all pending requests meanwhile.
  ///
  /// Afterwards any stream may use the memory.
  ///
  /// **Throws** the request's error, if it has failed.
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

/// Waits for all the requests, and then throws the first failure, if any.
inline void wait_all(std::span<const request> requests) {
  for (const request& each : requests) {
    detail::mpi_impl::advance_request(each.started_.get(), true);
  }
  for (const request& each : requests) {
    each.wait();
  }
}

}  // namespace GPUFERRY_NAMESPACE::mpi
