#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/ops/batch_copy.hpp>
#include <gpuferry/detail/ops/row_copy.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Copies the same blocks in each of some layers. Where it can, one kernel finds the blocks from
/// the ids, or the workers do in a table on the host. Otherwise the host lists them, as a batch.
class block_copy {
 public:
  block_copy(const blocks_call& given, const call_context& call)
      : dst_{given.dst},
        src_{given.src},
        call_{call},
        pairs_{given.dst_ids.size()},
        dst_ids_{given.dst_ids, dst_, false, call},
        src_ids_{given.src_ids, src_, true, call} {
    const bool in_range = dst_ids_.all_name_blocks() && src_ids_.all_name_blocks();
    if (!in_range) {
      write_out_ids();
      dst_ids_.check_range(src_ids_);
      src_ids_.check_range(dst_ids_);
    }
    known_layers* const known = given.known;
    const bool reuses = known != nullptr && known->context == call.stream->context;
    dst_layers_ = describe_layers(dst_, "destination", reuses ? known->dst.data() : nullptr);
    src_layers_ = describe_layers(src_, "source", reuses ? known->src.data() : nullptr);
    if (known != nullptr && !reuses && !call.stream->capturing) {
      *known = {call.stream->context, dst_layers_, src_layers_};
    }
    require_distinct_layers(dst_);
    if (!dst_ids_.on_gpu()) {
      check_conflicts();
    }
    if (!in_range && !has_ids_on_gpu()) {
      drop_padding();
    }
  }

  [[nodiscard]] const operand& first_dst() const noexcept { return dst_layers_.front(); }
  [[nodiscard]] const operand& first_src() const noexcept { return src_layers_.front(); }

  void run() {
    if (pairs_ != 0 && (has_ids_on_gpu() || !run_by_index()) && !run_by_kernel()) {
      run_with_ids_on_host();
    }
    if (dst_ids_.has_waited() || src_ids_.has_waited()) {
      explain_wait_for_list(call_.arguments);
    }
  }

 private:
  [[nodiscard]] bool has_ids_on_gpu() const noexcept {
    return dst_ids_.on_gpu() || src_ids_.on_gpu();
  }

  [[nodiscard]] std::vector<operand> describe_layers(const blocks_ref& side, const char* role,
                                                     const operand* known) const {
    std::vector<operand> found;
    found.reserve(side.operands.size());
    try {
      for (const memory_ref& each : side.operands) {
        const operand* const before = known != nullptr ? &known[found.size()] : nullptr;
        const bool holds = before != nullptr && before->owner == nullptr &&
                           (before->on_device() || before->kind == memory_kind::pinned);
        found.push_back(holds ? *before
                              : describe_scattered(each, role, call_.stream, call_.state));
      }
    } catch (const invalid_argument& cause) {
      throw_invalid_argument("layer %zu: %s", found.size(), cause.what());
    }
    return found;
  }

  [[nodiscard]] route_sample sample_of(std::size_t layer) const {
    return {dst_layers_[dst_.operand_of(layer)], src_layers_[src_.operand_of(layer)]};
  }

  void write_out_ids() {
    dst_ids_.write_out();
    src_ids_.write_out();
  }

  void check_conflicts() {
    if (!dst_ids_.are_plainly_distinct() || sharing_of(dst_, src_) != block_sharing::apart) {
      write_out_ids();
      require_no_conflict(dst_, src_, dst_ids_.values, src_ids_.values);
    }
  }

  void drop_padding() {
    std::size_t kept = 0;
    for (std::size_t pair = 0; pair < pairs_; ++pair) {
      if (!dst_ids_.is_padding(pair) && !src_ids_.is_padding(pair)) {
        dst_ids_.values[kept] = dst_ids_.values[pair];
        src_ids_.values[kept++] = src_ids_.values[pair];
      }
    }
    if (std::exchange(pairs_, kept) != kept) {
      dst_ids_.note_gaps();
      src_ids_.note_gaps();
    }
  }

  /// Why the memory is such that no one kernel can move the blocks, or null.
  [[nodiscard]] const char* obstacle_in_layers(block_sharing sharing) const {
    const route_sample first = sample_of(0);
    for (std::size_t layer = 1; layer < std::max(dst_layers_.size(), src_layers_.size()); ++layer) {
      if (!sample_of(layer).is_like(first)) {
        return "the layers are in different kinds of memory";
      }
    }
    if (first.dst.is_pageable() || first.src.is_pageable()) {
      return "no kernel can reach pageable memory";
    }
    return sharing == block_sharing::mixed ? "the two sides overlap, and are not the same blocks"
                                           : nullptr;
  }

  /// False, with nothing enqueued, if no kernel is to move the blocks alone.
  bool run_by_kernel() {
    const block_sharing sharing = has_ids_on_gpu() ? sharing_of(dst_, src_) : block_sharing::apart;
    if (const char* const obstacle = obstacle_in_layers(sharing)) {
      why_host_reads_ids_ = obstacle;
      return false;
    }
    route_sample all = sample_of(0);
    all.dst.bytes = all.src.bytes =
        checked_bytes(checked_bytes(pairs_, dst_.layers), dst_.block_bytes);
    // The stream must be done with a temporary list, as with a temporary source.
    all.src.temporary = any_where(std::array{&dst_ids_, &src_ids_}, [](const block_ids* ids) {
      return ids->on_gpu() && ids->where().temporary;
    });

    request arguments = call_.arguments;
    const bool many = pairs_ * dst_.layers >= tuning::kernel_blocks_from &&
                      dst_.block_bytes <= tuning::kernel_block_bytes;
    if ((has_ids_on_gpu() || many) && arguments.options.kernels == kernels::automatic &&
        call_.state.kernel_use != kernels::never) {
      arguments.options.kernels = kernels::prefer;
    }
    const auto layout = std::make_shared<layered_layout>(dst_, src_, dst_ids_.for_kernel(),
                                                         src_ids_.for_kernel(), pairs_);
    scattered_transfer operation{
        all.dst, all.src, {call_.state, call_.stream, arguments, call_.work}, layout};
    if (has_ids_on_gpu()) {
      operation.keep_direct_link();
    }
    if (!operation.plan_for_kernel_alone()) {
      return false;
    }
    const cuda_context& gpu = operation.planned().working_context();
    const operand& local = all.src.on_device() && all.src.device == gpu.device ? all.src : all.dst;
    if (!dst_ids_.readable_by(gpu, local, call_.state) ||
        !src_ids_.readable_by(gpu, local, call_.state)) {
      why_host_reads_ids_ = "the kernel's GPU cannot read them where they are";
      return false;
    }

    const bool marks = sharing == block_sharing::same;
    if (marks && !borrow_marks(*layout, gpu)) {
      why_host_reads_ids_ = "the GPU has no scratch memory for the check of overlaps";
      return false;
    }

    std::vector<allocation*> allocs = owners();
    id_error_log::slot errors{};
    if (has_ids_on_gpu()) {
      errors = call_.state.id_errors.slot_for(
          *call_.stream, call_.state.contexts.primary(gpu.device), call_.state.workers);
      layout->report_to(errors.address);
      allocs.push_back(errors.table.get());
    }
    if (explanation* const result = call_.arguments.result) {
      operation.explain(*result);
      result->reason += has_ids_on_gpu() ? " It reads the ids on the GPU, in stream order." : "";
    } else {
      enqueue_using(*call_.stream, allocs, [&] {
        marks ? call_.work.use([&] { operation.enqueue(); }) : operation.enqueue();
      });
    }
    return true;
  }

  [[nodiscard]] bool borrow_marks(layered_layout& layout, const cuda_context& gpu) const {
    const chunk_run* const found = call_.work.scratch(layout.mark_bytes(), gpu, false);
    if (found == nullptr || found->bytes() < layout.mark_bytes() ||
        !is_mapped_in(gpu, found->data())) {
      return false;
    }
    layout.mark_sources_in(found->data());
    return true;
  }

  /// Beside those of the first layer, which the transfer keeps.
  [[nodiscard]] std::vector<allocation*> owners() const {
    std::vector<allocation*> allocs;
    for (const std::vector<operand>* side : {&dst_layers_, &src_layers_}) {
      for (std::size_t layer = 1; layer < side->size(); ++layer) {
        if ((*side)[layer].owner != (*side)[layer - 1].owner) {
          allocs.push_back((*side)[layer].owner);
        }
      }
    }
    for (const block_ids* ids : {&dst_ids_, &src_ids_}) {
      allocs.push_back(ids->on_gpu() ? ids->where().owner : nullptr);
    }
    return allocs;
  }

  /// False, with nothing enqueued, unless the workers are to find the blocks from the host's ids.
  bool run_by_index() {
    const rows_side dst{dst_, first_dst()};
    const rows_side src{src_, first_src()};
    return workers_pick_rows(dst, src, pairs_, call_) &&
           copy_rows(dst, src, dst_ids_, src_ids_, call_);
  }

  void run_as_batch() {
    write_out_ids();
    batch_builder builder;
    for (std::size_t layer = 0; pairs_ != 0 && layer < dst_.layers; ++layer) {
      builder.select(sample_of(layer), layer);
      for (std::size_t pair = 0; pair < pairs_; ++pair) {
        builder.add(block_pair(dst_, src_, layer, dst_ids_.values[pair], src_ids_.values[pair]));
      }
    }
    if (!builder.finish_lists().empty()) {
      run_batch(builder.take(), call_);
    }
  }

  void run_with_ids_on_host() {
    const kernel::id_error found = has_ids_on_gpu() ? bring_ids_to_host() : kernel::id_error{};
    if (!has_ids_on_gpu() || !run_by_index()) {
      run_as_batch();
    }
    if (found.detail != 0) {
      call_.state.id_errors.add(*call_.stream, found);
    }
    if (explanation* const result = call_.arguments.result; result != nullptr && has_ids_on_gpu()) {
      result->blocks_caller = true;
      result->reason +=
          format(" The call first waits for the stream and copies the ids to the host, since %s.",
                 why_host_reads_ids_);
    }
  }

  /// Returns an id that was out of range, if any was.
  kernel::id_error bring_ids_to_host() {
    if (call_.stream->capturing) {
      throw_invalid_argument(
          "a graph cannot read these ids on the GPU, since %s; pass them in a std::vector",
          why_host_reads_ids_);
    }
    kernel::id_error found{};
    if (call_.arguments.result != nullptr) {
      dst_ids_.assume_scattered();
      src_ids_.assume_scattered();
    } else {
      dst_ids_.fetch(*call_.arguments.stream);
      src_ids_.fetch(*call_.arguments.stream);
      found = dst_ids_.check_range(src_ids_);
      const kernel::id_error of_source = src_ids_.check_range(dst_ids_);
      found = of_source.detail != 0 ? of_source : found;
      if (sharing_of(dst_, src_) == block_sharing::same) {  // As the kernel does.
        for (std::size_t pair = 0; pair < pairs_; ++pair) {
          if (dst_ids_.values[pair] == src_ids_.values[pair]) {
            dst_ids_.make_padding(pair);
          }
        }
      }
      check_conflicts();
    }
    drop_padding();
    return found;
  }

  const blocks_ref& dst_;
  const blocks_ref& src_;
  const call_context& call_;
  std::size_t pairs_;
  block_ids dst_ids_;
  block_ids src_ids_;
  std::vector<operand> dst_layers_;  ///< One for each operand.
  std::vector<operand> src_layers_;
  const char* why_host_reads_ids_ = "no single kernel moves these blocks";
};

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY void copy_layers(const blocks_call& given,
                                                         const request& arguments) {
  operation_name name{"copy_blocks", given.dst_ids.size(), "pairs"};
  with_stream(arguments, name, [&](const call_context& call) {
    const auto require_equal = [](std::size_t dst, std::size_t src, const char* what,
                                  const char* unit) {
      if (dst != src) {
        throw_invalid_argument(
            "it needs equal %s, but the destination has %zu %s and the source %zu", what, dst, unit,
            src);
      }
    };
    require_equal(given.dst.layers, given.src.layers, "numbers of layers", "layers");
    require_equal(given.dst.block_bytes / given.dst.element_size,
                  given.src.block_bytes / given.src.element_size, "block sizes",
                  "elements in a block");
    require_equal(given.dst_ids.size(), given.src_ids.size(), "numbers of ids", "ids");
    if (given.dst.layers != 0 && given.dst_ids.size() != 0) {
      block_copy operation{given, call};
      name.dst = operation.first_dst();
      name.src = operation.first_src();
      operation.run();
    }
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail
