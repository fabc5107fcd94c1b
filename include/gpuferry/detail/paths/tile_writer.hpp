#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <gpuferry/detail/arguments/piece_list.hpp>
#include <gpuferry/detail/paths/cargo.hpp>

namespace gpuferry::detail {

/// How runs are cut into tiles for the kernels: a group of threads that suits the average run, and
/// tiles small enough that one long run does not hold up the rest.
struct tiling {
  kernel::u32 group_log2;
  std::size_t tile_bytes;

  [[nodiscard]] static tiling of(const layout_stats& stats, std::size_t bytes) noexcept {
    constexpr std::size_t warp = 32;
    constexpr std::size_t widest_group = 128;
    constexpr std::size_t words_per_thread = 8;
    const std::size_t word = stats.word == 16 ? 16 : 4;
    const std::size_t words = ceil_div(bytes / stats.pieces, word);
    const std::size_t group = words >= widest_group * words_per_thread
                                  ? widest_group
                                  : std::min(warp, std::bit_ceil(words));
    return {static_cast<kernel::u32>(std::countr_zero(group)), group * words_per_thread * word};
  }

  /// The run must not be empty.
  template <class Visit>
  void cut(const contiguous_copy& whole, Visit visit) const {
    std::uintptr_t dst = address_of(whole.dst);
    std::uintptr_t src = address_of(whole.src);
    std::size_t left = whole.bytes;
    for (; left > tile_bytes; left -= tile_bytes, dst += tile_bytes, src += tile_bytes) {
      visit(kernel::tile::of(dst, src, tile_bytes));
    }
    visit(kernel::tile::of(dst, src, left));
  }
};

/// Launches kernels for a series of tiles. A few travel with the launch. More go through tables in
/// pinned memory, each launched as it fills; if none can be had, the tiles go a few at a time.
class tile_writer {
 public:
  /// `table_bytes` is about what all the tiles that the courier will carry take.
  tile_writer(launch_context& launch, tiling cuts, std::size_t table_bytes) noexcept
      : launch_{&launch}, cuts_{cuts}, table_bytes_{table_bytes} {
    few_.group_log2 = cuts.group_log2;
    use_few();
  }

  tile_writer(const tile_writer&) = delete;
  tile_writer& operator=(const tile_writer&) = delete;

  void add(const contiguous_copy& whole) {
    cuts_.cut(whole, [&](const kernel::tile& next) {
      if (next_ == end_) [[unlikely]] {
        make_room();
      }
      *next_++ = next;
    });
  }

  [[gnu::noinline]] void flush() {
    const auto count = static_cast<kernel::u32>(next_ - begin_);
    if (count != 0 && in_table()) {
      launch_->tiles_in_table += count;
      launch_->kernels->launch(kernel::table_arguments{address_of(begin_), count, cuts_.group_log2},
                               launch_->stream.handle);
    } else if (count != 0) {
      few_.count = count;
      launch_->kernels->launch(few_, launch_->stream.handle);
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
    return launch_->table
               ? launch_->table->capacity() / sizeof(kernel::tile) - launch_->tiles_in_table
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
      launch_->table = launch_->staging->acquire_table(table_bytes_, *launch_->stream.context);
      no_table_ = !launch_->table;
      if (launch_->table) {
        launch_->table.begin_use(launch_->stream);
      }
    }
    if (no_table_) {
      flush();
      return;
    }
    begin_ = reinterpret_cast<kernel::tile*>(launch_->table->data()) + launch_->tiles_in_table;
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

}  // namespace gpuferry::detail
