#include <map>
#include <random>
#include <vector>

#include <gpuferry/detail/plan/stripes.hpp>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using gf::detail::demand;
using gf::detail::host_node;
using gf::detail::index_of;
using gf::detail::network;
using gf::detail::no_node;
using gf::detail::schedule;
using gf::detail::stripe;

/// A machine of 2 to 16 GPUs whose links differ in each direction.
class random_machine {
 public:
  explicit random_machine(std::uint64_t seed) : random_{seed} {
    const int count = 2 + below(15);
    const int density = below(101);
    const bool switched = below(4) == 0;
    net = {{}, gf::detail::pair_matrix<network::link>{count}};
    for (int from = 0; from < count; ++from) {
      net.gpus.push_back({12e9 * (1 + below(4)), from - below(2) * (from % 2), below(4) != 0});
      for (int to = 0; to < count; ++to) {
        if (from == to || below(100) >= density) continue;
        net.links(from, to) = {5e9 * (1 + below(switched ? 60 : 12)), switched, below(5) != 0};
      }
    }
  }

  int below(int limit) { return static_cast<int>(random_() % index_of(limit)); }
  int any_gpu() { return below(net.links.gpus()); }
  std::size_t any_size(std::size_t limit) {
    return 1 + random_() % (limit >> below(2) * below(16));
  }

  /// Between two GPUs, or between one and the host.
  demand any_demand(std::size_t limit) {
    const int gpu = any_gpu();
    const int other = any_gpu();
    const int far = other == gpu ? host_node : other;
    return below(2) == 0 ? demand{gpu, far, any_size(limit)} : demand{far, gpu, any_size(limit)};
  }

  [[nodiscard]] double rate(int from, int to) const {
    if (from != host_node && to != host_node) return net.links(from, to).rate;
    return net.gpus[index_of(std::max(from, to))].host_rate;
  }

  /// The rate through a helper; 0 if that is not allowed.
  [[nodiscard]] double relay_rate(int from, int via, int to) const {
    const auto hop = [&](int a, int b) {
      return a == host_node || b == host_node || net.links(a, b).relays ? rate(a, b) : 0;
    };
    if (via == from || via == to || !net.gpus[index_of(via)].helps) return 0;
    return std::min(hop(from, via), hop(via, to));
  }

  [[nodiscard]] double best_relay_rate(int from, int to) const {
    double best = 0;
    for (int via = 0; via < net.links.gpus(); ++via)
      best = std::max(best, relay_rate(from, via, to));
    return best;
  }

  /// The host is a way between GPUs only when there is no other.
  [[nodiscard]] bool allows(const stripe& way) const {
    if (way.from == way.to) return way.via == no_node;
    if (way.via == no_node) return rate(way.from, way.to) > 0;
    if (way.via != host_node) return relay_rate(way.from, way.via, way.to) > 0;
    return rate(way.from, way.to) == 0 && best_relay_rate(way.from, way.to) == 0;
  }

  network net;

 private:
  std::mt19937_64 random_;
};

/// Cuts a schedule, and checks its routes, that it covers each demand once, and that no two stripes
/// share a byte of a ring.
void check_sound(const random_machine& machine, const std::vector<demand>& demands,
                 schedule& plan) {
  constexpr std::size_t most_on_host = 8 * mib;
  REQUIRE(plan.cut(machine.net.gpus.size(), most_on_host, gf::detail::tuning::most_relay_bytes));
  CHECK(plan.host_slots <= most_on_host);
  std::vector<std::size_t> covered(demands.size());
  std::map<int, std::size_t> ring_used;
  bool sound = true;
  for (const stripe& each : plan.stripes) {
    const demand& wanted = demands.at(each.demand);
    const int source = each.after ? plan.stripes.at(*each.after).to : wanted.from;
    sound = sound && machine.allows(each) && each.from == source && each.to == wanted.to &&
            each.offset == covered[each.demand] && each.chunking.count() <= plan.rounds;
    covered[each.demand] += each.chunking.total;
    if (each.via == no_node) continue;
    sound = sound && each.slot_offset >= ring_used[each.via];
    ring_used[each.via] = each.slot_offset + each.chunking.slot_bytes();
    sound =
        sound && ring_used[each.via] <=
                     (each.via == host_node ? plan.host_slots : plan.gpu_slots[index_of(each.via)]);
  }
  for (std::size_t i = 0; i < demands.size(); ++i) sound = sound && covered[i] == demands[i].bytes;
  CHECK(sound);
}

/// Runs a schedule round by round on host arrays, where every demand is for the start of `data`.
void check_executes(const schedule& plan, const std::vector<demand>& demands, const bytes& data) {
  std::vector<bytes> results;
  results.reserve(demands.size());
  for (const demand& each : demands) results.emplace_back(each.bytes);
  std::map<int, bytes> rings{{host_node, bytes(plan.host_slots)}};
  for (const std::size_t size : plan.gpu_slots)
    rings.emplace(static_cast<int>(rings.size()) - 1, size);
  for (std::size_t round = 0; round < plan.rounds; ++round) {
    for (const stripe& each : plan.stripes) {
      if (round >= each.chunking.count()) continue;
      const bytes& source = each.after ? results[plan.stripes[*each.after].demand] : data;
      const std::size_t offset = each.offset + each.chunking.offset_of(round);
      const void* chunk = &source.at(offset);
      if (each.via != no_node) {
        byte& slot = rings[each.via].at(each.slot_offset + each.chunking.slot_offset_of(round));
        chunk = std::memcpy(&slot, chunk, each.chunking.size_of(round));
      }
      std::memcpy(&results[each.demand].at(offset), chunk, each.chunking.size_of(round));
    }
  }
  for (const bytes& result : results) CHECK_BYTES(result, std::span{data}.first(result.size()));
}

#define NEED_ONE_RUN() \
  NEED(!simulated() || on_machine("broken_p2p"), "broken_p2p, as once is enough")

TEST_CASE("stripes are exact, and no slower than the direct link or the best relay", "[planner]") {
  NEED_ONE_RUN();
  const bytes data = pattern(12 * mib, 1);
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    random_machine machine{seed};
    const std::vector one{machine.any_demand(seed % 10 == 0 ? data.size() : 4 * gib)};
    const auto [from, to, size] = one[0];
    const auto rate_of = [size = size](double seconds) {
      return static_cast<double>(size) / seconds * (1 + 1e-9);
    };

    schedule stripes = gf::detail::plan_stripes(machine.net, one);
    check_sound(machine, one, stripes);
    if (size <= data.size()) check_executes(stripes, one, data);
    CHECK(rate_of(stripes.seconds) >= machine.rate(from, to));
    for (const stripe& each : stripes.stripes) {  // The planned time is not a boast.
      const double first_hop = machine.rate(from, each.via == no_node ? to : each.via);
      CHECK(stripes.seconds * first_hop * (1 + 1e-9) >= static_cast<double>(each.chunking.total));
    }

    schedule relay = gf::detail::plan_relay(machine.net, one);
    const double best = machine.best_relay_rate(from, to);
    REQUIRE(relay.stripes.size() == (best > 0 ? 1 : 0));
    if (best == 0) continue;
    CHECK(machine.relay_rate(from, relay.stripes[0].via, to) == best);
    if (size >= 256 * mib) CHECK(rate_of(stripes.seconds) >= 0.95 * best);
    check_sound(machine, one, relay);
    if (size <= data.size()) check_executes(relay, one, data);
  }
}

TEST_CASE("schedules of many demands are exact and use only what is allowed", "[planner]") {
  NEED_ONE_RUN();
  const bytes data = pattern(3 * mib, 1);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    random_machine machine{seed};
    const bool executed = seed % 3 == 0;
    const std::size_t limit = executed ? data.size() : 256 * mib;
    std::vector<demand> different;
    std::vector<demand> repeated;
    for (int from = 0; from < (executed ? 2 : machine.net.links.gpus()); ++from) {
      const std::size_t size = machine.any_size(limit);
      for (int to = 0; to < machine.net.links.gpus(); ++to) {
        different.push_back({from, to, machine.any_size(limit)});
        repeated.push_back({from, to, size});
      }
    }
    schedule stripes = gf::detail::plan_stripes(machine.net, different);
    check_sound(machine, different, stripes);
    schedule trees = gf::detail::plan_trees(machine.net, repeated);
    check_sound(machine, repeated, trees);
    if (!executed) continue;
    check_executes(stripes, different, data);
    check_executes(trees, repeated, data);
  }
}

}  // namespace
}  // namespace gpuferry_test
