#pragma once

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

/// Whether copying a `T`'s bytes copies the `T`. Specialise it for a type of your own that
/// qualifies despite a hand-written copy constructor.
template <class T>
inline constexpr bool enable_bitwise_copy = std::is_trivially_copyable_v<T> ||
                                            (std::is_trivially_copy_constructible_v<T> &&
                                             std::is_trivially_destructible_v<T>);

template <>
inline constexpr bool enable_bitwise_copy<__half2> = true;

template <>
inline constexpr bool enable_bitwise_copy<__nv_bfloat162> = true;

/// A type that buffers can hold and `copy` can move.
template <class T>
concept element =
    std::is_object_v<T> && !std::is_volatile_v<T> && enable_bitwise_copy<std::remove_const_t<T>>;

template <class First, class Second>
inline constexpr bool enable_bitwise_copy<std::pair<First, Second>> =
    element<First>&& element<Second>;

template <class T, std::size_t Size>
inline constexpr bool enable_bitwise_copy<std::array<T, Size>> = element<T>;

}  // namespace GPUFERRY_NAMESPACE
