#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/plan/overlap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Checks very many small pieces between separate operands, and writes a tile for each, in one pass
/// over the caller's list. It gives up at anything unusual, bad input included, and leaves that to
/// the general way.
class tile_table_job final : public host_job {
 public:
  /// What is known of some pieces.
  struct summary {
    address_range dst;
    address_range src;
    std::size_t bytes = 0;
    std::size_t dst_bits = 0;  ///< Of all their sizes, and their offsets in the destination.
    std::size_t src_bits = 0;  ///< Of all their sources' addresses.
  };

  /// The destinations are expected to consist of cells of 2 to the `shift` bytes.
  tile_table_job(const any_pieces& pieces, int shift, std::size_t threads, std::byte* table)
      : host_job{chunk_plan::whole(threads * mib), mib},
        pieces_{&pieces},
        shift_{shift},
        table_{reinterpret_cast<kernel::tile*>(table)},
        shares_(threads, share{written_cells{cells_of(pieces.both.dst, shift), shift}}) {}

  [[nodiscard]] static address_range cells_of(const memory_ref& dst, int shift) noexcept {
    return address_range::of(dst.data, round_up(dst.bytes, std::size_t{1} << shift));
  }

  /// Once the job has run: empty unless the table is complete, and no destinations overlap.
  [[nodiscard]] std::optional<summary> result() noexcept {
    summary all;
    for (const share& each : shares_) {
      if (!each.found ||
          (&each != shares_.data() && !shares_.front().written.absorb(each.written))) {
        return std::nullopt;
      }
      all.dst.include(each.found->dst);
      all.src.include(each.found->src);
      all.bytes += each.found->bytes;
      all.dst_bits |= each.found->dst_bits;
      all.src_bits |= each.found->src_bits;
    }
    return std::countr_zero(all.dst_bits) >= shift_ ? std::optional{all} : std::nullopt;
  }

 private:
  struct share {
    written_cells written;
    std::optional<summary> found{};
  };

  /// A slice of the job's nominal bytes stands for a share of the pieces.
  void process(std::size_t offset, std::size_t /*slot_offset*/,
               std::size_t /*bytes*/) noexcept override {
    const std::size_t index = offset / mib;
    const std::size_t size = ceil_div(pieces_->count, shares_.size());
    try {
      scan(shares_[index], index * size, std::min((index + 1) * size, pieces_->count));
    } catch (const std::exception&) {
      shares_[index].found.reset();
    }
  }

  /// The pieces go through each step a few at a time, while they are in the cache.
  void scan(share& own, std::size_t first, std::size_t end) const {
    summary found;
    std::array<contiguous_copy, 256> listed;
    for (; first < end; first += listed.size()) {
      const std::span some = std::span{listed}.first(std::min(listed.size(), end - first));
      pieces_->list(first, some);
      if (!write_tiles(some, table_ + first, found) || !mark(some, own.written)) {
        return;
      }
    }
    own.found = found;
  }

  /// False if a piece is empty, or too large for a tile.
  [[gnu::noinline]] bool write_tiles(std::span<const contiguous_copy> pieces, kernel::tile* next,
                                     summary& all) const noexcept {
    summary found = all;  // Locals stay in registers.
    std::size_t sizes = 0;
    for (const contiguous_copy& each : pieces) {
      const std::uintptr_t dst = address_of(each.dst);
      const std::uintptr_t src = address_of(each.src);
      const std::size_t bytes = each.bytes;
      found.dst.include({dst, dst + bytes});
      found.src.include({src, src + bytes});
      found.bytes += bytes;
      found.src_bits |= src;
      sizes |= bytes - 1;
      prefetch_ahead(*next);
      *next++ = kernel::tile::of(dst, src, bytes);
    }
    const std::uintptr_t base = address_of(pieces_->both.dst.data);
    for (const contiguous_copy& each : pieces) {
      found.dst_bits |= (address_of(each.dst) - base) | each.bytes;
    }
    all = found;
    return sizes < kernel::tile::max_bytes;
  }

  /// False if a cell is written twice.
  [[gnu::noinline, gnu::flatten]] static bool mark(std::span<const contiguous_copy> pieces,
                                                   written_cells& cells) noexcept {
    written_cells written = std::move(cells);
    conflict found = 0;
    for (const contiguous_copy& each : pieces) {
      found |= written.write(address_range::of(each.dst, each.bytes));
    }
    cells = std::move(written);
    return found == 0;
  }

  const any_pieces* pieces_;
  int shift_;
  kernel::tile* table_;
  std::vector<share> shares_;
};

/// The layout of such a table, which only a kernel can move, and only as a whole. The caller keeps
/// the table.
class tile_table_layout final : public copy_layout {
 public:
  tile_table_layout(const contiguous_copy& first, const tile_table_job::summary& all,
                    const layout_stats& stats, const std::byte* table) noexcept
      : copy_layout{first.dst, all.dst, first.src, all.src, stats}, table_{table} {}

 private:
  void enqueue_pieces(const layout_window& part, launch_context& launch) const override {
    launch.launch_kernel(kernel::table_arguments{address_of(table_),
                                                 static_cast<kernel::u32>(stats().pieces),
                                                 tiling::of(stats(), part.bytes).group_log2});
  }

  const std::byte* table_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
