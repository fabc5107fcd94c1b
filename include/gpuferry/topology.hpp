#pragma once

#include <array>
#include <string>

#include <gpuferry/detail/link_between.hpp>
#include <gpuferry/device.hpp>
#include <gpuferry/link_kind.hpp>

namespace gpuferry {

/// The direct connection from one GPU to another.
struct link {
  bool capable = false;   ///< CUDA advertises peer access.
  bool enabled = false;   ///< The library has turned it on, or found it on, and has not undone it.
  bool verified = false;  ///< Test data has crossed it intact, both ways.
  link_kind kind = link_kind::none;
  double bandwidth = 0;           ///< Nominal, one way, in bytes a second; 0 where it is not known.
  int links = 0;                  ///< NVLinks that serve the pair; 0 for PCIe, or without NVML.
  double measured_bandwidth = 0;  ///< The same by `calibrate`; 0 until then.
};

struct gpu_info {
  std::string name;
  std::string uuid;
  int numa_node = -1;         ///< The nearest on the host; -1 where it is not known.
  double host_bandwidth = 0;  ///< Nominal, one way, in bytes a second; 0 where it is not known.
  int host_link = 0;          ///< GPUs with the same number share one link to the host.
};

/// A live view of the links between the GPUs. Reading it creates no context and enables nothing.
class topology {
 public:
  [[nodiscard]] static const topology& get() {
    static constexpr topology view;
    static_cast<void>(gpuferry::device_count());
    return view;
  }

  /// Forgets what was found or measured, so that each pair is enabled and verified again at its
  /// next use. Call it after other code has disabled peer access.
  static void refresh() { detail::process().peers.forget(); }

  // NOLINTBEGIN(readability-convert-member-functions-to-static): they are asked of the view.
  [[nodiscard]] int device_count() const { return gpuferry::device_count(); }

  [[nodiscard]] gpuferry::link link(int from, int to) const {
    detail::require_device(from);
    detail::require_device(to);
    if (from == to) {
      return {.kind = link_kind::same_device};
    }
    detail::peer_table& peers = detail::process().peers;
    const detail::machine_map::wire wire = peers.map()->wires(from, to);
    if (wire.kind == link_kind::none) {
      return {};
    }
    const detail::peer_pair::status known = peers.pair(from, to).current();
    const auto measured = peers.calibration();
    return {.capable = true,
            .enabled = known.enabled[from < to ? 0 : 1],
            .verified = known.plain == detail::link_verdict::verified,
            .kind = wire.kind,
            .bandwidth = wire.rate,
            .links = wire.links,
            .measured_bandwidth = measured ? (*measured)(from, to).direct_rate() : 0};
  }

  [[nodiscard]] gpu_info gpu(int id) const {
    detail::require_device(id);
    std::array<char, 256> name{};
    detail::driver().device_name(name.data(), static_cast<int>(name.size()), id);
    const detail::machine_map::port port =
        detail::process().peers.map()->ports[detail::index_of(id)];
    return {name.data(), detail::uuid_of(id), detail::numa_node_of(id), port.rate, port.host_link};
  }
  // NOLINTEND(readability-convert-member-functions-to-static)

  [[nodiscard]] gpuferry::link link(device from, device to) const {
    return link(from.id(), to.id());
  }

  [[nodiscard]] gpu_info gpu(device which) const { return gpu(which.id()); }

 private:
  constexpr topology() = default;
};

/// Lets relays and multipath copies use a GPU that the program does not otherwise use, by making
/// its context. GPUs in use are helpers already.
inline void add_helper(device helper) try {
  detail::process().contexts.primary(helper.id());
} catch (const error&) {
  detail::rethrow_from("adding device %d as a helper", helper.id());
}

/// Enables and verifies peer access both ways, for plain and pool buffers, so that kernels on
/// either GPU can use the other's memory. False if they must not: copy the data instead.
[[nodiscard]] inline bool enable_peer_access(device a, device b) try {
  if (a == b) {
    return true;
  }
  detail::process_state& state = detail::process();
  detail::link_request request{.mode = state.peer, .for_pool_memory = true, .insist = true};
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
