#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/plan/block_overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// One list of ids as a kernel gets it: where it lies on the GPU, or else the host's, which has
/// been checked.
struct kernel_ids {
  const id_list* on_gpu = nullptr;
  std::span<const kernel::i64> on_host{};
  std::size_t first = 0;  ///< With neither, they count up from this.
};

/// The layout of the same blocks in many layers, which only a kernel can move, and only as a whole.
/// It borrows its arguments, so it must not outlive the call.
class layered_layout final : public copy_layout {
 public:
  layered_layout(const blocks_ref& dst, const blocks_ref& src, kernel_ids dst_ids,
                 kernel_ids src_ids, std::size_t pairs) noexcept
      : copy_layout{dst.start_of(0), range_of_layers(dst), src.start_of(0), range_of_layers(src),
                    stats_for(dst, src, pairs)},
        dst_{&dst},
        src_{&src},
        dst_ids_{dst_ids},
        src_ids_{src_ids},
        pairs_{pairs} {}

  /// Where the kernel reports an id that is out of range.
  void report_to(const kernel::id_error* slot) noexcept { error_ = address_of(slot); }

  /// For sides that are the same blocks: how much scratch tells which of them are read.
  [[nodiscard]] std::size_t mark_bytes() const noexcept {
    return std::max(limit_of(*dst_), limit_of(*src_));
  }
  void mark_sources_in(std::byte* scratch) noexcept { is_read_ = scratch; }

 private:
  static constexpr std::size_t max_layers = kernel::block_side::max_layers;

  [[nodiscard]] static layout_stats stats_for(const blocks_ref& dst, const blocks_ref& src,
                                              std::size_t pairs) noexcept {
    std::size_t bits = dst.block_bytes | dst.stride | src.stride;
    for (std::size_t layer = 0; layer < dst.layers; ++layer) {
      bits |= address_of(dst.start_of(layer)) | address_of(src.start_of(layer));
    }
    return {.pieces = pairs * dst.layers,
            .driver_copies = pairs * dst.layers,
            .word = widest_word(bits),
            .pieces_for_each_id = dst.layers};
  }

  [[nodiscard]] static std::size_t limit_of(const blocks_ref& side) noexcept {
    return side.blocks_in(side.shortest_layer());
  }

  void enqueue_pieces(const layout_window& part, launch_context& launch) const override {
    const tiling cuts = tiling::of(stats(), part.bytes);
    kernel::blocks_arguments job{};
    job.block_bytes = dst_->block_bytes;
    job.tile_bytes = static_cast<kernel::u32>(cuts.tile_bytes);
    job.error = error_;
    job.is_read = address_of(is_read_);
    if (is_read_ != nullptr) {
      driver().set_8(device_address(is_read_), 0, mark_bytes(), launch.stream.handle);
      job.tiles_per_block = job.only_marks = 1;
      launch_for_pairs(job, 1, launch);
      job.only_marks = 0;
    }
    job.tiles_per_block = ceil_div(dst_->block_bytes, cuts.tile_bytes);
    job.group_log2 = cuts.group_log2;
    launch_for_pairs(job, dst_->layers, launch);
  }

  /// The host's ids travel with the launches, unless those would be many and short. Then they go
  /// through tables in pinned memory, if one can be had.
  void launch_for_pairs(kernel::blocks_arguments job, std::size_t layers,
                        launch_context& launch) const {
    const std::size_t host_lists =
        (dst_ids_.on_host.empty() ? 0U : 1U) + (src_ids_.on_host.empty() ? 0U : 1U);
    const std::size_t pair_bytes = host_lists * id_bytes_;
    const std::size_t max_listed = kernel::block_side::listed_bytes / id_bytes_;
    const bool wants_table =
        max_listed * layers * dst_->block_bytes < tuning::shortest_launch_of_blocks;
    for (; job.first_pair < pairs_; job.first_pair += job.pairs) {
      job.pairs = pairs_ - job.first_pair;
      host_written table;
      if (host_lists != 0 && job.pairs > max_listed) {
        if (wants_table) {
          table = {*launch.options.staging, job.pairs * pair_bytes, *launch.stream.context,
                   fill_kind::table};
        }
        job.pairs =
            std::min<std::size_t>(job.pairs, table ? table.bytes() / pair_bytes : max_listed);
      }
      std::byte* room = nullptr;
      if (table) {
        table.begin_use(launch.stream);
        room = table.data();
      }
      describe_side(job.dst, *dst_, dst_ids_, job, room);
      describe_side(job.src, *src_, src_ids_, job, room);
      for (std::size_t first = 0; first < layers; first += max_layers) {
        job.layers = static_cast<kernel::u32>(std::min(layers - first, max_layers));
        for (std::size_t layer = 0; layer < job.layers; ++layer) {
          job.dst.layers[layer] = address_of(dst_->start_of(first + layer));
          job.src.layers[layer] = address_of(src_->start_of(first + layer));
        }
        launch.launch_kernel(job);
      }
    }
  }

  /// Takes what the ids need of the table at `room`, if there is one.
  void describe_side(kernel::block_side& side, const blocks_ref& blocks, const kernel_ids& ids,
                     const kernel::blocks_arguments& job, std::byte*& room) const noexcept {
    side.blocks = limit_of(blocks);
    side.stride = blocks.stride;
    if (const id_list* const list = ids.on_gpu) {
      side.ids = address_of(list->memory.data) + job.first_pair * list->id_bytes;
      side.id_bytes = static_cast<kernel::u32>(list->id_bytes);
      side.ids_signed = list->is_signed ? 1 : 0;
      return;
    }
    if (ids.on_host.empty()) {
      side.ids = ids.first + job.first_pair;
      side.id_bytes = side.ids_signed = 0;
      return;
    }
    side.ids = address_of(room);
    side.id_bytes = static_cast<kernel::u32>(id_bytes_);
    side.ids_signed = 1;
    std::byte* next = room != nullptr ? room : reinterpret_cast<std::byte*>(side.listed);
    const std::span<const kernel::i64> listed = ids.on_host.subspan(job.first_pair, job.pairs);
    if (id_bytes_ == sizeof(kernel::i64)) {
      std::memcpy(next, listed.data(), listed.size_bytes());
      next += listed.size_bytes();
    } else {
      for (const kernel::i64 given : listed) {
        const auto narrow = static_cast<std::int32_t>(std::max<kernel::i64>(given, -1));
        std::memcpy(std::exchange(next, next + sizeof narrow), &narrow, sizeof narrow);
      }
    }
    room = room != nullptr ? next : nullptr;
  }

  const blocks_ref* dst_;
  const blocks_ref* src_;
  kernel_ids dst_ids_;
  kernel_ids src_ids_;
  std::size_t pairs_;
  std::size_t id_bytes_ =
      std::max(limit_of(*dst_), limit_of(*src_)) <= INT32_MAX ? 4 : 8;  ///< For the host's ids.
  kernel::u64 error_ = 0;
  std::byte* is_read_ = nullptr;
};

}  // namespace GPUFERRY_NAMESPACE::detail
