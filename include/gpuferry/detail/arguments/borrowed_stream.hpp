#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <type_traits>

#include <gpuferry/detail/insider.hpp>

namespace gpuferry::detail {

struct cuda_context;
class stream_timeline;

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

struct stream_handle;

namespace adl_barrier {
template <class Holder>
class basic_stream;
}  // namespace adl_barrier

template <class Holder>
[[nodiscard]] stream_handle handle_of(const adl_barrier::basic_stream<Holder>& stream);

template <class T>
concept own_stream = requires(const T& holder) {
  detail::handle_of(holder);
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
struct stream_handle {
  cudaStream_t handle = nullptr;
  const cuda_context* context = nullptr;  ///< Null if it has to be looked up at each use.
  stream_timeline* owner = nullptr;

  [[nodiscard]] static stream_handle from(cudaStream_t raw, null_stream meaning) noexcept {
    if (raw == nullptr) {
      return {meaning == null_stream::legacy ? cudaStreamLegacy : cudaStreamPerThread};
    }
    return {raw};
  }

  [[nodiscard]] stream_handle handle_of() const noexcept { return *this; }

  [[nodiscard]] bool is_default() const noexcept {
    return handle == cudaStreamLegacy || handle == cudaStreamPerThread;
  }
};

template <class Holder>
stream_handle handle_of(const adl_barrier::basic_stream<Holder>& stream) {
  return access::contents(stream);
}

}  // namespace gpuferry::detail
