#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>

#include <gpuferry/detail/mpi/participant.hpp>
#include <gpuferry/detail/mpi/progress.hpp>

namespace gpuferry::detail::mpi_impl {

/// What a rank's memory allows, or that of all ranks.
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
  all.say(consensus::what, static_cast<std::int64_t>(call.what));
  all.say(consensus::bytes, static_cast<std::int64_t>(self.dst.bytes));
  all.say(consensus::element, self.reduces() ? static_cast<std::int64_t>(call.type)
                                             : static_cast<std::int64_t>(call.element_size));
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
  if (all.differs(consensus::element) || all.differs(consensus::how)) {
    throw_invalid_argument("the ranks disagree on the %s",
                           all.differs(consensus::how) ? "reduction" : "element type");
  }
  if (all.differs(consensus::bytes)) {
    throw_invalid_argument("the ranks disagree on the size: they have from %lld to %lld bytes",
                           all.least(consensus::bytes), all.most(consensus::bytes));
  }
  if (all.differs(consensus::root)) {
    throw_invalid_argument("the ranks disagree on the root: they name ranks %lld and %lld",
                           all.least(consensus::root), all.most(consensus::root));
  }
  return {all.least(consensus::passes_pointer) != 0, all.least(consensus::reduces_on_gpu) != 0,
          all.least(consensus::may_block) != 0};
}

/// Waits until every rank's stream has arrived, and advances requests meanwhile.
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

}  // namespace gpuferry::detail::mpi_impl
