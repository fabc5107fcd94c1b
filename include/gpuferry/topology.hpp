#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iosfwd>
#include <string>

#include <gpuferry/detail/host/cpus.hpp>
#include <gpuferry/detail/link_between.hpp>
#include <gpuferry/device.hpp>

namespace gpuferry {

enum class link_kind { none, same_device, pcie, nvlink };

[[nodiscard]] constexpr const char* to_string(link_kind kind) noexcept {
  constexpr std::array names{"none", "same_device", "pcie", "nvlink"};
  return names[static_cast<std::size_t>(kind)];
}

/// The direct connection from one GPU to another.
struct link {
  bool capable = false;   ///< CUDA advertises peer access.
  bool enabled = false;   ///< The library has turned it on, or found it on, and has not undone it.
  bool verified = false;  ///< Test data has crossed it intact, both ways.
  link_kind kind = link_kind::none;
  double bandwidth = 0;  ///< Nominal, one way, in bytes a second; 0 where it is not known.
};

namespace detail {

/// The payload rate of a GPU's PCIe port, from sysfs; 0 if that does not say.
[[nodiscard, gnu::cold, gnu::noinline]] inline double pcie_rate(int device) {
  std::array<char, 32> bus_id{};
  driver().device_bus_id(bus_id.data(), static_cast<int>(bus_id.size()), device);
  const std::string port = "/sys/bus/pci/devices/" + normalised(bus_id.data());
  const double gigatransfers =
      std::strtod(read_system_file(port + "/max_link_speed").c_str(), nullptr);
  const double lanes = std::strtod(read_system_file(port + "/current_link_width").c_str(), nullptr);
  const double encoding = gigatransfers < 8 ? 8.0 / 10 : 128.0 / 130;
  return gigatransfers * 1e9 * lanes * encoding / 8;
}

}  // namespace detail

/// A live view of the links between the GPUs. Reading it creates no context and enables nothing.
class topology {
 public:
  [[nodiscard]] static const topology& get() {
    static constexpr topology view;
    static_cast<void>(gpuferry::device_count());
    return view;
  }

  /// Forgets what was found, so that each pair is enabled and verified again at its next use. Call
  /// it after other code has disabled peer access.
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
    const auto [capable, native_atomics] = peers.capability_of(from, to);
    if (!capable) {
      return {};
    }
    const detail::peer_pair::status known = peers.pair(from, to).current();
    return {true, known.enabled[from < to ? 0 : 1], known.plain == detail::link_verdict::verified,
            native_atomics ? link_kind::nvlink : link_kind::pcie,
            native_atomics ? 0 : std::min(detail::pcie_rate(from), detail::pcie_rate(to))};
  }
  // NOLINTEND(readability-convert-member-functions-to-static)

  [[nodiscard]] gpuferry::link link(device from, device to) const {
    return link(from.id(), to.id());
  }

 private:
  constexpr topology() = default;
};

/// The GPUs, then a line for each ordered pair.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::string to_string(const topology& table) {
  const auto yes_no = [](bool yes) { return yes ? "yes" : "no"; };
  const int count = table.device_count();
  std::string text;
  for (int id = 0; id < count; ++id) {
    std::array<char, 256> name{};
    detail::driver().device_name(name.data(), static_cast<int>(name.size()), id);
    text += detail::format("GPU %d: %s\n", id, name.data());
  }
  text += count > 1 ? "from  to  kind    capable  enabled  verified\n" : "";
  for (int from = 0; from < count; ++from) {
    for (int to = 0; to < count; ++to) {
      if (const link way = table.link(from, to); from != to) {
        text += detail::format("%4d  %2d  %-6s  %-7s  %-7s  %s\n", from, to, to_string(way.kind),
                               yes_no(way.capable), yes_no(way.enabled), yes_no(way.verified));
      }
    }
  }
  return text;
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const topology& table) {
  return out << to_string(table);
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
