#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <type_traits>

#include <gpuferry/detail/insider.hpp>

namespace gpuferry::detail {

struct context;
class timeline;

/// What stream 0 means, which each translation unit chooses. As a template argument it gives the
/// two meanings different symbols, so the linker cannot mix them up.
enum class null_stream { legacy, per_thread };

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define GPUFERRY_DETAIL_NULL_STREAM ::gpuferry::detail::null_stream::per_thread
#else
#define GPUFERRY_DETAIL_NULL_STREAM ::gpuferry::detail::null_stream::legacy
#endif

template <class T>
concept converts_to_stream = std::is_convertible_v<const T&, cudaStream_t>;

template <class T>
concept gets_stream = requires(const T& holder) {
  { holder.get() } -> std::same_as<cudaStream_t>;
};

/// As `rmm::cuda_stream` does.
template <class T>
concept has_stream_value = requires(const T& holder) {
  { holder.value() } -> std::same_as<cudaStream_t>;
};

struct borrowed_stream;

namespace exposed {
template <class Holder>
class basic_stream;
}  // namespace exposed

template <class Holder>
[[nodiscard]] borrowed_stream borrow(const exposed::basic_stream<Holder>& stream);

template <class T>
concept own_stream = requires(const T& holder) {
  detail::borrow(holder);
};

/// Another library's stream class.
template <class T>
concept foreign_stream = std::is_class_v<T> && !own_stream<T> &&
                         (converts_to_stream<T> || gets_stream<T> || has_stream_value<T>);

template <class T>
[[nodiscard]] cudaStream_t raw_stream(const T& holder) {
  if constexpr (converts_to_stream<T>) {
    return holder;
  } else if constexpr (gets_stream<T>) {
    return holder.get();
  } else {
    return holder.value();
  }
}

/// A stream as a `stream_ref` holds it.
struct borrowed_stream {
  cudaStream_t handle = nullptr;
  const context* home = nullptr;  ///< Null if it has to be looked up at each use.
  timeline* owner = nullptr;

  [[nodiscard]] static borrowed_stream from(cudaStream_t raw, null_stream meaning) noexcept {
    if (raw == nullptr) {
      return {meaning == null_stream::legacy ? cudaStreamLegacy : cudaStreamPerThread};
    }
    return {raw};
  }

  [[nodiscard]] borrowed_stream borrow() const noexcept { return *this; }

  [[nodiscard]] bool is_default() const noexcept {
    return handle == cudaStreamLegacy || handle == cudaStreamPerThread;
  }
};

template <class Holder>
borrowed_stream borrow(const exposed::basic_stream<Holder>& stream) {
  return insider::contents(stream);
}

}  // namespace gpuferry::detail
