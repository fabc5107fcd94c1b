#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/planning/schedule.hpp>

namespace gpuferry::detail {

/// One demand through its best helper. No stripes if there is none.
[[nodiscard, gnu::noinline]] inline schedule plan_relay(const network& net,
                                                        std::span<const demand> one) {
  const demand& wanted = one.front();
  schedule best;
  for (const itinerary& way : itineraries(net, wanted.from, wanted.to)) {
    const double seconds = way.seconds_a_byte() * static_cast<double>(wanted.bytes);
    if (way.via >= 0 && (best.stripes.empty() || seconds < best.seconds)) {
      best = {{{0, 0, way.from, way.via, way.to, chunking::whole(wanted.bytes)}}, seconds, 2};
    }
  }
  return best;
}

/// Spreads demands over their routes so that the busiest link is done as early as possible.
///
/// Each demand is cut into equal units. A unit goes where it adds least to the sum of a high power
/// of each link's time, which stands in for the maximum but also rewards relief of the runners-up.
/// Then each unit is lifted and placed again, until none moves.
class striper {
 public:
  striper(const network& net, std::span<const demand> demands) : load_{net} {
    const std::size_t most_units = std::clamp<std::size_t>(all_units / demands.size(), 8, 128);
    std::size_t longest = 0;
    for (const demand& each : demands) {
      const std::size_t unit =
          round_up(std::max(tuning::smallest_stripe, ceil_div(each.bytes, most_units)),
                   tuning::stripe_alignment);
      flow& added = flows_.emplace_back(flow{each.bytes, std::min(unit, each.bytes),
                                             useful_itineraries(net, each.from, each.to)});
      added.units.resize(added.ways.size());
      longest = std::max(longest, ceil_div(each.bytes, unit));
    }
    for (std::size_t placed = 0; placed < longest; ++placed) {
      for (flow& each : flows_) {
        if (placed * each.unit < each.bytes) {
          shift(each, cheapest(each), true);
        }
      }
    }
    for (int pass = 0; pass < most_passes && improve(); ++pass) {
    }
  }

  [[nodiscard]] schedule result(const network& net) const {
    schedule made;
    occupancy exact{net};
    for (std::size_t index = 0; index < flows_.size(); ++index) {
      const flow& each = flows_[index];
      for (std::size_t way = 0, offset = 0; way < each.ways.size(); ++way) {
        if (const std::size_t bytes = std::min(each.units[way] * each.unit, each.bytes - offset)) {
          const itinerary& route = each.ways[way];
          made.stripes.push_back(
              {index, offset, route.from, route.via, route.to, chunking::whole(bytes)});
          made.depth = std::max(made.depth, route.hops());
          exact.add(route, static_cast<double>(bytes));
          offset += bytes;
        }
      }
    }
    made.seconds = exact.longest();
    return made;
  }

 private:
  static constexpr std::size_t all_units = 2048;
  static constexpr int most_passes = 48;

  struct flow {
    std::size_t bytes;
    std::size_t unit;
    std::vector<itinerary> ways;
    std::vector<std::size_t> units{};  ///< On each way.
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
    for (std::size_t way = 0; way < each.ways.size(); ++way) {
      // A relay takes a while to fill, so its first unit has to be worth two on its own links.
      const bool opens_relay = each.units[way] == 0 && each.ways[way].via != no_node;
      double cost = 0;
      for (const itinerary::usage& use : each.ways[way].usages()) {
        const bool twice = opens_relay && !use.at_an_end;
        const auto bytes = static_cast<double>(twice ? 2 * each.unit : each.unit);
        cost += penalty(load_[use.resource] + bytes * use.seconds_a_byte) -
                penalty(load_[use.resource]);
      }
      if (way == 0 || cost < least) {
        best = way;
        least = cost;
      }
    }
    return best;
  }

  void shift(flow& each, std::size_t way, bool onto) noexcept {
    each.units[way] = onto ? each.units[way] + 1 : each.units[way] - 1;
    load_.add(each.ways[way], (onto ? 1 : -1) * static_cast<double>(each.unit));
  }

  bool improve() noexcept {
    bool moved = false;
    for (flow& each : flows_) {
      for (std::size_t way = 0; each.ways.size() > 1 && way < each.ways.size(); ++way) {
        if (each.units[way] != 0) {
          shift(each, way, false);
          const std::size_t better = cheapest(each);
          shift(each, better, true);
          moved = moved || better != way;
        }
      }
    }
    return moved;
  }

  occupancy load_;
  std::vector<flow> flows_;
};

[[nodiscard, gnu::noinline]] inline schedule plan_stripes(const network& net,
                                                          std::span<const demand> demands) {
  schedule spread = striper{net, demands}.result(net);
  if (const demand& only = demands.front(); demands.size() == 1) {
    // The penalty only stands in for the longest time, and can lose narrowly to the plain way.
    const itinerary first = itineraries(net, only.from, only.to).front();
    const double seconds = first.seconds_a_byte() * static_cast<double>(only.bytes);
    if (seconds <= spread.seconds) {
      return {{{0, 0, first.from, first.via, first.to, chunking::whole(only.bytes)}},
              seconds,
              first.hops()};
    }
  }
  return spread;
}

}  // namespace gpuferry::detail
