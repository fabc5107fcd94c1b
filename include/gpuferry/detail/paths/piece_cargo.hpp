#pragma once

#include <cstddef>
#include <cstring>
#include <utility>

#include <gpuferry/detail/cuda/batch_call.hpp>
#include <gpuferry/detail/paths/tile_writer.hpp>

namespace gpuferry::detail {

/// Cargo that is a list of pieces.
class piece_cargo final : public cargo {
 public:
  explicit piece_cargo(piece_list&& pieces) noexcept
      : cargo{pieces.front().dst, pieces.overall().dst, pieces.front().src, pieces.overall().src,
              pieces.overall().shape},
        pieces_{std::move(pieces)},
        cuts_{tiling::of(facts(), pieces_.bytes())} {}

  [[nodiscard]] std::size_t count_tiles() const noexcept {
    std::size_t count = 0;
    pieces_.for_each([&](const run& each) { count += ceil_div(each.bytes, cuts_.tile_bytes); });
    return count;
  }

  /// Writes every tile to pinned memory, once for all later launches. The caller keeps it alive.
  void keep_tiles_in(std::byte* table) noexcept {
    auto* const first = reinterpret_cast<kernel::tile*>(table);
    kernel::u32 count = 0;
    pieces_.for_each([&](const run& each) {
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

  void copy_pieces_on_host(const window& part) const noexcept override {
    pieces_.for_each_in(part, [](const run& each) { std::memcpy(each.dst, each.src, each.bytes); });
  }

  void enqueue_pieces(const window& part, courier& means) const override {
    if (means.kernels == nullptr) {
      enqueue_copies(part, means);
    } else if (kept_.count != 0 && part.dst == nullptr && part.src == nullptr) {
      means.kernels->launch(kept_, means.stream.handle);
    } else {
      enqueue_tiles(part, means);
    }
  }

  [[gnu::noinline, gnu::flatten]] void enqueue_tiles(const window& part, courier& means) const {
    tile_writer tiles{means, cuts_, estimate_tiles() * sizeof(kernel::tile)};
    pieces_.for_each_in(part, [&](const run& each) { tiles.add(each); });
    tiles.flush();
  }

  [[gnu::noinline]] void enqueue_copies(const window& part, courier& means) const {
    batch_call copies{means.stream.handle, means.batches,
                      [&](std::byte* dst, const std::byte* src, std::size_t bytes) {
                        means.copy(dst, src, bytes);
                      }};
    pieces_.for_each_in(part, [&](const run& each) { copies.add(each.dst, each.src, each.bytes); });
    copies.flush();
  }

  piece_list pieces_;
  tiling cuts_;
  kernel::table_arguments kept_{};
};

}  // namespace gpuferry::detail
