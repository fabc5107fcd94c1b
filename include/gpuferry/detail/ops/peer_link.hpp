#pragma once

#include <algorithm>
#include <array>

#include <gpuferry/detail/process.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The library's own pools count as granted, because preparing a link grants them.
[[nodiscard]] inline peer_visibility visibility_once_prepared(const operand& side, int peer) {
  if (side.imported()) {
    return peer_visibility::not_granted;
  }
  if (side.owner == nullptr || side.owner->kind == origin::resource) {
    return visibility_from(peer, side.data);
  }
  return side.owner->kind == origin::pool ? peer_visibility::granted
                                          : peer_visibility::with_peer_access;
}

[[nodiscard]] inline peer_visibility least_visibility(const operand& dst, const operand& src) {
  return std::max(visibility_once_prepared(dst, src.device),
                  visibility_once_prepared(src, dst.device));
}

/// What the driver would meet between two operands if nothing more were enabled.
[[nodiscard, gnu::cold, gnu::noinline]] inline link_status link_as_found(const operand& dst,
                                                                         const operand& src,
                                                                         process_state& state) {
  const peer_visibility least =
      std::max(visibility_from(src.device, dst.data), visibility_from(dst.device, src.data));
  if (least == peer_visibility::not_granted) {
    return link_status::not_granted;
  }
  if (!is_mapped_in(state.contexts.primary(src.device), dst.data) &&
      !is_mapped_in(state.contexts.primary(dst.device), src.data)) {
    return link_status::not_enabled;
  }
  const peer_pair::snapshot known = state.peers.pair(dst.device, src.device).current();
  const link_status status =
      least == peer_visibility::granted && is_direct(known.plain) ? known.pool : known.plain;
  const bool conclusive =
      is_direct(status) || status == link_status::corrupt || status == link_status::pool_corrupt;
  return conclusive ? status : link_status::enabled_by_others;
}

/// Prepares the link between operands on two different GPUs, as far as the path needs it.
[[nodiscard, gnu::noinline]] inline link_status link_between(const operand& dst, const operand& src,
                                                             path forced, process_state& state) {
  if (dst.imported() || src.imported()) {
    return link_status::imported;
  }
  if (forced == path::uva) {
    return link_as_found(dst, src, state);
  }
  if (forced != path::automatic && forced != path::peer) {
    return link_status::unknown;
  }
  const peer_mode mode = state.peer;
  if (mode == peer_mode::off) {
    return link_status::switched_off;
  }
  const peer_visibility least = least_visibility(dst, src);
  if (least == peer_visibility::not_granted) {
    return state.peers.capability_of(src.device, dst.device).capable ? link_status::not_granted
                                                                     : link_status::not_capable;
  }
  return state.peers.prepare(dst.device, src.device,
                             {mode, least == peer_visibility::granted, forced == path::peer});
}

/// The rates of a link that works, for a copy of this size. The first large one times it, unless
/// the settings trust the link.
[[nodiscard]] inline link_rates rates_for(int from, int to, std::size_t bytes,
                                          process_state& state) {
  if (state.peer != peer_mode::verify) {
    return {};
  }
  return bytes >= tuning::link_timed_from ? state.peers.timer.measure(from, to)
                                          : state.peers.timer.known(from, to);
}

/// Whether the driver's own fallback is safe. It would take any link that is enabled, verified or
/// not, so there must be none that could be; and it promises nothing for pool memory.
[[nodiscard]] inline bool driver_may_stage(const operand& dst, const operand& src,
                                           link_status link) {
  return (link == link_status::not_capable || link == link_status::too_many_peers) &&
         least_visibility(dst, src) == peer_visibility::with_peer_access;
}

/// The library's kernels on two GPUs, the lower ordinal first.
[[nodiscard]] inline std::array<kernel_module*, 2> kernels_of_pair(int a, int b,
                                                                   process_state& state) {
  return {&state.kernels.of(state.contexts.primary(std::min(a, b))),
          &state.kernels.of(state.contexts.primary(std::max(a, b)))};
}

/// Whether kernels may cross a link that works for copies. Verifies that on first use.
[[nodiscard, gnu::noinline]] inline bool kernels_may_access_peer(int a, int b, bool pooled,
                                                                 process_state& state) {
  const auto [lower, higher] = kernels_of_pair(a, b, state);
  return lower->load(false) && higher->load(false) &&
         is_direct(state.peers.prepare(a, b, {state.peer, pooled, false, {lower, higher}}));
}

[[nodiscard]] inline bool kernels_may_access_peer(const operand& dst, const operand& src,
                                                  process_state& state) {
  return kernels_may_access_peer(dst.device, src.device,
                                 least_visibility(dst, src) == peer_visibility::granted, state);
}

}  // namespace GPUFERRY_NAMESPACE::detail
