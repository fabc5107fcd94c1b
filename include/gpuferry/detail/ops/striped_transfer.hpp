#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/exec/pipeline.hpp>
#include <gpuferry/detail/host/recycling_allocator.hpp>
#include <gpuferry/detail/ops/kernel_use.hpp>
#include <gpuferry/detail/plan/choose_path.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A copy whose operands have been described. With a `layout`, each operand stands for its whole
/// side, with the bytes of all the pieces together; without one, it is a contiguous range.
struct described_copy {
  operand dst;
  operand src;
  std::shared_ptr<const copy_layout> layout{};
};

[[nodiscard, gnu::noinline]] inline std::shared_ptr<const copy_layout> contiguous_layout(
    const operand& dst, const operand& src) {
  return make_recycled<copy_layout>(dst.data, src.data, src.bytes);
}

/// Which links may be hops of a longer route.
enum class hops { fast_links, any_links };

/// The machine as the planner sees it before any link has been tried.
[[nodiscard, gnu::noinline, gnu::cold]] inline network nominal_topology(hops allowed,
                                                                        process_state& state) {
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
                                context_table::is_in_use(from), port.copy_engines};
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

/// The operation that spreads copies between GPUs, or pinned memory and GPUs, over several routes.
/// Only the links and helpers that a plan uses are prepared; one that fails is struck from the
/// network.
class striped_transfer {
 public:
  [[gnu::noinline, gnu::cold]] striped_transfer(std::span<const described_copy> copies,
                                                planner make, hops allowed, workspace& work,
                                                process_state& state)
      : copies_{copies.begin(), copies.end()},
        demands_(copies.size()),
        make_{make},
        allowed_{allowed},
        work_{&work},
        state_{&state},
        net_{nominal_topology(allowed, state)} {
    for (std::size_t index = 0; index < copies.size(); ++index) {
      const described_copy& each = copies[index];
      demands_[index] = {node_of(each.src), node_of(each.dst), each.src.bytes};
      largest_demand_ = std::max(largest_demand_, each.src.bytes);
    }
    for (int from = 0; from < net_.links.gpus(); ++from) {
      for (int to = 0; to < net_.links.gpus(); ++to) {
        strike_if_slow(from, to, 0);
      }
    }
  }

  [[gnu::noinline, gnu::cold]] void plan() {
    planned_ = schedule{*state_->schedules.get(make_, net_, demands_)};
  }

  /// False if a link or a helper has been struck. If no route is left, or the staging that one
  /// needs cannot be had, the transfer is not possible, and there is nothing more to try.
  [[nodiscard, gnu::noinline, gnu::cold]] bool acquire() {
    return !is_possible() || (open_links() && (!borrow_staging() || borrow_relay_slots()));
  }

  /// False if there is no route, or no pinned memory for those through the host.
  [[nodiscard]] bool is_possible() const noexcept { return !planned_.stripes.empty(); }
  [[nodiscard]] bool goes_through_host() const noexcept { return planned_.host_slots != 0; }
  [[nodiscard]] bool avoids_slow_link() const noexcept { return avoids_slow_link_; }
  [[nodiscard]] std::size_t rounds() const noexcept { return planned_.rounds; }

  [[nodiscard, gnu::cold, gnu::noinline]] std::vector<int> helpers() const {
    std::vector<int> found;
    for (int gpu = 0; gpu < net_.links.gpus(); ++gpu) {
      if (planned_.gpu_slots[index_of(gpu)] != 0) {
        found.push_back(gpu);
      }
    }
    return found;
  }

  /// The bytes of the stripes that take one kind of route.
  [[nodiscard]] std::size_t bytes_by(path taken) const noexcept {
    std::size_t bytes = 0;
    for (const stripe& each : planned_.stripes) {
      bytes += path_of(each) == taken ? each.chunking.total : 0;
    }
    return bytes;
  }

  /// After `acquire`: as the function of that name, for the kernels of every hop.
  [[nodiscard, gnu::noinline, gnu::cold]] const char* find_kernel_obstacle() const {
    pair_matrix<char> verified{net_.links.gpus()};
    const auto verify = [&](int a, int b) {
      return a < 0 || b < 0 || a == b ||
             std::exchange(verified(std::min(a, b), std::max(a, b)), 1) != 0 || works(a, b, true);
    };
    for (const stripe& each : planned_.stripes) {
      const described_copy& whole = copies_[each.demand];
      const auto [reads, writes] = kernel_nodes(each);
      const cuda_context& reader = *context_of(reads);
      const cuda_context& writer = *context_of(writes);
      if (!state_->kernels.of(reader).load(false) || !state_->kernels.of(writer).load(false)) {
        return kernel_obstacle::not_loaded;
      }
      if (const char* const found = obstacle_in_memory(whole.dst, whole.src)) {
        return found;
      }
      if (!(each.via == no_node ? verify(each.from, each.to)
                                : verify(each.from, each.via) && verify(each.via, each.to))) {
        return kernel_obstacle::unverified;
      }
      if (!kernel_reaches(reader, whole.src, nullptr) ||
          !kernel_reaches(writer, whole.dst, nullptr) ||
          (each.via >= 0 && !(is_mapped_in(reader, slots_on(each.via)) &&
                              is_mapped_in(writer, slots_on(each.via))))) {
        return kernel_obstacle::unmapped;
      }
    }
    return nullptr;
  }

  /// The SMs that a kernel needs for the fastest link in use, or 0 if none is.
  [[nodiscard, gnu::noinline, gnu::cold]] unsigned sms_for_each_kernel(
      std::size_t bytes_in_flight) const {
    double fastest = 0;
    for (const stripe& each : planned_.stripes) {
      if (each.from != each.to) {
        fastest = std::max(
            fastest, 1 / network_route{net_, each.from, each.via, each.to}.seconds_per_byte());
      }
    }
    return sms_for_link(fastest, bytes_in_flight);
  }

  /// The most kernels that may run on one GPU at once.
  [[nodiscard, gnu::noinline, gnu::cold]] unsigned kernels_on_one_gpu() const {
    std::vector<unsigned> counts(net_.gpus.size());
    for (const stripe& each : planned_.stripes) {
      const auto [reads, writes] = kernel_nodes(each);
      ++counts[index_of(reads)];
      counts[index_of(writes)] += each.via != no_node ? 1 : 0;
    }
    return *std::max_element(counts.begin(), counts.end());
  }

  void enqueue(const resolved_stream& caller, const launch_options& options) {
    enqueue_with([&](std::span<stripe_pipeline> pipelines, stream_state& leased) {
      enqueue_stripes(pipelines, planned_.rounds, options, leased, caller);
    });
  }

  /// `execute(pipelines, state)` must leave all its work ordered on the caller's stream, even if it
  /// throws.
  template <class Execute>
  [[gnu::noinline, gnu::cold]] void enqueue_with(Execute execute) {
    work_->use([&] {
      std::vector<stripe_pipeline> pipelines = make_pipelines();
      execute(std::span{pipelines}, work_->state());
    });
  }

 private:
  /// The GPUs whose kernels read the stripe's source, and write its destination.
  [[nodiscard]] static std::array<int, 2> kernel_nodes(const stripe& part) noexcept {
    if (part.via == no_node) {
      const int only = part.from >= 0 ? part.from : part.to;
      return {only, only};
    }
    return {part.from >= 0 ? part.from : part.via, part.to >= 0 ? part.to : part.via};
  }

  [[nodiscard, gnu::noinline, gnu::cold]] std::vector<stripe_pipeline> make_pipelines() {
    std::vector<stripe_pipeline> pipelines(planned_.stripes.size());
    for (std::size_t index = 0; index < pipelines.size(); ++index) {
      const stripe& each = planned_.stripes[index];
      described_copy& whole = copies_[each.demand];
      if (!whole.layout) {
        whole.layout = contiguous_layout(whole.dst, whole.src);
      }
      stripe_pipeline& pipeline = pipelines[index];
      pipeline.layout = whole.layout.get();
      pipeline.offset = each.offset;
      pipeline.chunking = each.chunking;
      pipeline.from = context_of(each.from);
      pipeline.via = context_of(each.via);
      pipeline.to = context_of(each.to);
      pipeline.slots = each.via == no_node ? nullptr : slots_on(each.via) + each.slot_offset;
      pipeline.parent = each.after ? &pipelines[*each.after] : nullptr;
    }
    return pipelines;
  }

  static path path_of(const stripe& part) noexcept {
    if (part.via != no_node) {
      return part.via == host_node ? path::host_staged : path::relay;
    }
    return part.from == part.to ? path::local : path::peer;
  }

  static int node_of(const operand& side) noexcept {
    return side.on_device() ? side.device : host_node;
  }

  [[nodiscard, gnu::noinline]] const cuda_context* context_of(int node) const {
    return node >= 0 ? &state_->contexts.primary(node) : nullptr;
  }

  [[nodiscard]] std::byte* slots_on(int node) const {
    return node == host_node ? staging_->data() : relay_slots_[index_of(node)];
  }

  /// Whether the link works for all the operands on its two GPUs.
  [[nodiscard, gnu::noinline]] bool works(int a, int b, bool for_kernels = false) const {
    auto least = peer_visibility::with_peer_access;
    for (const described_copy& each : copies_) {
      for (const operand* side : {&each.dst, &each.src}) {
        if (const int node = node_of(*side); node == a || node == b) {
          least = std::max(least, visibility_once_prepared(*side, node == a ? b : a));
        }
      }
    }
    const bool pooled = least == peer_visibility::granted;
    return least != peer_visibility::not_granted &&
           (for_kernels ? kernels_may_access_peer(a, b, pooled, *state_)
                        : is_direct(state_->peers.prepare(a, b, {state_->peer, pooled})));
  }

  /// Strikes one direction of a link if the way through the host is quicker, and says so. A link
  /// that has not been timed yet is, if `bytes` make that worthwhile.
  [[gnu::cold, gnu::noinline]] bool strike_if_slow(int from, int to, std::size_t bytes) {
    const bool slow = allowed_ == hops::fast_links && net_.links(from, to).rate != 0 &&
                      link_is_slow(rates_for(from, to, bytes, *state_),
                                   state_->peers.map()->host_sharers(from, to), largest_demand_);
    if (slow) {
      net_.links(from, to) = {};
      avoids_slow_link_ = true;
    }
    return slow;
  }

  [[gnu::cold, gnu::noinline]] bool open_links() {
    pair_matrix<char> tried{net_.links.gpus()};
    const auto open = [&](int a, int b) {
      if (a < 0 || b < 0 || a == b) {
        return true;
      }
      if (std::exchange(tried(std::min(a, b), std::max(a, b)), 1) != 0 || works(a, b)) {
        return !strike_if_slow(a, b, largest_demand_);
      }
      net_.links(a, b) = net_.links(b, a) = {};
      return false;
    };
    return all_where(planned_.stripes, [&](const stripe& each) {
      return each.via == no_node ? open(each.from, each.to)
                                 : open(each.from, each.via) && open(each.via, each.to);
    });
  }

  /// Cuts the stripes into chunks that fit the staging. If there is too little, leaves no stripes.
  [[gnu::cold, gnu::noinline]] bool borrow_staging() {
    const stripe& any = planned_.stripes.front();
    const auto cut = [&](std::size_t on_host) {
      return planned_.cut(net_.gpus.size(), on_host, most_on_helper_);
    };
    bool fits = cut(tuning::most_relay_bytes);
    if (fits && goes_through_host()) {
      staging_ =
          work_->staging(planned_.host_slots, *context_of(any.from >= 0 ? any.from : any.to));
      fits = staging_ != nullptr &&
             (staging_->bytes() >= planned_.host_slots || cut(staging_->bytes()));
    }
    if (!fits) {
      planned_.stripes.clear();
    }
    return fits;
  }

  [[gnu::noinline, gnu::cold]] bool borrow_relay_slots() {
    relay_slots_.assign(net_.gpus.size(), nullptr);
    const std::vector<int> needed = helpers();
    return all_where(needed, [&](int helper) {
      const std::size_t wanted = planned_.gpu_slots[index_of(helper)];
      const chunk_run* const found = work_->scratch(wanted, *context_of(helper), true);
      const std::size_t bytes = found != nullptr ? found->bytes() : 0;
      if (bytes >= wanted) {
        relay_slots_[index_of(helper)] = found->data();
      } else if (bytes >= tuning::shortest_useful_scratch) {
        most_on_helper_ = bytes;
      } else {
        net_.gpus[index_of(helper)].helps = false;
      }
      return bytes >= wanted;
    });
  }

  std::vector<described_copy> copies_;
  std::vector<demand> demands_;
  std::size_t largest_demand_ = 0;
  planner make_;
  hops allowed_;
  bool avoids_slow_link_ = false;
  workspace* work_;
  process_state* state_;
  network net_;
  schedule planned_;
  std::size_t most_on_helper_ = tuning::most_relay_bytes;
  const chunk_run* staging_ = nullptr;
  std::vector<std::byte*> relay_slots_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
