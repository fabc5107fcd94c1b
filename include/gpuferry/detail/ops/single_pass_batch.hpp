#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>
#include <optional>

#include <gpuferry/detail/exec/tile_table.hpp>
#include <gpuferry/detail/ops/batch_builder.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A batch of very many small pieces, whose time is all the host's. If a plan for pieces like the
/// first few has a kernel move them alone, it goes over the list once, and keeps nothing of it but
/// the tiles.
class single_pass_batch {
 public:
  single_pass_batch(const any_pieces& pieces, operation_name& name,
                    const call_context& call) noexcept
      : pieces_{pieces}, name_{name}, call_{call} {}

  /// False, with nothing enqueued, if the batch has to go the general way.
  [[nodiscard, gnu::noinline]] bool run() {
    const auto& [dst, src] = pieces_.both;
    const std::size_t count = pieces_.count;
    const std::size_t table_bytes = count * sizeof(kernel::tile);
    piece_list sample =
        piece_list::of(sampled, [&](std::size_t index) { return pieces_.at(index); });
    if (sample.size() != sampled || table_bytes > slab::max_bytes ||
        overlap(dst.data, dst.bytes, src.data, src.bytes)) {
      return false;
    }
    sample.finish();
    const piece_list::summary& first = sample.overall();
    const int shift = std::countr_zero(first.dst_grain | (first.dst.begin - address_of(dst.data)));
    if (written_cells::words_for(tile_table_job::cells_of(dst, shift), shift) > count / 2 ||
        !plan({first.dst, first.src, sample.bytes() / sampled * count}, first.stats.word,
              nullptr)) {
      return false;
    }

    host_written table{call_.state.staging, table_bytes, operation_->planned().working_context(),
                       fill_kind::data};
    if (!table || table.bytes() < table_bytes) {
      return false;
    }
    const std::size_t threads =
        std::min(ceil_div(count, tuning::pieces_for_one_thread), tuning::max_single_pass_threads);
    const auto job = std::make_shared<tile_table_job>(pieces_, shift, threads, table.data());
    job->priority = call_.arguments.options.priority;
    call_.state.workers.run_now(job);
    const std::optional<tile_table_job::summary> all = job->result();
    if (!all || !plan(*all, widest_word(address_of(dst.data) | all->dst_bits | all->src_bits),
                      table.data())) {
      return false;
    }

    if (call_.arguments.result != nullptr) {
      operation_->explain(*call_.arguments.result);
    } else {
      table.begin_use(*call_.stream);
      operation_->enqueue();
    }
    return true;
  }

 private:
  static constexpr std::size_t sampled = 256;

  /// Steps 1 to 3. False unless a kernel is to move the pieces alone.
  bool plan(const tile_table_job::summary& all, std::size_t word, const std::byte* table) {
    operation_.reset();
    describe_sides(pieces_.both, all.dst, all.src, name_, call_);
    operand& dst = *name_.dst;
    operand& src = *name_.src;
    if (dst.is_pageable() || src.is_pageable()) {
      return false;
    }
    const contiguous_copy first = pieces_.at(0);
    dst.data = first.dst;
    src.data = const_cast<std::byte*>(first.src);
    dst.bytes = src.bytes = all.bytes;
    const layout_stats stats{.pieces = pieces_.count, .driver_copies = pieces_.count, .word = word};
    return operation_
        .emplace(dst, src, call_, std::make_shared<tile_table_layout>(first, all, stats, table))
        .plan_for_kernel_alone();
  }

  const any_pieces& pieces_;
  operation_name& name_;
  const call_context& call_;
  std::optional<scattered_transfer> operation_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
