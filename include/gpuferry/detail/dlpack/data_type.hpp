#pragma once

// A program may have included a framework's own copy of the header, such as <ATen/dlpack.h>.
#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include <gpuferry/detail/message.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): CUDA's own names.
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

namespace gpuferry {

namespace detail {

inline constexpr std::uint8_t dlpack_bool = 6;  ///< kDLBool, which came with version 0.8.

template <class T>
[[nodiscard]] constexpr DLDataType scalar_type(std::uint8_t code) noexcept {
  return {code, static_cast<std::uint8_t>(8 * sizeof(T)), 1};
}

}  // namespace detail

/// The DLPack type of an element; one with no LANES stands for none. Specialise it for a type of
/// your own.
template <class T>
inline constexpr DLDataType dlpack_type{};

template <std::integral T>
inline constexpr DLDataType dlpack_type<T> = detail::scalar_type<T>(std::is_signed_v<T> ? kDLInt
                                                                                        : kDLUInt);

template <>
inline constexpr DLDataType dlpack_type<bool> = detail::scalar_type<bool>(detail::dlpack_bool);
template <>
inline constexpr DLDataType dlpack_type<std::byte> = dlpack_type<std::uint8_t>;
template <>
inline constexpr DLDataType dlpack_type<float> = detail::scalar_type<float>(kDLFloat);
template <>
inline constexpr DLDataType dlpack_type<double> = detail::scalar_type<double>(kDLFloat);
template <>
inline constexpr DLDataType dlpack_type<__half>{kDLFloat, 16, 1};
template <>
inline constexpr DLDataType dlpack_type<__nv_bfloat16>{kDLBfloat, 16, 1};
template <>
inline constexpr DLDataType dlpack_type<std::complex<float>>{kDLComplex, 64, 1};
template <>
inline constexpr DLDataType dlpack_type<std::complex<double>>{kDLComplex, 128, 1};

template <class T, std::size_t Lanes>
requires(dlpack_type<T>.lanes* Lanes <=
         UINT16_MAX) inline constexpr DLDataType dlpack_type<std::array<T, Lanes>>{
    dlpack_type<T>.code, dlpack_type<T>.bits,
    static_cast<std::uint16_t>(dlpack_type<T>.lanes* Lanes)};

namespace detail {

[[nodiscard]] constexpr std::size_t bits_of(DLDataType type) noexcept {
  return std::size_t{type.bits} * type.lanes;
}

template <class T>
[[nodiscard]] constexpr DLDataType known_type() noexcept {
  constexpr DLDataType type = dlpack_type<std::remove_const_t<T>>;
  static_assert(bits_of(type) == 8 * sizeof(T),
                "gpuferry: the element has no DLPack type of its size; specialise "
                "gpuferry::dlpack_type, or use as_bytes");
  return type;
}

[[nodiscard]] constexpr bool same_type(DLDataType a, DLDataType b) noexcept {
  return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

/// Such as "float32", or "int8x4" with four LANES.
[[nodiscard, gnu::cold]] inline std::string name_of(DLDataType type) {
  constexpr std::array kinds{"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const std::string scalar = type.code < kinds.size()
                                 ? format("%s%d", kinds[type.code], type.bits)
                                 : format("code %d with %d bits", type.code, type.bits);
  return type.lanes == 1 ? scalar : format("%sx%d", scalar.c_str(), type.lanes);
}

}  // namespace detail

}  // namespace gpuferry
