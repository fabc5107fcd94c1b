#pragma once

#include <cuda_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <gpuferry/detail/api/access.hpp>
#include <gpuferry/detail/base/bytes.hpp>
#include <gpuferry/options.hpp>

namespace GPUFERRY_NAMESPACE::detail {

struct allocation;
struct resolved_stream;

/// One side of a transfer, as the caller gave it.
struct memory_ref {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  allocation* owner = nullptr;  ///< Null for memory that did not come from a library buffer.
  bool declared_on_device = false;
  bool temporary = false;  ///< A container that dies when the call returns.
  bool descends = false;   ///< A negative stride has put `data` below the pointer that was given.
};

/// A buffer's allocation. All null for an empty buffer.
struct allocation_handle {
  allocation* alloc = nullptr;
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  /// Ends it, in the program or shared library that made it, which may have a state of its own.
  /// `last` is a stream that its owner has named, or null.
  void (*end)(allocation& own, const resolved_stream* last) noexcept = nullptr;
};

struct endpoints {
  memory_ref dst;
  memory_ref src;
};

enum class memory_kind {
  pageable,
  partly_pinned,
  pinned,
  /// Only GPUs can touch it, and it is not known to be on one: host memory that is mapped for them
  /// alone, or a graph allocation. The driver copies it, as it does managed memory.
  gpu_only,
  managed,
  device,
};

/// Whose memory is behind a device address.
enum class memory_source : std::uint8_t {
  this_process,
  imported,            ///< Another process's, on the GPU that has mapped it.
  imported_over_link,  ///< Another process's, on another GPU.
};

/// One side of a transfer, as it turned out to be.
struct operand : memory_ref {
  memory_kind kind = memory_kind::pageable;
  int device = -1;          ///< For `memory_kind::device`.
  std::uintptr_t base = 0;  ///< Where its allocation or registration starts; if pageable, the byte
                            ///< that was asked about.
  bool unreachable_by_kernels = false;  ///< Pinned at another address on the GPU, or `over_link()`.
  memory_source source = memory_source::this_process;

  [[nodiscard]] bool on_host() const noexcept { return kind <= memory_kind::pinned; }
  [[nodiscard]] bool on_device() const noexcept { return kind == memory_kind::device; }
  [[nodiscard]] bool imported() const noexcept { return source != memory_source::this_process; }
  [[nodiscard]] bool over_link() const noexcept {
    return source == memory_source::imported_over_link;
  }
  [[nodiscard]] bool is_pageable() const noexcept { return kind < memory_kind::pinned; }
};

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

/// Leaves out `nullptr`, which stands for stream 0.
template <class T>
concept converts_to_event = std::is_convertible_v<const T&, cudaEvent_t> && !converts_to_stream<T>;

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

  [[nodiscard]] stream_handle get() const noexcept { return *this; }

  [[nodiscard]] bool is_default() const noexcept {
    return handle == cudaStreamLegacy || handle == cudaStreamPerThread;
  }
};

template <class Holder>
stream_handle handle_of(const adl_barrier::basic_stream<Holder>& stream) {
  return access::contents(stream);
}

/// What `explain` reports; see `route`.
struct explanation {
  gpuferry::path path = gpuferry::path::local;
  std::string reason = "There is nothing to copy.";
  std::vector<int> via;
  bool blocks_caller = false;
  gpuferry::engine engine = gpuferry::engine::copy_engine;
  unsigned sms = 0;
  bool compressed = false;
};

/// A call to copy or to explain. Both run the same code up to the last step.
struct request {
  const stream_handle* stream;  ///< Null only when explaining or preparing.
  copy_options options;
  explanation* result = nullptr;  ///< If set, it receives the plan and nothing is enqueued.
};

/// The arguments of any collective. A side that has only a root has one entry.
struct collective_call {
  std::vector<memory_ref> dsts;
  std::vector<memory_ref> srcs;
  std::vector<stream_handle> streams;
  std::size_t element_size;
  std::optional<std::span<const std::size_t>> counts{};
  explanation* result = nullptr;  ///< As in a `request`.

  void require_size(const operand& side, const char* role, std::size_t index,
                    std::size_t bytes) const {
    if (side.bytes != bytes) {
      throw_invalid_argument(
          "the counts do not match: %s %zu has %zu elements, but should have %zu", role, index,
          side.bytes / element_size, bytes / element_size);
    }
  }
};

}  // namespace GPUFERRY_NAMESPACE::detail
