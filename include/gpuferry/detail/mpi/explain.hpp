#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include <gpuferry/detail/mpi/dispatch.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Takes the other rank's memory to be like this one's.
[[nodiscard]] inline mpi::route route_to(group& ranks, const region& memory, int other) {
  if (memory.gpu == nullptr) {
    return {mpi::transport::host, "MPI is given the pointer to host memory."};
  }
  if (ranks.always_passes(memory)) {
    return {mpi::transport::cuda_aware,
            "MPI is given the device pointer: the options force it to be CUDA-aware."};
  }
  obstacle found = ranks.own_obstacle(memory, other);
  if (memory.bytes <= limits::small_message && !ranks.passes(memory, other, obstacle::none)) {
    return {mpi::transport::host_staged, "A small message goes through the host in one piece."};
  }
  if (found == obstacle::none) {
    const bool not_worth_it =
        ranks[other].time_sliced && memory.bytes < limits::time_sliced_ipc_from;
    found = not_worth_it ? obstacle::time_sliced : ranks[other].last_obstacle.load();
  }
  if (found == obstacle::none || found == obstacle::untried) {
    const bool mapped =
        other == ranks.rank || (memory.is_plain_buffer() && memory.bytes >= limits::mapped_from);
    if (mapped || !ranks.can_pass(memory)) {
      return {mpi::transport::ipc, format("The data stays on the GPUs: %s.", to_string(found))};
    }
    found = obstacle::left_to_mpi;
  }
  if (ranks.passes(memory, other, found)) {
    return {mpi::transport::cuda_aware,
            format("MPI is CUDA-aware, and is given the device pointer: %s.", to_string(found))};
  }
  mpi::route staged{mpi::transport::host_staged,
                    format("The data goes through the host in a pipeline: %s", to_string(found))};
  if (found == obstacle::other_machine) {
    staged.reason += ranks.cuda_aware
                         ? ", and MPI is given only memory from cudaMalloc or a plain buffer"
                         : ", and MPI is not CUDA-aware";
  }
  staged.reason += '.';
  return staged;
}

/// A ring is as slow as its slowest hop, so this gives the transport of that one.
[[nodiscard]] inline mpi::route route_round_ring(group& ranks, const region& part) {
  const int next = (ranks.rank + 1) % ranks.size;
  mpi::route slowest = route_to(ranks, part, next);
  if (mpi::route in = route_to(ranks, part, (ranks.rank + ranks.size - 1) % ranks.size);
      in.transport == mpi::transport::host_staged && slowest.transport != in.transport) {
    slowest = std::move(in);
  }
  int between_machines = 0;
  int ipc_off = 0;
  for (int from = 0; from < ranks.size; ++from) {
    const int to = (from + 1) % ranks.size;
    between_machines += ranks.share_machine(from, to) ? 0 : 1;
    ipc_off += ranks[from].allows_ipc && ranks[to].allows_ipc ? 0 : 1;
  }
  const bool tells_all = between_machines == ranks.size ||
                         (between_machines == 0 && (ipc_off == 0 || ipc_off == ranks.size));
  if (tells_all || ranks.always_passes(part)) {
    return slowest;
  }
  const bool passes = ranks.can_pass(part);
  return {passes && slowest.transport != mpi::transport::host_staged ? mpi::transport::cuda_aware
                                                                     : mpi::transport::host_staged,
          format("%d of its %d hops %s, as %s. To rank %d: %s",
                 between_machines != 0 ? between_machines : ipc_off, ranks.size,
                 passes ? "give MPI the device pointer" : "go through the host",
                 to_string(between_machines != 0 ? obstacle::other_machine : obstacle::turned_off),
                 next, route_to(ranks, part, next).reason.c_str())};
}

[[nodiscard, gnu::cold, gnu::noinline]] inline mpi::route explain_message(group& ranks,
                                                                          const memory_ref& given,
                                                                          int other) try {
  ranks.require_rank(other, "other side");
  return route_to(ranks, locate(given, "operand", nullptr), other);
} catch (const error&) {
  rethrow_from("explaining a message of %zu bytes", given.bytes);
}

/// Takes all ranks to have memory like this one's.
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
              "Ranks take turns on one time-sliced GPU, so a collective of this size is MPI's own, "
              "on a copy in host memory."};
    }
    const std::size_t parts =
        what == mpi::collective::broadcast ? 1 : static_cast<std::size_t>(ranks.size);
    mpi::route ring = route_round_ring(ranks, dst.part(0, ceil_div(dst.bytes, parts)));
    ring.reason.insert(0, reduces ? "The ranks form a ring, and their GPUs do the arithmetic. "
                                  : "The ranks form a ring. ");
    return ring;
  }
  if (dst.gpu == nullptr) {
    return route_to(ranks, dst, ranks.rank);
  }
  if (all.passes_pointer) {
    return {mpi::transport::cuda_aware,
            "MPI is CUDA-aware, and its own collective is given the device pointer."};
  }
  return {mpi::transport::host_staged,
          small ? "A small collective is MPI's own, on a copy in host memory."
                : format("The host does the arithmetic, which is slow: %s.", not_on_gpu)};
} catch (const error&) {
  rethrow_from("explaining %s of %zu bytes", to_string(what), given.bytes);
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
