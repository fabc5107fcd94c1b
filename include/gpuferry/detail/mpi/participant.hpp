#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <utility>

#include <gpuferry/detail/impl.hpp>
#include <gpuferry/detail/mpi/messages.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

// For the ranks' agreement, which must tell these from the others.
inline constexpr auto all_to_all_with_counts = static_cast<mpi::collective>(4);
inline constexpr auto preparing_exchange = static_cast<mpi::collective>(5);

[[nodiscard]] constexpr const char* to_string(mpi::collective what) noexcept {
  constexpr std::array names{
      "broadcast",       "all_gather", "all_reduce", "all_to_all", "all_to_all with counts",
      "prepare_exchange"};
  return what <= preparing_exchange ? names[static_cast<std::size_t>(what)] : "no collective";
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
      : ranks{std::move(all)}, call{given}, failure{given.failure}, stream_{stream} {}

  const std::shared_ptr<group> ranks;
  const collective_args call;
  region dst;
  region src;  ///< The same as `dst` for a broadcast.
  std::exception_ptr failure;
  int cuda_priority = 0;  ///< Of the caller's stream, after `take`.

  /// Throws `invalid_argument` unless the operands suit the call.
  void take() {
    const endpoints& both = call.operands;
    const stream_scope caller{stream_};
    stream_.context = caller->context;  // A default stream must not follow the current context.
    dst = locate(both.dst, "destination", &*caller);
    src = both.src.data == both.dst.data && both.src.bytes == both.dst.bytes
              ? dst
              : locate(both.src, "source", &*caller);
    warm_up_for(*ranks, dst.gpu != nullptr ? dst : src);
    ranks->require_rank(call.root, "root");
    cuda_priority = caller->cuda_priority();
    if (call.how > reduce_op::max) {
      throw_invalid_argument("%d is not a gpuferry::mpi::reduction", static_cast<int>(call.how));
    }
    if (transposes()) {
      return require_parts();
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
  [[nodiscard]] bool transposes() const noexcept {
    return call.what == mpi::collective::all_to_all;
  }
  [[nodiscard]] bool is_small() const noexcept {
    return !call.counts && mpi_impl::is_small(call.what, dst.bytes, ranks->size);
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
    attempt(failure, [&] {
      copy_flat({{to.data, to.bytes, to.owner}, {from.data, from.bytes, from.owner}},
                {&stream_, {}});
    });
  }

  /// The same between an operand and pinned staging memory. The caller waits for it.
  void stage(const region& to, const region& from) noexcept {
    const region& own = to.gpu != nullptr ? to : from;
    if (own.gpu != stream_.context || own.bytes == 0) {
      return copy(to, from);
    }
    attempt(failure, [&] {
      const resolved_stream caller{stream_.handle, stream_.context};
      to.gpu != nullptr
          ? upload_staged(to.data, from.data, to.bytes, ranks->ranks_on_machine(), caller)
          : download(to.data, from.data, to.bytes, caller);
    });
  }

  /// One side of a message within the collective, on memory that is free to use now.
  template <class Side>
  [[nodiscard]] operation_ptr message_with(int other, const region& memory) const {
    auto made = std::make_shared<Side>(ranks, envelope{other, 0, envelope::of_collectives});
    made->take(memory, failure, cuda_priority);
    return made;
  }

  /// Runs such messages, of which any may be null, and keeps their first failure.
  void run(std::span<const operation_ptr> messages) {
    mpi_impl::run(messages);
    collect(messages, failure);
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
      attempt(failure, [&] { check(result, "cuStreamSynchronize"); });
    }
  }

 private:
  void require_parts() const {
    const auto count = static_cast<std::size_t>(ranks->size);
    if (call.counts) {
      require_counts(call.counts->received, dst, "destination");
      require_counts(call.counts->sent, src, "source");
    } else if (dst.bytes != src.bytes || src.bytes / call.element_size % count != 0) {
      throw_invalid_argument(
          "the destination has %zu elements and the source %zu, but both need %zu equal parts",
          dst.bytes / call.element_size, src.bytes / call.element_size, count);
    }
    if (overlap(dst.data, dst.bytes, src.data, src.bytes)) {
      throw_invalid_argument("the source overlaps the destination");
    }
  }

  void require_counts(std::span<const std::size_t> counts, const region& whole,
                      const char* role) const {
    if (counts.size() != static_cast<std::size_t>(ranks->size)) {
      throw_invalid_argument("the %s has %zu counts, but there are %d ranks", role, counts.size(),
                             ranks->size);
    }
    if (is_device_only(counts.data())) {
      throw_invalid_argument("the counts of the %s are on a GPU, but must be in host memory", role);
    }
    const std::size_t elements = whole.bytes / call.element_size;
    std::size_t total = 0;
    for (const std::size_t each : counts) {
      total = std::min(total + std::min(each, elements + 1), elements + 1);
    }
    if (total != elements) {
      throw_invalid_argument("the counts of the %s add up to %s than its %zu elements", role,
                             total < elements ? "less" : "more", elements);
    }
  }

  stream_handle stream_;
};

/// What one rank's memory allows, or that of all ranks.
struct capabilities {
  bool passes_pointer;  ///< MPI's own collective can take the destination as it is.
  bool reduces_on_gpu;
  bool may_block = true;  ///< No request needs advancing while other ranks wait for their streams.
};

/// The least and the greatest of what the ranks say.
class consensus {
 public:
  enum question {
    what,
    bytes,
    element,
    kind,
    signature,
    root,
    how,
    failed_rank,
    passes_pointer,
    reduces_on_gpu,
    may_block
  };

  void say(question asked, std::int64_t answer) noexcept {
    extremes_[2 * std::size_t{asked}] = answer;
    extremes_[2 * std::size_t{asked} + 1] = -answer;
  }

  /// Other ranks may need this one's pending operations to get here.
  void take(const group& ranks) {
    message all_reduce;
    check_mpi(MPI_Iallreduce(MPI_IN_PLACE, extremes_.data(), static_cast<int>(extremes_.size()),
                             MPI_INT64_T, MPI_MAX, ranks.traffic.get(), all_reduce.request()),
              "MPI_Iallreduce");
    advance_until([&] { return all_reduce.done(); });
  }

  [[nodiscard]] long long most(question asked) const noexcept {
    return extremes_[2 * std::size_t{asked}];
  }
  [[nodiscard]] long long least(question asked) const noexcept {
    return -extremes_[2 * std::size_t{asked} + 1];
  }
  [[nodiscard]] bool differs(question asked) const noexcept { return least(asked) != most(asked); }

 private:
  std::array<std::int64_t, 2 * (std::size_t{may_block} + 1)> extremes_{};
};

inline constexpr int nobody = -1;

/// Throws this rank's own failure, or else names another rank's.
inline void require_no_failure(const participant& self, long long failed_rank) {
  if (self.failure) {
    std::rethrow_exception(self.failure);
  }
  if (failed_rank != nobody) {
    throw mpi::error{format("gpuferry: %s failed on rank %lld, whose exception gives the cause",
                            to_string(self.call.what), failed_rank)};
  }
}

/// Starts every collective. Throws on all ranks if any has failed, or they disagree; otherwise all
/// are now inside this call, though their streams may still be busy.
[[nodiscard]] inline capabilities agree(const participant& self, const capabilities& own) {
  const collective_args& call = self.call;
  consensus all;
  all.say(consensus::what,
          static_cast<std::int64_t>(call.counts ? all_to_all_with_counts : call.what));
  all.say(consensus::bytes, static_cast<std::int64_t>(call.counts ? 0 : self.dst.bytes));
  all.say(consensus::kind, static_cast<std::int64_t>(call.kind));
  all.say(consensus::element, self.reduces() ? static_cast<std::int64_t>(call.type)
                                             : static_cast<std::int64_t>(call.element_size));
  all.say(consensus::signature, call.signature);
  all.say(consensus::root, call.root);
  all.say(consensus::how, static_cast<std::int64_t>(call.how));
  all.say(consensus::failed_rank, self.failure ? self.ranks->rank : nobody);
  all.say(consensus::passes_pointer, own.passes_pointer ? 1 : 0);
  all.say(consensus::reduces_on_gpu, own.reduces_on_gpu ? 1 : 0);
  all.say(consensus::may_block, own.may_block ? 1 : 0);
  all.take(*self.ranks);

  require_no_failure(self, all.most(consensus::failed_rank));
  if (all.differs(consensus::what)) {
    throw_invalid_argument("the ranks disagree: they called both %s and %s",
                           to_string(static_cast<mpi::collective>(all.least(consensus::what))),
                           to_string(static_cast<mpi::collective>(all.most(consensus::what))));
  }
  if (all.differs(consensus::element) ||
      (all.differs(consensus::kind) && all.least(consensus::kind) != 0) ||
      all.differs(consensus::how)) {
    throw_invalid_argument("the ranks disagree on the %s",
                           all.differs(consensus::how) ? "reduction" : "element type");
  }
  if (all.differs(consensus::bytes)) {
    throw_invalid_argument("the ranks disagree on the size: they have from %lld to %lld bytes",
                           all.least(consensus::bytes), all.most(consensus::bytes));
  }
  if (all.differs(consensus::signature) && all.least(consensus::signature) != 0) {
    throw_invalid_argument("the ranks disagree on the shape or the dtype");
  }
  if (all.differs(consensus::root)) {
    throw_invalid_argument("the ranks disagree on the root: they name ranks %lld and %lld",
                           all.least(consensus::root), all.most(consensus::root));
  }
  return {all.least(consensus::passes_pointer) != 0, all.least(consensus::reduces_on_gpu) != 0,
          all.least(consensus::may_block) != 0};
}

/// Throws on all ranks if any has failed since the agreement. Requests advance meanwhile.
inline void agree_on_success(const participant& self) {
  consensus all;
  all.say(consensus::failed_rank, self.failure ? self.ranks->rank : nobody);
  all.take(*self.ranks);
  require_no_failure(self, all.most(consensus::failed_rank));
}

/// Waits until every rank's stream has reached the call, and advances requests meanwhile.
inline void await_all_streams(participant& self) {
  self.synchronize();
  message barrier;
  check_mpi(MPI_Ibarrier(self.ranks->traffic.get(), barrier.request()), "MPI_Ibarrier");
  advance_until([&] { return barrier.done(); });
}

/// The highest rank that has failed since the agreement, or `nobody`.
[[nodiscard]] inline int find_failed_rank(const participant& self) {
  int failed = self.failure ? self.ranks->rank : nobody;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, self.ranks->traffic.get()),
            "MPI_Allreduce");
  return failed;
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
