#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include <gpuferry/detail/mpi/dispatch.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// The library's own way, for device memory.
[[nodiscard]] inline mpi::route library_route_to(group& ranks, const region& memory, int other) {
  const auto shared = [&] {  // It pins the memory, as a send would.
    return ranks.can_stage_in_shared_memory(memory.bytes, other) &&
           ranks[ranks.rank].shared->pinned(*memory.gpu) != nullptr;
  };
  const auto host = [&] {
    return shared() ? "the host's shared memory, while that has room," : "the host";
  };
  if (memory.bytes <= limits::small_message) {
    return {mpi::transport::host_staged,
            format("A small message goes through %s in one piece.", host())};
  }
  obstacle found = ranks.own_obstacle(memory, other);
  if (found == obstacle::none) {
    const bool not_worth_it =
        ranks[other].time_sliced &&
        (memory.bytes < limits::time_sliced_ipc_from ||
         (memory.bytes < limits::time_sliced_bounce_from && !memory.can_be_mapped() && shared()));
    found = not_worth_it ? obstacle::time_sliced : ranks[other].last_obstacle.load();
  }
  if (found == obstacle::none || found == obstacle::untried) {
    return {mpi::transport::ipc, format("The data stays on the GPUs: %s.", to_string(found))};
  }
  return {mpi::transport::host_staged,
          format("The data goes through %s in a pipeline: %s.", host(), to_string(found))};
}

/// Takes the other rank's memory to be like this one's.
[[nodiscard]] inline mpi::route route_to(group& ranks, const region& memory, int other) {
  if (memory.gpu == nullptr) {
    return {mpi::transport::host, "MPI is given the pointer to host memory."};
  }
  if (ranks.always_passes(memory)) {
    return {mpi::transport::cuda_aware,
            "MPI is given the device pointer: the options force it to be CUDA-aware."};
  }
  mpi::route own = library_route_to(ranks, memory, other);
  const bool local = ranks.share_machine(ranks.rank, other);
  const bool mapped = local && ranks.allows_ipc && memory.can_be_mapped();
  const obstacle last = ranks.allows_ipc ? ranks[other].last_obstacle.load() : obstacle::turned_off;
  const bool unchecked = local && last != obstacle::none && last != obstacle::untried;
  if (!ranks.cuda_aware || other == ranks.rank || mapped || unchecked ||
      (local && memory.bytes < limits::timed_from)) {
    return own;
  }
  if (!ranks.can_pass(memory)) {
    own.reason += " MPI is CUDA-aware, but is not given pool, virtual or managed memory.";
    return own;
  }
  if (memory.bytes < limits::timed_from) {
    return {
        mpi::transport::cuda_aware,
        "MPI is CUDA-aware, and is given the device pointer of a small message between machines."};
  }
  preference known = ranks[other].verdicts[size_class_of(memory.bytes)];
  known = known != preference::undecided ? known : ranks[other].trials.verdict(memory.bytes);
  if (known == preference::mpi) {
    return {mpi::transport::cuda_aware,
            format("MPI is CUDA-aware, and is given the device pointer: %s.",
                   to_string(obstacle::left_to_mpi))};
  }
  own.reason += known == preference::library
                    ? " MPI is CUDA-aware, but was not found to be quicker."
                    : " MPI is CUDA-aware, so a few messages of this size are given to it, to time "
                      "both ways.";
  return own;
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
  return {slowest.transport == mpi::transport::cuda_aware ? slowest.transport
                                                          : mpi::transport::host_staged,
          format("%d of its %d hops go through the host%s, as %s. To rank %d: %s",
                 between_machines != 0 ? between_machines : ipc_off, ranks.size,
                 ranks.can_pass(part) ? " or are left to MPI" : "",
                 to_string(between_machines != 0 ? obstacle::other_machine : obstacle::turned_off),
                 next, route_to(ranks, part, next).reason.c_str())};
}

[[nodiscard, gnu::cold, gnu::noinline]] inline mpi::route route_of_message(
    group& ranks, const memory_ref& given, int other, float_format type,
    const copy_options& options) try {
  ranks.require_rank(other, "other side");
  require_fit_for_message(options);
  const region memory = locate(given, "operand", nullptr);
  mpi::route found = route_to(ranks, memory, other);
  if (options.compression != compression::none) {
    sentence obstacle = why_not_offered(ranks, memory, other, type, options);
    if (obstacle == nullptr && found.transport == mpi::transport::cuda_aware) {
      obstacle = declined::left_to_mpi;
    }
    found.compressed = obstacle == nullptr;
    found.reason += found.compressed ? " It is compressed, if it goes to a GPU." : obstacle;
  }
  found.advances_alone = ranks.why_no_thread == nullptr;
  if (!found.advances_alone) {
    found.reason +=
        format(" Requests advance only within gpuferry's calls: %s.", ranks.why_no_thread);
  }
  return found;
} catch (const error&) {
  rethrow_from("explaining a message of %zu bytes", given.bytes);
}

/// Takes all ranks to have memory like this one's.
[[nodiscard, gnu::cold, gnu::noinline]] inline mpi::route route_of_collective(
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
    if (what == mpi::collective::all_to_all) {
      ring.reason.insert(0,
                         "Each two ranks exchange a message. Between neighbours in rank order: ");
      return ring;
    }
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
