#pragma once

#include <gpuferry/version.hpp>

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace GPUFERRY_NAMESPACE {

namespace detail {

/// CCCL from 3.1, and RMM with it.
template <class R>
concept takes_stream_first = requires(R& resource, cudaStream_t stream, void* data, std::size_t n) {
  { resource.allocate(stream, n, n) } -> std::same_as<void*>;
  resource.deallocate(stream, data, n, n);
};

/// Earlier CCCL, and RMM with it.
template <class R>
concept has_async_calls = requires(R& resource, cudaStream_t stream, void* data, std::size_t n) {
  { resource.allocate_async(n, n, stream) } -> std::same_as<void*>;
  resource.deallocate_async(data, n, n, stream);
};

/// RMM's own first form.
template <class R>
concept takes_stream_last = requires(R& resource, cudaStream_t stream, void* data, std::size_t n) {
  { resource.allocate(n, stream) } -> std::same_as<void*>;
  resource.deallocate(data, n, stream);
};

template <class R>
concept allocates_in_order = takes_stream_first<R> || has_async_calls<R> || takes_stream_last<R>;

template <class Pointer>
concept shared_pointer = requires(const Pointer& pointer) {
  pointer.use_count();
};

template <class Pointer>
concept resource_pointer = (std::is_pointer_v<Pointer> ||
                            shared_pointer<Pointer>)&&requires(const Pointer& pointer) {
  requires allocates_in_order<std::remove_reference_t<decltype(*pointer)>>;
};

}  // namespace detail

/// A stream-ordered memory resource of the CCCL or RMM shape, or a plain or shared pointer to one.
template <class R>
concept memory_resource = detail::allocates_in_order<std::remove_cvref_t<R>> ||
    detail::resource_pointer<std::remove_cvref_t<R>>;

}  // namespace GPUFERRY_NAMESPACE
