#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include <gpuferry/detail/api/access.hpp>
#include <gpuferry/detail/base/errors.hpp>
#include <gpuferry/memory_resource.hpp>

namespace GPUFERRY_NAMESPACE::detail {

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

  /// Whether it may be called a moment after the buffer's end: it is shared, has no state, or was
  /// moved in.
  [[nodiscard]] virtual bool outlives_buffer() const noexcept = 0;

  /// The bytes of the pointer or reference. Equal ones name one resource, or at least one address.
  [[nodiscard]] virtual std::span<const std::byte> identity() const noexcept = 0;

  friend void dispose(any_resource* destroyed) noexcept { delete destroyed; }
};

template <class Property>
concept has_value_type = requires {
  typename Property::value_type;
};

/// A resource of every CCCL version's shape, with every property that has no value.
struct resource_probe {
  void* allocate(auto...);
  void* allocate_async(auto...);
  void deallocate(auto...) noexcept;
  void deallocate_async(auto...) noexcept;
  // CCCL 3.2 takes the addresses of these two, so they cannot be templates.
  void* allocate_sync(std::size_t bytes, std::size_t alignment = 0);
  void deallocate_sync(void* data, std::size_t bytes, std::size_t alignment = 0) noexcept;
  bool operator==(const resource_probe&) const noexcept;

  template <class Property>
  friend void get_property(const resource_probe& /*resource*/, Property /*property*/) noexcept
      requires(!has_value_type<Property>) {}
};

struct not_a_resource {};

/// A type-erased reference, such as a `resource_ref`: any named resource converts to it, but not a
/// temporary, as it would to an owner such as `any_resource`.
template <class R>
concept resource_reference =
    std::is_convertible_v<resource_probe&, R> && !std::is_convertible_v<resource_probe, R> &&
    !std::is_convertible_v<not_a_resource&, R>;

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

  [[nodiscard]] bool outlives_buffer() const noexcept override {
    if constexpr (resource_pointer<Held> || std::is_empty_v<Held>) {
      return !std::is_trivially_copyable_v<Held> || std::is_empty_v<Held>;
    } else {
      return !std::is_trivially_copyable_v<Held> && !resource_reference<Held>;
    }
  }

  [[nodiscard]] std::span<const std::byte> identity() const noexcept override {
    return std::as_bytes(std::span{__builtin_addressof(held_), 1});
  }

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
[[nodiscard]] opaque_ptr<any_resource> hold(Held held) {
  if constexpr (resource_pointer<Held>) {
    if (held == nullptr) {
      throw_invalid_argument("gpuferry: the memory resource is a null pointer");
    }
  }
  return opaque_ptr<any_resource>{new held_resource<Held>{std::move(held)}};
}

/// Whether a copy is certain to do as the original. Comparing equal proves nothing: so do two
/// copies of an arena, until each hands out the same memory.
template <class R>
concept safe_to_copy = std::is_copy_constructible_v<R> &&
    (resource_pointer<R> || std::is_empty_v<R> || resource_reference<R>);

/// A named resource is borrowed. A named reference tends to die before the buffer, so it is copied.
template <memory_resource R>
[[nodiscard]] opaque_ptr<any_resource> hold_resource(R&& resource) {
  using plain = std::remove_cvref_t<R>;
  if constexpr (!std::is_lvalue_reference_v<R> || safe_to_copy<plain>) {
    return detail::hold<plain>(std::forward<R>(resource));
  } else {
    static_assert(allocates_in_order<R>, "the memory resource is const, so it cannot allocate");
    return detail::hold(&resource);
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
