#pragma once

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

/// An operand of `copy`, flat, strided or untyped, that goes to or comes from a rank, which may be
/// this one or MPI_PROC_NULL. Between two ranks, faces match by tag, and those of one tag in order.
template <bool IsReceived>
class face {
 public:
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

/// One rank's part in a halo exchange.
struct faces {
  std::vector<face<false>> sends{};
  std::vector<face<true>> receives{};
};

/// A halo exchange that can be run any number of times; see `communicator::prepare_exchange`. One
/// thread at a time may use it. Its destructor waits for a step that is under way, unless an
/// exception is unwinding.
class prepared_exchange {
 public:
  /// Begins a step, which each neighbour must begin too. It packs the faces to be sent on the
  /// stream, so later work there may change them. Leave the faces to be received alone until
  /// `wait`.
  /// @throws invalid_argument if the last step has not been waited for.
  void start(stream_ref stream) {
    detail::mpi_impl::start_exchange(state_.get(), detail::handle_of(stream));
  }

  /// Blocks until the faces are ready for any stream. Throws if the step has failed here, or on a
  /// rank that sends to this one.
  void wait() { detail::mpi_impl::advance_exchange(state_.get(), true); }

  /// Whether the step has finished, in which case it does what `wait` does.
  [[nodiscard]] bool test() { return detail::mpi_impl::advance_exchange(state_.get(), false); }

  /// One whole step.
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
