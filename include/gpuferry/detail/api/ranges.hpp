#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>

// Other libraries' containers and views, known by their shape alone.
namespace GPUFERRY_NAMESPACE::detail {

template <class R>
concept standard_range = std::ranges::contiguous_range<R&> && std::ranges::sized_range<R&>;

template <class Pointer>
concept fancy_pointer = requires(Pointer pointer) {
  requires std::is_pointer_v<decltype(pointer.get())>;
};

/// A container that is contiguous, though its iterators may not say so; Thrust's do not. Asking for
/// an allocator keeps out the blocks of matrix libraries, whose `data()` and `size()` hide strides.
template <class R>
concept vector_like = requires(R& container) {
  typename std::remove_cvref_t<R>::allocator_type;
  container.size();
  requires std::is_pointer_v<decltype(container.data())> ||
      fancy_pointer<decltype(container.data())>;
  requires std::is_same_v < typename std::remove_cvref_t<R>::value_type,
  typename std::iterator_traits<decltype(container.data())>::value_type > ;
};

template <class R>
concept contiguous = standard_range<R> || vector_like<R>;

template <contiguous R>
[[nodiscard]] auto elements_of(R& range) {
  const auto size = static_cast<std::size_t>(std::ranges::size(range));
  if constexpr (standard_range<R>) {
    return std::span{std::ranges::data(range), size};
  } else if constexpr (fancy_pointer<decltype(range.data())>) {
    return std::span{range.data().get(), size};
  } else {
    return std::span{range.data(), size};
  }
}

template <contiguous R>
using range_element_t = typename decltype(detail::elements_of(std::declval<R&>()))::element_type;

template <class R>
concept subscriptable = requires(R& range) {
  range[0];
};

/// A container that keeps host code from its elements: Thrust's hands out proxies, and RMM's,
/// although its iterators are plain pointers, only works through a stream.
template <class R>
concept device_container = contiguous<R> &&
    ((subscriptable<R> && !std::is_reference_v<decltype(std::declval<R&>()[0])> &&
      vector_like<R>) ||
     (!subscriptable<R> && requires(R & container) { container.stream(); }));

/// Whether the elements outlive a range of this type. `cuda::std::span` tells only CCCL's own
/// traits so.
template <class R>
concept borrows_elements = std::ranges::borrowed_range<R> ||
    (std::is_trivially_copyable_v<std::remove_cvref_t<R>>&& requires {
      typename std::remove_cvref_t<R>::element_type;
    } &&
     std::is_same_v<range_element_t<const std::remove_cvref_t<R>>,
                    typename std::remove_cvref_t<R>::element_type>);

}  // namespace GPUFERRY_NAMESPACE::detail
