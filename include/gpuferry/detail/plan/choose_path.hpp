#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include <gpuferry/detail/api/pieces.hpp>
#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/plan/sentences.hpp>
#include <gpuferry/detail/topology/links.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// All that the choice of a path depends on, beside the operands.
struct plan_inputs {
  copy_options options;
  bool capturing = false;
  link_status link = link_status::unknown;  ///< Between two GPUs.
  bool stream_is_idle = false;              ///< Only found out for a large snapshot.
  bool gpu_reaches_pageable = false;
  bool can_stage = true;          ///< Staging, and workers if needed, can be had.
  std::size_t staging_bytes = 0;  ///< How much the stream has, if that has turned out to matter.
  bool long_backlog = false;      ///< The workers are far behind on the stream.
  const layout_stats* scattered = nullptr;
  const char* kernel_obstacle = nullptr;    ///< Why no kernel can run, as a sentence.
  const char* striping_obstacle = nullptr;  ///< Why helpers cannot be used, as a clause.
  bool driver_may_stage = false;            ///< See the function of that name.
  per_path<double> measured{};              ///< By calibration, for this pair and size.
  bool one_cpu = false;                     ///< Workers would only take turns with the caller.
  bool setup_costs_more = false;  ///< There is no staging yet, and too little to repay it.
  bool has_batch_call = false;    ///< The stream takes cuMemcpyBatchAsync.
  bool can_have_scratch = true;
  bool kernels_by_settings = false;  ///< The settings chose `options.kernels`, and not the call.
  bool link_is_slow = false;         ///< See the function of that name.
  bool relay_is_quicker = false;     ///< Likewise.
  bool coherent = false;             ///< The GPU uses the host's page tables.
  int host_sharers = 1;  ///< GPUs on one link to the host; only found out if the host is quicker.

  /// Whether the copy is to go as a kernel, past the copies that wait for the copy engine.
  [[nodiscard]] bool overtakes() const noexcept {
    return options.priority == priority::urgent && options.kernels != kernels::never &&
           kernel_obstacle == nullptr;
  }
};

/// The code in exec/ that enqueues a copy. A `path` says where the bytes go; this says what moves
/// them, and one path may have several executors.
enum class executor {
  driver_copy,      ///< cuMemcpyAsync, or the layout's own calls or kernels.
  peer_copy,        ///< cuMemcpyPeerAsync.
  worker_pipeline,  ///< Worker threads and the GPU share pinned slots.
  gpu_pipeline,  ///< Stripes between GPUs: through the host, through relays, or on several routes.
  snapshot,      ///< The calling thread reads the source into staging, ahead of the stream.
  captured_staging,    ///< Host functions of a graph move the host's side to or from staging.
  captured_host_copy,  ///< Host to host, by a host function of a graph.
  repack,              ///< From a GPU to staging, where a host function reorders the elements.
  pageable_bounce,     ///< GPU to GPU through pageable memory, on the calling thread.
  host_copy,           ///< Host to host, after synchronizing the stream.
  async_host_copy,     ///< Host to host by the worker threads, in stream order.
};

/// How one copy will be done.
struct copy_plan {
  gpuferry::path path = gpuferry::path::automatic;
  detail::executor executor = detail::executor::driver_copy;
  const char* reason = "";
  bool blocks_caller = false;
  bool drain_first = false;   ///< The driver may read pageable memory ahead of the stream.
  bool drain_after = false;   ///< The memory is the caller's again only once the stream is empty.
  chunk_plan chunking{0, 1};  ///< For the executors that need staging.
  bool staging_is_short = false;
  bool uses_kernel = false;
  const char* remark = "";
  bool uses_scratch =
      false;  ///< The kernel works on device scratch, and the copy engine crosses the link.
  std::size_t reordered_copies =
      0;  ///< Unless 0, boxes go in the driver's order, in so many copies.

  [[nodiscard]] bool needs_staging() const noexcept { return chunking.total != 0; }
  /// Whether its routes still have to be chosen from the machine's topology.
  [[nodiscard]] bool needs_schedule() const noexcept {
    return path == gpuferry::path::relay || path == gpuferry::path::multipath;
  }

  [[nodiscard]] bool needs_workers() const noexcept {
    return executor == executor::worker_pipeline || executor == executor::async_host_copy;
  }

  /// Whether the CPU packs or unpacks the host's side.
  [[nodiscard]] bool stages_host_side() const noexcept {
    return executor == executor::worker_pipeline || executor == executor::snapshot ||
           executor == executor::captured_staging;
  }

  void cut(const chunk_plan& best, const plan_inputs& inputs) noexcept {
    staging_is_short = inputs.staging_bytes != 0 && inputs.staging_bytes < best.slot_bytes();
    chunking = staging_is_short ? best.within(inputs.staging_bytes) : best;
    if (inputs.long_backlog && executor == executor::worker_pipeline) {
      chunking = chunking.in_fewer_chunks(tuning::chunks_behind_backlog, inputs.staging_bytes);
    }
  }

  [[nodiscard]] gpuferry::engine engine() const noexcept {
    if (stages_host_side() || executor == executor::async_host_copy ||
        executor == executor::host_copy || executor == executor::captured_host_copy ||
        executor == executor::repack) {
      return gpuferry::engine::workers;
    }
    return uses_kernel ? gpuferry::engine::kernel : gpuferry::engine::copy_engine;
  }
};

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_unavailable_path(path forced,
                                                                          const char* why) {
  throw_invalid_argument("path::%s cannot be taken: %s", to_string(forced), why);
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_no_staging_for_graph() {
  throw out_of_memory{
      "no pinned staging memory is left for a graph to hold; raise GPUFERRY_PINNED_BUDGET, or "
      "destroy graphs that are no longer needed"};
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_temporary_in_graph() {
  throw_invalid_argument(
      "a graph keeps addresses, so it cannot copy a temporary container; name the container");
}

[[nodiscard]] inline chunk_plan chunking_for(std::size_t bytes,
                                             const tuning::pipeline& tuned) noexcept {
  const std::size_t chunk =
      std::clamp(std::bit_floor(bytes / tuned.chunks), tuned.smallest_chunk, tuned.largest_chunk);
  return {bytes, chunk, std::min(tuned.staging / chunk, tuned.max_slots)};
}

[[nodiscard]] inline chunk_plan chunking_between_gpus(std::size_t bytes) noexcept {
  return chunking_for(bytes, bytes < tuning::short_between_gpus.staging ? tuning::short_between_gpus
                                                                        : tuning::between_gpus);
}

/// Whether to leave a direct link for a way through the host that is `speedup` times as quick for
/// one copy. When all the GPUs on a link to the host copy, each gets only its share of that. Nobody
/// knows whether they will, and at the square root of their number either mistake costs the same.
[[nodiscard]] constexpr bool outweighs_sharing(double speedup, int host_sharers) noexcept {
  return speedup * speedup > host_sharers;
}

/// Whether a copy of this size is quicker through the host, by more than noise. The pipeline's last
/// chunk crosses the two host links one after the other.
[[nodiscard]] inline bool link_is_slow(const link_rates& rates, int host_sharers,
                                       std::size_t bytes) noexcept {
  constexpr double margin = 0.95;
  if (rates.direct == 0 || !outweighs_sharing(rates.through_host / rates.direct, host_sharers)) {
    return false;
  }
  const std::size_t last_chunk = std::min(bytes, chunking_between_gpus(bytes).chunk);
  return tuning::seconds_to_start_two_hops +
             static_cast<double>(bytes + last_chunk) / rates.through_host <
         margin * static_cast<double>(bytes) / rates.direct;
}

/// The same for a relay round a link that is slower than the way through the host. Its two hops are
/// taken to have the rate that the link should have.
[[nodiscard]] inline bool relay_is_quicker(const link_rates& rates, double nominal,
                                           std::size_t bytes) noexcept {
  const std::size_t last_chunk = std::min(bytes, tuning::smallest_stripe_chunk);
  return tuning::seconds_to_start_two_hops +
             static_cast<double>(bytes + last_chunk) / std::max(nominal, rates.through_host) <
         static_cast<double>(bytes) / rates.direct;
}

[[nodiscard, gnu::noinline]] inline copy_plan plan_through_host(const operand& src,
                                                                const plan_inputs& inputs) {
  if (inputs.can_stage) {
    copy_plan staged{
        path::host_staged, executor::gpu_pipeline,
        inputs.options.path == path::automatic ? reason::through_host : reason::forced};
    staged.cut(chunking_between_gpus(src.bytes), inputs);
    return staged;
  }
  if (inputs.capturing) {
    throw_no_staging_for_graph();
  }
  return {path::host_staged, executor::pageable_bounce, reason::through_pageable, true};
}

[[nodiscard, gnu::noinline]] inline copy_plan plan_forced_stripes(const operand& dst,
                                                                  const operand& src,
                                                                  const plan_inputs& inputs) {
  const path forced = inputs.options.path;
  const bool two_gpus = dst.on_device() && src.on_device() && dst.device != src.device;
  if (dst.imported() || src.imported()) {
    throw_unavailable_path(forced, to_string(link_status::imported));
  }
  const bool pinned_and_gpu = (dst.on_device() && src.kind == memory_kind::pinned) ||
                              (src.on_device() && dst.kind == memory_kind::pinned);
  if (!two_gpus && !(forced == path::multipath && pinned_and_gpu)) {
    throw_unavailable_path(forced, forced == path::relay
                                       ? "the operands are not on two different GPUs"
                                       : "it joins two GPUs, or pinned memory and a GPU");
  }
  if (inputs.striping_obstacle != nullptr) {
    throw_unavailable_path(forced, inputs.striping_obstacle);
  }
  return {forced, executor::gpu_pipeline, reason::forced};
}

/// The available path that calibration found quicker than `usual` by more than noise, or `usual`.
/// A path that could not be measured then has not lost.
[[nodiscard]] inline path quickest(path usual, const per_path<bool>& available,
                                   const per_path<double>& seconds) noexcept {
  constexpr double margin = 0.95;
  path best = usual;
  double to_beat = margin * seconds[usual];
  for (const path other : calibrated_paths) {
    if (available[other] && seconds[other] > 0 && seconds[other] < to_beat) {
      best = other;
      to_beat = seconds[other];
    }
  }
  return best;
}

/// The automatic choice between two different GPUs.
[[nodiscard]] inline copy_plan plan_across_gpus(const operand& src, const plan_inputs& inputs) {
  const bool flat = inputs.scattered == nullptr;
  per_path<bool> available;
  available[path::peer] = is_direct(inputs.link);
  available[path::uva] = flat && inputs.driver_may_stage && !inputs.capturing &&
                         !(inputs.overtakes() && inputs.can_stage);
  available[path::host_staged] = inputs.can_stage;
  available[path::relay] = inputs.striping_obstacle == nullptr;

  path usual = path::host_staged;
  const bool relays =
      available[path::relay] &&
      (available[path::peer] ? inputs.relay_is_quicker : src.bytes >= tuning::relay_from);
  if (available[path::peer] && !relays && !(inputs.link_is_slow && inputs.can_stage)) {
    usual = path::peer;
  } else if (relays) {
    usual = path::relay;
  } else if (available[path::uva] && src.bytes < tuning::staged_peer_from) {
    usual = path::uva;
  }
  if (const double by_host = inputs.measured[path::host_staged];
      available[path::peer] && by_host > 0 &&
      !outweighs_sharing(inputs.measured[path::peer] / by_host, inputs.host_sharers)) {
    available[path::host_staged] = false;
  }
  const path chosen = quickest(usual, available, inputs.measured);

  copy_plan made{path::peer, executor::peer_copy, reason::direct_link};
  if (chosen == path::host_staged) {
    made = plan_through_host(src, inputs);
  } else if (chosen == path::relay) {
    made = {path::relay, executor::gpu_pipeline, reason::relayed};
  } else if (chosen == path::uva) {
    // CUDA does not say whether a copy that it stages returns early.
    made = {path::host_staged, executor::peer_copy, reason::driver_through_host, true};
  } else if (inputs.capturing) {
    made = {path::uva, executor::driver_copy, reason::captured_link};
  }
  made.remark = chosen != usual ? remark::calibrated : "";
  return made;
}

[[nodiscard]] constexpr copy_plan plan_local() noexcept {
  return {path::local, executor::driver_copy, reason::one_gpu};
}

[[nodiscard, gnu::noinline]] inline copy_plan plan_between_gpus(const operand& dst,
                                                                const operand& src,
                                                                const plan_inputs& inputs) {
  const path forced = inputs.options.path;
  const bool one_gpu = dst.device == src.device;
  const bool direct = one_gpu || is_direct(inputs.link);
  const bool over_mapping = one_gpu && (dst.over_link() || src.over_link());

  if (over_mapping && (forced == path::automatic || forced == path::peer)) {
    return {path::peer, executor::driver_copy, reason::imported_link};
  }
  if (forced == path::local || (forced == path::automatic && one_gpu)) {
    if (!one_gpu || over_mapping) {
      throw_unavailable_path(forced, "the operands are on different GPUs");
    }
    return plan_local();
  }
  if (forced == path::uva) {
    if (inputs.link == link_status::corrupt || inputs.link == link_status::pool_corrupt ||
        inputs.link == link_status::not_granted || inputs.link == link_status::imported) {
      throw_unavailable_path(forced, to_string(inputs.link));
    }
    // CUDA does not say whether a copy that it stages returns early.
    return {path::uva, executor::driver_copy, reason::forced, !direct && !inputs.capturing};
  }
  if (forced == path::peer) {
    if (!direct || inputs.capturing) {
      throw_unavailable_path(
          forced, direct ? "CUDA cannot capture its peer call; path::uva uses the same link"
                         : to_string(inputs.link));
    }
    return {path::peer, executor::peer_copy, reason::forced};
  }
  return forced == path::automatic ? plan_across_gpus(src, inputs) : plan_through_host(src, inputs);
}

/// Whether so many copies by the driver take longer than the CPU would to pack the pieces.
[[nodiscard]] inline bool calls_dominate(std::size_t copies, const layout_stats& stats,
                                         std::size_t bytes) noexcept {
  return copies >= tuning::pinned_packed_from &&
         copies > (bytes + stats.pieces * tuning::bytes_like_a_row) / tuning::bytes_like_a_call;
}

/// The same for a transfer's pieces in the order given.
[[nodiscard]] inline bool calls_dominate(const operand& src, const plan_inputs& inputs) noexcept {
  return inputs.scattered != nullptr &&
         calls_dominate(inputs.scattered->driver_copies, *inputs.scattered, src.bytes);
}

[[nodiscard]] inline bool returns_early(const operand& dst, const operand& src,
                                        const plan_inputs& inputs) noexcept {
  return inputs.options.pageable == pageable::async && !dst.temporary && !src.temporary;
}

[[nodiscard, gnu::noinline]] inline copy_plan plan_on_host(const operand& dst, const operand& src,
                                                           const plan_inputs& inputs) {
  if (inputs.options.path != path::automatic && inputs.options.path != path::local) {
    throw_unavailable_path(inputs.options.path, "both operands are host memory");
  }
  if (inputs.capturing) {
    return calls_dominate(src, inputs)
               ? copy_plan{path::local, executor::captured_host_copy, reason::captured_packing}
               : copy_plan{path::local, executor::driver_copy, reason::captured_host_to_host};
  }
  if (returns_early(dst, src, inputs) && inputs.can_stage) {
    copy_plan later{path::local, executor::async_host_copy, reason::host_to_host_later};
    later.chunking = chunk_plan::whole(1);  // Only the chunk's counters are used.
    return later;
  }
  return {path::local, executor::host_copy, reason::host_to_host, true, true};
}

[[nodiscard, gnu::noinline]] inline copy_plan plan_workers(const operand& src,
                                                           const plan_inputs& inputs,
                                                           bool blocks_caller) noexcept {
  copy_plan staged{path::host_staged, executor::worker_pipeline, reason::workers, blocks_caller};
  staged.cut(chunking_for(src.bytes, src.on_host() ? tuning::upload : tuning::download), inputs);
  return staged;
}

/// Whether pageable pieces are small enough for the driver's batch call to upload them quickly.
[[nodiscard]] inline bool is_small_upload(std::size_t bytes, const layout_stats& stats) noexcept {
  return !stats.rows && bytes / stats.pieces <= tuning::small_upload_piece;
}

/// Whether the workers beat the driver's own staging of pageable memory.
[[nodiscard]] inline bool workers_are_quicker(const operand& src, const layout_stats* stats,
                                              bool one_cpu) noexcept {
  const bool up = src.on_host();
  if (!one_cpu && src.bytes >= (up ? tuning::staged_upload_from : tuning::staged_download_from)) {
    return true;
  }
  if (stats == nullptr) {
    return false;
  }
  const std::size_t max_uploads = is_small_upload(src.bytes, *stats)
                                      ? tuning::packed_small_uploads_from
                                      : tuning::packed_upload_from;
  const bool whole_lines = up && stats->word == 16 && src.bytes / stats->pieces >= 64;
  return stats->driver_copies >= (up ? max_uploads : tuning::packed_download_from) ||
         stats->pieces >=
             (whole_lines ? tuning::packed_whole_lines_from : tuning::packed_rows_from) ||
         (stats->pieces >= tuning::packed_upload_from && src.bytes >= tuning::packed_bytes_from);
}

[[nodiscard]] inline copy_plan plan_captured_staging(const operand& src, const plan_inputs& inputs,
                                                     sentence why) noexcept {
  copy_plan staged{path::host_staged, executor::captured_staging, why};
  staged.cut({src.bytes, tuning::staged_piece}, inputs);
  return staged;
}

[[nodiscard, gnu::cold, gnu::noinline]] inline copy_plan plan_captured_pageable(
    const operand& src, const plan_inputs& inputs) {
  const path forced = inputs.options.path;
  const bool by_driver = !src.on_host() || inputs.options.pageable == pageable::snapshot;
  if (by_driver && forced != path::uva && inputs.can_stage && calls_dominate(src, inputs)) {
    return plan_captured_staging(src, inputs, reason::captured_packing);
  }
  if (forced == (by_driver ? path::host_staged : path::uva)) {
    throw_unavailable_path(forced,
                           by_driver ? "a graph cannot replay the worker threads; use pinned memory"
                                     : "the driver would read the pageable source when the graph "
                                       "is launched; pageable::snapshot allows that");
  }
  if (by_driver) {
    return {path::uva, executor::driver_copy,
            src.on_host() ? reason::captured_snapshot : reason::captured_download};
  }
  if (!inputs.can_stage) {
    throw_no_staging_for_graph();
  }
  return plan_captured_staging(src, inputs, reason::captured_upload);
}

/// Whether the driver may still be using the pageable memory when its call returns. One that has to
/// stage it is done with it, and a wait would cost 15%.
[[nodiscard]] inline bool may_outlast_call(const operand& dst, const operand& src,
                                           const plan_inputs& inputs) noexcept {
  return dst.kind == memory_kind::partly_pinned || src.kind == memory_kind::partly_pinned ||
         inputs.gpu_reaches_pageable || !(dst.on_device() || src.on_device());
}

[[nodiscard]] inline bool takes_snapshot(const operand& dst, const operand& src,
                                         const plan_inputs& inputs) noexcept {
  return inputs.options.pageable == pageable::snapshot && src.is_pageable() && !dst.on_host() &&
         !inputs.capturing;
}

[[nodiscard]] inline bool driver_takes_snapshot(const operand& dst, const operand& src,
                                                const plan_inputs& inputs) noexcept {
  return inputs.options.path == path::uva ||
         (inputs.options.path == path::automatic && src.bytes <= tuning::snapshot_by_driver_to &&
          inputs.scattered == nullptr && !inputs.overtakes() &&
          !may_outlast_call(dst, src, inputs));
}

[[nodiscard]] inline sentence why_driver_stages(const operand& src,
                                                const plan_inputs& inputs) noexcept {
  if (inputs.options.path == path::uva) {
    return reason::forced_pageable;
  }
  if (inputs.setup_costs_more && workers_are_quicker(src, nullptr, false)) {
    return reason::before_setup;
  }
  return inputs.one_cpu ? reason::one_cpu : reason::small_pageable;
}

[[nodiscard]] inline copy_plan plan_pageable(const operand& dst, const operand& src,
                                             const plan_inputs& inputs) {
  if (inputs.capturing) {
    return plan_captured_pageable(src, inputs);
  }
  const path forced = inputs.options.path;
  const bool outlasts = may_outlast_call(dst, src, inputs);
  if (takes_snapshot(dst, src, inputs)) {
    if (driver_takes_snapshot(dst, src, inputs)) {
      return {path::uva,
              executor::driver_copy,
              reason::driver_snapshot,
              outlasts || src.bytes > tuning::snapshot_by_driver_to,
              false,
              outlasts};
    }
    if (!inputs.stream_is_idle && inputs.can_stage) {
      copy_plan staged{path::host_staged, executor::snapshot, reason::snapshot};
      staged.chunking = chunk_plan::whole(1);  // It borrows more as it goes.
      return staged;
    }
  }
  const bool partly_pinned = (src.on_host() ? src : dst).kind == memory_kind::partly_pinned;
  const bool early = returns_early(dst, src, inputs);
  if (inputs.coherent && forced == path::automatic && !partly_pinned &&
      (dst.on_device() || src.on_device()) && !inputs.overtakes() &&
      src.bytes / (inputs.scattered != nullptr ? inputs.scattered->pieces : 1) >=
          tuning::coherent_piece_from) {
    return {path::uva, executor::driver_copy, reason::coherent, !early, false, !early};
  }
  const bool wants_staging =
      forced == path::host_staged ||
      (forced == path::automatic &&
       (early || partly_pinned || inputs.overtakes() ||
        (!inputs.setup_costs_more && workers_are_quicker(src, inputs.scattered, inputs.one_cpu))));
  if (wants_staging && inputs.can_stage) {
    return plan_workers(src, inputs, !early);
  }
  if (forced == path::host_staged) {
    throw_unavailable_path(forced, "no pinned staging memory or worker thread is available");
  }
  const sentence why = wants_staging ? reason::no_staging : why_driver_stages(src, inputs);
  // The driver keeps stream order only where it reads a GPU's own memory.
  return {path::uva, executor::driver_copy, why, true, !src.on_device(), outlasts};
}

inline void require_valid(const copy_options& options) {
  if (options.path < path::automatic || options.path > path::multipath) {
    throw_invalid_argument("%d is not a gpuferry::path", static_cast<int>(options.path));
  }
  if (options.pageable < pageable::blocking || options.pageable > pageable::snapshot) {
    throw_invalid_argument("%d is not a gpuferry::pageable", static_cast<int>(options.pageable));
  }
  if (options.priority < priority::background || options.priority > priority::urgent) {
    throw_invalid_argument("%d is not a gpuferry::priority", static_cast<int>(options.priority));
  }
}

/// Chooses how to copy. A pure function: it calls nothing in CUDA and changes nothing.
[[nodiscard]] inline copy_plan make_plan(const operand& dst, const operand& src,
                                         const plan_inputs& inputs) {
  const path forced = inputs.options.path;
  const bool temporary = dst.temporary || src.temporary;
  require_valid(inputs.options);
  if (temporary && inputs.capturing) {
    throw_temporary_in_graph();
  }
  copy_plan chosen{path::uva, executor::driver_copy, reason::mapped};
  if (forced == path::relay || forced == path::multipath) {
    chosen = plan_forced_stripes(dst, src, inputs);
  } else if (dst.on_device() && src.on_device()) {
    const bool plain_local =
        forced == path::automatic && dst.device == src.device && !dst.imported() && !src.imported();
    chosen = plain_local ? plan_local() : plan_between_gpus(dst, src, inputs);
  } else if (dst.on_host() && src.on_host()) {
    return plan_on_host(dst, src, inputs);
  } else if (forced == path::local || forced == path::peer) {
    throw_unavailable_path(forced, "both operands must be a GPU's own memory");
  } else if (dst.is_pageable() || src.is_pageable()) {
    chosen = plan_pageable(dst, src, inputs);
    chosen.drain_after = chosen.drain_after || (dst.temporary && !dst.on_host());
    return chosen;
  } else if (forced == path::host_staged) {
    throw_unavailable_path(forced, "pinned and managed memory need no staging");
  }
  chosen.drain_after = temporary;
  chosen.blocks_caller = chosen.blocks_caller || temporary;
  return chosen;
}

}  // namespace GPUFERRY_NAMESPACE::detail
