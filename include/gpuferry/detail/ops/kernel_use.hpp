#pragma once

#include <algorithm>
#include <cstddef>

#include <gpuferry/detail/ops/peer_link.hpp>
#include <gpuferry/detail/plan/choose_engine.hpp>

// Whether a copy's kernels can run, and on how many SMs.
namespace GPUFERRY_NAMESPACE::detail {

/// Where a copy's kernels would run.
struct kernel_sites {
  const cuda_context* writes_dst;
  const cuda_context* reads_src;
  bool through_host;  ///< Each of the two moves only its own GPU's side.
  bool has_direct_link = false;
  const cuda_context* described_in = nullptr;  ///< What `unreachable_by_kernels` is true of.
};

[[nodiscard]] inline const char* obstacle_in_memory(const operand& dst,
                                                    const operand& src) noexcept {
  if (dst.over_link() || src.over_link()) {
    return kernel_obstacle::imported;
  }
  return dst.unreachable_by_kernels || src.unreachable_by_kernels ? kernel_obstacle::other_address
                                                                  : nullptr;
}

/// Where a driver copy would only slow down, a kernel would fault. `described_in` may be null.
[[nodiscard, gnu::noinline]] inline bool kernel_reaches(const cuda_context& gpu,
                                                        const operand& side,
                                                        const cuda_context* described_in) {
  if (side.on_device()) {
    return (side.owner != nullptr && side.owner->context == &gpu) || is_mapped_in(gpu, side.data);
  }
  const bool foreign = side.kind == memory_kind::gpu_only ||
                       (side.kind == memory_kind::pinned && side.owner == nullptr);
  return !foreign || &gpu == described_in || is_mapped_in(gpu, side.data);
}

/// Loads the kernels, and returns null if they can run; otherwise a sentence that says why not.
[[nodiscard, gnu::noinline]] inline const char* find_kernel_obstacle(const operand& dst,
                                                                     const operand& src,
                                                                     const kernel_sites& sites,
                                                                     process_state& state) {
  const auto loads = [&](const cuda_context* gpu) { return state.kernels.of(*gpu).load(false); };
  if (!loads(sites.reads_src) || (sites.through_host && !loads(sites.writes_dst))) {
    return kernel_obstacle::not_loaded;
  }
  if (const char* const found = obstacle_in_memory(dst, src)) {
    return found;
  }
  if (dst.on_device() && src.on_device() && dst.device != src.device && !sites.through_host &&
      !(sites.has_direct_link && kernels_may_access_peer(dst, src, state))) {
    return kernel_obstacle::unverified;
  }
  const bool reaches = kernel_reaches(*sites.writes_dst, dst, sites.described_in) &&
                       kernel_reaches(*sites.reads_src, src, sites.described_in);
  return reaches ? nullptr : kernel_obstacle::unmapped;
}

/// What a layout gives a kernel to do.
struct kernel_load {
  std::size_t threads;          ///< The most that it could keep busy.
  std::size_t bytes_in_flight;  ///< In each of them.
};

/// Null `stats` stand for one range.
[[nodiscard, gnu::noinline]] inline kernel_load kernel_load_of(const layout_stats* stats,
                                                               std::size_t bytes,
                                                               std::size_t address_bits) noexcept {
  if (stats == nullptr) {
    return {ceil_div(bytes, kernel::tile::max_bytes) << kernel::range_arguments::group_log2,
            kernel::tile_loads * tiling::word_of({.word = widest_word(address_bits)})};
  }
  if (stats->rows) {
    return {bytes / stats->word, kernel::box_loads * stats->word};
  }
  const tiling cuts = tiling::of(*stats, bytes);
  const std::size_t tiles_for_each_id =
      stats->pieces_for_each_id * ceil_div(bytes / stats->pieces, cuts.tile_bytes);
  const bool waits_for_ids =
      tiles_for_each_id != 0 && tiles_for_each_id < tuning::tiles_sharing_ids;
  return {(stats->pieces + bytes / cuts.tile_bytes) << cuts.group_log2,
          (std::min(bytes / stats->pieces, cuts.tile_bytes) >> cuts.group_log2) /
              (waits_for_ids ? tuning::sms_for_unshared_ids : 1)};
}

/// 0 stands for all the SMs.
[[nodiscard]] inline unsigned within_settings(unsigned needed,
                                              const process_state& state) noexcept {
  const unsigned allowed = state.max_sms;
  return needed == 0 || allowed == 0 ? std::max(needed, allowed) : std::min(needed, allowed);
}

/// The most SMs for the copy's kernels, or 0 for all: what its link needs, within the settings.
[[nodiscard, gnu::noinline]] inline unsigned max_sms_for(const operand& dst, const operand& src,
                                                         const kernel_sites& sites,
                                                         const kernel_load& load,
                                                         process_state& state) {
  double link_rate = 0;
  if (sites.through_host || dst.on_host() || src.on_host()) {
    link_rate = std::max(host_link_rate(*sites.writes_dst), host_link_rate(*sites.reads_src));
  } else if (dst.on_device() && src.on_device() && dst.device != src.device) {
    const double nominal = state.peers.map()->links(src.device, dst.device).rate;
    link_rate = nominal > 0 ? nominal : tuning::coherent_link_rate;
  }
  return within_settings(sms_for_link(link_rate, load.bytes_in_flight), state);
}

}  // namespace GPUFERRY_NAMESPACE::detail
