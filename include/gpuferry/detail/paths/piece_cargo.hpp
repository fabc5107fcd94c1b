#pragma once

#include <cstddef>
#include <cstring>
#include <utility>

#include <gpuferry/detail/cuda/batch_call.hpp>
#include <gpuferry/detail/paths/tile_writer.hpp>

namespace gpuferry::detail {

/// Cargo that is a list of pieces.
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

  [[nodiscard]] std::size_t tiles_to_write() const noexcept override {
    return kept_.count != 0 ? 0 : estimate_tiles();
  }

 private:
  [[nodiscard]] std::size_t estimate_tiles() const noexcept {
    return std::max(pieces_.size(), pieces_.bytes() / cuts_.tile_bytes);
  }

  void copy_pieces_on_host(const layout_window& part) const noexcept override {
    pieces_.for_each_in(
        part, [](const contiguous_copy& each) { std::memcpy(each.dst, each.src, each.bytes); });
  }

  void enqueue_pieces(const layout_window& part, launch_context& launch) const override {
    if (launch.kernels == nullptr) {
      enqueue_copies(part, launch);
    } else if (kept_.count != 0 && part.dst == nullptr && part.src == nullptr) {
      launch.kernels->launch(kept_, launch.stream.handle);
    } else {
      enqueue_tiles(part, launch);
    }
  }

  [[gnu::noinline, gnu::flatten]] void enqueue_tiles(const layout_window& part,
                                                     launch_context& launch) const {
    tile_writer tiles{launch, cuts_, estimate_tiles() * sizeof(kernel::tile)};
    pieces_.for_each_in(part, [&](const contiguous_copy& each) { tiles.add(each); });
    tiles.flush();
  }

  [[gnu::noinline]] void enqueue_copies(const layout_window& part, launch_context& launch) const {
    batch_call copies{launch.stream.handle, launch.batches,
                      [&](std::byte* dst, const std::byte* src, std::size_t bytes) {
                        launch.copy(dst, src, bytes);
                      }};
    pieces_.for_each_in(
        part, [&](const contiguous_copy& each) { copies.add(each.dst, each.src, each.bytes); });
    copies.flush();
  }

  piece_list pieces_;
  tiling cuts_;
  kernel::table_arguments kept_{};
};

}  // namespace gpuferry::detail
