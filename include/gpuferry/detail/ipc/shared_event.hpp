#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <gpuferry/detail/ipc/exporting.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// An event of several processes. CUDA needs the exporter's event to outlive every use, which is
/// the rule for memory too, so the heap tracks it as a block of no bytes.
class shared_event {
 public:
  explicit shared_event(const cuda_context& context) : block_{make_block(context)} {
    auto offer = std::make_unique<export_offer>();
    auto owner = std::make_unique<event_owner>();
    owner->event = make_event(context, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    event_record record{ipc_state().identity, offer->lease()};
    const context_guard guard{context};
    const relaxed_capture relaxed;
    ipc_state().export_event(&record.handle, owner->event.get());
    block_->exported_to = std::move(offer);
    adopt(std::move(owner), record);
  }

  shared_event(std::span<const std::byte> handle, const cuda_context& context)
      : block_{make_block(context)} {
    const auto record = deserialize<event_record>(handle);
    require_other_process(record.process);
    auto owner = std::make_unique<event_owner>();
    owner->lock.emplace(ipc_state().leases, record.lease);
    const context_guard guard{context};
    const relaxed_capture relaxed;
    CUevent opened = nullptr;
    const CUresult result = ipc_state().open_event.attempt(&opened, record.handle);
    if (result == CUDA_ERROR_PEER_ACCESS_UNSUPPORTED) {
      throw_invalid_argument(
          "this GPU has no peer access to the event's; open it on that one, since a stream of any "
          "GPU can wait for it there");
    }
    check(result, "cuIpcOpenEventHandle");
    owner->event = {opened, context};
    block_->source = memory_source::imported;
    adopt(std::move(owner), record);
  }

  shared_event(const shared_event&) = delete;
  shared_event& operator=(const shared_event&) = delete;

  ~shared_event() {
    if (may_clean_up()) {
      outside_callback([block = std::move(block_)] { shared_state().memory.retire(block); });
    } else {
      static_cast<void>(block_->custom_deallocator.release());  // Its destructor takes a lock.
    }
  }

  [[nodiscard]] const handle_bytes& handle() const {
    static_cast<void>(get());
    return handle_;
  }

  [[nodiscard]] const owned_event& get() const {
    if (!event_->context().alive()) {
      throw_invalid_argument("the event was made before device %d was reset",
                             event_->context().device);
    }
    return *event_;
  }

  void record(const resolved_stream& stream) const {
    if (stream.context != block_->context) {
      throw_invalid_argument("the event is on device %d, and the stream on device %d",
                             block_->context->device, stream.device());
    }
    use_on(stream, [&] { stream.record(get()); });
  }

  void wait_on(const resolved_stream& stream) const {
    use_on(stream, [&] { stream.wait(get()); });
  }

 private:
  struct event_owner final : deallocator {
    std::optional<import_lock> lock;
    owned_event event;

    [[nodiscard]] bool deallocate(allocation&) noexcept override {
      event = {};
      lock.reset();
      return true;
    }
  };

  static std::shared_ptr<allocation> make_block(const cuda_context& context) {
    process().memory.release_shared_events();
    return make_allocation(origin::ipc_event, 0, context);
  }

  void adopt(std::unique_ptr<event_owner> owner, const event_record& record) noexcept {
    event_ = &owner->event;
    handle_ = serialize(record);
    block_->custom_deallocator = std::move(owner);
  }

  template <class Enqueue>
  void use_on(const resolved_stream& stream, Enqueue enqueue) const {
    if (stream.capturing) {
      throw_invalid_argument(
          "the stream is capturing a graph, which cannot hold an event of several processes");
    }
    enqueue_using(stream, std::array{block_.get()}, enqueue);
  }

  std::shared_ptr<allocation> block_;
  const owned_event* event_ = nullptr;
  handle_bytes handle_{};
};

}  // namespace GPUFERRY_NAMESPACE::detail
