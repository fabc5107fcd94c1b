#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <gpuferry/detail/mpi/participant.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Throws on all ranks unless each expects from every other what that one sends it.
inline void agree_on_counts(participant& self) {
  const auto& [received, sent] = *self.call.counts;
  std::vector<std::size_t> coming(sent.size());
  static_assert(sizeof(std::size_t) == sizeof(std::uint64_t));
  check_mpi(MPI_Alltoall(sent.data(), 1, MPI_UINT64_T, coming.data(), 1, MPI_UINT64_T,
                         self.ranks->traffic.get()),
            "MPI_Alltoall");
  attempt(self.failure, [&] {
    for (std::size_t from = 0; from < coming.size(); ++from) {
      if (coming[from] != received[from]) {
        throw_invalid_argument("rank %zu sends %zu elements to rank %d, which expects %zu", from,
                               coming[from], self.ranks->rank, received[from]);
      }
    }
  });
  agree_on_success(self);
}

/// One part for each rank. Without counts they are equal.
[[nodiscard]] inline std::vector<region> parts_of(const participant& self, const region& whole,
                                                  std::span<const std::size_t> counts) {
  std::vector<region> parts(static_cast<std::size_t>(self.ranks->size));
  for (std::size_t rank = 0, offset = 0; rank < parts.size(); offset += parts[rank++].bytes) {
    parts[rank] = whole.part(offset, counts.empty() ? whole.bytes / parts.size()
                                                    : counts[rank] * self.call.element_size);
  }
  return parts;
}

/// An all_to_all as one message between each two ranks, so each takes the best transport that they
/// have.
inline void run_pairwise(participant& self) {
  if (self.call.counts) {
    agree_on_counts(self);
  }
  const auto counts = self.call.counts.value_or(collective_args::count_lists{});
  const std::vector<region> dsts = parts_of(self, self.dst, counts.received);
  const std::vector<region> srcs = parts_of(self, self.src, counts.sent);
  const auto rank = static_cast<std::size_t>(self.ranks->rank);
  self.copy(dsts[rank], srcs[rank]);
  self.synchronize();
  std::vector<operation_ptr> messages;
  for (std::size_t step = 1; step < dsts.size(); ++step) {
    if (const std::size_t from = (rank + dsts.size() - step) % dsts.size(); dsts[from].bytes != 0) {
      messages.push_back(self.message_with<receiving>(static_cast<int>(from), dsts[from]));
    }
    if (const std::size_t to = (rank + step) % srcs.size(); srcs[to].bytes != 0) {
      messages.push_back(self.message_with<sending>(static_cast<int>(to), srcs[to]));
    }
    if (step % limits::partners_at_once == 0 || step + 1 == dsts.size()) {
      self.run(messages);
      messages.clear();
    }
  }
  require_no_failure(self, nobody);
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
