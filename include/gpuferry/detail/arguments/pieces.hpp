#pragma once

#include <cstddef>

#include <gpuferry/detail/arguments/operand.hpp>
#include <gpuferry/detail/arguments/piece_list.hpp>

namespace gpuferry::detail {

/// A range of both operands, in elements.
struct element_range {
  std::size_t dst_offset;
  std::size_t src_offset;
  std::size_t count;
};

/// Pieces between two operands. `RangeAt` gives each as an `element_range`, or throws.
template <class RangeAt>
struct pieces_between {
  endpoints both;
  std::size_t element_size;
  std::size_t count;
  RangeAt range_at;

  [[nodiscard]] contiguous_copy at(std::size_t index) const {
    const element_range given = range_at(index);
    if (given.count == 0) {
      return {nullptr, nullptr, 0};
    }
    std::size_t bytes = 0;
    const bool too_long = __builtin_mul_overflow(given.count, element_size, &bytes);
    const auto start = [&](const memory_ref& side, std::size_t offset, const char* role) {
      std::size_t skipped = 0;
      if (too_long || __builtin_mul_overflow(offset, element_size, &skipped) ||
          skipped > side.bytes || bytes > side.bytes - skipped) {
        throw_invalid_argument(
            "piece %zu, of %zu elements at offset %zu, is out of range of the %s's %zu elements",
            index, given.count, offset, role, side.bytes / element_size);
      }
      return side.data + skipped;
    };
    return {start(both.dst, given.dst_offset, "destination"),
            start(both.src, given.src_offset, "source"), bytes};
  }

  [[nodiscard, gnu::noinline, gnu::flatten]] piece_list merged() const {
    const pieces_between self = *this;  // A local copy stays in registers.
    piece_list pieces;
    pieces.reserve(count);
    for (std::size_t index = 0; index < self.count; ++index) {
      if (const contiguous_copy next = self.at(index); next.bytes != 0) {
        pieces.add(next);
      }
    }
    return pieces;
  }
};

/// Borrows any `pieces_between`. The loop over the pieces stays compiled for the caller's types.
class any_pieces {
 public:
  template <class RangeAt>
  // NOLINTNEXTLINE(google-explicit-constructor): this is a parameter type.
  any_pieces(const pieces_between<RangeAt>& given) noexcept
      : both{given.both},
        count{given.count},
        given_{&given},
        at_{[](const void* self, std::size_t index) {
          return static_cast<const pieces_between<RangeAt>*>(self)->at(index);
        }},
        merged_{[](const void* self) {
          return static_cast<const pieces_between<RangeAt>*>(self)->merged();
        }} {}

  [[nodiscard]] contiguous_copy at(std::size_t index) const { return at_(given_, index); }
  [[nodiscard]] piece_list merged() const { return merged_(given_); }

  const endpoints& both;
  const std::size_t count;

 private:
  const void* given_;
  contiguous_copy (*at_)(const void*, std::size_t);
  piece_list (*merged_)(const void*);
};

}  // namespace gpuferry::detail
