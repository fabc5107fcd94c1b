#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/exec/id_reader.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Equal rows of a table in host memory, which a list of ids picks.
struct picked_rows {
  std::byte* table;
  std::size_t stride;
  std::size_t row_bytes;
  address_range range;  ///< It holds every row that is picked.
  id_values ids;        ///< All in range, and at least one.

  [[nodiscard]] std::byte* row(std::size_t nth) const noexcept {
    return table + static_cast<std::size_t>(ids[nth]) * stride;
  }
  [[nodiscard]] std::size_t bytes() const noexcept { return ids.size() * row_bytes; }
};

/// The layout of a gather or a scatter: picked rows on one side, and one range on the other. Unlike
/// a batch, it makes no list of pieces.
class indexed_layout final : public copy_layout {
 public:
  indexed_layout(picked_rows&& rows, std::byte* packed, bool gathers) noexcept
      : copy_layout{gathers ? packed : rows.row(0),
                    gathers ? address_range::of(packed, rows.bytes()) : rows.range,
                    gathers ? rows.row(0) : packed,
                    gathers ? rows.range : address_range::of(packed, rows.bytes()),
                    {.pieces = rows.ids.size(),
                     .driver_copies = rows.ids.size(),
                     .word = widest_word(address_of(rows.table) | address_of(packed) | rows.stride |
                                         rows.row_bytes),
                     .dst_contiguous = gathers,
                     .src_contiguous = !gathers,
                     .only_for_cpu = true}},
        rows_{std::move(rows)},
        packed_{packed} {}

 private:
  /// Calls `visit(piece, nth)` for each row in the window, or for the part of it that is.
  template <class Visit>
  void for_each_in(const layout_window& part, Visit visit) const {
    const bool gathers = stats().dst_contiguous;
    std::size_t nth = part.offset / rows_.row_bytes;
    std::size_t skipped = part.offset % rows_.row_bytes;
    for (std::size_t done = 0; done < part.bytes; ++nth) {
      const std::size_t bytes = std::min(rows_.row_bytes - skipped, part.bytes - done);
      std::byte* const row = rows_.row(nth) + std::exchange(skipped, 0);
      std::byte* const packed = packed_ + part.offset + done;
      visit(
          contiguous_copy{part.dst != nullptr ? part.dst + done : (gathers ? packed : row),
                          part.src != nullptr ? part.src + done : (gathers ? row : packed), bytes},
          nth);
      done += bytes;
    }
  }

  /// The hardware cannot foresee which row is next, and a miss takes longer than a small row does.
  void copy_pieces_on_host(const layout_window& part,
                           const host_copier& cpu) const noexcept override {
    constexpr int second_level = 2;  // That cache can wait for more lines at once.
    const std::size_t fetched = std::min(rows_.row_bytes, tuning::prefetched_row_bytes);
    const std::size_t ahead =
        std::max<std::size_t>(tuning::prefetched_bytes / std::max(rows_.row_bytes, cache_line), 1);
    for_each_in(part, [&](const contiguous_copy& each, std::size_t nth) {
      const std::byte* const later = rows_.row(std::min(nth + ahead, rows_.ids.size() - 1));
      for (std::size_t offset = 0; offset < fetched; offset += cache_line) {
        __builtin_prefetch(later + offset, 0, second_level);
      }
      __builtin_prefetch(later + fetched - 1, 0, second_level);
      cpu.copy(each.dst, each.src, each.bytes);
    });
  }

  /// For when there is no staging.
  void enqueue_pieces(const layout_window& part, launch_context& launch) const override {
    auto copies = launch.batch_of_pieces();
    for_each_in(part, [&](const contiguous_copy& each, std::size_t /*nth*/) {
      copies.add(each.dst, each.src, each.bytes);
    });
    copies.flush();
  }

  picked_rows rows_;
  std::byte* packed_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
