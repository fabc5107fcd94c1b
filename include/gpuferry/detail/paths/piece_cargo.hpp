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
      : cargo{pieces.front().dst, pieces.dst_hull(), pieces.front().src, pieces.src_hull(),
              pieces.facts()},
        pieces_{std::move(pieces)},
        cuts_{tiling::of(facts(), pieces_.bytes())} {}

  [[nodiscard]] std::size_t count_tiles() const noexcept {
    std::size_t count = 0;
    pieces_.for_each([&](const run& each) { count += ceil_div(each.bytes, cuts_.tile_bytes()); });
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

 private:
  void copy_pieces_on_host(const window& part) const noexcept override {
    pieces_.for_each_in(part, [](const run& each) { std::memcpy(each.dst, each.src, each.bytes); });
  }

  void enqueue_pieces(const window& part, courier& means) const override {
    if (means.kernels == nullptr) {
      enqueue_copies(part, means);
    } else if (kept_.count != 0 && part.dst == nullptr && part.src == nullptr) {
      means.kernels->launch(kept_, means.stream.handle);
    } else {
      tile_writer tiles{means, cuts_,
                        std::max(pieces_.size(), pieces_.bytes() / cuts_.tile_bytes())};
      pieces_.for_each_in(part, [&](const run& each) { tiles.add(each); });
      tiles.flush();
    }
  }

  void enqueue_copies(const window& part, const courier& means) const {
    if (means.partly_pinned) {
      pieces_.for_each_in(part, [&](const run& each) {
        copy_across_registrations(each.dst, each.src, each.bytes, means.stream);
      });
      return;
    }
    batch_call copies{means.stream.handle, means.may_batch};
    pieces_.for_each_in(part, [&](const run& each) { copies.add(each.dst, each.src, each.bytes); });
    copies.flush();
  }

  piece_list pieces_;
  tiling cuts_;
  kernel::table_arguments kept_{};
};

}  // namespace gpuferry::detail
