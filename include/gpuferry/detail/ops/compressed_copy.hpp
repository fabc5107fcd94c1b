#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include <gpuferry/detail/ops/batch_copy.hpp>
#include <gpuferry/detail/ops/codec_use.hpp>
#include <gpuferry/detail/ops/compressed_buffer.hpp>

// Copies to and from compressed buffers.
namespace GPUFERRY_NAMESPACE::detail {

/// A pair with a compressed side, described.
struct coded_pair {
  kernel::coding way;
  compressed_allocation* buffer;
  std::size_t first_tile;
  operand values;
  const cuda_context* gpu;  ///< Where its kernels run.

  coded_pair(const endpoints& both, side_describer& describe_dst, side_describer& describe_src,
             const call_context& call)
      : way{compressed_addresses::include(both.dst) ? kernel::coding::encode
                                                    : kernel::coding::decode} {
    const bool encodes = way == kernel::coding::encode;
    const memory_ref& coded = encodes ? both.dst : both.src;
    const char* const role = encodes ? "source" : "destination";
    buffer = static_cast<compressed_allocation*>(coded.owner);
    operand whole{{buffer->data, buffer->bytes, buffer}};
    describe_owned(whole, "compressed buffer", call.stream);
    const std::size_t value_bytes = buffer->tiles.format.value_bytes();
    first_tile = buffer->first_tile_of(coded);

    values = encodes ? describe_src(both.src) : describe_dst(both.dst);
    if (values.on_host()) {
      throw_invalid_argument(
          "the %s is in %s, but only a GPU compresses and decompresses; copy by way of device "
          "memory",
          role, location_of(values).c_str());
    }
    if (address_of(values.data) % value_bytes != 0) {
      throw_invalid_argument("the %s, at %p, is not aligned to its elements", role,
                             static_cast<void*>(values.data));
    }
    gpu = &context_for(values, call);
    if (values.unreachable_by_kernels || !kernel_reaches(*gpu, values, nullptr)) {
      throw_invalid_argument("a kernel on device %d cannot reach the %s; copy it there first",
                             gpu->device, role);
    }
  }

 private:
  [[nodiscard]] static const cuda_context& context_for(const operand& side,
                                                       const call_context& call) {
    if (call.stream != nullptr && (!side.on_device() || side.device == call.stream->device())) {
      return *call.stream->context;
    }
    if (!side.on_device()) {
      return call.state.contexts.any();
    }
    return side.owner != nullptr ? *side.owner->context : call.state.contexts.primary(side.device);
  }
};

/// The operation for pairs of one direction, element type and GPU. Large ones go through scratch,
/// so that the copy engine crosses the link. For the rest, the kernel reaches the host itself.
class compressed_copy {
 public:
  compressed_copy(const coded_pair& like, const call_context& call)
      : call_{call},
        way_{like.way},
        layout_{like.buffer->tiles.format.type},
        end_{&layout_, like.gpu, {}},
        place_{like.values} {}

  compressed_copy(const compressed_copy&) = delete;
  compressed_copy& operator=(const compressed_copy&) = delete;

  [[nodiscard]] bool takes(const coded_pair& pair) const noexcept {
    return pair.way == way_ && pair.gpu == end_.gpu &&
           pair.buffer->tiles.format.type == layout_.format().type;
  }

  void add(const coded_pair& pair) {
    const kernel::tile_format format = layout_.format();
    tile_places tiles{pair.buffer->data + pair.first_tile * format.fixed_bytes()};
    if (encodes()) {
      tiles.spill = room_to_spill(*pair.buffer) + pair.first_tile * format.spill_pitch();
      if (!capturing()) {
        owners_.push_back(pair.buffer->fixed.get());
      }
    }
    layout_.add(pair.values.data, pair.values.bytes, tiles, pair.buffer);
    owners_.push_back(pair.buffer);
    owners_.push_back(pair.values.owner);
    drains_ = drains_ || pair.values.temporary;
  }

  [[nodiscard]] std::size_t bytes() const noexcept { return layout_.value_bytes(); }

  void plan() {
    uses_scratch_ = scratch_tiles_ != 0 && level() != priority::urgent &&
                    bytes() >= tuning::coded_scratch_from &&
                    bytes() / layout_.host_ranges() >= tuning::coded_scratch_range;
    chunking_ = uses_scratch_ ? chunking_of_tiles(tuning::coded, layout_.format(), layout_.tiles(),
                                                  scratch_tiles_, level())
                              : chunk_plan::whole(layout_.fixed_bytes());
  }

  [[nodiscard]] bool acquire() {
    if (!codec_modules().of(*end_.gpu).load(false)) {
      throw_cuda(cudaErrorNoKernelImageForDevice, "loading the codec's kernels");
    }
    if (!uses_scratch_) {
      end_.limits = {limits_over_link(way_, host_link_rate(*end_.gpu), level(), call_.state)};
      return true;
    }
    end_.limits = limits_in_scratch(level(), call_.state);
    const chunk_run* const found = scratch_for_codec(chunking_.slot_bytes(), *end_.gpu, call_.work);
    if (found == nullptr || found->bytes() < chunking_.slot_bytes()) {
      scratch_tiles_ = found != nullptr ? found->bytes() / layout_.format().fixed_bytes() : 0;
      return false;
    }
    end_.scratch = found->data();
    return true;
  }

  [[gnu::cold]] void explain(explanation& result) const {
    result.path = path::uva;
    result.reason = encodes() ? "A kernel compresses the data" : "A kernel decompresses the data";
    result.blocks_caller = drains_;
    const char* const direct =
        scratch_tiles_ != 0
            ? ", and reaches the host itself."
            : ", and reaches the host itself, since there is no memory to spare for scratch.";
    const unsigned sms = end_.limits.most_sms(*end_.gpu);
    explain_compressed(
        result,
        uses_scratch_ ? " in scratch memory, and the copy engine crosses the link." : direct,
        launch_grid::of(layout_.tiles() * warp_threads, sms).blocks, chunking_, capturing());
  }

  void enqueue() {
    const resolved_stream& caller = *call_.stream;
    if (call_.state.log_routes) {
      log();
    }
    const trace_range traced{"compressed copy", path::uva, bytes()};
    remove_duplicates(owners_);
    enqueue_using(caller, owners_, [&] {
      if (uses_scratch_ || caller.device() != end_.gpu->device) {
        call_.work.use([&] { execute(caller); });
      } else {
        execute(caller);
      }
    });
    if (drains_) {
      caller.synchronize();
    }
    call_.state.counters.add(path::uva, caller.capturing, bytes());
  }

 private:
  [[nodiscard]] bool encodes() const noexcept { return way_ == kernel::coding::encode; }
  [[nodiscard]] priority level() const noexcept { return call_.arguments.options.priority; }
  [[nodiscard]] bool capturing() const noexcept {
    return call_.stream != nullptr && call_.stream->capturing;
  }

  void execute(const resolved_stream& caller) const {
    if (uses_scratch_) {
      return enqueue_through_scratch(way_, end_, chunking_, call_.work.state(), caller);
    }
    on_device(*end_.gpu, caller, call_.work, [&](const resolved_stream& stream) {
      layout_.code(way_, {0, layout_.fixed_bytes()}, {}, stream, end_.limits.each);
    });
  }

  [[gnu::cold]] void log() const {
    explanation result;
    explain(result);
    const std::string buffer = "a compressed buffer";
    const std::string values = location_of(place_);
    log_route(bytes(), encodes() ? values : buffer, encodes() ? buffer : values, result);
  }

  const call_context& call_;
  kernel::coding way_;
  coded_layout layout_;
  coded_end end_;
  operand place_;
  std::vector<allocation*> owners_;
  bool drains_ = false;
  std::size_t scratch_tiles_ = SIZE_MAX;  ///< The most that can be had.
  bool uses_scratch_ = false;
  chunk_plan chunking_{0, 1};
};

/// The operation for pairs with a compressed side, and for the rest of their batch. All are planned
/// before any is enqueued.
class compressed_batch {
 public:
  explicit compressed_batch(const call_context& call) : call_{call} {
    const copy_options options = with_settings(call.arguments.options, call.state);
    require_valid(options);
    if (options.path != path::automatic && options.path != path::uva) {
      throw_unavailable_path(options.path, "a GPU reaches a compressed buffer directly");
    }
    if (options.kernels == kernels::never) {
      throw_invalid_argument("a compressed buffer needs kernels, which %s rule out",
                             call.arguments.options.kernels == kernels::never
                                 ? "the options"
                                 : "the settings (GPUFERRY_KERNELS)");
    }
  }

  void add(const endpoints& both) {
    if ((both.dst.temporary || both.src.temporary) && call_.stream != nullptr &&
        call_.stream->capturing) {
      throw_temporary_in_graph();
    }
    const coded_pair pair{both, describe_dst_, describe_src_, call_};
    const auto found =
        find_where(groups_, [&](const compressed_copy& group) { return group.takes(pair); });
    (found != groups_.end() ? *found : groups_.emplace_back(pair, call_)).add(pair);
  }

  void run(const batch& rest) {
    batch_operation others{rest, call_};
    plan_and_acquire(others);
    const compressed_copy* largest = &groups_.front();
    for (compressed_copy& group : groups_) {
      plan_and_acquire(group);
      largest = group.bytes() > largest->bytes() ? &group : largest;
    }
    if (explanation* const result = call_.arguments.result) {
      explain(*largest, rest, others, *result);
    } else if (call_.stream != nullptr) {
      for (compressed_copy& group : groups_) {
        group.enqueue();
      }
      others.enqueue();
    }
  }

 private:
  [[gnu::cold]] static void explain(const compressed_copy& largest, const batch& rest,
                                    const batch_operation& others, explanation& result) {
    explanation plain;
    others.explain(plain);
    largest.explain(result);
    result.blocks_caller = result.blocks_caller || plain.blocks_caller;
    result.reason += rest.groups.empty() ? "" : " That is for the pairs with a compressed side.";
  }

  const call_context& call_;
  side_describer describe_dst_{"destination", call_};
  side_describer describe_src_{"source", call_};
  linked_list<compressed_copy> groups_;
};

GPUFERRY_DETAIL_ENTRY void run_compressed_pairs(const batch& pieces, const call_context& call) {
  compressed_batch operation{call};
  for (const auto& [index, both] : pieces.compressed) {
    try {
      operation.add(both);
    } catch (const invalid_argument& cause) {
      throw_invalid_piece("pair", index, cause);
    }
  }
  operation.run(pieces);
}

GPUFERRY_DETAIL_ENTRY void copy_compressed(const endpoints& both, const request& arguments) {
  if (both.src.bytes == 0) {
    return;
  }
  const operation_name name{compressed_addresses::include(both.dst)
                                ? "copy to a compressed buffer"
                                : "copy from a compressed buffer",
                            0, nullptr};
  with_stream(arguments, name, [&](const call_context& call) {
    compressed_batch operation{call};
    operation.add(both);
    operation.run({});
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail
