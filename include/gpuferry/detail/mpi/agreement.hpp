#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>

#include <gpuferry/detail/mpi/participant.hpp>
#include <gpuferry/detail/mpi/progress.hpp>

namespace gpuferry::detail::ranks {

/// What a rank's memory allows, or that of all ranks.
struct abilities {
  bool passes_pointer;  ///< MPI's own collective can take the destination as it is.
  bool reduces_on_gpu;
  bool may_block = true;  ///< No request needs advancing while other ranks wait for their streams.
};

/// The least and the greatest of what the ranks say.
class poll {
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
    message tally;
    check_mpi(MPI_Iallreduce(MPI_IN_PLACE, extremes_.data(), static_cast<int>(extremes_.size()),
                             MPI_INT64_T, MPI_MAX, ranks.traffic.get(), tally.request()),
              "MPI_Iallreduce");
    advance_until([&] { return tally.done(); });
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
[[nodiscard]] inline abilities agree(const participant& self, const abilities& own) {
  const terms& call = self.call;
  poll all;
  all.say(poll::what, static_cast<std::int64_t>(call.what));
  all.say(poll::bytes, static_cast<std::int64_t>(self.dst.bytes));
  all.say(poll::element, self.reduces() ? static_cast<std::int64_t>(call.type)
                                        : static_cast<std::int64_t>(call.element_size));
  all.say(poll::root, call.root);
  all.say(poll::how, static_cast<std::int64_t>(call.how));
  all.say(poll::failed_rank, self.failure ? self.ranks->rank : nobody);
  all.say(poll::passes_pointer, own.passes_pointer ? 1 : 0);
  all.say(poll::reduces_on_gpu, own.reduces_on_gpu ? 1 : 0);
  all.say(poll::may_block, own.may_block ? 1 : 0);
  all.take(*self.ranks);

  require_no_failure(self, all.most(poll::failed_rank));
  if (all.differs(poll::what)) {
    refuse("the ranks disagree: they called both %s and %s",
           to_string(static_cast<mpi::collective>(all.least(poll::what))),
           to_string(static_cast<mpi::collective>(all.most(poll::what))));
  }
  if (all.differs(poll::element) || all.differs(poll::how)) {
    refuse("the ranks disagree on the %s", all.differs(poll::how) ? "reduction" : "element type");
  }
  if (all.differs(poll::bytes)) {
    refuse("the ranks disagree on the size: they have from %lld to %lld bytes",
           all.least(poll::bytes), all.most(poll::bytes));
  }
  if (all.differs(poll::root)) {
    refuse("the ranks disagree on the root: they name ranks %lld and %lld", all.least(poll::root),
           all.most(poll::root));
  }
  return {all.least(poll::passes_pointer) != 0, all.least(poll::reduces_on_gpu) != 0,
          all.least(poll::may_block) != 0};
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

}  // namespace gpuferry::detail::ranks
