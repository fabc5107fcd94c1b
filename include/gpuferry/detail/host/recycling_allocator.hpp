#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>
#include <memory>
#include <mutex>
#include <new>
#include <utility>

namespace GPUFERRY_NAMESPACE::detail {

/// Keeps freed single objects for reuse, so that a steady run of jobs allocates nothing.
template <class T>
class recycling_allocator {
 public:
  using value_type = T;

  recycling_allocator() = default;
  template <class U>
  explicit recycling_allocator(const recycling_allocator<U>& /*other*/) noexcept {}

  [[nodiscard]] T* allocate(std::size_t count) {
    if (count != 1) {
      return std::allocator<T>{}.allocate(count);
    }
    const std::lock_guard lock{mutex};
    if (spares == nullptr) {
      T* const slab = std::allocator<T>{}.allocate(slab_objects);
      for (std::size_t i = 0; i < slab_objects; ++i) {
        spares = new (slab + i) spare{spares};
      }
    }
    return reinterpret_cast<T*>(std::exchange(spares, spares->next));
  }

  void deallocate(T* object, std::size_t count) noexcept {
    if (count != 1) {
      return std::allocator<T>{}.deallocate(object, count);
    }
    const std::lock_guard lock{mutex};
    spares = new (object) spare{spares};
  }

  friend bool operator==(recycling_allocator, recycling_allocator) = default;

 private:
  struct spare {
    spare* next;
  };

  static constexpr std::size_t slab_objects = 64;

  static inline std::mutex mutex;
  static inline spare* spares = nullptr;
};

template <class T, class... Arguments>
[[nodiscard]] std::shared_ptr<T> make_recycled(Arguments&&... arguments) {
  return std::allocate_shared<T>(recycling_allocator<T>{}, std::forward<Arguments>(arguments)...);
}

}  // namespace GPUFERRY_NAMESPACE::detail
