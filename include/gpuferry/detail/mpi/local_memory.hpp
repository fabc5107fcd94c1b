#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <gpuferry/detail/describe.hpp>
#include <gpuferry/detail/stream_handle.hpp>

namespace gpuferry::detail::mpi_impl {

/// A run of this rank's bytes.
struct region {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
  const cuda_context* gpu = nullptr;  ///< The context that works on it; null for host memory.
  allocation* owner = nullptr;

  [[nodiscard]] region part(std::size_t offset, std::size_t size) const noexcept {
    return {data + offset, size, gpu, owner};
  }

  [[nodiscard]] bool is_plain_buffer() const noexcept {
    return owner != nullptr && owner->kind == origin::device;
  }
};

/// Finds out where an operand is. `stream` is null when an operation is only explained.
[[nodiscard]] inline region locate(const memory_ref& given, const char* role,
                                   const resolved_stream* stream) {
  if (stream != nullptr && stream->capturing) {
    throw_invalid_argument("the stream is capturing a graph, which cannot hold MPI calls");
  }
  if (given.bytes == 0) {
    return {};
  }
  process_state& state = process();
  const operand found = describe(given, role, stream, state);
  region made{found.data, found.bytes, nullptr, found.owner};
  if (found.kind == memory_kind::managed) {
    made.gpu = stream != nullptr ? stream->context : &state.contexts.any();
  } else if (found.on_device()) {
    made.gpu =
        found.owner != nullptr ? found.owner->context : &state.contexts.primary(found.device);
  }
  if (found.owner != nullptr && stream != nullptr) {
    found.owner->prepare_use(*stream);
  }
  return made;
}

/// Keeps a buffer's memory while an operation needs it, even if the buffer is destroyed.
class memory_hold {
 public:
  memory_hold() = default;

  explicit memory_hold(allocation* block) {
    if (block != nullptr) {
      kept_ = block->shared_from_this();
      ++kept_->holds;
    }
  }

  memory_hold(memory_hold&&) noexcept = default;

  memory_hold& operator=(memory_hold other) noexcept {
    kept_.swap(other.kept_);
    return *this;
  }

  ~memory_hold() {
    if (kept_ && --kept_->holds == 0 && kept_->ended) {
      kept_->end_export();
    }
  }

 private:
  std::shared_ptr<allocation> kept_;
};

}  // namespace gpuferry::detail::mpi_impl
