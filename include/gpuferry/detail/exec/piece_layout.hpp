#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/plan/piece_order.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Launches kernels for a series of tiles. A few travel with the launch. More go through tables in
/// pinned memory, each launched as it fills; if none can be had, the tiles go a few at a time.
class tile_writer {
 public:
  /// `table_bytes` is about what all the tiles that the launch context will move take.
  tile_writer(launch_context& launch, tiling cuts, std::size_t table_bytes) noexcept
      : launch_{&launch}, cuts_{cuts}, table_bytes_{table_bytes} {
    few_.group_log2 = cuts.group_log2;
    use_few();
  }

  tile_writer(const tile_writer&) = delete;
  tile_writer& operator=(const tile_writer&) = delete;

  void add(const piece_list& pieces, const layout_window& part) {
    const tiling cuts =
        cuts_;  // Locals stay in registers, where stores to the table could alias members.
    kernel::tile* next = next_;
    const kernel::tile* end = end_;
    pieces.for_each_in(part, [&](const contiguous_copy& whole) {
      cuts.cut(whole, [&](const kernel::tile& each) {
        if (next == end) [[unlikely]] {
          next_ = next;
          make_room();
          next = next_;
          end = end_;
        }
        *next++ = each;
      });
    });
    next_ = next;
  }

  [[gnu::noinline]] void flush() {
    const auto count = static_cast<kernel::u32>(next_ - begin_);
    if (count != 0 && in_table()) {
      launch_->tiles_in_table += count;
      launch_->launch_kernel(kernel::table_arguments{address_of(begin_), count, cuts_.group_log2});
    } else if (count != 0) {
      few_.count = count;
      launch_->launch_kernel(few_);
    }
    use_few();
  }

 private:
  static constexpr std::size_t few = kernel::inline_arguments::capacity;

  [[nodiscard]] bool in_table() const noexcept { return begin_ != few_.tiles; }

  void use_few() noexcept {
    next_ = begin_ = few_.tiles;
    end_ = begin_ + few;
  }

  [[nodiscard]] std::size_t room_in_table() const noexcept {
    return launch_->table ? launch_->table.bytes() / sizeof(kernel::tile) - launch_->tiles_in_table
                          : 0;
  }

  [[gnu::noinline]] void make_room() {
    if (in_table()) {
      flush();
      return;
    }
    if (room_in_table() <= few && !no_table_) {
      launch_->table = {};
      launch_->tiles_in_table = 0;
      launch_->table = {*launch_->options.staging, table_bytes_, *launch_->stream.context,
                        fill_kind::table};
      no_table_ = !launch_->table;
      if (launch_->table) {
        launch_->table.begin_use(launch_->stream);
      }
    }
    if (no_table_) {
      flush();
      return;
    }
    begin_ = reinterpret_cast<kernel::tile*>(launch_->table.data()) + launch_->tiles_in_table;
    end_ = begin_ + room_in_table();
    next_ = std::copy_n(few_.tiles, few, begin_);
  }

  launch_context* launch_;
  tiling cuts_;
  std::size_t table_bytes_;
  bool no_table_ = false;
  kernel::inline_arguments few_{};
  kernel::tile* begin_ = nullptr;
  kernel::tile* next_ = nullptr;
  kernel::tile* end_ = nullptr;
};

/// The layout of a batch: a list of pieces.
class piece_layout final : public copy_layout {
 public:
  explicit piece_layout(piece_list&& pieces) noexcept
      : copy_layout{pieces.front().dst, pieces.overall().dst, pieces.front().src,
                    pieces.overall().src, pieces.overall().stats},
        pieces_{std::move(pieces)},
        cuts_{tiling::of(stats(), pieces_.bytes())} {}

  [[nodiscard]] std::size_t count_tiles() const noexcept {
    std::size_t count = 0;
    pieces_.for_each(
        [&](const contiguous_copy& each) { count += ceil_div(each.bytes, cuts_.tile_bytes); });
    return count;
  }

  /// Writes every tile to pinned memory, once for all later launches. The caller keeps it alive.
  void keep_tiles_in(std::byte* table) noexcept {
    auto* const first = reinterpret_cast<kernel::tile*>(table);
    kernel::u32 count = 0;
    pieces_.for_each([&](const contiguous_copy& each) {
      cuts_.cut(each, [&](const kernel::tile& next) { first[count++] = next; });
    });
    kept_ = {address_of(table), count, cuts_.group_log2};
  }

  [[nodiscard]] bool writes(const address_range& memory) const noexcept override {
    bool found = false;
    if (copy_layout::writes(memory)) {
      pieces_.for_each_while([&](const contiguous_copy& each) {
        return !(found = memory.overlaps(address_range::of(each.dst, each.bytes)));
      });
    }
    return found;
  }

  [[nodiscard]] std::size_t tiles_to_write() const noexcept override {
    return kept_.count != 0 ? 0 : estimate_tiles();
  }

 private:
  [[nodiscard]] std::size_t estimate_tiles() const noexcept {
    return std::max(pieces_.size(), pieces_.bytes() / cuts_.tile_bytes);
  }

  void copy_pieces_on_host(const layout_window& part,
                           const host_copier& cpu) const noexcept override {
    pieces_.for_each_in(
        part, [&](const contiguous_copy& each) { cpu.copy(each.dst, each.src, each.bytes); });
  }

  void enqueue_pieces(const layout_window& part, launch_context& launch) const override {
    if (launch.options.kernels == nullptr) {
      enqueue_copies(part, launch);
    } else if (kept_.count != 0 && part.dst == nullptr && part.src == nullptr &&
               part.bytes == pieces_.bytes()) {
      launch.launch_kernel(kept_);
    } else {
      enqueue_tiles(part, launch);
    }
  }

  [[gnu::noinline, gnu::flatten]] void enqueue_tiles(const layout_window& part,
                                                     launch_context& launch) const {
    tile_writer tiles{launch, cuts_, table_bytes_for(estimate_tiles(), launch.options.limits)};
    tiles.add(pieces_, part);
    tiles.flush();
  }

  [[gnu::noinline]] void enqueue_copies(const layout_window& part, launch_context& launch) const {
    auto copies = launch.batch_of_pieces();
    const auto add = [&](const contiguous_copy& each) {
      copies.add(each.dst, each.src, each.bytes);
    };
    const bool to_host = launch.dst_gpu == nullptr;
    if (to_host != (launch.src_gpu == nullptr) && (to_host ? part.dst : part.src) == nullptr &&
        launch.options.batches == batching::in_stream_order &&
        pieces_.size() >= tuning::host_order_from) {
      for (const contiguous_copy& each : in_address_order(pieces_, part, to_host)) {
        add(each);
      }
    } else {
      pieces_.for_each_in(part, add);
    }
    copies.flush();
  }

  piece_list pieces_;
  tiling cuts_;
  kernel::table_arguments kept_{};
};

}  // namespace GPUFERRY_NAMESPACE::detail
