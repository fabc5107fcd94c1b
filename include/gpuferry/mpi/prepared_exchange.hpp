#pragma once

/// \file
/// A halo exchange between MPI ranks, prepared once and run at every step.
///
/// Include `<gpuferry/mpi.hpp>` to use it.

#include <gpuferry/version.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpuferry/detail/mpi/mpi_entry_points.hpp>
#include <gpuferry/stream.hpp>
#include <gpuferry/strided.hpp>

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/mpi/mpi_calls.hpp>
#endif

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

template <class R>
[[nodiscard]] typed_memory typed(std::remove_reference_t<R>& memory) {
  using T = strided_element_t<R>;
  if constexpr (untyped<R>) {
    return {refer_to_strided<R>(memory), memory.element_size(), false};
  } else {
    return {refer_to_strided<R>(memory), sizeof(T), std::is_same_v<const T, const std::byte>,
            float_format_of<T>};
  }
}

/// The same for memory that is still used when the call has returned.
template <class R>
[[nodiscard]] typed_memory lasting(std::remove_reference_t<R>& memory) {
  static_assert(!temporary_container<R>, "gpuferry: a temporary would dangle");
  typed_memory found = typed<R>(memory);
  if (found.view.memory.temporary) {
    throw_invalid_argument("gpuferry: a temporary would dangle in a request; name it");
  }
  return found;
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl

namespace GPUFERRY_NAMESPACE::mpi {

/// A part of an array that is sent to a neighbouring rank, or received from one.
///
/// Between two ranks, faces match by tag, and in order within a tag. They never match other
/// messages, or the faces of another exchange.
template <bool IsReceived>
class face {
 public:
  /// Names the memory, the other rank and the tag.
  ///
  /// `memory` is any operand of `copy`: flat, strided or untyped. The face does not own it. `rank`
  /// may be this rank, or `MPI_PROC_NULL` at a boundary of the domain.
  template <class R>
  requires detail::flat_or_strided<R> || detail::untyped<R> face(R&& memory, int rank, int tag = 0)
      : own_{detail::mpi_impl::lasting<R>(memory), rank, tag} {
    using T = detail::strided_element_t<R>;
    static_assert(!detail::temporary_owner<R>, "gpuferry: a temporary would dangle");
    static_assert(!IsReceived || !std::is_const_v<T>,
                  "gpuferry: the destination of a receive must not be const");
    if constexpr (detail::has_reduce_type<T>) {
      own_.memory.kind = detail::mpi_impl::kind_of(detail::reduce_type_of<T>);
    }
  }

 private:
  friend detail::access;

  [[nodiscard]] const detail::mpi_impl::addressed_memory& contents() const noexcept { return own_; }

  detail::mpi_impl::addressed_memory own_;
};

/// One rank's faces in a halo exchange, each written as `{memory, rank, tag}`.
struct faces {
  /// The faces that this rank sends.
  std::vector<face<false>> sends{};
  /// The faces that it receives: its ghost cells. They must not overlap each other.
  std::vector<face<true>> receives{};
};

/// A halo exchange that can be run any number of times, from `communicator::prepare_exchange`.
///
/// A step is one launch that packs all the faces, one message for each neighbour, and one launch
/// that unpacks them. The exchange keeps one buffer for all of that. A step makes progress as a
/// `request` does.
///
/// Only neighbours take part in a step. Each must start the same number of steps, and wait for one
/// before it starts the next. One thread at a time may use the exchange.
///
/// **Lifetime.** The faces' memory must stay valid. The destructor waits for a step under way.
/// During stack unwinding it does not: nothing is unpacked, and the step's messages finish by
/// themselves. They keep the buffer until the neighbours have started that step.
class prepared_exchange {
 public:
  /// Begins a step, which each neighbour must begin too.
  ///
  /// Packing is ordered on the stream, so later work there may change the faces that are sent.
  /// Unpacking does not wait for such work, so leave the faces that are received alone until
  /// `wait`.
  ///
  /// **Blocks** only as `communicator::isend` does, if the faces are on the GPU.
  ///
  /// **Throws** `invalid_argument` if the last step has not been waited for.
  void start(stream_ref stream) {
    detail::mpi_impl::start_exchange(state_.get(), detail::handle_of(stream));
  }

  /// Blocks until the step has completed, after which any stream may use the received faces.
  ///
  /// **Throws** if the step has failed on this rank, or on one that sends to it. The next step may
  /// still follow.
  void wait() { detail::mpi_impl::advance_exchange(state_.get(), true); }

  /// Returns whether the step has completed. If so, it counts as `wait`, and throws as that does.
  [[nodiscard]] bool test() { return detail::mpi_impl::advance_exchange(state_.get(), false); }

  /// Runs one whole step: `start`, and then `wait`.
  void run(stream_ref stream) {
    start(stream);
    wait();
  }

 private:
  friend detail::access;

  explicit prepared_exchange(detail::opaque_ptr<detail::mpi_impl::halo_exchange> state) noexcept
      : state_{std::move(state)} {}

  detail::opaque_ptr<detail::mpi_impl::halo_exchange> state_;
};

}  // namespace GPUFERRY_NAMESPACE::mpi
