#pragma once

#include <cstddef>

#include <gpuferry/detail/mpi/collectives.hpp>

namespace gpuferry::detail::mpi_impl {

/// Takes the other rank's memory to be on a GPU.
[[nodiscard]] inline mpi::route route_to(group& ranks, const region& memory, int other) {
  if (memory.gpu == nullptr) {
    return {mpi::transport::host, "MPI is given the pointer to host memory."};
  }
  if (ranks.cuda_aware) {
    return {mpi::transport::cuda_aware, "MPI is CUDA-aware, and is given the device pointer."};
  }
  if (memory.bytes <= limits::small_message) {
    return {mpi::transport::host_staged, "A small message goes through the host in one piece."};
  }
  obstacle found = ranks.own_obstacle(memory, other);
  if (found == obstacle::none) {
    const bool not_worth_it =
        ranks[other].time_sliced && memory.bytes < limits::time_sliced_ipc_from;
    found = not_worth_it ? obstacle::time_sliced : ranks[other].last_obstacle.load();
  }
  if (found == obstacle::none || found == obstacle::untried) {
    return {mpi::transport::ipc, format("The data stays on the GPUs: %s.", to_string(found))};
  }
  return {mpi::transport::host_staged,
          format("The data goes through the host in a pipeline: %s.", to_string(found))};
}

[[nodiscard, gnu::cold, gnu::noinline]] inline mpi::route explain_message(group& ranks,
                                                                          const memory_ref& given,
                                                                          int other) try {
  ranks.require_rank(other, "other side");
  return route_to(ranks, locate(given, "operand", nullptr), other);
} catch (const error&) {
  rethrow_from("explaining a message of %zu bytes", given.bytes);
}

/// Takes all ranks to have memory like this one's. Of a ring, it tells the hop to the next rank.
[[nodiscard, gnu::cold, gnu::noinline]] inline mpi::route explain_collective(
    group& ranks, mpi::collective what, const memory_ref& given) try {
  const region dst = locate(given, "operand", nullptr);
  const bool reduces = what == mpi::collective::all_reduce;
  const bool small = is_small(what, dst.bytes, ranks.size);
  const char* const not_on_gpu = reduces && !small ? reducer{}.prepare(dst, dst) : "";
  const capabilities all{native_collective::passes_pointer(ranks, what, dst),
                         not_on_gpu == nullptr};

  if (!is_native(what, dst.bytes, ranks.size, all)) {
    if (ranks.any_time_sliced && is_too_small_for_time_slicing(what, dst.bytes, ranks.size)) {
      return {mpi::transport::host_staged,
              "Ranks take turns on one GPU, so a collective of this size is MPI's own, on a copy "
              "in host memory."};
    }
    const std::size_t parts =
        what == mpi::collective::broadcast ? 1 : static_cast<std::size_t>(ranks.size);
    mpi::route hop =
        route_to(ranks, dst.part(0, ceil_div(dst.bytes, parts)), (ranks.rank + 1) % ranks.size);
    hop.reason.insert(0, reduces ? "The ranks form a ring, and their GPUs do the arithmetic. "
                                 : "The ranks form a ring. ");
    return hop;
  }
  if (all.passes_pointer) {
    return route_to(ranks, dst, ranks.rank);
  }
  return {mpi::transport::host_staged,
          small ? "A small collective is MPI's own, on a copy in host memory."
                : format("The host does the arithmetic, which is slow: %s.", not_on_gpu)};
} catch (const error&) {
  rethrow_from("explaining %s of %zu bytes", to_string(what), given.bytes);
}

}  // namespace gpuferry::detail::mpi_impl
