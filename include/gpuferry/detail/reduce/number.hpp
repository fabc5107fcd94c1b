#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): CUDA's own names.
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

namespace gpuferry::detail {

/// The types that can be reduced.
enum class number : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

enum class combiner : std::uint8_t { sum, min, max };

[[nodiscard]] constexpr bool is_integer(number type) noexcept { return type < number::f16; }

[[nodiscard]] constexpr bool is_unsigned(number type) noexcept {
  return is_integer(type) && static_cast<unsigned>(type) % 2 == 1;
}

[[nodiscard]] constexpr std::size_t size_of(number type) noexcept {
  if (is_integer(type)) {
    return std::size_t{1} << static_cast<unsigned>(type) / 2;
  }
  if (type == number::f64) {
    return 8;
  }
  return type == number::f32 ? 4 : 2;
}

[[nodiscard]] constexpr const char* to_string(number type) noexcept {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  constexpr const char* names[] = {"int8",  "uint8",  "int16",   "uint16",   "int32",   "uint32",
                                   "int64", "uint64", "float16", "bfloat16", "float32", "float64"};
  return type <= number::f64 ? names[static_cast<unsigned>(type)] : "no number";
}

[[nodiscard]] constexpr const char* to_string(combiner how) noexcept {
  if (how == combiner::sum) {
    return "sum";
  }
  return how == combiner::min ? "min" : "max";
}

template <number Type>
using number_constant = std::integral_constant<number, Type>;

/// Has a `value` for each type that is a number.
template <class T>
struct number_traits {};

template <class T>
concept is_integer_type = std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

[[nodiscard]] constexpr number integer_of(std::size_t size, bool has_sign) noexcept {
  unsigned index = has_sign ? 0 : 1;
  while (size_of(static_cast<number>(index)) != size) {
    index += 2;
  }
  return static_cast<number>(index);
}

template <is_integer_type T>
struct number_traits<T> : number_constant<integer_of(sizeof(T), std::is_signed_v<T>)> {};

template <>
struct number_traits<float> : number_constant<number::f32> {};
template <>
struct number_traits<double> : number_constant<number::f64> {};
template <>
struct number_traits<__half> : number_constant<number::f16> {};
template <>
struct number_traits<__nv_bfloat16> : number_constant<number::bf16> {};

// std::float16_t is _Float16. The front end of nvcc does not always know what its host compiler
// does.
#if defined(__FLT16_MANT_DIG__) && !defined(__CUDACC__) && \
    (defined(__clang__) || __GNUC__ >= 13 || defined(__x86_64__))
__extension__ using builtin_float16 = _Float16;
template <>
struct number_traits<builtin_float16> : number_constant<number::f16> {};
#endif
#if defined(__STDCPP_BFLOAT16_T__) && !defined(__CUDACC__)
template <>
struct number_traits<decltype(0.0bf16)> : number_constant<number::bf16> {};
#endif

template <class T>
concept is_number = requires {
  number_traits<std::remove_const_t<T>>::value;
};

template <is_number T>
inline constexpr number number_of = number_traits<std::remove_const_t<T>>::value;

}  // namespace gpuferry::detail
