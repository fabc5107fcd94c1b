#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <gpuferry/detail/base/float_format.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The types that can be reduced.
enum class reduce_type : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

enum class reduce_op : std::uint8_t { sum, min, max };

[[nodiscard]] constexpr bool is_integer(reduce_type type) noexcept {
  return type < reduce_type::f16;
}

[[nodiscard]] constexpr bool is_unsigned(reduce_type type) noexcept {
  return is_integer(type) && static_cast<unsigned>(type) % 2 == 1;
}

[[nodiscard]] constexpr std::size_t size_of(reduce_type type) noexcept {
  if (is_integer(type)) {
    return std::size_t{1} << static_cast<unsigned>(type) / 2;
  }
  if (type == reduce_type::f64) {
    return 8;
  }
  return type == reduce_type::f32 ? 4 : 2;
}

[[nodiscard]] constexpr const char* to_string(reduce_type type) noexcept {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  constexpr const char* names[] = {"int8",  "uint8",  "int16",   "uint16",   "int32",   "uint32",
                                   "int64", "uint64", "float16", "bfloat16", "float32", "float64"};
  return type <= reduce_type::f64 ? names[static_cast<unsigned>(type)] : "no number";
}

[[nodiscard]] constexpr const char* to_string(reduce_op how) noexcept {
  if (how == reduce_op::sum) {
    return "sum";
  }
  return how == reduce_op::min ? "min" : "max";
}

template <reduce_type Type>
using reduce_type_constant = std::integral_constant<reduce_type, Type>;

/// Has a `value` for each type that is a number.
template <class T>
struct reduce_type_traits {};

template <class T>
concept is_integer_type = std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

[[nodiscard]] constexpr reduce_type integer_of(std::size_t size, bool has_sign) noexcept {
  unsigned index = has_sign ? 0 : 1;
  while (size_of(static_cast<reduce_type>(index)) != size) {
    index += 2;
  }
  return static_cast<reduce_type>(index);
}

template <is_integer_type T>
struct reduce_type_traits<T> : reduce_type_constant<integer_of(sizeof(T), std::is_signed_v<T>)> {};

template <>
struct reduce_type_traits<float> : reduce_type_constant<reduce_type::f32> {};
template <>
struct reduce_type_traits<double> : reduce_type_constant<reduce_type::f64> {};
template <class T>
requires(float_format_of<T> == float_format::fp16) struct reduce_type_traits<T>
    : reduce_type_constant<reduce_type::f16> {
};
template <class T>
requires(float_format_of<T> == float_format::bf16) struct reduce_type_traits<T>
    : reduce_type_constant<reduce_type::bf16> {
};

template <class T>
concept has_reduce_type = requires {
  reduce_type_traits<std::remove_const_t<T>>::value;
};

template <has_reduce_type T>
inline constexpr reduce_type reduce_type_of = reduce_type_traits<std::remove_const_t<T>>::value;

}  // namespace GPUFERRY_NAMESPACE::detail
