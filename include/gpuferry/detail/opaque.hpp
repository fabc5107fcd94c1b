#pragma once

#include <utility>

namespace gpuferry::detail {

/// Owns an object whose type public headers only name. An entry point `dispose(T*)` destroys it.
template <class T>
class opaque {
 public:
  opaque() = default;
  explicit opaque(T* object) noexcept : object_{object} {}

  opaque(opaque&& other) noexcept : object_{std::exchange(other.object_, nullptr)} {}

  opaque& operator=(opaque&& other) noexcept {
    opaque taken{std::move(other)};
    std::swap(object_, taken.object_);
    return *this;
  }

  ~opaque() {
    if (object_ != nullptr) {
      dispose(object_);
    }
  }

  [[nodiscard]] T* get() const noexcept { return object_; }

 private:
  T* object_ = nullptr;
};

}  // namespace gpuferry::detail
