#pragma once

// Two strided views of the same extents, and the bytes that a copy between them moves.

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <numeric>
#include <ostream>
#include <vector>

#include "scatter/strided_view.hpp"
#include "support/memory.hpp"

namespace gpuferry_test {

/// How one side lies in memory.
struct arrangement {
  std::vector<std::size_t>
      order{};              ///< The axes from the outermost in memory; empty for row-major.
  unsigned flipped = 0;     ///< A bit for each axis whose stride is negative.
  std::size_t padding = 0;  ///< Elements after each innermost run.
  std::size_t offset = 0;   ///< Elements before the first.
};

class view_pair {
 public:
  static constexpr std::size_t rank = 10;
  template <class T>
  using view = strided_view<T, rank>;

  view_pair(std::size_t element_bytes, const std::vector<std::size_t>& extents,
            const arrangement& dst, const arrangement& src)
      : element_{element_bytes},
        dst_{place(extents, dst)},
        src_{place(extents, src)},
        count_{std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies{})} {
  }

  [[nodiscard]] std::size_t dst_bytes() const { return dst_.size * element_; }
  [[nodiscard]] std::size_t src_bytes() const { return src_.size * element_; }

  void apply(bytes& dst, const bytes& src) const {
    for (std::size_t index = 0; index < count_; ++index) {
      std::copy_n(&src[src_.byte_of(index, element_)], element_,
                  &dst[dst_.byte_of(index, element_)]);
    }
  }

  /// As `apply`, with one element for all of the source.
  void apply_fill(bytes& dst, const byte* value) const {
    for (std::size_t index = 0; index < count_; ++index) {
      std::copy_n(value, element_, &dst[dst_.byte_of(index, element_)]);
    }
  }

  /// Calls `use(dst_view, src_view)`. Elements have 1, 2, 3, 4, 8 or 16 bytes.
  template <class Use>
  void with_views(byte* dst, byte* src, Use use) const {
    const auto as = [&]<class T>(T*) { use(dst_.at<T>(dst), src_.at<T>(src)); };
    switch (element_) {
      case 1:
        return as(static_cast<byte*>(nullptr));
      case 2:
        return as(static_cast<std::array<byte, 2>*>(nullptr));
      case 3:
        return as(static_cast<std::array<byte, 3>*>(nullptr));
      case 4:
        return as(static_cast<std::array<byte, 4>*>(nullptr));
      case 8:
        return as(static_cast<std::array<byte, 8>*>(nullptr));
      default:
        return as(static_cast<std::array<byte, 16>*>(nullptr));
    }
  }

  void copy(byte* dst, byte* src, gf::stream_ref stream,
            const gf::copy_options& options = {}) const {
    with_views(dst, src, [&](auto to, auto from) { gf::copy(to, from, stream, options); });
  }

  [[nodiscard]] gf::route explain(byte* dst, byte* src, gf::stream_ref stream,
                                  const gf::copy_options& options = {}) const {
    gf::route found;
    with_views(dst, src,
               [&](auto to, auto from) { found = gf::explain(to, from, stream, options); });
    return found;
  }

  void add_to(std::vector<gf::copy_pair>& pairs, byte* dst, byte* src) const {
    with_views(dst, src, [&](auto to, auto from) { pairs.emplace_back(to, from); });
  }

  void fill(byte* dst, const byte* value, gf::stream_ref stream) const {
    with_views(dst, dst, [&]<class T>(view<T> to, view<T>) {
      gf::fill(to, *reinterpret_cast<const T*>(value), stream);
    });
  }

  friend std::ostream& operator<<(std::ostream& out, const view_pair& shown) {
    out << "elements of " << shown.element_ << " from " << shown.dst_.first << " and "
        << shown.src_.first << ',';
    for (std::size_t axis = 0; axis < rank; ++axis) {
      if (shown.dst_.shape.extents[axis] == 1) continue;
      out << ' ' << shown.dst_.shape.extents[axis] << " at "
          << static_cast<std::ptrdiff_t>(shown.dst_.shape.strides[axis]) << '/'
          << static_cast<std::ptrdiff_t>(shown.src_.shape.strides[axis]);
    }
    return out;
  }

 private:
  struct side {
    view<byte> shape{};  ///< Negative strides wrap round.
    std::size_t first = 0;
    std::size_t size = 0;

    [[nodiscard]] std::size_t byte_of(std::size_t index, std::size_t element) const {
      return (first + shape.offset_of(index)) * element;
    }

    template <class T>
    [[nodiscard]] view<T> at(byte* memory) const {
      return {reinterpret_cast<T*>(memory) + first, shape.extents, shape.strides};
    }
  };

  static side place(const std::vector<std::size_t>& extents, const arrangement& how) {
    side made{.first = how.offset};
    made.shape.extents.fill(1);
    std::size_t stride = 1;
    for (std::size_t nth = extents.size(); nth-- > 0;) {
      const std::size_t axis = how.order.empty() ? nth : how.order[nth];
      const bool flipped = (how.flipped >> axis & 1U) != 0;
      made.shape.extents[rank - extents.size() + axis] = extents[axis];
      made.shape.strides[rank - extents.size() + axis] = flipped ? 0 - stride : stride;
      made.first += flipped ? (extents[axis] - 1) * stride : 0;
      stride = stride * extents[axis] + (nth + 1 == extents.size() ? how.padding : 0);
    }
    made.size = how.offset + stride;
    return made;
  }

  std::size_t element_;
  side dst_;
  side src_;
  std::size_t count_;
};

/// A copy of views between two fresh regions, in which all else must stay as it is.
struct view_transfer {
  view_transfer(place to, place from, const view_pair& given)
      : views{given},
        source{pattern(views.src_bytes() + 7, 1)},
        before{pattern(views.dst_bytes() + 7, 2)},
        dst{to, before},
        src{from, source} {}

  void copy(gf::stream_ref stream, const gf::copy_options& options = {}) const {
    views.copy(dst.data(), src.data(), stream, options);
  }
  [[nodiscard]] gf::route explain(gf::stream_ref stream,
                                  const gf::copy_options& options = {}) const {
    return views.explain(dst.data(), src.data(), stream, options);
  }
  void add_to(std::vector<gf::copy_pair>& pairs) const {
    views.add_to(pairs, dst.data(), src.data());
  }

  [[nodiscard]] bytes after() const {
    bytes model = before;
    views.apply(model, source);
    return model;
  }

  view_pair views;
  bytes source;
  bytes before;
  region dst;
  region src;
};

}  // namespace gpuferry_test
