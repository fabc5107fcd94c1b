#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <utility>

#include <gpuferry/copy.hpp>
#include <gpuferry/detail/mpi/progress.hpp>
#include <gpuferry/detail/reduce/number.hpp>

namespace gpuferry::detail::mpi_impl {

/// What all ranks must give a collective alike, beside its size.
struct collective_args {
  mpi::collective what;
  std::size_t element_size;
  int root = 0;
  reduce_type type = reduce_type::u8;
  reduce_op how = reduce_op::sum;
};

[[nodiscard]] constexpr const char* to_string(mpi::collective what) noexcept {
  if (what == mpi::collective::broadcast) {
    return "broadcast";
  }
  return what == mpi::collective::all_gather ? "all_gather" : "all_reduce";
}

/// Whether a collective that fills `bytes` on each rank is one call to MPI's own, on any memory.
[[nodiscard]] inline bool is_small(mpi::collective what, std::size_t bytes, int ranks) noexcept {
  const auto parts = static_cast<std::size_t>(what == mpi::collective::broadcast ? 1 : ranks);
  return bytes <= limits::small_collective && bytes / parts <= limits::small_message;
}

/// One rank's part in one collective. It keeps a failure rather than throwing it, since the other
/// ranks need this one to go on to the end.
class participant {
 public:
  participant(std::shared_ptr<group> all, const collective_args& given,
              const stream_handle& stream) noexcept
      : ranks{std::move(all)}, call{given}, stream_{stream} {}

  const std::shared_ptr<group> ranks;
  const collective_args call;
  region dst;
  region src;  ///< The same as `dst` for a broadcast.
  std::exception_ptr failure;

  template <class Work>
  void attempt(Work work) noexcept {
    try {
      if (!failure) {
        work();
      }
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  }

  /// Throws `invalid_argument` unless the operands suit the call.
  void take(const endpoints& both) {
    const stream_scope caller{stream_};
    stream_.context = caller->context;  // A default stream must not follow the current context.
    dst = locate(both.dst, "destination", &*caller);
    src = both.src.data == both.dst.data && both.src.bytes == both.dst.bytes
              ? dst
              : locate(both.src, "source", &*caller);
    ranks->require_rank(call.root, "root");
    if (call.how > reduce_op::max) {
      throw_invalid_argument("%d is not a gpuferry::mpi::reduction", static_cast<int>(call.how));
    }
    const std::size_t parts = gathers() ? static_cast<std::size_t>(ranks->size) : 1;
    if (dst.bytes != src.bytes * parts) {
      throw_invalid_argument("the destination has %zu elements, but needs %zu",
                             dst.bytes / call.element_size, src.bytes / call.element_size * parts);
    }
    if (!in_place() && overlap(dst.data, dst.bytes, src.data, src.bytes)) {
      throw_invalid_argument("the source overlaps the destination, but is not %s",
                             gathers() ? "this rank's own part of it" : "the same memory");
    }
  }

  [[nodiscard]] bool gathers() const noexcept { return call.what == mpi::collective::all_gather; }
  [[nodiscard]] bool reduces() const noexcept { return call.what == mpi::collective::all_reduce; }
  [[nodiscard]] bool is_small() const noexcept {
    return mpi_impl::is_small(call.what, dst.bytes, ranks->size);
  }

  /// Where in the destination this rank's own data goes.
  [[nodiscard]] std::size_t own_offset() const noexcept {
    return gathers() ? static_cast<std::size_t>(ranks->rank) * src.bytes : 0;
  }
  [[nodiscard]] bool in_place() const noexcept { return src.data == dst.data + own_offset(); }

  /// Queues a copy on the caller's stream.
  void copy(const region& to, const region& from) noexcept {
    if (failure || to.data == from.data) {
      return;
    }
    if (pending().any()) {  // A copy of pageable memory would wait without advancing them.
      synchronize();
    }
    attempt([&] {
      copy_flat({{to.data, to.bytes, to.owner}, {from.data, from.bytes, from.owner}},
                {&stream_, {}});
    });
  }

  /// Waits for the caller's stream, after `take`. Two failed waits mean a dead context, in which
  /// nothing runs.
  void synchronize() noexcept {
    const resolved_stream caller{stream_.handle, stream_.context};
    if (pending().any()) {  // The stream's work may depend on a rank that needs one of them.
      advance_until([&] { return caller.query() != CUDA_ERROR_NOT_READY; });
    }
    if (const CUresult result = drain(caller.handle, *caller.context); result != CUDA_SUCCESS) {
      drain(caller.handle, *caller.context);
      attempt([&] { check(result, "cuStreamSynchronize"); });
    }
  }

 private:
  stream_handle stream_;
};

}  // namespace gpuferry::detail::mpi_impl
