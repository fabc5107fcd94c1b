#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>
#include <utility>

// Parts of the standard library, in forms that header-only files compile sooner.

// libstdc++ keeps durations apart from calendars and time zones, which are slow to parse.
#if defined(__GLIBCXX__) && __has_include(<bits/chrono.h>)
#include <bits/chrono.h>
#else
#include <chrono>
#endif

namespace GPUFERRY_NAMESPACE::detail {

using steady_clock = std::chrono::steady_clock;

// libstdc++ unrolls `std::find_if`, and all that is built on it, into seven copies of the
// predicate.

template <class Range, class Predicate>
[[nodiscard]] auto find_where(Range&& range, Predicate matches) {
  auto found = range.begin();
  while (found != range.end() && !matches(*found)) {
    ++found;
  }
  return found;
}

template <class Range, class Predicate>
[[nodiscard]] bool any_where(const Range& range, Predicate matches) {
  return detail::find_where(range, matches) != range.end();
}

template <class Range, class Predicate>
[[nodiscard]] bool all_where(const Range& range, Predicate matches) {
  return !detail::any_where(range, [&](const auto& each) { return !matches(each); });
}

/// Returns how many elements it erased from the vector.
template <class Vector, class Predicate>
std::size_t erase_where(Vector& elements, Predicate matches) {
  std::size_t kept = 0;
  for (auto& each : elements) {
    if (!matches(each)) {
      std::swap(elements[kept++], each);
    }
  }
  const std::size_t erased = elements.size() - kept;
  while (elements.size() > kept) {
    elements.pop_back();
  }
  return erased;
}

}  // namespace GPUFERRY_NAMESPACE::detail
