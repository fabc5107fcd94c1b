#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/plan/box.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A box whose sides are dense along different axes. If its elements have 1 or 2 bytes, a kernel
/// may move it in tiles of those two axes, reading and writing several elements at once.
class permutation {
 public:
  /// Empty if tiles would gain nothing.
  [[nodiscard]] static std::optional<permutation> of(const box& shape) noexcept {
    constexpr std::size_t sector = 32;
    constexpr std::size_t fewest_in_tile = 512;
    if (shape.rank < 2 || shape.row_bytes != shape.word() ||
        shape.rows() / (fewest_in_tile / 4) > INT32_MAX) {
      return std::nullopt;
    }
    const permutation made{shape};
    const bool gains = made.index_[0] != made.index_[1] && made.stride(0, 0) != 0 &&
                       magnitude(made.stride(0, 0)) <= sector &&
                       magnitude(made.stride(1, 1)) <= sector &&
                       made.extent(0) * made.extent(1) >= fewest_in_tile;
    return gains ? std::optional{made} : std::nullopt;
  }

  /// Whether that kernel can fill its tiles, with runs that are whole, aligned words on both sides.
  [[nodiscard]] bool takes_whole_words() const noexcept {
    constexpr std::size_t fewest_in_tile = 4096;
    std::size_t bits = address_of(shape_->dst) | address_of(shape_->src);
    for (std::size_t side = 0; side < 2; ++side) {
      const bool is_joined = side == minor_side() && joins_runs();
      bits |= stride(side, side) == times(element(), 1) ? 0U : 1U;
      bits |= is_joined ? 0 : extent(side) * element();
      for (std::size_t index = 0; index < shape_->rank; ++index) {
        const bool within_run = index == index_[side] || (is_joined && index == index_[1 - side]);
        bits |= within_run ? 0 : magnitude(shape_->storage[index].*member(side));
      }
    }
    return element() < word && bits % word == 0 && extent(0) * extent(1) >= fewest_in_tile;
  }

  [[nodiscard, gnu::noinline]] kernel::permute_arguments arguments(
      std::size_t block_threads) const noexcept {
    const std::size_t minor = minor_side();
    const bool joined = joins_runs();
    const std::size_t capacity =
        std::min(block_threads * kernel::permute_loads * word, largest_tile) / element();
    std::array<std::size_t, 2> tile{};
    tile[minor] =
        std::min(std::bit_ceil(extent(minor)), std::size_t{1} << std::bit_width(capacity - 1) / 2);
    tile[1 - minor] = std::min(capacity / tile[minor], extent(1 - minor));
    tile[minor] = std::min(tile[minor], extent(minor));
    // An odd pitch puts a column in different banks.
    const std::size_t pitch = (joined ? tile[minor] : tile[minor] | 1) * element();

    kernel::permute_arguments job{};
    job.element_bytes = static_cast<kernel::u32>(element());
    job.shared_bytes = static_cast<kernel::u32>(pitch * tile[1 - minor]);
    for (std::size_t side = 0; side < 2; ++side) {
      job.sides[side] = describe_side(side, tile, joined && side == minor, block_threads);
      job.sides[side].shared_run_stride =
          static_cast<kernel::u32>(side == minor ? pitch : element());
      job.sides[side].shared_element_stride =
          static_cast<kernel::u32>(side == minor ? element() : pitch);
      add_dimension(job, shape_->storage[index_[side]], tile[side]);
    }
    for (std::size_t index = 0; index < shape_->rank; ++index) {
      if (index != index_[0] && index != index_[1]) {
        add_dimension(job, shape_->storage[index], 1);
      }
    }
    return job;
  }

 private:
  static constexpr std::size_t word = sizeof(kernel::u32);
  static constexpr std::size_t largest_tile =
      32 * kib;  ///< With its padding, it fits any GPU's shared memory.

  // Side 0 is the source and side 1 the destination. Axis 0 and axis 1 are the ones that they are
  // dense along.

  explicit permutation(const box& shape) noexcept : shape_{&shape} {
    for (std::size_t index = 1; index < shape.rank; ++index) {
      for (std::size_t side = 0; side < 2; ++side) {
        if (magnitude(shape.storage[index].*member(side)) < magnitude(stride(side, side))) {
          index_[side] = index;
        }
      }
    }
  }

  /// All but its place in shared memory.
  [[nodiscard]] kernel::tile_side describe_side(std::size_t side,
                                                const std::array<std::size_t, 2>& tile,
                                                bool one_run,
                                                std::size_t block_threads) const noexcept {
    const std::size_t words =
        ceil_div((one_run ? tile[0] * tile[1] : tile[side]) * element(), word);
    // A few long runs each get a share of the threads.
    const std::size_t share =
        block_threads / std::bit_ceil(one_run ? 1 : std::min(tile[1 - side], block_threads));
    const bool along_runs = share >= block_threads / 8 && words >= share;
    const std::size_t in_run = along_runs ? share : std::bit_ceil(words);
    return {.start = address_of(side == 0 ? shape_->src : shape_->dst),
            .extent = extent(side),
            .run_stride = static_cast<kernel::u64>(stride(side, 1 - side)),
            .tile_extent = static_cast<kernel::u32>(tile[side]),
            .one_run = one_run ? 1U : 0U,
            .threads_in_run_log2 = static_cast<kernel::u32>(std::countr_zero(in_run)),
            .along_runs = along_runs ? 1U : 0U,
            .step_log2 = static_cast<kernel::u32>(
                std::countr_zero(along_runs ? in_run : block_threads / in_run)),
            .shared_run_stride = 0,
            .shared_element_stride = 0};
  }

  [[nodiscard]] static box::side member(std::size_t side) noexcept {
    return side == 0 ? box::src_side : box::dst_side;
  }
  [[nodiscard]] std::size_t element() const noexcept { return shape_->row_bytes; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const noexcept {
    return shape_->storage[index_[axis]].extent;
  }
  [[nodiscard]] std::ptrdiff_t stride(std::size_t side, std::size_t axis) const noexcept {
    return shape_->storage[index_[axis]].*member(side);
  }

  /// The side with the shorter runs has the tile in its own order in shared memory.
  [[nodiscard]] std::size_t minor_side() const noexcept { return extent(0) <= extent(1) ? 0 : 1; }

  /// If that side is dense along both axes, as interleaved channels are, its runs join into one.
  [[nodiscard]] bool joins_runs() const noexcept {
    const std::size_t short_run = extent(minor_side()) * element();
    return short_run <= 32 && stride(minor_side(), minor_side()) == times(element(), 1) &&
           stride(minor_side(), 1 - minor_side()) == times(short_run, 1);
  }

  static void add_dimension(kernel::permute_arguments& job, const box::axis& along,
                            std::size_t step) noexcept {
    const std::size_t tiles = ceil_div(along.extent, step);
    job.tiles = job.rank == 0 ? tiles : job.tiles * tiles;
    job.dimensions[job.rank++] = {tiles, static_cast<kernel::u64>(times(step, along.dst_stride)),
                                  static_cast<kernel::u64>(times(step, along.src_stride))};
  }

  const box* shape_;
  std::array<std::size_t, 2> index_{};
};

/// A 2D copy takes the rows along the innermost axis, if they ascend on both sides.
[[nodiscard]] inline std::size_t driver_copies_of(const box& shape) noexcept {
  const box::axis inner = shape.rank == 0 ? box::axis{1, 0, 0} : shape.storage[0];
  const bool pitched = std::min(inner.dst_stride, inner.src_stride) >= times(shape.row_bytes, 1);
  return pitched ? shape.rows() / inner.extent : shape.rows();
}

[[nodiscard, gnu::noinline]] inline layout_stats stats_of(const box& shape) noexcept {
  const std::size_t dst_run = shape.run(box::dst_side);
  const std::size_t src_run = shape.run(box::src_side);
  return {.pieces = shape.rows(),
          .driver_copies = driver_copies_of(shape),
          .word = shape.word(),
          .rows = true,
          .dst_contiguous = dst_run == shape.bytes(),
          .src_contiguous = src_run == shape.bytes(),
          .permuted = permutation::of(shape).has_value(),
          .dst_run = dst_run,
          .src_run = src_run,
          .dst_plane = shape.plane(box::dst_side),
          .src_plane = shape.plane(box::src_side)};
}

}  // namespace GPUFERRY_NAMESPACE::detail
