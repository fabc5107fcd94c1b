#pragma once

#include <utility>

namespace gpuferry::detail {

/// The classes behind public aliases and bases. Argument-dependent lookup from a user's call
/// reaches this namespace, so it holds no function but public ones.
namespace adl_barrier {}

/// The library's own way into its public classes, which befriend it.
struct access {
  template <class T, class... Arguments>
  [[nodiscard]] static T make(Arguments&&... arguments) {
    return T(std::forward<Arguments>(arguments)...);
  }

  template <class T>
  [[nodiscard]] static decltype(auto) contents(const T& object) {
    return object.contents();
  }
};

}  // namespace gpuferry::detail
