#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <gpuferry/detail/plan/schedule.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// One demand through its best helper. No stripes if there is none.
[[nodiscard, gnu::noinline, gnu::cold]] inline schedule plan_relay(const network& net,
                                                                   std::span<const demand> one) {
  const demand& wanted = one.front();
  schedule best;
  for (const network_route& route : routes_between(net, wanted.from, wanted.to)) {
    const double seconds = route.seconds_per_byte() * static_cast<double>(wanted.bytes);
    if (route.via >= 0 && (best.stripes.empty() || seconds < best.seconds)) {
      best = {
          {{0, 0, route.from, route.via, route.to, chunk_plan::whole(wanted.bytes)}}, seconds, 2};
    }
  }
  return best;
}

/// Spreads demands over their routes so that the busiest link is done as early as possible.
///
/// Each demand is cut into equal units. A unit goes where it adds least to the sum of a high power
/// of each link's time, which stands in for the maximum but also rewards relief of the runners-up.
/// Then each unit is lifted and placed again, until none moves.
class stripe_planner {
 public:
  [[gnu::cold, gnu::noinline]] stripe_planner(const network& net, std::span<const demand> demands)
      : load_{net} {
    const std::size_t max_units = std::clamp<std::size_t>(all_units / demands.size(), 8, 128);
    std::size_t longest = 0;
    for (const demand& each : demands) {
      const std::size_t unit =
          round_up(std::max(tuning::smallest_stripe, ceil_div(each.bytes, max_units)),
                   tuning::stripe_alignment);
      flow& added = flows_.emplace_back(flow{each.bytes, std::min(unit, each.bytes),
                                             useful_routes_between(net, each.from, each.to)});
      added.units.resize(added.routes.size());
      longest = std::max(longest, ceil_div(each.bytes, unit));
    }
    for (std::size_t placed = 0; placed < longest; ++placed) {
      for (flow& each : flows_) {
        if (placed * each.unit < each.bytes) {
          shift(each, cheapest(each), true);
        }
      }
    }
    for (int pass = 0; pass < max_passes && improve(); ++pass) {
    }
  }

  [[nodiscard, gnu::cold, gnu::noinline]] schedule result(const network& net) const {
    schedule made;
    link_load exact{net};
    for (std::size_t index = 0; index < flows_.size(); ++index) {
      const flow& each = flows_[index];
      for (std::size_t route = 0, offset = 0; route < each.routes.size(); ++route) {
        if (const std::size_t bytes =
                std::min(each.units[route] * each.unit, each.bytes - offset)) {
          const network_route& taken = each.routes[route];
          made.stripes.push_back(
              {index, offset, taken.from, taken.via, taken.to, chunk_plan::whole(bytes)});
          made.depth = std::max(made.depth, taken.hops());
          exact.add(taken, static_cast<double>(bytes));
          offset += bytes;
        }
      }
    }
    made.seconds = exact.longest();
    return made;
  }

 private:
  static constexpr std::size_t all_units = 2048;
  static constexpr int max_passes = 48;

  struct flow {
    std::size_t bytes;
    std::size_t unit;
    std::vector<network_route> routes;
    std::vector<std::size_t> units{};  ///< On each route.
  };

  /// Milliseconds to the 16th power stay well within a double from a nanosecond to a day.
  static double penalty(double seconds) noexcept {
    double power = seconds * 1e3;
    for (int squarings = 0; squarings < 4; ++squarings) {
      power *= power;
    }
    return power;
  }

  [[nodiscard]] std::size_t cheapest(const flow& each) const noexcept {
    std::size_t best = 0;
    double least = 0;
    for (std::size_t route = 0; route < each.routes.size(); ++route) {
      // A relay takes a while to fill, so its first unit has to be worth two on its own links.
      const bool opens_relay = each.units[route] == 0 && each.routes[route].via != no_node;
      double cost = 0;
      for (const network_route::usage& use : each.routes[route].usages()) {
        const bool twice = opens_relay && !use.at_an_end;
        const auto bytes = static_cast<double>(twice ? 2 * each.unit : each.unit);
        cost += penalty(load_[use.resource] + bytes * use.seconds_per_byte) -
                penalty(load_[use.resource]);
      }
      if (route == 0 || cost < least) {
        best = route;
        least = cost;
      }
    }
    return best;
  }

  void shift(flow& each, std::size_t route, bool onto) noexcept {
    each.units[route] = onto ? each.units[route] + 1 : each.units[route] - 1;
    load_.add(each.routes[route], (onto ? 1 : -1) * static_cast<double>(each.unit));
  }

  bool improve() noexcept {
    bool moved = false;
    for (flow& each : flows_) {
      for (std::size_t route = 0; each.routes.size() > 1 && route < each.routes.size(); ++route) {
        if (each.units[route] != 0) {
          shift(each, route, false);
          const std::size_t better = cheapest(each);
          shift(each, better, true);
          moved = moved || better != route;
        }
      }
    }
    return moved;
  }

  link_load load_;
  std::vector<flow> flows_;
};

[[nodiscard, gnu::noinline, gnu::cold]] inline schedule plan_stripes(
    const network& net, std::span<const demand> demands) {
  schedule spread = stripe_planner{net, demands}.result(net);
  if (const demand& only = demands.front(); demands.size() == 1) {
    // The penalty only stands in for the longest time, and can lose narrowly to the plain route.
    const network_route first = routes_between(net, only.from, only.to).front();
    const double seconds = first.seconds_per_byte() * static_cast<double>(only.bytes);
    if (seconds <= spread.seconds) {
      return {{{0, 0, first.from, first.via, first.to, chunk_plan::whole(only.bytes)}},
              seconds,
              first.hops()};
    }
  }
  return spread;
}

/// Gives each demand one route: the direct one, or else the one that is least busy so far.
[[nodiscard, gnu::noinline, gnu::cold]] inline schedule plan_uncut(
    const network& net, std::span<const demand> demands) {
  schedule made;
  made.uncut = true;
  link_load load{net};
  for (const bool direct : {true, false}) {
    for (std::size_t index = 0; index < demands.size(); ++index) {
      const demand& each = demands[index];
      const std::vector<network_route> routes = routes_between(net, each.from, each.to);
      if ((routes.front().via == no_node) != direct) {
        continue;
      }
      const auto bytes = static_cast<double>(each.bytes);
      const network_route& best =
          direct
              ? routes.front()
              : *std::min_element(routes.begin(), routes.end(),
                                  [&](const network_route& a, const network_route& b) {
                                    return load.finish_with(a, bytes) < load.finish_with(b, bytes);
                                  });
      load.add(best, bytes);
      made.stripes.push_back(
          {index, 0, best.from, best.via, best.to, chunk_plan::whole(each.bytes)});
    }
  }
  made.seconds = load.longest();
  return made;
}

/// Plans demands of which those from one node all want the same bytes, so that a GPU passes on
/// what it has received. Each source gets a tree, and the trees take turns to add the edge that
/// would be done first, given what the links already carry.
class tree_planner {
 public:
  tree_planner(const network& net, std::span<const demand> demands)
      : demands_{demands}, load_{net}, routes_{net.links.gpus()}, trees_(net.gpus.size()) {
    for (std::size_t index = 0; index < demands.size(); ++index) {
      tree& own = trees_[index_of(demands[index].from)];
      own.holders = {{demands[index].from, 0, std::nullopt}};
      own.waiting.push_back(index);
    }
    while (made_.stripes.size() < demands.size()) {
      for (tree& each : trees_) {
        if (!each.waiting.empty()) {
          grow(net, each);
        }
      }
    }
    made_.seconds = load_.longest();
  }

  [[nodiscard]] const schedule& result() const noexcept { return made_; }

 private:
  /// The part of a transfer by which each further hop delays its end; small ones are one chunk.
  static constexpr double chunks_of_a_long_transfer = 32;

  struct holder {
    int gpu;
    std::size_t depth;
    std::optional<std::size_t> filled_by;
  };

  struct tree {
    std::vector<holder> holders;
    std::vector<std::size_t> waiting;  ///< Demands.
  };

  [[nodiscard]] double finish_time(const holder& parent, const network_route& route,
                                   double bytes) const noexcept {
    const double chunk = std::min(
        bytes, std::max<double>(tuning::smallest_stripe_chunk, bytes / chunks_of_a_long_transfer));
    const double hop = chunk * route.seconds_per_byte() + tuning::seconds_between_chunks;
    return load_.finish_with(route, bytes) + static_cast<double>(parent.depth + route.hops()) * hop;
  }

  void grow(const network& net, tree& own) {
    const std::size_t bytes = demands_[own.waiting.front()].bytes;
    const network_route* best = nullptr;
    holder best_parent{};
    std::size_t best_demand = 0;
    double soonest = 0;
    for (const holder& parent : own.holders) {
      for (const std::size_t index : own.waiting) {
        std::vector<network_route>& routes = routes_(parent.gpu, demands_[index].to);
        if (routes.empty()) {
          routes = useful_routes_between(net, parent.gpu, demands_[index].to);
        }
        for (const network_route& route : routes) {
          const double seconds = finish_time(parent, route, static_cast<double>(bytes));
          if (best == nullptr || seconds < soonest) {
            best = &route;
            best_parent = parent;
            best_demand = index;
            soonest = seconds;
          }
        }
      }
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): there is always a route by the host.
    attach(own, best_parent, *best, best_demand);
  }

  void attach(tree& own, const holder& parent, const network_route& route, std::size_t index) {
    const std::size_t bytes = demands_[index].bytes;
    const std::size_t depth = parent.depth + route.hops();
    if (route.to != route.from) {
      own.holders.push_back({route.to, depth, made_.stripes.size()});
    }
    std::erase(own.waiting, index);
    load_.add(route, static_cast<double>(bytes));
    made_.depth = std::max(made_.depth, depth);
    made_.stripes.push_back(
        {index, 0, route.from, route.via, route.to, chunk_plan::whole(bytes), parent.filled_by});
  }

  std::span<const demand> demands_;
  link_load load_;
  pair_matrix<std::vector<network_route>> routes_;
  std::vector<tree> trees_;  ///< By source.
  schedule made_;
};

[[nodiscard, gnu::noinline]] inline schedule plan_trees(const network& net,
                                                        std::span<const demand> demands) {
  return tree_planner{net, demands}.result();
}

}  // namespace GPUFERRY_NAMESPACE::detail
