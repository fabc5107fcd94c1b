#pragma once

/// \file
/// The version, and the rules for several builds in one process.
///
/// gpuferry's symbols are in an inline namespace named for its version and the standard library's
/// ABI, such as `gpuferry::v0_3_0_glibcxx_1`. You never write that name. For two plugins, or a
/// program and a plugin:
///
/// - With the same version and ABI, header-only or compiled, they share one set of settings, caches
///   and worker threads, and may pass buffers and streams to each other.
/// - With different versions, `_GLIBCXX_USE_CXX11_ABI`, `_GLIBCXX_DEBUG` or standard libraries,
///   each works, with its own settings, caches and threads. Pass only raw pointers and
///   `cudaStream_t` between them.
///
/// In both cases, either can catch a `gpuferry::error` that the other throws.
///
/// Sharing works under hidden visibility, but not if a version script or `--exclude-libs` hides the
/// symbols that match `*gpuferry*shared_v1*`. An executable shares with libraries that it opens by
/// `dlopen` only if it exports those symbols, as with `-rdynamic`. The Python package exports none
/// of them, so it always has its own state.

// Every header includes this one first. A missing file is the one error that stops a compiler at
// once, so its name carries the message.
#if __cplusplus <= 201703L
// clang-format off
#include <gpuferry needs C++20: compile with -std=c++20, or set CXX_STANDARD and CUDA_STANDARD to 20>
// clang-format on
#endif

#include <cstddef>  // Defines the standard library's configuration macros.

// NOLINTBEGIN(modernize-macro-to-enum): they are for the preprocessor.
/// The first part of the version.
#define GPUFERRY_VERSION_MAJOR 0
/// The second part.
#define GPUFERRY_VERSION_MINOR 3
/// The third part.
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
