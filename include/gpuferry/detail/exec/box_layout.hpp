#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <gpuferry/detail/exec/box_launcher.hpp>
#include <gpuferry/detail/exec/box_on_host.hpp>
#include <gpuferry/detail/host/recycling_allocator.hpp>
#include <gpuferry/detail/plan/driver_order.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// False if the rows do not suit a 2D copy, or the driver does not take their pitches.
inline bool try_2d_copy(const pitched_rows& rows, const launch_context& launch) {
  if (rows.rows < 2 || rows.width >= tuning::widest_2d_row ||
      std::min(rows.dst_pitch, rows.src_pitch) < times(rows.width, 1) ||
      std::max(rows.dst_pitch, rows.src_pitch) > INT32_MAX ||
      launch.starts_in_pinned_part(rows.dst, rows.src)) {
    return false;
  }
  CUDA_MEMCPY2D request{};
  request.dstMemoryType = request.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
  request.dstDevice = device_address(rows.dst);
  request.srcDevice = device_address(rows.src);
  request.dstPitch = magnitude(rows.dst_pitch);
  request.srcPitch = magnitude(rows.src_pitch);
  request.WidthInBytes = rows.width;
  request.Height = rows.rows;
  const CUresult result = driver().copy_2d.attempt(&request, launch.stream.handle);
  if (result != CUDA_ERROR_INVALID_VALUE) {
    check(result, "cuMemcpy2DAsync");
  }
  return result == CUDA_SUCCESS;
}

[[gnu::noinline]] inline void copy_box_by_driver(const box& shape, const layout_window& part,
                                                 launch_context& launch) {
  shape.for_each_in(part, [&](const pitched_rows& rows) {
    if (!try_2d_copy(rows, launch)) {
      for (std::size_t row = 0; row < rows.rows; ++row) {
        launch.copy_piece(rows.dst + times(row, rows.dst_pitch),
                          rows.src + times(row, rows.src_pitch), rows.width);
      }
    }
  });
}

/// What the layouts that are made of boxes share: kernels, with or without scratch.
class strided_layout : public copy_layout {
 public:
  [[nodiscard]] virtual std::vector<box> boxes() const = 0;

 protected:
  strided_layout(const box& first, const address_range& dst, const address_range& src,
                 const layout_stats& stats, std::size_t bytes) noexcept
      : copy_layout{first.dst, dst, first.src, src, stats}, bytes_{bytes} {}

  virtual void enqueue_copies(const layout_window& part, launch_context& launch) const = 0;

 private:
  void enqueue_pieces(const layout_window& part, launch_context& launch) const final {
    if (launch.options.kernels == nullptr) {
      enqueue_copies(part, launch);
    } else if (launch.options.scratch != nullptr) {
      enqueue_through_scratch(part, launch);
    } else {
      launch_for(part, launch);
    }
  }

  void launch_for(const layout_window& part, const launch_context& launch) const {
    box_launcher launcher{launch};
    add_boxes(part, launcher);
    launcher.flush();
  }

  /// The copy engine crosses the link in the host's order, and a kernel reorders each scratchful on
  /// the GPU. The windows must come in order, on one stream.
  [[gnu::noinline]] void enqueue_through_scratch(const layout_window& part,
                                                 const launch_context& launch) const {
    const bool up = launch.src_gpu == nullptr;
    launch_context link{launch.options, launch.stream, launch.dst_gpu, launch.src_gpu};
    link.options.kernels = nullptr;
    const launch_context on_gpu{launch.options, launch.stream, launch.stream.context,
                                launch.stream.context};

    std::byte* const scratch = launch.options.scratch->data();
    const chunk_plan segments{bytes_, launch.options.scratch->bytes()};
    for (std::size_t done = 0; done < part.bytes;) {
      const std::size_t index = (part.offset + done) / segments.chunk;
      const std::size_t start = segments.offset_of(index);
      const std::size_t size = segments.size_of(index);
      const std::size_t within = part.offset + done - start;
      layout_window crossing = part.subwindow(done, std::min(part.bytes - done, size - within));
      if (up) {
        crossing.dst = scratch + within;
        enqueue(crossing, link);
        if (within + crossing.bytes == size) {
          launch_for({start, size, nullptr, scratch}, on_gpu);
        }
      } else {
        if (within == 0) {
          launch_for({start, size, scratch, nullptr}, on_gpu);
        }
        crossing.src = scratch + within;
        enqueue(crossing, link);
      }
      done += crossing.bytes;
    }
  }

  std::size_t bytes_;
};

/// The layout of a strided copy: a box of rows.
class box_layout final : public strided_layout {
 public:
  explicit box_layout(const box& shape) noexcept
      : strided_layout{shape, shape.range(box::dst_side), shape.range(box::src_side),
                       stats_of(shape), shape.bytes()},
        shape_{shape} {}

  [[nodiscard]] std::vector<box> boxes() const override { return {shape_}; }

  bool add_boxes(const layout_window& part, box_launcher& launcher) const override {
    launcher.add(shape_, part);
    return true;
  }

 private:
  void copy_pieces_on_host(const layout_window& part,
                           const host_copier& cpu) const noexcept override {
    copy_box_on_host(shape_, part, cpu);
  }

  void enqueue_copies(const layout_window& part, launch_context& launch) const override {
    copy_box_by_driver(shape_, part, launch);
  }

  box shape_;
};

/// The layout of several strided pairs, which share their launches.
class box_list_layout final : public strided_layout {
 public:
  /// There are at least two. With the widest words first, each is aligned when they are packed. If
  /// they are all large and `permuted`, they may share a way through scratch.
  [[nodiscard]] static std::shared_ptr<box_list_layout> of(const std::vector<box>& boxes,
                                                           bool permuted) {
    std::vector<entry> entries;
    entries.reserve(boxes.size());
    const std::size_t run = permuted ? SIZE_MAX : 0;
    layout_stats stats{.word = 16,
                       .rows = true,
                       .permuted = permuted,
                       .dst_run = run,
                       .src_run = run,
                       .dst_plane = run,
                       .src_plane = run};
    address_range dst;
    address_range src;
    for (std::size_t word = 16; word != 0; word /= 2) {
      for (const box& each : boxes) {
        if (each.word() == word) {
          const layout_stats own = stats_of(each);
          entries.push_back({each, (entries.empty() ? 0 : entries.back().end) + each.bytes(),
                             own.dst_contiguous, own.src_contiguous});
          stats.pieces += own.pieces;
          stats.driver_copies += own.driver_copies;
          stats.dst_run = std::min(stats.dst_run, own.run_of(true, each.bytes()));
          stats.src_run = std::min(stats.src_run, own.run_of(false, each.bytes()));
          stats.dst_plane = std::min(stats.dst_plane, own.dst_plane);
          stats.src_plane = std::min(stats.src_plane, own.src_plane);
          stats.word = word;
          dst.include(each.range(box::dst_side));
          src.include(each.range(box::src_side));
        }
      }
    }
    return std::shared_ptr<box_list_layout>{
        new box_list_layout{std::move(entries), dst, src, stats}};
  }

  [[nodiscard]] std::vector<box> boxes() const override {
    std::vector<box> all;
    all.reserve(entries_.size());
    for (const entry& each : entries_) {
      all.push_back(each.shape);
    }
    return all;
  }

  bool add_boxes(const layout_window& part, box_launcher& launcher) const override {
    for_each_in(
        part, [&](const entry& each, const layout_window& own) { launcher.add(each.shape, own); });
    return true;
  }

  [[nodiscard]] bool writes(const address_range& memory) const noexcept override {
    return any_where(entries_, [&](const entry& each) {
      return each.shape.range(box::dst_side).overlaps(memory);
    });
  }

 private:
  struct entry {
    box shape;
    std::size_t end;  ///< The bytes of this box and all before it.
    bool dst_contiguous;
    bool src_contiguous;

    [[nodiscard]] std::optional<contiguous_copy> as_range(const layout_window& own) const noexcept {
      if ((own.dst == nullptr && !dst_contiguous) || (own.src == nullptr && !src_contiguous)) {
        return std::nullopt;
      }
      return contiguous_copy{own.dst != nullptr ? own.dst : shape.dst + own.offset,
                             own.src != nullptr ? own.src : shape.src + own.offset, own.bytes};
    }
  };

  box_list_layout(std::vector<entry>&& entries, const address_range& dst, const address_range& src,
                  const layout_stats& stats) noexcept
      : strided_layout{entries[0].shape, dst, src, stats, entries.back().end},
        entries_{std::move(entries)} {}

  template <class Visit>
  void for_each_in(const layout_window& part, Visit visit) const {
    auto current = std::partition_point(entries_.begin(), entries_.end(),
                                        [&](const entry& each) { return each.end <= part.offset; });
    for (std::size_t done = 0; done < part.bytes; ++current) {
      layout_window own =
          part.subwindow(done, std::min(current->end - part.offset, part.bytes) - done);
      own.offset -= current->end - current->shape.bytes();
      visit(*current, own);
      done += own.bytes;
    }
  }

  void copy_pieces_on_host(const layout_window& part,
                           const host_copier& cpu) const noexcept override {
    for_each_in(part, [&](const entry& each, const layout_window& own) {
      const auto range = each.as_range(own);
      range ? cpu.copy(range->dst, range->src, range->bytes)
            : copy_box_on_host(each.shape, own, cpu);
    });
  }

  void enqueue_copies(const layout_window& part, launch_context& launch) const override {
    for_each_in(part, [&](const entry& each, const layout_window& own) {
      const auto range = each.as_range(own);
      range ? launch.copy_piece(range->dst, range->src, range->bytes)
            : copy_box_by_driver(each.shape, own, launch);
    });
  }

  std::vector<entry> entries_;
};

/// For at least one box. `permuted` is that of `box_list_layout::of`.
[[nodiscard]] inline std::shared_ptr<const copy_layout> layout_of(const std::vector<box>& boxes,
                                                                  bool permuted) {
  if (boxes.size() == 1) {
    return make_recycled<box_layout>(boxes.front());
  }
  return box_list_layout::of(boxes, permuted);
}

/// The layout's statistics must say `rows`.
[[nodiscard]] inline std::vector<box> boxes_of(const copy_layout& layout) {
  return static_cast<const strided_layout&>(layout).boxes();
}

/// The same boxes, each in the order that takes the driver the fewest copies.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::shared_ptr<const copy_layout> in_driver_order(
    const copy_layout& layout, driver_sides seen) {
  std::vector<box> boxes = boxes_of(layout);
  for (box& each : boxes) {
    each = driver_order{each, seen}.shape;
  }
  return layout_of(boxes, false);
}

}  // namespace GPUFERRY_NAMESPACE::detail
