#pragma once

#include <gpuferry/version.hpp>

#include <utility>

namespace GPUFERRY_NAMESPACE::detail {

/// The classes behind public aliases and bases. Argument-dependent lookup from a user's call
/// reaches this namespace, so it holds no function but public ones.
namespace adl_barrier {}

/// Lets the library use the private members of its public classes, which befriend it.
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

/// Owns an object whose type public headers only name. An entry point `dispose(T*)` destroys it.
template <class T>
class opaque_ptr {
 public:
  opaque_ptr() = default;
  explicit opaque_ptr(T* object) noexcept : object_{object} {}

  opaque_ptr(opaque_ptr&& other) noexcept : object_{std::exchange(other.object_, nullptr)} {}

  opaque_ptr& operator=(opaque_ptr&& other) noexcept {
    opaque_ptr taken{std::move(other)};
    std::swap(object_, taken.object_);
    return *this;
  }

  ~opaque_ptr() {
    if (object_ != nullptr) {
      dispose(object_);
    }
  }

  [[nodiscard]] T* get() const noexcept { return object_; }

 private:
  T* object_ = nullptr;
};

}  // namespace GPUFERRY_NAMESPACE::detail
