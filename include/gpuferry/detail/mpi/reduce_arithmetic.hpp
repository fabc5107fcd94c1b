#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/mpi/reduce_types.hpp>

namespace GPUFERRY_NAMESPACE::detail {}  // namespace GPUFERRY_NAMESPACE::detail

namespace GPUFERRY_NAMESPACE::detail::kernel {

/// For `gpuferry_combine`: `head` single numbers, then `words` of 16 bytes, then the other singles.
struct reduce_arguments {
  static constexpr u64 word_bytes = 16;

  u64 out;
  u64 a;
  u64 b;
  u64 head;
  u64 words;
  u64 singles;  ///< Before and after the words.
  reduce_type type;
  reduce_op how;

  /// There are words only if the three addresses reach a word's boundary together.
  [[nodiscard]] static constexpr reduce_arguments of(reduce_type type, reduce_op how, u64 out,
                                                     u64 a, u64 b, u64 count) {
    const u64 lanes = word_bytes / size_of(type);
    const u64 head = (0 - out) % word_bytes / size_of(type);
    const bool in_step = ((out ^ a) | (out ^ b)) % word_bytes == 0;
    const u64 words = in_step && count > head ? (count - head) / lanes : 0;
    return {out, a, b, head, words, count - words * lanes, type, how};
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail::kernel

// How two numbers combine, on their bits. The device compiler reads this too, so the host and the
// kernel agree to the bit. No result depends on the order of its operands: every NaN that comes out
// is all ones but the sign, as in CUDA, and -0 is less than +0. There are no branches, so loops
// over these vectorise.
namespace GPUFERRY_NAMESPACE::detail::arithmetic {

template <class Bits>
inline constexpr Bits sign_bit = static_cast<Bits>(Bits{1} << (8 * sizeof(Bits) - 1));

template <class Bits>
inline constexpr Bits all_but_sign = static_cast<Bits>(sign_bit<Bits> - 1);

inline constexpr std::uint16_t f16_infinity = 0x7C00;
inline constexpr std::uint16_t bf16_infinity = 0x7F80;
inline constexpr std::uint32_t f32_infinity = 0x7F80'0000;
inline constexpr std::uint64_t f64_infinity = 0x7FF0'0000'0000'0000;

template <class Bits>
constexpr Bits ones_if(bool condition) {
  return static_cast<Bits>(Bits{0} - static_cast<Bits>(condition));
}

template <class Bits>
constexpr Bits choose(bool condition, Bits yes, Bits no) {
  return static_cast<Bits>(no ^ ((yes ^ no) & ones_if<Bits>(condition)));
}

template <class Bits>
constexpr bool signed_less(Bits a, Bits b) {
  return static_cast<std::make_signed_t<Bits>>(a) < static_cast<std::make_signed_t<Bits>>(b);
}

template <class Bits>
constexpr bool is_nan(Bits value, Bits infinity) {
  return signed_less<Bits>(infinity, value & all_but_sign<Bits>);
}

template <class Bits>
struct wrapping_sum {
  using bits = Bits;

  constexpr Bits operator()(Bits a, Bits b) const { return static_cast<Bits>(a + b); }
};

/// Flipping the sign bit orders unsigned integers as signed ones, and flipping every bit reverses
/// the order, so one comparison serves for min and max of both.
template <class Bits>
struct integer_extreme {
  using bits = Bits;

  Bits flipped;

  constexpr integer_extreme(reduce_type type, reduce_op how)
      : flipped{static_cast<Bits>(ones_if<Bits>(how == reduce_op::max) ^
                                  (is_unsigned(type) ? sign_bit<Bits> : Bits{0}))} {}

  constexpr Bits operator()(Bits a, Bits b) const {
    return signed_less<Bits>(a ^ flipped, b ^ flipped) ? a : b;
  }
};

/// Floats are in the order of their bits as signed integers, reversed if both are negative.
template <class Bits>
struct float_extreme {
  using bits = Bits;

  Bits infinity;
  Bits flipped;

  constexpr float_extreme(Bits its_infinity, reduce_op how)
      : infinity{its_infinity}, flipped{ones_if<Bits>(how == reduce_op::max)} {}

  constexpr Bits operator()(Bits a, Bits b) const {
    const Bits reversed = flipped ^ ones_if<Bits>(signed_less<Bits>(a & b, 0));
    const Bits extreme = choose(signed_less<Bits>(a ^ reversed, b ^ reversed), a, b);
    const Bits nan = ones_if<Bits>(is_nan(a, infinity)) | ones_if<Bits>(is_nan(b, infinity));
    return static_cast<Bits>((extreme & ~nan) | (nan & all_but_sign<Bits>));
  }
};

template <class Float, class Bits, Bits Infinity>
struct float_sum {
  using bits = Bits;

  constexpr Bits operator()(Bits a, Bits b) const {
    const auto sum = std::bit_cast<Bits>(std::bit_cast<Float>(a) + std::bit_cast<Float>(b));
    // Only a NaN's magnitude carries into the sign bit. SSE2 cannot compare 64-bit integers.
    const Bits carry = (sum & all_but_sign<Bits>)+(all_but_sign<Bits> - Infinity);
    const Bits nan = Bits{0} - (carry >> (8 * sizeof(Bits) - 1));
    return (sum & ~nan) | (nan >> 1);
  }
};

/// Adds in float32. That has more than twice the precision, so rounding twice is as rounding once.
template <class Format>
struct narrow_sum {
  using bits = std::uint16_t;

  constexpr bits operator()(bits a, bits b) const {
    const float sum = Format::widen(a) + Format::widen(b);
    return static_cast<bits>(
        choose<std::uint32_t>(is_nan(std::bit_cast<std::uint32_t>(sum), f32_infinity),
                              all_but_sign<bits>, Format::narrow(sum)));
  }
};

/// Drops the low bits, rounding to nearest even.
constexpr std::uint32_t shift_rounding(std::uint32_t value, unsigned dropped) {
  return (value + (1U << (dropped - 1)) - 1 + (value >> dropped & 1)) >> dropped;
}

/// A format converts to and from float32. What `narrow` makes of a NaN does not matter.
struct bfloat16_format {
  static constexpr float widen(std::uint32_t value) { return std::bit_cast<float>(value << 16); }

  static constexpr std::uint32_t narrow(float value) {
    return shift_rounding(std::bit_cast<std::uint32_t>(value), 16);
  }
};

/// For processors with no instruction for it. It makes no float32 subnormal, which is slow on some.
struct float16_format {
  static constexpr unsigned extra_bits = 13;
  static constexpr std::uint32_t extra_bias = (127 - 15) << 23;
  static constexpr std::uint32_t least_normal = 0x0400;
  static constexpr float subnormal_step = 0x1p-24F;

  static constexpr float widen(std::uint32_t value) {
    const std::uint32_t size = value & 0x7FFF;
    const std::uint32_t normal =
        ((size << extra_bits) + extra_bias) |
        choose(signed_less<std::uint32_t>(size, f16_infinity), 0U, f32_infinity);
    const auto subnormal = std::bit_cast<std::uint32_t>(
        static_cast<float>(static_cast<std::int32_t>(size)) * subnormal_step);
    return std::bit_cast<float>(choose(signed_less(size, least_normal), subnormal, normal) |
                                (value ^ size) << 16);
  }

  static constexpr std::uint32_t narrow(float value) {
    const std::uint32_t size = std::bit_cast<std::uint32_t>(value) & all_but_sign<std::uint32_t>;
    const std::uint32_t rounded = shift_rounding(size - extra_bias, extra_bits);
    const auto normal = choose<std::uint32_t>(signed_less<std::uint32_t>(rounded, f16_infinity),
                                              rounded, f16_infinity);
    // Just above one half, floats are a subnormal's step apart.
    const std::uint32_t subnormal =
        std::bit_cast<std::uint32_t>(std::bit_cast<float>(size) + 0.5F) -
        std::bit_cast<std::uint32_t>(0.5F);
    return choose(signed_less(size, (least_normal << extra_bits) + extra_bias), subnormal, normal) |
           (std::bit_cast<std::uint32_t>(value) ^ size) >> 16;
  }
};

template <class Bits, class Use>
constexpr void with_integer_operation(reduce_type type, reduce_op how, Use use) {
  how == reduce_op::sum ? use(wrapping_sum<Bits>{}) : use(integer_extreme<Bits>{type, how});
}

/// Calls `use` with the function object for a type and operator. Fifteen cover all thirty-six.
template <class Float16Format, class Use>
constexpr void with_operation(reduce_type type, reduce_op how, Use use) {
  const bool sum = how == reduce_op::sum;
  switch (type) {
    case reduce_type::i8:
    case reduce_type::u8:
      return with_integer_operation<std::uint8_t>(type, how, use);
    case reduce_type::i16:
    case reduce_type::u16:
      return with_integer_operation<std::uint16_t>(type, how, use);
    case reduce_type::i32:
    case reduce_type::u32:
      return with_integer_operation<std::uint32_t>(type, how, use);
    case reduce_type::i64:
    case reduce_type::u64:
      return with_integer_operation<std::uint64_t>(type, how, use);
    case reduce_type::f16:
    case reduce_type::bf16:
      if (!sum) {
        return use(float_extreme{type == reduce_type::f16 ? f16_infinity : bf16_infinity, how});
      }
      return type == reduce_type::f16 ? use(narrow_sum<Float16Format>{})
                                      : use(narrow_sum<bfloat16_format>{});
    case reduce_type::f32:
      return sum ? use(float_sum<float, std::uint32_t, f32_infinity>{})
                 : use(float_extreme{f32_infinity, how});
    case reduce_type::f64:
      return sum ? use(float_sum<double, std::uint64_t, f64_infinity>{})
                 : use(float_extreme{f64_infinity, how});
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::arithmetic
