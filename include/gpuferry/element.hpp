#pragma once

/// \file
/// The types that buffers can hold and copies can move.

#include <gpuferry/version.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): CUDA's own names.
struct __half2;
struct __nv_bfloat162;
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

namespace GPUFERRY_NAMESPACE {

/// Whether a `T` may be copied by copying its bytes.
///
/// Specialise it as `true` for a type of your own that is safe to copy so, despite a hand-written
/// copy constructor.
template <class T>
inline constexpr bool enable_bitwise_copy = std::is_trivially_copyable_v<T> ||
                                            (std::is_trivially_copy_constructible_v<T> &&
                                             std::is_trivially_destructible_v<T>);

/// CUDA's `__half2` is safe to copy bitwise.
template <>
inline constexpr bool enable_bitwise_copy<__half2> = true;

/// CUDA's `__nv_bfloat162` is safe to copy bitwise.
template <>
inline constexpr bool enable_bitwise_copy<__nv_bfloat162> = true;

/// A type that buffers can hold and `copy` can move: one that is safe to copy bitwise, and not
/// volatile.
template <class T>
concept element =
    std::is_object_v<T> && !std::is_volatile_v<T> && enable_bitwise_copy<std::remove_const_t<T>>;

/// A pair is safe to copy bitwise if both its members are.
template <class First, class Second>
inline constexpr bool enable_bitwise_copy<std::pair<First, Second>> =
    element<First>&& element<Second>;

/// An array is safe to copy bitwise if its elements are.
template <class T, std::size_t Size>
inline constexpr bool enable_bitwise_copy<std::array<T, Size>> = element<T>;

}  // namespace GPUFERRY_NAMESPACE
