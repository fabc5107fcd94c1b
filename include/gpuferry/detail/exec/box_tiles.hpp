#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/cuda/kernels.hpp>
#include <gpuferry/detail/plan/box.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Cuts a box into equal tiles, each for one block of `gpuferry_copy_strided`. A tile has long runs
/// on both sides. The host works out where its words lie, so the GPU divides only once for many.
///
/// Where the sides' orders differ enough, a tile goes through shared memory.
///
/// The last tile along an axis is moved back to end with the box, and so is a thread's last step
/// within a tile. A few words are then copied twice, and nothing needs a bounds check.
class box_tiles {
 public:
  /// With `max_sms`, each of those few SMs has one large block, as for a link. Otherwise small
  /// tiles keep the blocks that run together close in memory. A `word` other than the box's own is
  /// for `gpuferry_copy_shifted`, which has no use for shared memory.
  [[gnu::noinline]] box_tiles(const box& shape, std::size_t word, std::size_t sm_count,
                              std::size_t max_sms) noexcept
      : shape_{&shape},
        word_{word},
        tuned_{max_sms != 0 ? tuning::tiles_on_few_sms : tuning::tiles_on_gpu} {
    list_axes();
    shares_ = word_ == shape.word() &&
              lines_read(order_[dst]) > lines_read(order_[src]) + tuned_.lines_worth_sharing;
    const std::size_t bytes = shares_
                                  ? tuned_.shared_bytes
                                  : tuned_.direct_bytes * (rank_ > tuning::few_tile_axes ? 2 : 1);
    const std::size_t share =
        shape.bytes() / word_ /
        (max_sms != 0 ? max_sms : tuning::tiles_for_each_sm * (word_ >= 8 ? 2 : 1) * sm_count);
    const std::size_t threads = tuned_.fewest_threads;
    const auto words_in = [&](std::size_t size) {
      return std::min(
          std::clamp(size / word_, kernel::tile_pass::step_multiple * threads, tuned_.most_words),
          std::max(share, 2 * kernel::tile_pass::step_multiple * threads));
    };
    grow_tile(words_in(bytes));
    if (const double first = shares_ ? 1 : waste(); first > tuning::waste_worth_doubling) {
      grow_tile(words_in(2 * bytes));
      if (first < waste() * tuning::waste_worth_doubling) {
        grow_tile(words_in(bytes));
      }
    }
  }

  /// False if the tiles are too many to number.
  [[nodiscard, gnu::noinline]] bool describe(kernel::strided_arguments& job) noexcept {
    job.dst = address_of(shape_->dst);
    job.src = address_of(shape_->src);
    job.shared_bytes = 0;
    job.prefetches_dst = writes_parts_of_sectors() ? 1 : 0;
    job.word_bytes = word_ == shape_->word() ? static_cast<kernel::u32>(word_) : 0;
    if (!shares_) {
      describe_pass(job.passes[0], order_[dst], dst, src);
    } else {
      job.shared_bytes = lay_out_shared();
      describe_pass(job.passes[0], order_[src], shared, src);
      describe_pass(job.passes[1], order_[dst], dst, shared);
    }
    return describe_grid(job);
  }

 private:
  enum place : std::size_t { dst, src, shared };

  struct axis {
    std::size_t extent;
    std::array<std::ptrdiff_t, 3> stride;  ///< In bytes, in each place.
    std::size_t tile;
  };

  static constexpr std::size_t most_axes = max_axes + 1;  ///< The words of a row make one.
  using order = std::array<std::uint8_t, most_axes>;

  static constexpr std::size_t line_bytes = 128;

  /// Memory has to read a sector that is partly written. For a box that outgrows the cache, it is
  /// quicker to ask for those first, if they are neighbours and mostly written.
  [[nodiscard]] bool writes_parts_of_sectors() const noexcept {
    constexpr std::size_t sector = 32;
    const std::size_t pitch = shape_->rank != 0 ? magnitude(shape_->storage[0].dst_stride) : 0;
    return word_ >= 4 && shape_->bytes() >= tuning::prefetched_box_from &&
           pitch > shape_->row_bytes && pitch <= std::min(sector, 2 * shape_->row_bytes);
  }

  /// A source's axis with no stride comes last, since every step along it is in the cache.
  void list_axes() noexcept {
    const auto word = static_cast<std::ptrdiff_t>(word_);
    if (shape_->row_bytes != word_) {
      axes_[rank_++] = {shape_->row_bytes / word_, {word, word, 0}, 1};
    }
    for (const box::axis& each : shape_->axes()) {
      axes_[rank_++] = {each.extent, {each.dst_stride, each.src_stride, 0}, 1};
    }
    for (const place side : {dst, src}) {
      const auto key = [&](std::size_t index) { return magnitude(axes_[index].stride[side]) - 1; };
      order& sorted = order_[side];
      for (std::size_t index = 0; index < rank_; ++index) {
        sorted[index] = static_cast<std::uint8_t>(index);
        for (std::size_t at = index; at > 0 && key(sorted[at]) < key(sorted[at - 1]); --at) {
          std::swap(sorted[at], sorted[at - 1]);
        }
      }
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> along(const order& sorted) const noexcept {
    return {sorted.data(), rank_};
  }

  /// The longest tile on an axis up to `most`. Powers of two keep runs aligned, so it is shortened
  /// only if much would be copied twice.
  [[nodiscard]] static std::size_t fitted(const axis& each, std::size_t most) noexcept {
    const std::size_t tiles = ceil_div(each.extent, most);
    return most < each.extent && tiles * most <= each.extent + each.extent / 32
               ? most
               : ceil_div(each.extent, tiles);
  }

  /// Doubles the shorter of the two sides' runs, until neither fits.
  void grow_tile(std::size_t most_words) noexcept {
    // Where the source repeats along the destination's rows, its own runs count for little.
    std::array<bool, 2> is_longest{false, axes_[order_[dst][0]].stride[src] == 0};
    for (axis& each : std::span{axes_}.first(rank_)) {
      each.tile = 1;
    }
    for (std::size_t words = 1; words < most_words;) {
      axis* shortest = nullptr;
      std::size_t shortest_run = SIZE_MAX;
      std::size_t its_side = dst;
      for (const place side : {dst, src}) {
        std::size_t run = 1;
        for (const std::uint8_t index : along(order_[side])) {
          run *= axes_[index].tile;
          if (axes_[index].tile != axes_[index].extent) {
            if (!is_longest[side] && run < shortest_run) {
              shortest = &axes_[index];
              shortest_run = run;
              its_side = side;
            }
            break;
          }
        }
      }
      if (shortest == nullptr) {
        return;
      }
      const std::size_t others = words / shortest->tile;
      const std::size_t longer =
          fitted(*shortest, std::min(2 * std::bit_ceil(shortest->tile), most_words / others));
      is_longest[its_side] = longer <= shortest->tile;
      shortest->tile = std::max(shortest->tile, longer);
      words = others * shortest->tile;
    }
  }

  /// About how many cache lines a warp reads at once, if its threads lie along these axes.
  [[nodiscard]] std::size_t lines_read(const order& threads) const noexcept {
    std::array<std::size_t, most_axes> covered;  // NOLINT(*-member-init): the loop fills it.
    std::size_t left = warp_threads;
    for (const std::uint8_t index : along(threads)) {
      covered[index] = std::min(axes_[index].extent, left);
      left = ceil_div(left, covered[index]);
    }
    std::size_t runs = 1;
    std::size_t run_bytes = word_;
    for (const std::uint8_t index : along(order_[src])) {
      const std::size_t step = magnitude(axes_[index].stride[src]);
      if (step <= std::max(run_bytes, line_bytes)) {
        run_bytes += (covered[index] - 1) * step;
      } else {
        runs *= covered[index];
      }
    }
    return runs * ceil_div(run_bytes, line_bytes);
  }

  /// In the destination's order. Where the source's order first differs, an odd pitch puts the
  /// threads of a warp in different banks. Returns the size.
  kernel::u32 lay_out_shared() noexcept {
    constexpr std::size_t bank_bytes = 4;
    std::size_t common = 0;
    std::size_t common_bytes = word_;
    for (; common + 1 < rank_ && order_[dst][common] == order_[src][common]; ++common) {
      common_bytes *= axes_[order_[dst][common]].tile;
    }
    const std::size_t unit = std::max(common_bytes, bank_bytes);
    std::size_t bytes = word_;
    for (const std::uint8_t index : along(order_[dst])) {
      if (index == order_[src][common] && bytes >= 4 * unit) {
        bytes = (ceil_div(bytes, unit) | 1) * unit;
      }
      axes_[index].stride[shared] = static_cast<std::ptrdiff_t>(bytes);
      bytes *= axes_[index].tile;
    }
    return static_cast<kernel::u32>(bytes);
  }

  /// The threads take all the axes before this one, and so many words along it.
  struct split {
    std::size_t axis = 0;
    std::size_t width = 0;
    std::size_t turns = 0;  ///< A block's threads times their steps.
  };

  /// The one that takes the fewest instructions, with idle threads and repeated steps counted.
  [[nodiscard]] split best_split(const order& sorted) const noexcept {
    constexpr std::size_t steps_to_start = 4;
    using kernel::tile_pass;
    std::size_t rest = 1;
    for (const axis& each : std::span{axes_}.first(rank_)) {
      rest *= each.tile;
    }
    split best;
    std::size_t lowest = SIZE_MAX;
    std::size_t inner = 1;
    for (const std::uint8_t index : along(sorted)) {
      const std::size_t tile = axes_[index].tile;
      rest /= tile;
      for (std::size_t parts = 1; parts <= tile && parts * rest <= tile_pass::max_steps; ++parts) {
        const std::size_t width = ceil_div(tile, parts);
        const std::size_t cost =
            std::max(round_up(inner * width, warp_threads), tuned_.fewest_threads) *
            (round_up(parts * rest, tile_pass::step_multiple) + steps_to_start);
        if (inner * width <= tuned_.most_threads && cost < lowest) {
          lowest = cost;
          best = {index, width,
                  round_up(inner * width, warp_threads) *
                      round_up(parts * rest, tile_pass::step_multiple)};
        }
      }
      inner *= tile;
    }
    return best;
  }

  /// How many turns the threads of direct tiles take for each word of the box.
  [[nodiscard]] double waste() const noexcept {
    auto turns = static_cast<double>(best_split(order_[dst]).turns);
    for (const axis& each : std::span{axes_}.first(rank_)) {
      turns *=
          static_cast<double>(ceil_div(each.extent, each.tile)) / static_cast<double>(each.extent);
    }
    return turns;
  }

  void describe_pass(kernel::tile_pass& pass, const order& sorted, place to,
                     place from) const noexcept {
    const split last = best_split(sorted);
    pass.threads = pass.words = 1;
    pass.rank = 0;
    pass.steps[0] = {0, 0};
    kernel::tile_offsets inner_length{0, 0};
    bool is_full = false;
    for (const std::uint8_t index : along(sorted)) {
      const axis& each = axes_[index];
      const auto offsets = [&](std::size_t count) {
        return kernel::tile_offsets{static_cast<kernel::u64>(times(count, each.stride[to])),
                                    static_cast<kernel::u64>(times(count, each.stride[from]))};
      };
      const std::size_t width = is_full ? 1 : index == last.axis ? last.width : each.tile;
      if (width > 1) {
        pass.axes[pass.rank++] = {
            {offsets(1).dst - inner_length.dst, offsets(1).src - inner_length.src},
            static_cast<kernel::u32>((1U << kernel::thread_axis::shift) / width + 1)};
        inner_length = offsets(width);
        pass.threads *= static_cast<kernel::u32>(width);
      }
      is_full = is_full || index == last.axis;
      const kernel::u32 inner_steps = pass.words;
      for (std::size_t first = width; first < each.tile; first += width) {
        const kernel::tile_offsets outer = offsets(std::min(first, each.tile - width));
        for (const kernel::tile_offsets& step : std::span{pass.steps, inner_steps}) {
          pass.steps[pass.words++] = {step.dst + outer.dst, step.src + outer.src};
        }
      }
    }
    for (; pass.words % kernel::tile_pass::step_multiple != 0; ++pass.words) {
      pass.steps[pass.words] = pass.steps[pass.words - 1];
    }
  }

  bool describe_grid(kernel::strided_arguments& job) const noexcept {
    std::size_t total = 1;
    job.rank = 0;
    for (const std::uint8_t index : along(order_[dst])) {
      const axis& each = axes_[index];
      const std::size_t tiles = ceil_div(each.extent, each.tile);
      if ((total *= tiles) > INT32_MAX) {
        return false;
      }
      if (tiles > 1) {
        const auto shift = static_cast<kernel::u32>(31 + std::bit_width(tiles - 1));
        job.axes[job.rank++] = {
            .tiles = static_cast<kernel::u32>(tiles),
            .multiplier = static_cast<kernel::u32>(ceil_div(std::size_t{1} << shift, tiles)),
            .shift = shift,
            .tile_extent = static_cast<kernel::u32>(each.tile),
            .last_start = each.extent - each.tile,
            .dst_stride = static_cast<kernel::u64>(each.stride[dst]),
            .src_stride = static_cast<kernel::u64>(each.stride[src])};
      }
    }
    job.tiles = static_cast<kernel::u32>(total);
    return true;
  }

  const box* shape_;
  std::size_t word_;
  tuning::tiles tuned_;
  std::size_t rank_ = 0;
  bool shares_ = false;  ///< Tiles go through shared memory.
  std::array<axis, most_axes> axes_;
  std::array<order, 2> order_;  ///< Of the destination and the source, innermost first.
};

}  // namespace GPUFERRY_NAMESPACE::detail
