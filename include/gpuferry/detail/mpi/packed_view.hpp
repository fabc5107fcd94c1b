#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <utility>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/detail/impl.hpp>
#include <gpuferry/detail/mpi/group.hpp>
#include <gpuferry/detail/mpi/staging_stream.hpp>
#include <gpuferry/detail/ops/buffer_handle.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Whether a view's elements lie end to end, in row-major order.
[[nodiscard]] inline bool is_dense(const strided_ref& view, std::size_t element_size) noexcept {
  std::size_t packed = element_size;
  for (std::size_t axis = 0; axis < view.rank; packed *= view[axis++].extent) {
    if (view[axis].extent != 1 && view[axis].stride != static_cast<std::ptrdiff_t>(packed)) {
      return false;
    }
  }
  return true;
}

/// A buffer that holds a strided view's elements in row-major order, and stands for it in a
/// message.
class packed_view {
 public:
  /// The view is not empty. For a send from a GPU, this queues the packing on the stream.
  packed_view(const strided_ref& view, std::size_t element_size, bool sends,
              const stream_handle& stream)
      : view_{view}, element_size_{element_size} {
    const stream_scope caller{stream};
    const region all =
        locate(view.footprint(element_size), sends ? "source" : "destination", &*caller);
    view_.memory.owner = all.owner;
    hold_ = memory_hold{all.owner};
    gpu_ = &process().contexts.primary(caller->device());
    const std::size_t bytes = view.bytes(element_size);
    buffer_ = storage{all.gpu != nullptr ? allocate_from_pool(bytes, stream, any_device)
                                         : allocate_on_host(bytes, *gpu_)};
    buffer_.alloc()->untracked_stream.reset();  // None of the caller's kernels can use it.
    if (sends) {
      // A copy from host memory would wait for the stream, so that one is left to `pack`.
      explanation unused;
      packed_ = all.gpu != nullptr;
      copy_strided({flat(), view_, element_size}, {&stream, {}, packed_ ? nullptr : &unused});
    } else {
      explanation unused;  // This checks the view, and loads the kernels while waiting is harmless.
      copy_strided({view_, flat(), element_size}, {&stream, {}, &unused});
    }
  }

  [[nodiscard]] memory_ref memory() const {
    return {buffer_.data(), buffer_.bytes(), buffer_.alloc()};
  }

  /// For a send whose stream is ready. Call it again until it returns true.
  [[nodiscard]] bool pack(int cuda_priority) {
    return packed_ || on_private_stream(cuda_priority, [&](const stream_handle& stream) {
             copy_strided({flat(), view_, element_size_}, {&stream, {}});
           });
  }

  /// Copies the first elements to the view, on a private stream. Call it again until it returns
  /// true.
  [[nodiscard]] bool unpack(std::size_t elements, int cuda_priority) {
    return on_private_stream(
        cuda_priority, [&](const stream_handle& stream) { enqueue_unpacking(elements, stream); });
  }

 private:
  [[nodiscard]] strided_ref flat() const { return {memory(), true}; }

  /// Unlike `allocate_pinned`, it frees nothing unless it must, since a free waits for the GPU.
  /// Its few sizes keep the cache of pinned buffers small all the same. If memory runs out, the
  /// second try asks for no more than is needed, and later messages reuse that.
  [[nodiscard]] static allocation_handle allocate_on_host(std::size_t bytes,
                                                          const cuda_context& gpu) {
    heap& memory = process().memory;
    memory.sweep({origin::pinned});
    pinned_cache::pages exact = memory.take_cached(heap::pinned_for(bytes, gpu, true));
    std::size_t wanted = exact ? bytes : std::bit_ceil(bytes);
    allocation* const alloc = memory.index.add(memory.allocate_with_retry(heap::host, [&] {
      return memory.allocate_pinned(heap::pinned_for(std::exchange(wanted, bytes), gpu, true),
                                    std::move(exact));
    }));
    return {alloc, alloc->data, bytes, end_buffer};
  }

  /// Queues the work at the first call, and says whether it is over.
  template <class Enqueue>
  [[nodiscard]] bool on_private_stream(int cuda_priority, Enqueue enqueue) {
    if (!stream_) {
      stream_.emplace(*gpu_, 0, cuda_priority);
      stream_->run(0, stream_->stream(), [&](const resolved_stream& on) {
        enqueue(stream_handle{on.handle, on.context});
      });
    }
    return stream_->has_passed(0);
  }

  /// A short message fills some whole slices of the outermost axis, then some of the next within
  /// the slice after those, and so on.
  void enqueue_unpacking(std::size_t elements, const stream_handle& stream) const {
    strided_ref rest = view_;
    memory_ref packed = memory();
    for (std::size_t slice = packed.bytes / element_size_; elements != 0; elements %= slice) {
      const auto [extent, stride] = view_[rest.rank - 1];
      slice /= extent;
      strided_ref inner{rest.memory};
      for (std::size_t axis = 0; axis + 1 < rest.rank; ++axis) {
        inner.add_outer_axis(view_[axis].extent, view_[axis].stride);
      }
      strided_ref whole_slices = inner;
      whole_slices.add_outer_axis(elements / slice, stride);
      packed.bytes = elements / slice * slice * element_size_;
      copy_strided({whole_slices, {packed, true}, element_size_}, {&stream, {}});
      packed.data += packed.bytes;
      rest = inner;
      rest.memory.data +=
          elements % slice != 0 ? static_cast<std::ptrdiff_t>(elements / slice) * stride : 0;
    }
  }

  strided_ref view_;
  std::size_t element_size_;
  memory_hold hold_;
  const cuda_context* gpu_ = nullptr;
  storage buffer_;
  bool packed_ = false;
  std::optional<staging_stream> stream_;  ///< Its destructor waits, so it goes first.
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
