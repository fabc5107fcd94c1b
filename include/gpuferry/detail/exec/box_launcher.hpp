#pragma once

#include <cstddef>
#include <utility>

#include <gpuferry/detail/exec/box_tiles.hpp>
#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/exec/permutation.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Launches the kernels for windows of boxes. Several boxes of few axes share one launch.
class box_launcher {
  static_assert(max_axes == kernel::box_arguments::max_dimensions);

 public:
  static constexpr std::size_t max_shared_rank = 3;

  explicit box_launcher(const launch_context& launch) noexcept : launch_{&launch} {}

  [[gnu::noinline]] void add(const box& shape, const layout_window& part) {
    if (!add_tiles(shape, part, tuning::shared_launch_words_to)) {
      add_words(shape, part);
    }
  }

  [[gnu::noinline]] void flush() {
    const kernel::u32 count = few_.count;
    if (count > 1) {
      launch_->launch_kernel(few_);
    }
    few_.count = 0;
    if (count == 1) {
      launch_alone(first_, first_part_);
    }
  }

 private:
  /// False if the window would gain nothing from tiles. Over a link, only the order of the accesses
  /// counts.
  [[nodiscard]] bool add_tiles(const box& shape, const layout_window& part,
                               std::size_t fewest_words) const {
    const auto gains = [&](const box& rows, std::size_t bytes) {
      return (launch_->dst_gpu == launch_->src_gpu && bytes / rows.word() >= fewest_words) ||
             permutation::of(rows).has_value();
    };
    if (shape.rank == 0 || part.offset % shape.row_bytes != 0 ||
        part.bytes % shape.row_bytes != 0 || !gains(shape.packed_as(part), part.bytes)) {
      return false;
    }
    shape.for_each_box_in(part, [&](const box& each) {
      if (!gains(each, each.bytes()) || !launch_tiles(each)) {
        launch_word_by_word(each, {0, each.bytes()});
      }
    });
    return true;
  }

  [[nodiscard, gnu::noinline]] bool launch_tiles(const box& shape) const {
    if (const auto narrow = permutation::of(shape); narrow && narrow->takes_whole_words()) {
      launch_->launch_kernel(*narrow);
      return true;
    }
    return launch_shifted(shape) || launch_strided(shape, shape.word());
  }

  /// Long, misaligned rows go in wide words, and then both ends of each in its own narrow ones.
  [[nodiscard]] bool launch_shifted(const box& shape) const {
    using job = kernel::strided_arguments;
    if (shape.word() != 1 || shape.row_bytes < tuning::shifted_row_from ||
        shape.bytes() < tuning::shifted_box_from || shape.rank == max_axes ||
        launch_->dst_gpu != launch_->src_gpu) {
      return false;
    }
    box middle = shape;
    middle.dst += job::shifted_from;
    middle.src += job::shifted_from;
    middle.row_bytes =
        ((shape.row_bytes - job::shifted_from) / job::shifted_word - 1) * job::shifted_word;
    if (!launch_strided(middle, job::shifted_word)) {
      return false;
    }
    box ends{shape.dst, shape.src, job::unshifted_ends};
    const std::ptrdiff_t last = times(shape.row_bytes - job::unshifted_ends, 1);
    ends.add_outer_axis({2, last, last});
    for (const box::axis& each : shape.axes()) {
      ends.add_outer_axis(each);
    }
    if (!launch_strided(ends, ends.word())) {
      launch_word_by_word(ends, {0, ends.bytes()});
    }
    return true;
  }

  [[nodiscard, gnu::noinline]] bool launch_strided(const box& shape, std::size_t word) const {
    const unsigned sm_count = launch_->stream.context->sm_count;
    const unsigned max_sms = launch_->options.limits.max_sms;
    kernel::strided_arguments job{};
    if (!box_tiles{shape, word, sm_count, max_sms < sm_count ? max_sms : 0}.describe(job)) {
      return false;
    }
    launch_->launch_kernel(std::as_const(job));
    return true;
  }

  void launch_word_by_word(const box& shape, const layout_window& part) const {
    launch_->launch_kernel(words_of<kernel::box_arguments>(shape, part));
  }

  void launch_alone(const box& shape, const layout_window& part) const {
    if (!add_tiles(shape, part, tuning::tiled_words_from)) {
      launch_word_by_word(shape, part);
    }
  }

  void add_words(const box& shape, const layout_window& part) {
    if (shape.rank > max_shared_rank) {
      return launch_alone(shape, part);
    }
    if (few_.count == 0) {
      first_ = shape;
      first_part_ = part;
    }
    few_.boxes[few_.count++] = words_of<kernel::box_words<max_shared_rank>>(shape, part);
    if (few_.count == kernel::boxes_arguments::capacity) {
      flush();
    }
  }

  template <class Words>
  [[nodiscard]] static Words words_of(const box& shape, const layout_window& part) noexcept {
    const std::size_t word = widest_word(shape.word() | part.offset | part.bytes |
                                         address_of(part.dst) | address_of(part.src));
    Words job{};
    job.dst = address_of(part.dst != nullptr ? part.dst : shape.dst);
    job.src = address_of(part.src != nullptr ? part.src : shape.src);
    job.first_word = part.offset / word;
    job.words = part.bytes / word;
    job.row_words = shape.row_bytes / word;
    job.word_bytes = static_cast<kernel::u32>(word);
    job.dst_packed = part.dst != nullptr ? 1 : 0;
    job.src_packed = part.src != nullptr ? 1 : 0;
    for (const box::axis& each : shape.axes()) {
      job.dimensions[job.rank++] = {each.extent, static_cast<kernel::u64>(each.dst_stride),
                                    static_cast<kernel::u64>(each.src_stride)};
    }
    return job;
  }

  const launch_context* launch_;
  kernel::boxes_arguments few_{};
  // A box that stays alone goes to the kernel whose arguments are smaller.
  box first_;
  layout_window first_part_{0, 0};
};

}  // namespace GPUFERRY_NAMESPACE::detail
