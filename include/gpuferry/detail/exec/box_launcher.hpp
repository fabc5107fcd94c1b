#pragma once

#include <cstddef>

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
    if ((part.offset | part.bytes) % shape.row_bytes != 0 ||
        !permutation::of(shape.packed_as(part))) {
      return add_words(shape, part);
    }
    shape.for_each_box_in(part, [&](const box& each) {
      if (const auto tiles = permutation::of(each)) {
        launch_->launch_kernel(*tiles);
      } else {
        add_words(each, {0, each.bytes()});
      }
    });
  }

  [[gnu::noinline]] void flush() {
    if (few_.count == 1) {
      launch_->launch_kernel(words_of<kernel::box_arguments>(first_, first_part_));
    } else if (few_.count != 0) {
      launch_->launch_kernel(few_);
    }
    few_.count = 0;
  }

 private:
  void add_words(const box& shape, const layout_window& part) {
    if (shape.rank > max_shared_rank) {
      return launch_->launch_kernel(words_of<kernel::box_arguments>(shape, part));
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
