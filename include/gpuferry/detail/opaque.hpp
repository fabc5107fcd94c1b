#pragma once

#include <utility>

namespace gpuferry::detail {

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

}  // namespace gpuferry::detail
