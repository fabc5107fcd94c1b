#pragma once

#include <array>

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/link_between.hpp>
#include <gpuferry/topology.hpp>

namespace gpuferry {

GPUFERRY_DETAIL_ENTRY void topology::refresh() { detail::process().peers.forget(); }

// NOLINTBEGIN(readability-convert-member-functions-to-static): they are asked of the view.
GPUFERRY_DETAIL_ENTRY link_info topology::link(int from, int to) const {
  detail::require_device(from);
  detail::require_device(to);
  if (from == to) {
    return {.kind = link_kind::same_device};
  }
  detail::peer_table& peers = detail::process().peers;
  const detail::machine_topology::link_properties link = peers.map()->links(from, to);
  if (link.kind == link_kind::none) {
    return {};
  }
  const detail::peer_pair::snapshot known = peers.pair(from, to).current();
  const auto measured = peers.calibration();
  return {.capable = true,
          .enabled = known.enabled[from < to ? 0 : 1],
          .verified = known.plain == detail::link_status::verified,
          .kind = link.kind,
          .bandwidth = link.rate,
          .links = link.links,
          .measured_bandwidth = measured ? (*measured)(from, to).direct_rate() : 0};
}

GPUFERRY_DETAIL_ENTRY gpu_info topology::gpu(int id) const {
  detail::require_device(id);
  std::array<char, 256> name{};
  detail::driver().device_name(name.data(), static_cast<int>(name.size()), id);
  const detail::machine_topology::host_port port =
      detail::process().peers.map()->host_ports[detail::index_of(id)];
  return {name.data(), detail::uuid_of(id), detail::numa_node_of(id), port.rate, port.host_link};
}
// NOLINTEND(readability-convert-member-functions-to-static)

GPUFERRY_DETAIL_ENTRY void add_helper(device helper) try {
  detail::process().contexts.primary(helper.id());
} catch (const error&) {
  detail::rethrow_from("adding device %d as a helper", helper.id());
}

GPUFERRY_DETAIL_ENTRY bool enable_peer_access(device a, device b) try {
  if (a == b) {
    return true;
  }
  detail::process_state& state = detail::process();
  detail::link_request request{.mode = state.peer, .for_pool_memory = true, .wait_for_check = true};
  if (!is_direct(state.peers.prepare(a.id(), b.id(), request))) {
    return false;
  }
  // Loading would wait for queued work, so kernels are tried only if they are there already.
  const auto [lower, higher] = detail::kernels_of_pair(a.id(), b.id(), state);
  request.kernels = {lower, higher};
  return !lower->loaded() || !higher->loaded() ||
         is_direct(state.peers.prepare(a.id(), b.id(), request));
} catch (const error&) {
  detail::rethrow_from("enabling peer access between devices %d and %d", a.id(), b.id());
}

}  // namespace gpuferry
