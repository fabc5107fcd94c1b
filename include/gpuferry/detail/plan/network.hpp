#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/detail/topology/links.hpp>

namespace GPUFERRY_NAMESPACE::detail {

// Nodes are GPU ordinals, and these.
inline constexpr int host_node = -1;
inline constexpr int no_node = -2;

/// The links that a transfer may use, with rates in bytes a second one way.
struct network {
  struct gpu {
    double host_rate = 1;
    int host_link = 0;     ///< An ordinal; GPUs with the same one share that link.
    bool helps = false;    ///< It may carry other GPUs' data.
    int copy_engines = 0;  ///< How many hops it can drive at once; 0 for any number.

    friend bool operator==(const gpu&, const gpu&) = default;
  };

  struct link {
    double rate = 0;        ///< 0 if it cannot be used.
    bool switched = false;  ///< It shares each GPU's one port with all such links.
    bool relays = false;    ///< It may be a hop of a longer route.

    friend bool operator==(const link&, const link&) = default;
  };

  std::vector<gpu> gpus;
  pair_matrix<link> links;

  friend bool operator==(const network&, const network&) = default;
};

/// A route between two nodes, with at most one in between, and what a byte on it occupies.
class network_route {
 public:
  /// One direction of a link or port, or the copy engines of a GPU together.
  struct usage {
    std::size_t resource;
    double seconds_per_byte;
    bool at_an_end = false;  ///< A port of the first or last GPU, which other routes use too.
  };

  int from;
  int via;
  int to;

  network_route(const network& net, int start, int between, int end) noexcept
      : from{start}, via{between}, to{end} {
    if (via != no_node) {
      add_hop(net, from, via);
      add_hop(net, via, to);
    } else if (from != to) {
      add_hop(net, from, to);
    }
  }

  [[nodiscard]] static std::size_t resources_in(const network& net) noexcept {
    return net.gpus.size() * (net.gpus.size() + port_kinds);
  }

  [[nodiscard]] std::span<const usage> usages() const noexcept { return {usages_.data(), count_}; }
  [[nodiscard]] std::size_t hops() const noexcept { return via == no_node ? 1 : 2; }

  /// Of the slowest hop.
  [[nodiscard]] double seconds_per_byte() const noexcept {
    double slowest = 0;
    for (const usage& each : usages()) {
      slowest = std::max(slowest, each.seconds_per_byte);
    }
    return slowest;
  }

  [[nodiscard]] bool occupies_all_of(const network_route& other) const noexcept {
    return all_where(other.usages(), [&](const usage& theirs) {
      return any_where(usages(), [&](const usage& mine) {
        return mine.resource == theirs.resource && mine.seconds_per_byte >= theirs.seconds_per_byte;
      });
    });
  }

 private:
  enum port : std::size_t { out, in, up, down, engines, port_kinds };

  void add_hop(const network& net, int a, int b) noexcept {
    const auto use_port = [&](port kind, int gpu, double rate) {
      usages_[count_++] = {(net.gpus.size() + kind) * net.gpus.size() + index_of(gpu), 1 / rate,
                           (kind <= in || kind == engines) && (gpu == from || gpu == to)};
    };
    const int driver = a == host_node ? b : a;
    const network::gpu& driving = net.gpus[index_of(driver)];
    double rate = driving.host_rate;
    if (a == host_node || b == host_node) {
      use_port(a == host_node ? up : down, driving.host_link, rate);
    } else if (rate = net.links(a, b).rate; net.links(a, b).switched) {
      use_port(out, a, rate);
      use_port(in, b, rate);
    } else {
      usages_[count_++] = {net.links.position(a, b), 1 / rate};
    }
    if (driving.copy_engines != 0) {
      use_port(engines, driver, rate * driving.copy_engines);
    }
  }

  std::array<usage, 6> usages_{};
  std::size_t count_ = 0;
};

/// The direct route if there is one, then those through one helper; failing all, that through the
/// host. The ends must not both be the host.
[[nodiscard, gnu::noinline, gnu::cold]] inline std::vector<network_route> routes_between(
    const network& net, int from, int to) {
  const auto can_hop = [&](int a, int b, bool relaying) {
    return a == host_node || b == host_node ||
           (net.links(a, b).rate > 0 && (!relaying || net.links(a, b).relays));
  };
  std::vector<network_route> found;
  if (from == to || can_hop(from, to, false)) {
    found.emplace_back(net, from, no_node, to);
  }
  for (int helper = 0; from != to && helper < net.links.gpus(); ++helper) {
    if (helper != from && helper != to && net.gpus[index_of(helper)].helps &&
        can_hop(from, helper, true) && can_hop(helper, to, true)) {
      found.emplace_back(net, from, helper, to);
    }
  }
  if (found.empty()) {
    found.emplace_back(net, from, host_node, to);
  }
  return found;
}

/// The same without the relays that only load the direct route's own ports again, as on a switch.
[[nodiscard, gnu::noinline, gnu::cold]] inline std::vector<network_route> useful_routes_between(
    const network& net, int from, int to) {
  std::vector<network_route> found = routes_between(net, from, to);
  const network_route direct = found.front();
  erase_where(found, [&](const network_route& route) {
    return direct.via == no_node && route.via != no_node && route.occupies_all_of(direct);
  });
  return found;
}

/// How long each resource of a network is busy, in seconds.
class link_load {
 public:
  explicit link_load(const network& net) : busy_(network_route::resources_in(net)) {}

  void add(const network_route& route, double bytes) noexcept {
    for (const network_route::usage& each : route.usages()) {
      busy_[each.resource] += bytes * each.seconds_per_byte;
    }
  }

  /// When the route's busiest resource would be done, with these bytes added.
  [[nodiscard]] double finish_with(const network_route& route, double bytes) const noexcept {
    double busiest = 0;
    for (const network_route::usage& each : route.usages()) {
      busiest = std::max(busiest, busy_[each.resource] + bytes * each.seconds_per_byte);
    }
    return busiest;
  }

  double operator[](std::size_t resource) const noexcept { return busy_[resource]; }
  [[nodiscard]] double longest() const noexcept {
    return *std::max_element(busy_.begin(), busy_.end());
  }

 private:
  std::vector<double> busy_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
