#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include <gpuferry/detail/base/linked_list.hpp>
#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/plan/network.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Bytes, at least one, that have to get from one node to another.
struct demand {
  int from;
  int to;
  std::size_t bytes;

  friend bool operator==(const demand&, const demand&) = default;
};

/// Part of a demand, on one route.
struct stripe {
  std::size_t demand;
  std::size_t offset;
  int from;
  int via;
  int to;
  chunk_plan chunking;
  /// An earlier stripe whose destination is this one's source, chunk by chunk.
  std::optional<std::size_t> after{};
  std::size_t slot_offset = 0;  ///< Where its slots start among those on `via`.
};

/// Stripes that run side by side. They are queued in rounds, at most a chunk of each in a round.
struct schedule {
  std::vector<stripe> stripes;
  double seconds = 0;     ///< How long the busiest link is busy.
  std::size_t depth = 1;  ///< The most hops that a byte takes.
  std::size_t rounds = 1;
  std::size_t host_slots = 0;            ///< The bytes of slots on the host,
  std::vector<std::size_t> gpu_slots{};  ///< and on each GPU.
  bool uncut = false;                    ///< Each stripe is to be one chunk.

  /// Chooses the chunks and lays the slots out, within these sizes. False if they do not fit.
  [[gnu::noinline, gnu::cold]] bool cut(std::size_t gpus, std::size_t max_on_host,
                                        std::size_t max_on_gpu) {
    std::size_t smallest = tuning::smallest_stripe_chunk;
    for (rounds = uncut ? 1 : best_rounds(); smallest >= tuning::shortest_useful_chunk;
         rounds += rounds / 4 + 1) {
      lay_out(gpus, smallest);
      if (host_slots <= max_on_host &&
          *std::max_element(gpu_slots.begin(), gpu_slots.end()) <= max_on_gpu) {
        rounds = 1;
        for (const stripe& each : stripes) {
          rounds = std::max(rounds, each.chunking.count());
        }
        return true;
      }
      if (uncut) {
        return false;
      }
      if (all_where(stripes, [&](const stripe& s) { return s.chunking.chunk <= smallest; })) {
        smallest /= 2;
      }
    }
    return false;
  }

 private:
  /// More rounds fill the pipelines sooner, but each costs latency, and calls that must stay ahead
  /// of the links.
  [[nodiscard]] std::size_t best_rounds() const noexcept {
    double calls_per_round = 0;
    for (const stripe& each : stripes) {
      calls_per_round += (each.via == no_node ? 1 : 2) * tuning::seconds_to_queue_a_hop;
    }
    const double by_latency =
        __builtin_sqrt(static_cast<double>(depth - 1) * seconds / tuning::seconds_between_chunks);
    const double by_calls = tuning::share_spent_queuing * seconds / calls_per_round;
    return static_cast<std::size_t>(std::max(1.0, std::min(by_latency, by_calls)));
  }

  void lay_out(std::size_t gpus, std::size_t smallest) {
    host_slots = 0;
    gpu_slots.assign(gpus, 0);
    // Stripes through the host keep each other's links busy. So where a GPU has many, each gets
    // fewer slots, and the staging allows larger chunks, which take fewer calls.
    std::size_t by_host = 0;
    for (const stripe& each : stripes) {
      by_host += each.via == host_node ? 1 : 0;
    }
    for (stripe& each : stripes) {
      const std::size_t share = std::max(smallest, ceil_div(each.chunking.total, rounds));
      each.chunking.chunk = round_up(share, tuning::stripe_alignment);
      each.chunking.slots = each.via == host_node
                                ? ceil_div(tuning::relay_slots * gpus, std::max(by_host, gpus))
                                : tuning::relay_slots;
      if (each.via != no_node) {
        std::size_t& used = each.via == host_node ? host_slots : gpu_slots[index_of(each.via)];
        each.slot_offset = used;
        used += round_up(each.chunking.slot_bytes(), tuning::stripe_alignment);
      }
    }
  }
};

/// A pure function from a network and some demands to stripes that are not cut into chunks yet.
using planner = schedule (*)(const network&, std::span<const demand>);

/// The schedules made last. The key is all that a planner reads, so no entry is ever stale.
class schedule_cache {
 public:
  [[gnu::noinline, gnu::cold]] std::shared_ptr<const schedule> get(
      planner make, const network& net, const std::vector<demand>& demands) {
    std::unique_lock lock{mutex_};
    for (auto known = entries_.begin(); known != entries_.end(); ++known) {
      if (known->make == make && known->demands == demands && known->net == net) {
        entries_.splice(entries_.begin(), entries_, known);
        return known->made;
      }
    }
    lock.unlock();
    auto made = std::make_shared<const schedule>(make(net, demands));
    lock.lock();
    entries_.push_front({make, net, demands, made});
    if (++count_ > capacity) {
      entries_.pop_back();
      --count_;
    }
    return made;
  }

 private:
  static constexpr std::size_t capacity = 256;

  struct entry {
    planner make;
    network net;
    std::vector<demand> demands;
    std::shared_ptr<const schedule> made;
  };

  std::mutex mutex_;
  linked_list<entry> entries_;  // The most recently used first.
  std::size_t count_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
