#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include <gpuferry/detail/host/chunking.hpp>
#include <gpuferry/detail/message.hpp>
#include <gpuferry/detail/planning/link_verdict.hpp>
#include <gpuferry/detail/planning/measurements.hpp>
#include <gpuferry/detail/planning/operand.hpp>
#include <gpuferry/detail/planning/scatter.hpp>
#include <gpuferry/detail/tuning.hpp>
#include <gpuferry/options.hpp>

namespace gpuferry::detail {

/// All that the choice of a path depends on, beside the operands.
struct situation {
  copy_options options;
  bool capturing = false;
  link_verdict link = link_verdict::unknown;  ///< Between two GPUs.
  bool async_copy_pending = false;            ///< On the pageable operand's memory.
  bool gpu_reaches_pageable = false;
  bool can_stage = true;  ///< A ring, and workers if needed, can be had.
  const scatter* scattered = nullptr;
  const char* kernel_obstacle = nullptr;    ///< Why no kernel can run, as a sentence.
  const char* striping_obstacle = nullptr;  ///< Why helpers cannot be used, as a clause.
  bool driver_may_stage = false;            ///< No link can be in its way, and the memory is plain.
  measurements::times measured{};           ///< By calibration, for this pair and size.
};

enum class executor {
  driver,           ///< One copy call, with its addresses resolved by the driver.
  peer_call,        ///< cuMemcpyPeerAsync.
  staged_pageable,  ///< Workers and the copy engine share a ring.
  staged_peer,      ///< Two copy engines share a ring.
  striped,          ///< Over relays, or over several routes at once.
  bounce,           ///< GPU to GPU through pageable memory, on the calling thread.
  host_now,         ///< Host to host, once the stream has drained.
  host_later,       ///< Host to host by the workers, in stream order.
};

struct plan {
  gpuferry::path path;
  detail::executor executor;
  const char* reason;
  bool blocks_caller = false;
  bool drain_first = false;  ///< The driver may read pageable memory ahead of the stream.
  bool drain_after = false;  ///< The memory is the caller's again only once the stream is empty.
  chunking shape{0, 1};      ///< For the executors that need a ring.
  bool uses_kernel = false;
  const char* remark = "";

  [[nodiscard]] bool needs_ring() const noexcept { return shape.total != 0; }
  [[nodiscard]] bool needs_workers() const noexcept {
    return executor == executor::staged_pageable || executor == executor::host_later;
  }

  [[nodiscard]] gpuferry::engine engine() const noexcept {
    if (needs_workers() || executor == executor::host_now) {
      return gpuferry::engine::workers;
    }
    return uses_kernel ? gpuferry::engine::kernel : gpuferry::engine::copy_engine;
  }
};

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_path(path forced, const char* why) {
  refuse("path::%s cannot be taken: %s", to_string(forced), why);
}

[[nodiscard]] inline chunking shape_for(std::size_t bytes, const tuning::pipeline& tuned) noexcept {
  const std::size_t chunk =
      std::clamp(std::bit_floor(bytes / tuned.chunks), tuned.smallest_chunk, tuned.largest_chunk);
  return {bytes, chunk, std::min(tuned.ring / chunk, tuned.most_slots)};
}

[[nodiscard]] inline plan plan_through_host(const operand& src, const situation& now) {
  if (now.can_stage) {
    plan staged{path::host_staged, executor::staged_peer,
                now.options.path == path::automatic ? "The data goes through the host"
                                                    : "The path was forced"};
    staged.shape = shape_for(src.bytes, tuning::between_gpus);
    return staged;
  }
  if (now.capturing) {
    throw out_of_memory{
        "no pinned staging memory is left for a graph to hold; raise GPUFERRY_PINNED_BUDGET, or "
        "destroy graphs that are no longer needed"};
  }
  return {path::host_staged, executor::bounce,
          "No pinned staging memory is available (see GPUFERRY_PINNED_BUDGET), so the data goes "
          "slowly through pageable memory",
          true};
}

[[nodiscard, gnu::noinline]] inline plan plan_forced_stripes(const operand& dst, const operand& src,
                                                             const situation& now) {
  const path forced = now.options.path;
  const bool two_gpus = dst.on_device() && src.on_device() && dst.device != src.device;
  const bool pinned_and_gpu = (dst.on_device() && src.kind == memory_kind::pinned) ||
                              (src.on_device() && dst.kind == memory_kind::pinned);
  if (now.scattered != nullptr) {
    refuse_path(forced, "it takes only contiguous copies");
  }
  if (!two_gpus && !(forced == path::multipath && pinned_and_gpu)) {
    refuse_path(forced, forced == path::relay ? "the operands are not on two different GPUs"
                                              : "it joins two GPUs, or pinned memory and a GPU");
  }
  if (now.striping_obstacle != nullptr) {
    refuse_path(forced, now.striping_obstacle);
  }
  return {forced, executor::striped, "The path was forced"};
}

/// The available way that calibration found quicker than `usual` by more than noise, or `usual`.
/// A way that could not be measured then has not lost.
[[nodiscard]] inline way quickest(way usual, const std::array<bool, 4>& available,
                                  const measurements::times& seconds) noexcept {
  constexpr double margin = 0.95;
  way best = usual;
  double to_beat = margin * seconds[static_cast<std::size_t>(usual)];
  for (std::size_t other = 0; other < seconds.size(); ++other) {
    if (available[other] && seconds[other] > 0 && seconds[other] < to_beat) {
      best = static_cast<way>(other);
      to_beat = seconds[other];
    }
  }
  return best;
}

/// The automatic choice between two different GPUs.
[[nodiscard]] inline plan plan_across_gpus(const operand& src, const situation& now) {
  const bool flat = now.scattered == nullptr;
  const bool direct = is_direct(now.link);
  const bool may_relay = flat && now.striping_obstacle == nullptr;
  const bool may_leave_to_driver = flat && now.driver_may_stage && !now.capturing;

  way usual = way::host_staged;
  if (direct) {
    usual = way::peer;
  } else if (may_relay && src.bytes >= tuning::relay_from) {
    usual = way::relay;
  } else if (may_leave_to_driver && src.bytes < tuning::staged_peer_from) {
    usual = way::driver;
  }
  const way chosen = quickest(
      usual, {direct, flat && now.can_stage, may_leave_to_driver, may_relay}, now.measured);

  plan made{path::peer, executor::peer_call, "The GPUs have a direct link"};
  if (chosen == way::host_staged) {
    made = plan_through_host(src, now);
  } else if (chosen == way::relay) {
    made = {path::relay, executor::striped, "The data goes through a GPU with links to both"};
  } else if (chosen == way::driver) {
    // CUDA does not say whether a copy that it stages returns early.
    made = {path::host_staged, executor::peer_call, "The driver stages the data through the host",
            true};
  } else if (now.capturing) {
    made = {path::uva, executor::driver,
            "A graph cannot hold the peer call, and this one uses the same link"};
  }
  made.remark = chosen != usual ? " Calibration found that quickest." : "";
  return made;
}

[[nodiscard, gnu::noinline]] inline plan plan_between_gpus(const operand& dst, const operand& src,
                                                           const situation& now) {
  const path forced = now.options.path;
  const bool one_gpu = dst.device == src.device;
  const bool direct = one_gpu || is_direct(now.link);

  if (forced == path::local || (forced == path::automatic && one_gpu)) {
    if (!one_gpu) {
      refuse_path(forced, "the operands are on different GPUs");
    }
    return {path::local, executor::driver, "Both operands are on one GPU"};
  }
  if (forced == path::uva) {
    if (now.link == link_verdict::corrupt || now.link == link_verdict::pool_corrupt ||
        now.link == link_verdict::not_granted) {
      refuse_path(forced, to_string(now.link));
    }
    // CUDA does not say whether a copy that it stages returns early.
    return {path::uva, executor::driver, "The path was forced", !direct && !now.capturing};
  }
  if (forced == path::peer) {
    if (!direct || now.capturing) {
      refuse_path(forced, direct ? "CUDA cannot capture its peer call; path::uva uses the same link"
                                 : to_string(now.link));
    }
    return {path::peer, executor::peer_call, "The path was forced"};
  }
  return forced == path::automatic ? plan_across_gpus(src, now) : plan_through_host(src, now);
}

[[nodiscard]] inline bool returns_early(const operand& dst, const operand& src,
                                        const situation& now) noexcept {
  return now.options.pageable == pageable::async && !dst.temporary && !src.temporary;
}

[[nodiscard, gnu::noinline]] inline plan plan_on_host(const operand& dst, const operand& src,
                                                      const situation& now) {
  if (now.options.path != path::automatic && now.options.path != path::local) {
    refuse_path(now.options.path, "both operands are host memory");
  }
  if (now.capturing) {
    return {path::local, executor::driver, "A graph copies from host to host through the driver"};
  }
  if (returns_early(dst, src, now) && now.can_stage) {
    plan later{path::local, executor::host_later,
               "Worker threads copy from host to host when the stream gets there"};
    later.shape = chunking::whole(1);  // Only the ring's counters are used.
    return later;
  }
  return {path::local, executor::host_now, "The CPU copies from host to host", true};
}

[[nodiscard]] inline plan plan_workers(const operand& src, bool blocks_caller) noexcept {
  plan staged{path::host_staged, executor::staged_pageable,
              "Worker threads move the host's side through a pinned ring", blocks_caller};
  staged.shape = shape_for(src.bytes, src.on_host() ? tuning::upload : tuning::download);
  return staged;
}

/// Whether pageable pieces are small enough for the driver's batch call to upload them quickly.
[[nodiscard]] inline bool is_small_upload(std::size_t bytes, const scatter& shape) noexcept {
  return !shape.rows && bytes / shape.pieces <= tuning::small_upload_piece;
}

/// Whether the workers beat the driver's own staging of pageable memory.
[[nodiscard]] inline bool workers_are_quicker(const operand& src, const scatter* shape) noexcept {
  const bool up = src.on_host();
  if (src.bytes >= (up ? tuning::staged_upload_from : tuning::staged_download_from)) {
    return true;
  }
  if (shape == nullptr) {
    return false;
  }
  const std::size_t most_uploads = is_small_upload(src.bytes, *shape)
                                       ? tuning::packed_small_uploads_from
                                       : tuning::packed_upload_from;
  const bool whole_lines = up && shape->word == 16 && src.bytes / shape->pieces >= 64;
  return shape->driver_copies >= (up ? most_uploads : tuning::packed_download_from) ||
         shape->pieces >=
             (whole_lines ? tuning::packed_whole_lines_from : tuning::packed_rows_from) ||
         (shape->pieces >= tuning::packed_upload_from && src.bytes >= tuning::packed_bytes_from);
}

[[nodiscard]] inline plan plan_pageable(const operand& dst, const operand& src,
                                        const situation& now) {
  const path forced = now.options.path;
  const bool upload = src.on_host();
  const bool partly_pinned = (upload ? src : dst).kind == memory_kind::partly_pinned;
  const bool early = returns_early(dst, src, now);
  const bool needs_stream_order = early || now.async_copy_pending || partly_pinned;
  const bool large = workers_are_quicker(src, now.scattered);

  if (now.capturing) {
    if (forced == path::host_staged) {
      refuse_path(forced, "a graph cannot replay the worker threads; use pinned memory");
    }
    return {path::uva, executor::driver, "A graph reaches pageable memory through the driver"};
  }
  const bool wants_staging =
      forced == path::host_staged || (forced == path::automatic && (large || needs_stream_order));
  if (wants_staging && now.can_stage) {
    return plan_workers(src, !early);
  }
  if (forced == path::host_staged) {
    refuse_path(forced, "no pinned staging memory or worker thread is available");
  }
  const char* reason = "A small pageable copy is quickest through the driver's own staging";
  if (wants_staging) {
    reason =
        "No pinned staging memory or worker thread is available (see GPUFERRY_PINNED_BUDGET), so "
        "the driver stages the pageable memory slowly";
  } else if (forced == path::uva) {
    reason = "The path was forced, so the driver stages the pageable memory";
  }
  // A driver that has to stage pageable memory is done with it on return; a sync would cost 15%.
  const bool may_outlast_call =
      partly_pinned || now.gpu_reaches_pageable || !(upload ? dst : src).on_device();
  return {path::uva, executor::driver, reason, true, needs_stream_order, may_outlast_call};
}

/// Chooses how to copy. A pure function: it calls nothing in CUDA and changes nothing.
[[nodiscard]] inline plan make_plan(const operand& dst, const operand& src, const situation& now) {
  const path forced = now.options.path;
  const bool temporary = dst.temporary || src.temporary;
  if (forced < path::automatic || forced > path::multipath) {
    refuse("%d is not a gpuferry::path", static_cast<int>(forced));
  }
  if (temporary && now.capturing) {
    refuse("a graph keeps addresses, so it cannot copy a temporary container; name the container");
  }
  plan chosen{path::uva, executor::driver, "The GPU reaches pinned or managed memory directly"};
  if (forced == path::relay || forced == path::multipath) {
    chosen = plan_forced_stripes(dst, src, now);
  } else if (dst.on_device() && src.on_device()) {
    chosen = plan_between_gpus(dst, src, now);
  } else if (dst.on_host() && src.on_host()) {
    return plan_on_host(dst, src, now);
  } else if (forced == path::local || forced == path::peer) {
    refuse_path(forced, "only one operand is, or neither is, a GPU's own memory");
  } else if (dst.is_pageable() || src.is_pageable()) {
    return plan_pageable(dst, src, now);
  } else if (forced == path::host_staged) {
    refuse_path(forced, "pinned and managed memory need no staging");
  }
  chosen.drain_after = temporary;
  chosen.blocks_caller = chosen.blocks_caller || temporary;
  return chosen;
}

}  // namespace gpuferry::detail
