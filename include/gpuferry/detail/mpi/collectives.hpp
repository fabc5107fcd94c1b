#pragma once

#include <gpuferry/detail/mpi/native_collective.hpp>
#include <gpuferry/detail/mpi/ring_collective.hpp>
#include <gpuferry/detail/mpi/turns.hpp>

namespace gpuferry::detail::mpi_impl {

/// Whether a collective is left to MPI's own, given what all ranks can do.
[[nodiscard]] inline bool is_native(mpi::collective what, std::size_t bytes, int ranks,
                                    const capabilities& all) noexcept {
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
  reducer resources;
  const bool reduces_on_gpu = !self.failure && self.reduces() && !self.is_small() &&
                              resources.prepare(self.dst, self.src) == nullptr;
  const capabilities all =
      agree(self, {native_collective::passes_pointer(*self.ranks, self.call.what, self.dst),
                   reduces_on_gpu, !pending().any()});
  group& ranks = *self.ranks;
  if (is_native(self.call.what, self.dst.bytes, ranks.size, all) ||
      (is_too_small_for_time_slicing(self.call.what, self.dst.bytes, ranks.size) &&
       any_share_time_sliced_gpu(ranks, self.dst))) {
    native.run(all);
  } else {
    ring_collective{self}.run(resources);
  }
} catch (const error&) {
  abandon_faulted_copies();
  rethrow_from("%s of %zu bytes", to_string(self.call.what), self.dst.bytes);
}

}  // namespace gpuferry::detail::mpi_impl
