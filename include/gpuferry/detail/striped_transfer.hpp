#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/link_between.hpp>
#include <gpuferry/detail/paths/stripes.hpp>
#include <gpuferry/detail/planning/schedule_cache.hpp>

namespace gpuferry::detail {

/// A contiguous copy between two GPUs, or between pinned memory and one.
struct copy_operands {
  operand dst;
  operand src;
};

/// Which links may be hops of a longer route.
enum class hops { fast_links, any_links };

/// The machine as the planner sees it before any link has been tried.
[[nodiscard, gnu::noinline]] inline network nominal_topology(hops allowed, process_state& state) {
  const int count = driver().device_count;
  network net{std::vector<network::gpu>(index_of(count)), pair_matrix<network::link>{count}};
  if (state.peer == peer_mode::off) {
    for (int gpu = 0; gpu < count; ++gpu) {
      net.gpus[index_of(gpu)] = {tuning::typical_pcie_rate, gpu, false};
    }
    return net;
  }
  const auto or_typical = [](double rate, double typical) { return rate > 0 ? rate : typical; };
  const std::shared_ptr<const machine_topology> map = state.peers.map();
  const auto measured = state.peers.calibration();
  for (int from = 0; from < count; ++from) {
    const machine_topology::host_port& port = map->host_ports[index_of(from)];
    net.gpus[index_of(from)] = {or_typical(port.rate, tuning::typical_pcie_rate), port.host_link,
                                context_table::is_in_use(from)};
    for (int to = 0; to < count; ++to) {
      if (const machine_topology::link_properties& link = map->links(from, to);
          link.kind != link_kind::none) {
        const bool pcie = link.kind == link_kind::pcie;
        const double nominal =
            or_typical(link.rate, pcie ? tuning::typical_pcie_rate : tuning::typical_nvlink_rate);
        net.links(from, to) = {
            or_typical(measured ? (*measured)(from, to).direct_rate() : 0, nominal),
            link.kind != link_kind::nvlink, !pcie || allowed == hops::any_links};
      }
    }
  }
  return net;
}

/// Movements on their way over several routes. Only the links and helpers that a plan uses are
/// prepared; one that fails is struck from the network, and the plan is made again.
class striped_transfer {
 public:
  /// `stream` is null when the transfer is only explained.
  [[gnu::noinline]] striped_transfer(std::vector<copy_operands> copies, planner make, hops allowed,
                                     const resolved_stream* stream, process_state& state)
      : copies_{std::move(copies)}, state_{&state}, net_{nominal_topology(allowed, state)} {
    std::vector<demand> demands;
    demands.reserve(copies_.size());
    for (const copy_operands& each : copies_) {
      demands.push_back({node_of(each.src), node_of(each.dst), each.src.bytes});
    }
    do {
      planned_ = *state.schedules.get(make, net_, demands);
    } while (!planned_.stripes.empty() &&
             (!open_links() || (reserve_ring(stream) && !reserve_relay_slots())));
  }

  /// False if there is no route, or no pinned memory for those through the host.
  [[nodiscard]] bool is_possible() const noexcept { return !planned_.stripes.empty(); }
  [[nodiscard]] bool goes_through_host() const noexcept { return planned_.host_ring != 0; }
  [[nodiscard]] std::size_t rounds() const noexcept { return planned_.rounds; }

  [[nodiscard]] std::vector<int> helpers() const {
    std::vector<int> found;
    for (int gpu = 0; gpu < net_.links.gpus(); ++gpu) {
      if (planned_.gpu_rings[index_of(gpu)] != 0) {
        found.push_back(gpu);
      }
    }
    return found;
  }

  /// The bytes of the stripes that take one kind of route.
  [[nodiscard]] std::size_t bytes_by(path way) const noexcept {
    std::size_t bytes = 0;
    for (const stripe& each : planned_.stripes) {
      bytes += path_of(each) == way ? each.chunking.total : 0;
    }
    return bytes;
  }

  [[gnu::noinline]] void enqueue(const resolved_stream& caller) {
    std::vector<stripe_ends> ends;
    ends.reserve(planned_.stripes.size());
    for (const stripe& each : planned_.stripes) {
      const copy_operands& whole = copies_[each.demand];
      const hop_end slots{each.via == no_node ? nullptr : ring_on(each.via) + each.ring_offset,
                          context_of(each.via)};
      ends.push_back({{whole.dst.data + each.offset, context_of(each.to)},
                      slots,
                      each.after ? ends[*each.after].dst
                                 : hop_end{whole.src.data + each.offset, context_of(each.from)}});
    }
    ring_.begin_use(caller);
    stripe_runner{planned_, ends, *ring_, caller}.enqueue();
    ring_ = {};
  }

 private:
  static path path_of(const stripe& part) noexcept {
    if (part.via != no_node) {
      return part.via == host_node ? path::host_staged : path::relay;
    }
    return part.from == part.to ? path::local : path::peer;
  }

  static int node_of(const operand& side) noexcept {
    return side.on_device() ? side.device : host_node;
  }

  [[nodiscard]] const cuda_context* context_of(int node) const {
    return node >= 0 ? &state_->contexts.primary(node) : nullptr;
  }

  [[nodiscard]] std::byte* ring_on(int node) const {
    return node == host_node ? ring_->data() : relay_slots_[index_of(node)];
  }

  /// Whether the link works for all the operands on its two GPUs.
  [[nodiscard]] bool works(int a, int b) const {
    auto least = peer_visibility::with_peer_access;
    for (const copy_operands& each : copies_) {
      for (const operand* side : {&each.dst, &each.src}) {
        if (const int node = node_of(*side); node == a || node == b) {
          least = std::max(least, visibility_once_prepared(*side, node == a ? b : a));
        }
      }
    }
    return least != peer_visibility::not_granted &&
           is_direct(
               state_->peers.prepare(a, b, {state_->peer, least == peer_visibility::granted}));
  }

  bool open_links() {
    pair_matrix<char> tried{net_.links.gpus()};
    const auto open = [&](int a, int b) {
      if (a < 0 || b < 0 || a == b ||
          std::exchange(tried(std::min(a, b), std::max(a, b)), 1) != 0 || works(a, b)) {
        return true;
      }
      net_.links(a, b) = net_.links(b, a) = {};
      return false;
    };
    return std::all_of(planned_.stripes.begin(), planned_.stripes.end(), [&](const stripe& each) {
      return each.via == no_node ? open(each.from, each.to)
                                 : open(each.from, each.via) && open(each.via, each.to);
    });
  }

  /// Cuts the stripes into chunks that fit the ring. If there is none, leaves no stripes.
  bool reserve_ring(const resolved_stream* stream) {
    const stripe& any = planned_.stripes.front();
    ring_ = {};
    if (planned_.cut(net_.gpus.size(), tuning::largest_relay_ring)) {
      ring_ = state_->staging.acquire(planned_.host_ring, stream,
                                      *context_of(any.from >= 0 ? any.from : any.to));
    }
    if (!ring_ || (ring_->capacity() < planned_.host_ring &&
                   !planned_.cut(net_.gpus.size(), ring_->capacity()))) {
      planned_.stripes.clear();
      ring_ = {};
    }
    return is_possible();
  }

  bool reserve_relay_slots() {
    relay_slots_.assign(net_.gpus.size(), nullptr);
    const std::vector<int> needed = helpers();
    return std::all_of(needed.begin(), needed.end(), [&](int helper) {
      try {
        relay_slots_[index_of(helper)] = ring_->slots_on(
            *context_of(helper), planned_.gpu_rings[index_of(helper)], state_->staging.relay_bytes);
      } catch (const out_of_memory&) {
        net_.gpus[index_of(helper)].helps = false;
      }
      return relay_slots_[index_of(helper)] != nullptr;
    });
  }

  std::vector<copy_operands> copies_;
  process_state* state_;
  network net_;
  schedule planned_;
  staging_pool::lease ring_;
  std::vector<std::byte*> relay_slots_;
};

}  // namespace gpuferry::detail
