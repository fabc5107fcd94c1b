#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/message.hpp>
#include <gpuferry/detail/opaque.hpp>
#include <gpuferry/memory_resource.hpp>

namespace gpuferry::detail {

/// A buffer's hold on its resource.
class any_resource {
 public:
  virtual ~any_resource() = default;

  [[nodiscard]] virtual void* allocate(cudaStream_t stream, std::size_t bytes,
                                       std::size_t alignment) = 0;
  virtual void deallocate(cudaStream_t stream, void* data, std::size_t bytes,
                          std::size_t alignment) = 0;

  /// Whether the hold keeps the resource alive, so that it may be called after the buffer's end.
  [[nodiscard]] virtual bool is_shared() const noexcept = 0;

  friend void dispose(any_resource* doomed) noexcept { delete doomed; }
};

/// `Held` is a resource, or a pointer to one.
template <class Held>
class held_resource final : public any_resource {
 public:
  explicit held_resource(Held&& held) : held_{std::move(held)} {}

  [[nodiscard]] void* allocate(cudaStream_t stream, std::size_t bytes,
                               [[maybe_unused]] std::size_t alignment) override {
    auto& resource = get();
    if constexpr (takes_stream_first<decltype(resource)>) {
      return resource.allocate(stream, bytes, alignment);
    } else if constexpr (has_async_calls<decltype(resource)>) {
      return resource.allocate_async(bytes, alignment, stream);
    } else {
      return resource.allocate(bytes, stream);
    }
  }

  void deallocate(cudaStream_t stream, void* data, std::size_t bytes,
                  [[maybe_unused]] std::size_t alignment) override {
    auto& resource = get();
    if constexpr (takes_stream_first<decltype(resource)>) {
      resource.deallocate(stream, data, bytes, alignment);
    } else if constexpr (has_async_calls<decltype(resource)>) {
      resource.deallocate_async(data, bytes, alignment, stream);
    } else {
      resource.deallocate(data, bytes, stream);
    }
  }

  [[nodiscard]] bool is_shared() const noexcept override { return shared_pointer<Held>; }

 private:
  auto& get() noexcept {
    if constexpr (resource_pointer<Held>) {
      return *held_;
    } else {
      return held_;
    }
  }

  Held held_;
};

template <class Held>
[[nodiscard]] opaque<any_resource> hold(Held held) {
  if constexpr (resource_pointer<Held>) {
    if (held == nullptr) {
      refuse("gpuferry: the memory resource is a null pointer");
    }
  }
  return opaque<any_resource>{new held_resource<Held>{std::move(held)}};
}

/// A named resource is borrowed, unless it is a handle such as a `resource_ref`, which tends to die
/// before the buffer. A handle's copies equal it: each can free what the other allocated.
template <memory_resource R>
[[nodiscard]] opaque<any_resource> hold_resource(R&& resource) {
  using plain = std::remove_cvref_t<R>;
  if constexpr (resource_pointer<plain> || !std::is_lvalue_reference_v<R>) {
    return detail::hold<plain>(std::forward<R>(resource));
  } else {
    if constexpr (!std::is_polymorphic_v<plain> && std::is_copy_constructible_v<plain> &&
                  std::equality_comparable<plain>) {
      if (plain copy(std::as_const(resource)); copy == resource) {
        return detail::hold<plain>(std::move(copy));
      }
    }
    if constexpr (allocates_in_order<R>) {
      return detail::hold(&resource);
    } else {
      refuse("gpuferry: the memory resource is const, and no copy can stand in for it");
    }
  }
}

}  // namespace gpuferry::detail
