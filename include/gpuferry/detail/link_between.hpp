#pragma once

#include <algorithm>

#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/planning/link_verdict.hpp>
#include <gpuferry/detail/planning/operand.hpp>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/options.hpp>

namespace gpuferry::detail {

/// The library's own pools count as granted, because preparing a link grants them.
[[nodiscard]] inline peer_visibility visibility_once_prepared(const operand& side, int peer) {
  if (side.owner == nullptr) {
    return visibility_from(peer, side.data);
  }
  return side.owner->kind == origin::pool ? peer_visibility::granted
                                          : peer_visibility::with_peer_access;
}

/// What the driver would meet between two operands if nothing more were enabled.
[[nodiscard, gnu::cold, gnu::noinline]] inline link_verdict link_as_found(const operand& dst,
                                                                          const operand& src,
                                                                          process_state& state) {
  const peer_visibility least =
      std::max(visibility_from(src.device, dst.data), visibility_from(dst.device, src.data));
  if (least == peer_visibility::not_granted) {
    return link_verdict::not_granted;
  }
  if (!is_mapped_in(state.contexts.primary(src.device), dst.data) &&
      !is_mapped_in(state.contexts.primary(dst.device), src.data)) {
    return link_verdict::not_enabled;
  }
  const peer_pair::status known = state.peers.pair(dst.device, src.device).current();
  const link_verdict verdict =
      least == peer_visibility::granted && is_direct(known.plain) ? known.pool : known.plain;
  const bool conclusive = is_direct(verdict) || verdict == link_verdict::corrupt ||
                          verdict == link_verdict::pool_corrupt;
  return conclusive ? verdict : link_verdict::enabled_by_others;
}

/// Prepares the link between operands on two different GPUs, as far as the path needs it.
[[nodiscard, gnu::noinline]] inline link_verdict link_between(const operand& dst,
                                                              const operand& src, path forced,
                                                              process_state& state) {
  if (forced == path::uva) {
    return link_as_found(dst, src, state);
  }
  if (forced != path::automatic && forced != path::peer) {
    return link_verdict::unknown;
  }
  const peer_mode mode = state.peer;
  if (mode == peer_mode::off) {
    return link_verdict::switched_off;
  }
  const peer_visibility least = std::max(visibility_once_prepared(dst, src.device),
                                         visibility_once_prepared(src, dst.device));
  if (least == peer_visibility::not_granted) {
    return state.peers.capability_of(src.device, dst.device).capable ? link_verdict::not_granted
                                                                     : link_verdict::not_capable;
  }
  return state.peers.prepare(dst.device, src.device,
                             {mode, least == peer_visibility::granted, forced == path::peer});
}

}  // namespace gpuferry::detail
