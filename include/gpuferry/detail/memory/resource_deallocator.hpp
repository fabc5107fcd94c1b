#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include <gpuferry/detail/api/any_resource.hpp>
#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/memory/heap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Memory from a user's resource. The resource may be destroyed right after the buffer, so the
/// memory goes back at once, on a stream that has waited for its uses.
class resource_deallocator final : public deallocator {
 public:
  [[gnu::noinline]] static allocation* allocate_block(std::size_t bytes,
                                                      std::size_t element_alignment,
                                                      const resolved_stream& stream,
                                                      opaque_ptr<any_resource> resource,
                                                      heap& memory) {
    if (stream.capturing) {
      throw_invalid_argument("the stream is capturing a graph; make the buffer before the capture");
    }
    memory.release_resource_blocks();
    memory.retained.add(stream);
    const auto block = make_allocation(origin::resource, bytes, *stream.context);
    block->capturable = resource.get()->is_shared();
    block->allocated = make_event(*stream.context);
    auto* const resource_owner =
        new resource_deallocator{std::move(resource), element_alignment, stream, memory};
    block->custom_deallocator.reset(resource_owner);
    memory.allocate_with_retry(stream.device(),
                               [&] { block->data = resource_owner->allocate(bytes, stream); });
    try {
      block->managed = check_memory(*block, element_alignment).managed != 0;
      stream.record(block->allocated);
      block->allocated_on = stream.owner;
      block->awaited = true;
      if (stream.owner != nullptr) {
        record_open_ended_use(stream, block->uses);
      } else {
        block->untracked_stream = key_of(stream);
      }
      return memory.index.add(block);
    } catch (...) {
      resource_owner->return_to_resource(*block, stream);
      throw;
    }
  }

  void outlive_owner() noexcept override { may_call_ = resource_.get()->is_shared(); }

  [[nodiscard]] bool deallocate_in_stream_order(allocation& block,
                                                const resolved_stream* last) noexcept override {
    if (block.context->alive() && may_call_ &&
        (deallocate_behind_uses(block, last) || deallocate_after_wait(block, last))) {
      return true;
    }
    if (!resource_.get()->is_shared()) {
      resource_ = {};  // It may be gone by the time that the memory is free, and a leak is safe.
    }
    return false;
  }

  [[nodiscard]] bool deallocate(allocation& block) noexcept override try {
    if (block.context->alive() && resource_.get() != nullptr) {
      return_to_resource(block, memory_->deallocation.pick(*block.context));
    }
    resource_ = {};
    return true;
  } catch (const std::exception&) {
    return false;
  }

 private:
  static constexpr std::size_t usual_alignment = 256;  ///< cudaMalloc's, and the resources' own.

  resource_deallocator(opaque_ptr<any_resource> resource, std::size_t element_alignment,
                       const resolved_stream& stream, heap& memory)
      : resource_{std::move(resource)},
        alignment_{std::max(usual_alignment, element_alignment)},
        memory_{&memory},
        made_on_{stream},
        stream_keeper_{stream.owner != nullptr ? stream.owner->shared_from_this() : nullptr} {}

  static pointer_attributes check_memory(const allocation& block, std::size_t element_alignment) {
    const pointer_attributes attributes = query_pointer(block.data);
    if (attributes.managed == 0 && attributes.type != CU_MEMORYTYPE_DEVICE) {
      throw_invalid_argument(
          "the resource gave host memory, but a device_buffer needs device or managed memory");
    }
    if (attributes.managed == 0 && attributes.device != block.context->device) {
      throw_invalid_argument(
          "the resource gave memory on device %d, but the stream is on device %d",
          attributes.device, block.context->device);
    }
    if (address_of(block.data) % element_alignment != 0) {
      throw_invalid_argument("the resource gave address %p, which is not aligned to %zu bytes",
                             static_cast<void*>(block.data), element_alignment);
    }
    return attributes;
  }

  [[nodiscard]] std::byte* allocate(std::size_t bytes, const resolved_stream& stream) const try {
    const context_guard guard{*stream.context};
    const relaxed_capture relaxed;
    void* const data = resource_.get()->allocate(stream.handle, bytes, alignment_);
    if (data == nullptr) {
      throw out_of_memory{"the resource is out of memory: it gave a null pointer"};
    }
    return static_cast<std::byte*>(data);
  } catch (const std::bad_alloc& cause) {
    throw out_of_memory{format("the resource is out of memory: %s", cause.what())};
  }

  void return_to_resource(const allocation& block, const resolved_stream& stream) noexcept {
    const context_guard guard{*stream.context};
    const relaxed_capture relaxed;
    try {
      resource_.get()->deallocate(stream.handle, block.data, block.bytes, alignment_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): it has been told, and may not be told twice.
    }
    resource_ = {};
  }

  /// The stream that the block was made on, if it is certain to exist and takes real work.
  [[nodiscard]] std::optional<resolved_stream> own_stream(const allocation& block) const {
    const bool is_default =
        made_on_.handle == CU_STREAM_LEGACY || made_on_.handle == CU_STREAM_PER_THREAD;
    if (!stream_keeper_ && !is_default) {
      return std::nullopt;
    }
    const context_guard guard{*block.context};
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (!driver().is_capturing.succeeds(made_on_.handle, &status) ||
        status != CU_STREAM_CAPTURE_STATUS_NONE) {
      return std::nullopt;
    }
    return made_on_;
  }

  bool deallocate_behind_uses(allocation& block, const resolved_stream* last) noexcept try {
    const bool named_by_caller =
        last != nullptr && last->context == block.context && !last->capturing;
    const std::optional<resolved_stream> known = named_by_caller ? *last : own_stream(block);
    if (known && block.untracked_stream == key_of(*known)) {
      record_use(*known, block.uses);
      block.untracked_stream.reset();
    }
    device_barrier barrier{last != nullptr && last->capturing};
    if (!barrier.pass(block)) {
      return false;
    }
    block.untracked_stream.reset();
    if (block.held()) {
      return false;
    }
    if (known && block.uses.only_on(key_of(*known))) {
      memory_->retained.add(*known);
      return_to_resource(block, *known);
      return true;
    }
    // Waiting on one of the caller's streams would make it depend on the others.
    const resolved_stream apart = memory_->deallocation.pick(*block.context);
    bool ordered = true;
    block.uses.for_each_pending([&](const stream_key& user, const owned_event* after) {
      if (after != nullptr) {
        apart.wait(*after);
      } else {
        ordered = barrier.pass_in_capture(*user.context) && ordered;
      }
    });
    if (ordered) {
      // A cudaFree waits for the work on this stream, and a bare wait may not count as work.
      apart.record(make_event(*block.context));
      return_to_resource(block, apart);
    }
    return ordered;
  } catch (const std::exception&) {
    return false;
  }

  /// The last resort, after CUDA has refused a call.
  bool deallocate_after_wait(allocation& block, const resolved_stream* last) noexcept try {
    if (block.held() || !device_barrier{last != nullptr && last->capturing}.pass(block) ||
        !block.uses.wait()) {
      return false;
    }
    return_to_resource(block, {CU_STREAM_LEGACY, block.context});
    return true;
  } catch (const std::exception&) {
    return false;
  }

  opaque_ptr<any_resource> resource_;  ///< Null once it must not be called again.
  bool may_call_ = true;               ///< False if the resource is borrowed, and may be gone.
  std::size_t alignment_;
  heap* memory_;
  resolved_stream made_on_;
  std::shared_ptr<stream_timeline> stream_keeper_;  ///< Null for a raw stream.
};

}  // namespace GPUFERRY_NAMESPACE::detail
