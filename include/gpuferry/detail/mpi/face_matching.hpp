#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <gpuferry/detail/mpi/participant.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// The faces that have a rank, by rank and then by tag. That is their order in the messages.
[[nodiscard]] inline std::vector<addressed_memory> in_message_order(
    const group& ranks, std::span<const addressed_memory> given, const char* role) {
  const auto key_of = [](const addressed_memory& face) { return std::pair{face.rank, face.tag}; };
  std::vector<addressed_memory> faces;
  for (const addressed_memory& each : given) {
    if (each.rank != MPI_PROC_NULL) {
      ranks.require_rank(each.rank, role);
      faces.insert(std::ranges::upper_bound(faces, key_of(each), {}, key_of), each);
    }
  }
  return faces;
}

/// What a rank tells its neighbour of a face.
struct face_record {
  std::uint64_t bytes = 0;
  element_type element;
  int tag = 0;
  std::array<char, 108> shape{};  ///< Empty for a flat face, or a row or column.

  [[nodiscard]] static face_record of(const addressed_memory& face) {
    face_record made{face.memory.bytes(), element_type::of(face.memory), face.tag};
    if (const strided_ref view = face.memory.view.without_unit_axes(); view.rank > 1) {
      view.extents_text().copy(made.shape.data(), made.shape.size() - 1);
    }
    return made;
  }

  [[nodiscard]] bool takes(const face_record& sent) const noexcept {
    return tag == sent.tag && bytes == sent.bytes && element.takes(sent.element, bytes) &&
           (shape[0] == 0 || sent.shape[0] == 0 || shape == sent.shape);
  }

  [[nodiscard, gnu::cold]] std::string text() const {
    const std::string count =
        format("%zu", static_cast<std::size_t>(bytes / std::max(element.size, 1U)));
    return format("tag %d and %s elements of %s", tag, shape[0] != 0 ? shape.data() : count.c_str(),
                  element.text().c_str());
  }
};

/// The records of the faces that each rank sends to this one. Collective, after the agreement.
[[nodiscard]] inline std::vector<std::vector<face_record>> learn_of_sends(
    const group& ranks, std::span<const addressed_memory> sends) {
  const auto size = static_cast<std::size_t>(ranks.size);
  std::vector<face_record> own;
  std::vector<int> sent(size);
  for (const addressed_memory& each : sends) {
    own.push_back(face_record::of(each));
    sent[static_cast<std::size_t>(each.rank)] += static_cast<int>(sizeof(face_record));
  }
  std::vector<int> coming(size);
  check_mpi(MPI_Alltoall(sent.data(), 1, MPI_INT, coming.data(), 1, MPI_INT, ranks.traffic.get()),
            "MPI_Alltoall");
  const auto offsets_of = [](const std::vector<int>& counts) {
    std::vector<int> offsets(counts.size() + 1);
    std::partial_sum(counts.begin(), counts.end(), offsets.begin() + 1);
    return offsets;
  };
  const std::vector<int> starts = offsets_of(coming);
  const auto index_at = [&](std::size_t rank) {
    return starts[rank] / static_cast<int>(sizeof(face_record));
  };
  std::vector<face_record> theirs(static_cast<std::size_t>(index_at(size)) + 1);
  check_mpi(MPI_Alltoallv(own.data(), sent.data(), offsets_of(sent).data(), MPI_BYTE, theirs.data(),
                          coming.data(), starts.data(), MPI_BYTE, ranks.traffic.get()),
            "MPI_Alltoallv");
  std::vector<std::vector<face_record>> by_rank(size);
  for (std::size_t rank = 0; rank < size; ++rank) {
    by_rank[rank].assign(theirs.begin() + index_at(rank), theirs.begin() + index_at(rank + 1));
  }
  return by_rank;
}

/// Throws `invalid_argument` unless the receives, in message order, take just what is coming.
inline void require_matching_faces(const group& ranks, std::span<const addressed_memory> receives,
                                   const std::vector<std::vector<face_record>>& coming) {
  for (int from = 0; from < ranks.size; ++from) {
    const std::vector<face_record>& sent = coming[static_cast<std::size_t>(from)];
    const auto own = std::ranges::equal_range(receives, from, {}, &addressed_memory::rank);
    if (own.size() != sent.size()) {
      throw_invalid_argument("rank %d sends %zu face%s to rank %d, which receives %zu from it",
                             from, sent.size(), sent.size() == 1 ? "" : "s", ranks.rank,
                             own.size());
    }
    auto next = own.begin();
    for (const face_record& each : sent) {
      if (const face_record room = face_record::of(*next++); !room.takes(each)) {
        throw_invalid_argument("rank %d sends a face with %s, where rank %d receives one with %s%s",
                               from, each.text().c_str(), ranks.rank, room.text().c_str(),
                               room.element.remark_on(each.element));
      }
    }
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
