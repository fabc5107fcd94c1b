#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include <gpuferry/detail/ops/codec_use.hpp>
#include <gpuferry/detail/ops/flat_copy.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The operation that compresses a flat copy between GPUs, on the route that it has been given.
class compressed_transfer {
 public:
  compressed_transfer(const planned_transfer& plain, float_format type)
      : plain_{plain}, state_{plain.state}, type_{type}, source_{type}, destination_{type} {
    source_.add(plain.src.data, plain.src.bytes);
    destination_.add(plain.dst.data, plain.dst.bytes);
  }

  compressed_transfer(const compressed_transfer&) = delete;
  compressed_transfer& operator=(const compressed_transfer&) = delete;

  /// Gets the kernels and the slots. Null if it has them, and otherwise why the copy stays as it
  /// is.
  [[nodiscard]] sentence acquire() {
    if (!plain_.dst.on_device() || !plain_.src.on_device()) {
      return declined::with_host;
    }
    if (plain_.plan.path == path::local) {
      return declined::no_link;
    }
    if (const sentence found =
            why_not_compressed(plain_.dst, plain_.src, type_, plain_.inputs.options,
                               tuning::compressed_between_gpus_from)) {
      return found;
    }
    from_ = {&source_, &plain_.context_of(plain_.src), {}};
    to_ = {&destination_, &plain_.context_of(plain_.dst), {}};
    if (plain_.plan.path == path::relay) {
      return acquire_on_relay();
    }
    if (plain_.plan.path == path::host_staged &&
        plain_.plan.executor != executor::pageable_bounce) {
      return acquire_on_host();
    }
    return plain_.crosses_gpus() && is_direct(plain_.inputs.link) ? acquire_on_destination()
                                                                  : declined::other_path;
  }

  [[gnu::cold]] void explain(explanation& result) const {
    explainer{plain_}.fill_in(result);
    result.blocks_caller = plain_.plan.drain_after;
    explain_compressed(
        result, " Kernels compress and decompress it in chunks.",
        std::min(kernels_on_gpu() * from_.limits.most_sms(*from_.gpu), from_.gpu->sm_count),
        chunking_, plain_.inputs.capturing);
  }

  void enqueue() const {
    const resolved_stream& caller = *plain_.stream;
    if (state_.log_routes) {
      explanation result;
      explain(result);
      log_route(plain_.src.bytes, location_of(plain_.src), location_of(plain_.dst), result);
    }
    const trace_range traced{"compressed copy", plain_.plan.path, plain_.src.bytes};
    enqueue_using(caller, std::array{plain_.dst.owner, plain_.src.owner}, [&] {
      plain_.work.use([&] {
        enqueue_between_gpus(from_, to_, slots_, chunking_, plain_.work.state(), caller);
      });
    });
    if (plain_.plan.drain_after) {
      caller.synchronize();
    }
    state_.counters.add(plain_.plan.path, caller.capturing, plain_.src.bytes);
  }

 private:
  [[nodiscard]] kernel::tile_format format() const noexcept { return source_.format(); }
  [[nodiscard]] unsigned kernels_on_gpu() const noexcept { return plain_.crosses_gpus() ? 1 : 2; }

  [[nodiscard]] std::size_t slot_tiles() const noexcept {
    return chunking_.slot_bytes() / format().fixed_bytes();
  }

  /// With what it can spill.
  [[nodiscard]] std::size_t largest_tile() const noexcept {
    return format().fixed_bytes() + format().spill_pitch();
  }

  void cut(std::size_t capacity) {
    chunking_ =
        chunking_of_tiles(tuning::coded_between_gpus, format(), source_.tiles(), capacity, level());
  }

  [[nodiscard]] std::size_t most_slot_tiles() {
    cut(SIZE_MAX);
    return slot_tiles();
  }

  /// The rate of a link, or 0 for an NVLink.
  [[nodiscard]] double pcie_rate(int from, int to) const {
    const machine_topology::link_properties link = state_.peers.map()->links(from, to);
    if (link.kind != link_kind::pcie) {
      return 0;
    }
    return link.rate > 0 ? link.rate : tuning::pcie_5_rate;
  }

  [[nodiscard]] priority level() const noexcept { return plain_.inputs.options.priority; }

  [[nodiscard]] bool acquire_kernels(const codec_limits& limits) {
    from_.limits = to_.limits = limits;
    return obstacle_in_memory(plain_.dst, plain_.src) == nullptr &&
           kernel_reaches(*from_.gpu, plain_.src, nullptr) &&
           kernel_reaches(*to_.gpu, plain_.dst, nullptr) &&
           codec_modules().of(*from_.gpu).load(false) && codec_modules().of(*to_.gpu).load(false);
  }

  [[nodiscard]] bool acquire_kernels_over(double link_rate) {
    return acquire_kernels({{within_settings(sms_for_codec(link_rate), state_), level()}});
  }

  /// Cuts the copy to suit the slots, and at most so many tiles.
  [[nodiscard]] sentence use_slots(const chunk_run* run, std::size_t most_tiles = SIZE_MAX) {
    if (run == nullptr || run->bytes() < tuning::shortest_useful_scratch) {
      return declined::no_memory;
    }
    cut(std::min(run->bytes() / largest_tile(), most_tiles));
    slots_ = {run->data(), run->data() + chunking_.slot_bytes()};
    return is_mapped_in(*from_.gpu, run->data()) && is_mapped_in(*to_.gpu, run->data())
               ? nullptr
               : declined::no_kernels;
  }

  [[nodiscard]] sentence acquire_on_host() {
    if (std::min(host_link_rate(*from_.gpu), host_link_rate(*to_.gpu)) >=
        tuning::coherent_link_rate) {
      return declined::fast_link;
    }
    if (!acquire_kernels(limits_in_scratch(level(), state_, kernels_on_gpu()))) {
      return declined::no_kernels;
    }
    // A stream has one run of scratch on each GPU, so two ends on one GPU take a half each.
    const std::size_t halves = kernels_on_gpu();
    const std::size_t pitch = halves * format().fixed_bytes();
    const std::size_t wanted = most_slot_tiles();
    const chunk_run* const near = scratch_for_codec(wanted * pitch, *from_.gpu, plain_.work);
    const chunk_run* const far =
        halves == 1 ? scratch_for_codec(wanted * pitch, *to_.gpu, plain_.work) : near;
    if (near == nullptr || far == nullptr) {
      return declined::no_memory;
    }
    const sentence obstacle = use_slots(plain_.work.staging(wanted * largest_tile(), *from_.gpu),
                                        std::min(near->bytes(), far->bytes()) / pitch);
    from_.scratch = near->data();
    to_.scratch = far->data() + (halves - 1) * chunking_.slot_bytes();
    return obstacle;
  }

  [[nodiscard]] sentence acquire_on_destination() {
    const double link_rate = pcie_rate(plain_.src.device, plain_.dst.device);
    if (link_rate == 0) {
      return declined::fast_link;
    }
    return acquire_kernels_over(link_rate) &&
                   kernels_may_access_peer(plain_.dst, plain_.src, state_)
               ? use_slots_on(*to_.gpu)
               : declined::no_kernels;
  }

  [[nodiscard]] sentence acquire_on_relay() {
    const int helper = plain_.stripes->helpers().front();
    const double link_rate =
        std::max(pcie_rate(plain_.src.device, helper), pcie_rate(helper, plain_.dst.device));
    if (link_rate == 0) {
      return declined::fast_link;
    }
    return acquire_kernels_over(link_rate) && plain_.stripes->find_kernel_obstacle() == nullptr
               ? use_slots_on(state_.contexts.primary(helper))
               : declined::no_kernels;
  }

  [[nodiscard]] sentence use_slots_on(const cuda_context& gpu) {
    return use_slots(scratch_for_codec(most_slot_tiles() * largest_tile(), gpu, plain_.work, true));
  }

  const planned_transfer& plain_;
  process_state& state_;
  float_format type_;
  coded_layout source_;
  coded_layout destination_;
  coded_end from_{};
  coded_end to_{};
  coded_slots slots_{};
  chunk_plan chunking_{0, 1};
};

GPUFERRY_DETAIL_ENTRY void copy_flat_compressed(const endpoints& both, float_format type,
                                                const request& arguments) {
  with_flat_operands(
      both, arguments, [&](const operand& dst, const operand& src, const call_context& call) {
        transfer plain{dst, src, call};
        plan_and_acquire(plain);
        compressed_transfer compressed{plain.planned(), type};
        const sentence obstacle = compressed.acquire();
        plain.set_remark_on_compression(obstacle != nullptr ? obstacle : "");
        if (obstacle != nullptr) {
          arguments.result != nullptr ? plain.explain(*arguments.result) : plain.enqueue();
        } else {
          arguments.result != nullptr ? compressed.explain(*arguments.result)
                                      : compressed.enqueue();
        }
      });
}

}  // namespace GPUFERRY_NAMESPACE::detail
