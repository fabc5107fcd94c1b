#pragma once

#include <gpuferry/detail/mpi/native_collective.hpp>
#include <gpuferry/detail/mpi/ring_collective.hpp>
#include <gpuferry/detail/mpi/turns.hpp>

namespace gpuferry::detail::ranks {

/// Whether a collective is left to MPI's own, given what all ranks can do.
[[nodiscard]] inline bool is_native(mpi::collective what, std::size_t bytes, int ranks,
                                    const abilities& all) noexcept {
  if (is_small(what, bytes, ranks)) {
    return true;
  }
  if (what == mpi::collective::all_reduce) {
    return !all.reduces_on_gpu;
  }
  return all.passes_pointer && bytes <= limits::largest_mpi_message;
}

/// `self` has taken its operands, or failed to.
[[gnu::noinline]] inline void run_collective(participant& self) try {
  const mpi_context scope{*self.ranks, self.dst};
  native_collective native{self};
  native.start_early();
  reducer means;
  const bool reduces_on_gpu = !self.failure && self.reduces() && !self.is_small() &&
                              means.prepare(self.dst, self.src) == nullptr;
  const abilities all =
      agree(self, {native_collective::passes_pointer(*self.ranks, self.call.what, self.dst),
                   reduces_on_gpu, !pending().any()});
  group& ranks = *self.ranks;
  if (is_native(self.call.what, self.dst.bytes, ranks.size, all) ||
      (is_not_worth_turns(self.call.what, self.dst.bytes, ranks.size) &&
       any_take_turns(ranks, self.dst))) {
    native.run(all);
  } else {
    ring_collective{self}.run(means);
  }
} catch (const error&) {
  let_go_of_faulted_copies();
  rethrow_from("%s of %zu bytes", to_string(self.call.what), self.dst.bytes);
}

}  // namespace gpuferry::detail::ranks
