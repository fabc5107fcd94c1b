#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include <gpuferry/detail/arguments/any_resource.hpp>
#include <gpuferry/detail/cuda/pointer.hpp>
#include <gpuferry/detail/process.hpp>

namespace gpuferry::detail {

/// Memory from a user's resource. The resource may be destroyed right after the buffer, so the
/// memory goes back at once, on a stream that has waited for its uses.
class resource_loan final : public lender {
 public:
  [[gnu::noinline]] static allocation* take_out(std::size_t bytes, std::size_t element_alignment,
                                                const queue& stream, opaque<any_resource> resource,
                                                process_state& state) {
    if (stream.capturing) {
      refuse("the stream is capturing a graph; make the buffer before the capture");
    }
    state.memory.settle_loans();
    state.memory.parked.add(stream);
    const auto block = std::make_shared<allocation>(origin::lent, bytes, *stream.home);
    block->capturable = resource.get()->is_shared();
    block->allocated = make_event(*stream.home);
    auto* const loan = new resource_loan{std::move(resource), element_alignment, stream, state};
    block->lent_by.reset(loan);
    state.memory.retrying(may_free::yes, stream.device(),
                          [&] { block->data = loan->allocate(bytes, stream); });
    try {
      block->managed = check_memory(*block, element_alignment).managed != 0;
      stream.record(block->allocated);
      block->allocated_on = stream.owner;
      block->awaited = true;
      if (stream.owner != nullptr) {
        note_lasting_use(stream, block->uses);
      } else {
        block->unseen_work_on = stream.key();
      }
      return state.memory.index.add(block);
    } catch (...) {
      loan->deallocate(*block, stream);
      throw;
    }
  }

  [[nodiscard]] bool take_back_in_order(allocation& block, const queue* last) noexcept override {
    if (block.home->alive() &&
        (give_back_behind_uses(block, last) || give_back_after_uses(block))) {
      return true;
    }
    if (!resource_.get()->is_shared()) {
      resource_ = {};  // It may be gone by the time that the memory is free, and a leak is safe.
    }
    return false;
  }

  [[nodiscard]] bool take_back(allocation& block) noexcept override try {
    if (block.home->alive() && resource_.get() != nullptr) {
      deallocate(block, state_->memory.returns.pick(*block.home));
    }
    resource_ = {};
    return true;
  } catch (const std::exception&) {
    return false;
  }

 private:
  static constexpr std::size_t usual_alignment = 256;  ///< cudaMalloc's, and the resources' own.

  resource_loan(opaque<any_resource> resource, std::size_t element_alignment, const queue& stream,
                process_state& state)
      : resource_{std::move(resource)},
        alignment_{std::max(usual_alignment, element_alignment)},
        state_{&state},
        made_on_{stream},
        stream_keeper_{stream.owner != nullptr ? stream.owner->shared_from_this() : nullptr} {}

  static pointer_facts check_memory(const allocation& block, std::size_t element_alignment) {
    const pointer_facts facts = facts_about(block.data);
    if (facts.managed == 0 && facts.type != CU_MEMORYTYPE_DEVICE) {
      refuse("the resource gave host memory, but a device_buffer needs device or managed memory");
    }
    if (facts.managed == 0 && facts.device != block.home->device) {
      refuse("the resource gave memory on device %d, but the stream is on device %d", facts.device,
             block.home->device);
    }
    if (address_of(block.data) % element_alignment != 0) {
      refuse("the resource gave address %p, which is not aligned to %zu bytes",
             static_cast<void*>(block.data), element_alignment);
    }
    return facts;
  }

  [[nodiscard]] std::byte* allocate(std::size_t bytes, const queue& stream) const try {
    const context_guard guard{*stream.home};
    const relaxed_capture relaxed;
    void* const data = resource_.get()->allocate(stream.handle, bytes, alignment_);
    if (data == nullptr) {
      throw out_of_memory{"the resource is out of memory: it gave a null pointer"};
    }
    return static_cast<std::byte*>(data);
  } catch (const std::bad_alloc& cause) {
    throw out_of_memory{format("the resource is out of memory: %s", cause.what())};
  }

  void deallocate(const allocation& block, const queue& stream) noexcept {
    const context_guard guard{*stream.home};
    const relaxed_capture relaxed;
    try {
      resource_.get()->deallocate(stream.handle, block.data, block.bytes, alignment_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): it has been told, and may not be told twice.
    }
    resource_ = {};
  }

  /// The stream that the block was made on, if it is certain to exist and takes real work.
  [[nodiscard]] std::optional<queue> own_stream(const allocation& block) const {
    const bool is_default =
        made_on_.handle == CU_STREAM_LEGACY || made_on_.handle == CU_STREAM_PER_THREAD;
    if (!stream_keeper_ && !is_default) {
      return std::nullopt;
    }
    const context_guard guard{*block.home};
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    if (!driver().is_capturing.succeeds(made_on_.handle, &status) ||
        status != CU_STREAM_CAPTURE_STATUS_NONE) {
      return std::nullopt;
    }
    return made_on_;
  }

  bool give_back_behind_uses(allocation& block, const queue* last) noexcept try {
    const bool vouched = last != nullptr && last->home == block.home && !last->capturing;
    const std::optional<queue> known = vouched ? *last : own_stream(block);
    if (known && block.unseen_work_on == known->key()) {
      note_use(*known, block.uses);
      block.unseen_work_on.reset();
    }
    device_barrier barrier;
    if (!barrier.pass(block)) {
      return false;
    }
    block.unseen_work_on.reset();
    if (block.held()) {
      return false;
    }
    if (known && block.uses.only_on(known->key())) {
      state_->memory.parked.add(*known);
      deallocate(block, *known);
      return true;
    }
    // Waiting on one of the caller's streams would make it depend on the others.
    const queue apart = state_->memory.returns.pick(*block.home);
    bool ordered = true;
    block.uses.for_each_pending([&](const stream_key& user, const owned_event* after) {
      if (after != nullptr) {
        apart.wait(*after);
      } else {
        ordered = barrier.pass(*user.home) && ordered;
      }
    });
    if (ordered) {
      // A cudaFree waits for the work on this stream, and a bare wait may not count as work.
      apart.record(make_event(*block.home));
      deallocate(block, apart);
    }
    return ordered;
  } catch (const std::exception&) {
    return false;
  }

  /// The last resort, after CUDA has refused a call.
  bool give_back_after_uses(allocation& block) noexcept try {
    if (block.held() || !device_barrier{}.pass(block) || !block.uses.wait()) {
      return false;
    }
    deallocate(block, {CU_STREAM_LEGACY, block.home});
    return true;
  } catch (const std::exception&) {
    return false;
  }

  opaque<any_resource> resource_;  ///< Null once it must not be called again.
  std::size_t alignment_;
  process_state* state_;
  queue made_on_;
  std::shared_ptr<timeline> stream_keeper_;  ///< Null for a raw stream.
};

}  // namespace gpuferry::detail
