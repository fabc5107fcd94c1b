#pragma once

// Every header includes this one first. A missing file is the one error that stops a compiler at
// once, so its name carries the message.
#if __cplusplus <= 201703L
// clang-format off
#include <gpuferry needs C++20: compile with -std=c++20, or set CXX_STANDARD and CUDA_STANDARD to 20>
// clang-format on
#endif

#include <cstddef>  // Defines the standard library's configuration macros.

// NOLINTBEGIN(modernize-macro-to-enum): they are for the preprocessor.
#define GPUFERRY_VERSION_MAJOR 0
#define GPUFERRY_VERSION_MINOR 3
#define GPUFERRY_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// The version as one number: 0.3.0 is 300.
#define GPUFERRY_VERSION \
  (GPUFERRY_VERSION_MAJOR * 10000 + GPUFERRY_VERSION_MINOR * 100 + GPUFERRY_VERSION_PATCH)

// The standard library's ABI, as far as it changes the layout of the library's own types.
#if defined(_LIBCPP_ABI_VERSION)
#define GPUFERRY_DETAIL_STDLIB GPUFERRY_DETAIL_JOIN(libcxx, _LIBCPP_ABI_VERSION)
#elif defined(_GLIBCXX_DEBUG)
#define GPUFERRY_DETAIL_STDLIB GPUFERRY_DETAIL_JOIN(glibcxx_debug, _GLIBCXX_USE_CXX11_ABI)
#else
#define GPUFERRY_DETAIL_STDLIB GPUFERRY_DETAIL_JOIN(glibcxx, _GLIBCXX_USE_CXX11_ABI)
#endif

#define GPUFERRY_DETAIL_JOIN_NOW(a, b) a##_##b
#define GPUFERRY_DETAIL_JOIN(a, b) GPUFERRY_DETAIL_JOIN_NOW(a, b)
#define GPUFERRY_DETAIL_ABI_NOW(major, minor, patch, stdlib) v##major##_##minor##_##patch##_##stdlib
#define GPUFERRY_DETAIL_ABI(major, minor, patch, stdlib) \
  GPUFERRY_DETAIL_ABI_NOW(major, minor, patch, stdlib)

// The library's own headers open their namespace with this: gpuferry, and in it an inline namespace
// such as v0_3_0_glibcxx_1. Builds that differ in either part have no symbol, and so no state, in
// common. It is not for programs to use.
#define GPUFERRY_NAMESPACE                                                             \
  gpuferry::inline GPUFERRY_DETAIL_ABI(GPUFERRY_VERSION_MAJOR, GPUFERRY_VERSION_MINOR, \
                                       GPUFERRY_VERSION_PATCH, GPUFERRY_DETAIL_STDLIB)
