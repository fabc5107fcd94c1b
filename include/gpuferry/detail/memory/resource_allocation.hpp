#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include <gpuferry/detail/api/any_resource.hpp>
#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/memory/heap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Memory from a user's resource. The resource may be destroyed right after the buffer, so the
/// memory goes back at once, on a stream that has waited for its uses. Where it cannot, and the
/// resource is borrowed, it goes back when the program next uses that resource.
class resource_allocation final : public allocation {
 public:
  resource_allocation(std::size_t size, opaque_ptr<any_resource> resource,
                      std::size_t element_alignment, const resolved_stream& stream, heap& memory)
      : allocation{origin::resource, size, *stream.context},
        resource_{std::move(resource)},
        alignment_{std::max(usual_alignment, element_alignment)},
        heap_{&memory},
        made_on_{stream},
        stream_keeper_{stream.owner != nullptr ? stream.owner->shared_from_this() : nullptr} {
    capturable = resource_.get()->is_shared();
    allocated = make_event(*stream.context);
  }

  [[gnu::noinline]] static allocation* make(std::size_t size, std::size_t element_alignment,
                                            const resolved_stream& stream,
                                            opaque_ptr<any_resource> resource, heap& memory) {
    if (stream.capturing) {
      throw_invalid_argument("the stream is capturing a graph; make the buffer before the capture");
    }
    const auto made = std::make_shared<resource_allocation>(size, std::move(resource),
                                                            element_alignment, stream, memory);
    made->return_earlier_buffers();
    memory.retained.sweep(false);
    memory.retained.add(stream);
    memory.allocate_with_retry(stream.device(), [&] { made->allocate(stream); });
    try {
      made->managed = check_memory(*made, element_alignment).managed != 0;
      made->upstream_id_ = made->capturable ? 0 : buffer_id_of(made->data);
      made->mark_allocated(stream);
      if (stream.owner != nullptr) {
        record_open_ended_use(stream, made->uses);
      } else {
        made->untracked_stream = key_of(stream);
      }
      return memory.index.add(made);
    } catch (...) {
      made->return_to_resource(stream);
      throw;
    }
  }

  void outlive_buffer() noexcept override { may_call_ = resource_.get()->outlives_buffer(); }

  [[nodiscard]] bool release_with_buffer(const resolved_stream* last) override {
    if (may_call_ && context->alive()) {
      return_earlier_buffers();
      if (return_behind_uses(last) || return_after_wait()) {
        return true;
      }
    }
    may_call_ = capturable;
    return false;
  }

  [[nodiscard]] bool release(intrusion allowed) override {
    // Once the memory itself is gone, so is the resource, and another may have its address.
    if (context->alive() && (capturable || buffer_id_of(data) == upstream_id_)) {
      if (!may_call_ || !pass_untracked_stream(heap_->barriers, allowed)) {
        return false;
      }
      return_to_resource(heap_->deallocation.pick(*context));
    }
    resource_ = {};
    return true;
  }

 private:
  static constexpr std::size_t usual_alignment = 256;  ///< cudaMalloc's, and the resources' own.

  static pointer_attributes check_memory(const allocation& alloc, std::size_t element_alignment) {
    const pointer_attributes attributes = query_pointer(alloc.data);
    if (attributes.managed == 0 && attributes.type != CU_MEMORYTYPE_DEVICE) {
      throw_invalid_argument(
          "the resource gave host memory, but a device_buffer needs device or managed memory");
    }
    if (attributes.managed == 0 && attributes.device != alloc.context->device) {
      throw_invalid_argument(
          "the resource gave memory on device %d, but the stream is on device %d",
          attributes.device, alloc.context->device);
    }
    if (address_of(alloc.data) % element_alignment != 0) {
      throw_invalid_argument("the resource gave address %p, which is not aligned to %zu bytes",
                             static_cast<void*>(alloc.data), element_alignment);
    }
    return attributes;
  }

  /// Gives resources what they could not take back when a buffer was destroyed. This one's is known
  /// to exist now.
  void return_earlier_buffers() const noexcept try {
    if (!heap_->retired.is_sweep_due(origin::resource)) {
      return;
    }
    const auto own = resource_.get()->identity();
    heap_->for_each_retired({origin::resource}, [&](allocation& memory) {
      auto& earlier = static_cast<resource_allocation&>(memory);
      const auto theirs = earlier.resource_.get()->identity();
      earlier.may_call_ =
          earlier.capturable || std::equal(own.begin(), own.end(), theirs.begin(), theirs.end());
      const bool freed = heap_->release_if_unused(earlier, intrusion::as_free, false);
      earlier.may_call_ = earlier.capturable;
      return freed;
    });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next use tries again.
  }

  void allocate(const resolved_stream& stream) try {
    const context_guard guard{*stream.context};
    const relaxed_capture relaxed;
    data = static_cast<std::byte*>(resource_.get()->allocate(stream.handle, bytes, alignment_));
    if (data == nullptr) {
      throw out_of_memory{"the resource is out of memory: it gave a null pointer"};
    }
  } catch (const std::bad_alloc& cause) {
    throw out_of_memory{format("the resource is out of memory: %s", cause.what())};
  }

  void return_to_resource(const resolved_stream& stream) noexcept {
    const context_guard guard{*stream.context};
    const relaxed_capture relaxed;
    try {
      resource_.get()->deallocate(stream.handle, data, bytes, alignment_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): it has been told, and may not be told twice.
    }
    resource_ = {};
  }

  /// The stream that it was made on, if that is certain to exist and takes real work.
  [[nodiscard]] std::optional<resolved_stream> own_stream() const {
    const bool is_default =
        made_on_.handle == CU_STREAM_LEGACY || made_on_.handle == CU_STREAM_PER_THREAD;
    if (!stream_keeper_ && !is_default) {
      return std::nullopt;
    }
    const context_guard guard{*context};
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (!driver().is_capturing.succeeds(made_on_.handle, &status) ||
        status != CU_STREAM_CAPTURE_STATUS_NONE) {
      return std::nullopt;
    }
    return made_on_;
  }

  bool return_behind_uses(const resolved_stream* last) noexcept try {
    const bool named_by_caller = last != nullptr && last->context == context && !last->capturing;
    const std::optional<resolved_stream> known = named_by_caller ? *last : own_stream();
    if (known && untracked_stream == key_of(*known)) {
      record_use(*known, uses);
      untracked_stream.reset();
    }
    if (!pass_untracked_stream(heap_->barriers, intrusion::as_free) || held()) {
      return false;
    }
    if (known && uses.only_on(key_of(*known))) {
      heap_->retained.add(*known);
      return_to_resource(*known);
      return true;
    }
    // Waiting on one of the caller's streams would make it depend on the others.
    const resolved_stream apart = heap_->deallocation.pick(*context);
    bool ordered = true;
    uses.for_each_pending([&](const stream_key& user, const owned_event* after) {
      if (after != nullptr) {
        apart.wait(*after);
      } else {
        ordered = heap_->barriers.pass(*user.context, retired_at, intrusion::as_free) && ordered;
      }
    });
    if (ordered) {
      // A cudaFree waits for the work on this stream, and a bare wait may not count as work.
      apart.record(make_event(*context));
      return_to_resource(apart);
    }
    return ordered;
  } catch (const std::exception&) {
    return false;
  }

  /// The last resort, after CUDA has refused a call.
  bool return_after_wait() {
    if (held() || !pass_untracked_stream(heap_->barriers, intrusion::as_free) || !uses.wait()) {
      return false;
    }
    return_to_resource({CU_STREAM_LEGACY, context});
    return true;
  }

  opaque_ptr<any_resource> resource_;   ///< Null once it has its memory back.
  bool may_call_ = true;                ///< False while the resource may be gone.
  unsigned long long upstream_id_ = 0;  ///< Of CUDA's allocation that holds the memory.
  std::size_t alignment_;
  heap* heap_;
  resolved_stream made_on_;
  std::shared_ptr<stream_timeline> stream_keeper_;  ///< Null for a raw stream.
};

}  // namespace GPUFERRY_NAMESPACE::detail
