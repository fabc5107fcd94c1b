#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>

#include <gpuferry/detail/impl.hpp>
#include <gpuferry/detail/mpi/reduce_types.hpp>
#include <gpuferry/mpi/types.hpp>

// MPI's C++ bindings were removed from the standard, and would need a library of their own.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif

#include <mpi.h>

// The definitions are inline, unless they are left to src/gpuferry_mpi.cpp.
#if defined(GPUFERRY_COMPILED) || defined(GPUFERRY_DETAIL_MPI_DEFINITIONS)
#define GPUFERRY_DETAIL_MPI_ENTRY
#else
#define GPUFERRY_DETAIL_MPI_ENTRY inline
#endif

/// The functions through which mpi.hpp, and the C and Python interfaces, reach mpi_calls.hpp.
namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

struct group_ref;
struct request_ref;
class halo_exchange;

void dispose(group_ref* ranks) noexcept;
void dispose(request_ref* started) noexcept;
void dispose(halo_exchange* prepared) noexcept;

/// Runs `work` unless there is a failure already, and keeps what it throws. A rank that has failed
/// still takes part to the end, so that the others hear of it and do not hang.
template <class Work>
void attempt(std::exception_ptr& failure, Work work) noexcept try {
  if (!failure) {
    work();
  }
} catch (const std::exception&) {
  failure = std::current_exception();
}

/// Tells apart elements of one size. `any` matches them all.
enum class number_kind : std::uint8_t {
  any,
  signed_integer,
  unsigned_integer,
  floating_point,
  bfloat,
  complex,
  boolean,
  other
};

[[nodiscard]] constexpr number_kind kind_of(reduce_type type) noexcept {
  if (is_integer(type)) {
    return is_unsigned(type) ? number_kind::unsigned_integer : number_kind::signed_integer;
  }
  return type == reduce_type::bf16 ? number_kind::bfloat : number_kind::floating_point;
}

/// One side of a message, flat or strided.
struct typed_memory {
  strided_ref view;
  std::size_t element_size;
  bool untyped;  ///< Its elements are bytes, which match any type.
  float_format format = float_format::none;
  number_kind kind = number_kind::any;
  std::uint32_t signature = 0;  ///< Stands for the type, if the caller has more than the kinds.

  [[nodiscard]] std::size_t bytes() const {
    return view.flat ? view.memory.bytes : view.bytes(element_size);
  }
  [[nodiscard]] std::size_t size_to_match() const noexcept { return untyped ? 0 : element_size; }
};

/// Memory, with the rank that it goes to or comes from.
struct addressed_memory {
  typed_memory memory;
  int rank;
  int tag;
};

/// One rank's arguments to a collective.
struct collective_args {
  struct count_lists {
    std::span<const std::size_t> received;
    std::span<const std::size_t> sent;
  };

  mpi::collective what;
  std::size_t element_size;
  int root = 0;
  reduce_type type = reduce_type::u8;
  reduce_op how = reduce_op::sum;
  number_kind kind = number_kind::any;
  std::int64_t signature = 0;  ///< Stands for a shape and a type, if the caller has more of those.
  std::optional<count_lists> counts{};
  endpoints operands{};
  std::exception_ptr failure{};  ///< If it has no operands to give. The others must hear of that.
};

struct exchange_args {
  std::span<const addressed_memory> sends;
  std::span<const addressed_memory> receives;
  std::exception_ptr failure{};  ///< As for a collective.
};

/// Null unless MPI runs, which `open_group` then reports, since the conversion would abort.
[[nodiscard]] inline MPI_Comm from_fortran(MPI_Fint handle) noexcept {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  const MPI_Comm found = initialized != 0 && finalized == 0 ? MPI_Comm_f2c(handle) : MPI_Comm{};
  return found != MPI_Comm{} ? found : MPI_COMM_NULL;
}

/// Collective over `given`.
[[nodiscard]] opaque_ptr<group_ref> open_group(MPI_Comm given, const mpi::options& chosen);

// These throw `invalid_argument` for a null group, which is one that has been moved from.

[[nodiscard]] int rank_in(const group_ref* ranks);
[[nodiscard]] int count_ranks(const group_ref* ranks);
/// Either may be null. The status is that of the receive, if there is one.
mpi::status send_and_receive(const group_ref* ranks, const addressed_memory* dst,
                             const addressed_memory* src, const stream_handle& stream,
                             const copy_options& options);
/// These two give null for MPI_PROC_NULL.
[[nodiscard]] opaque_ptr<request_ref> start_send(const group_ref* ranks,
                                                 const addressed_memory& src,
                                                 const stream_handle& stream,
                                                 const copy_options& options);
[[nodiscard]] opaque_ptr<request_ref> start_receive(const group_ref* ranks,
                                                    const addressed_memory& dst,
                                                    const stream_handle& stream);
void join_collective(const group_ref* ranks, const collective_args& call,
                     const stream_handle& stream);
[[nodiscard]] mpi::route explain_message(const group_ref* ranks, const memory_ref& given, int other,
                                         float_format type, const copy_options& options);
[[nodiscard]] mpi::route explain_collective(const group_ref* ranks, mpi::collective what,
                                            const memory_ref& given);
[[nodiscard]] opaque_ptr<halo_exchange> prepare_exchange(const group_ref* ranks,
                                                         const exchange_args& faces);

/// Advances a request once, or to its end, and says whether it has finished.
bool advance_request(const request_ref* started, bool to_end);
/// The status of a finished request, or its exception.
mpi::status status_of(const request_ref* finished);

/// With a `failure`, the step only passes that on.
void start_exchange(halo_exchange* prepared, const stream_handle& stream,
                    const std::exception_ptr& failure = {});
/// As `advance_request`. It throws the failure of a step that has finished.
bool advance_exchange(halo_exchange* prepared, bool to_end);
/// Its destruction will then do what it does while an exception unwinds.
void give_up(halo_exchange& prepared) noexcept;

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
