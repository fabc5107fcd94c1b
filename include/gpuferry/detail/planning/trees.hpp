#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <gpuferry/detail/planning/schedule.hpp>

namespace gpuferry::detail {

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
    double busiest = 0;
    for (const network_route::usage& use : route.usages()) {
      busiest = std::max(busiest, load_[use.resource] + bytes * use.seconds_per_byte);
    }
    const double chunk = std::min(
        bytes, std::max<double>(tuning::smallest_stripe_chunk, bytes / chunks_of_a_long_transfer));
    const double hop = chunk * route.seconds_per_byte() + tuning::seconds_between_chunks;
    return busiest + static_cast<double>(parent.depth + route.hops()) * hop;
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
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): there is always a way by the host.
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

}  // namespace gpuferry::detail
