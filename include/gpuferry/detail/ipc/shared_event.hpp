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
/// the rule for memory too, so the heap tracks it as an allocation of no bytes.
class shared_event {
 public:
  explicit shared_event(const cuda_context& context) : alloc_{make_block(context)} {
    auto offer = std::make_unique<export_offer>();
    alloc_->event = make_event(context, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    event_record record{ipc_state().identity, offer->lease()};
    const context_guard guard{context};
    const relaxed_capture relaxed;
    ipc_state().export_event(&record.handle, alloc_->event.get());
    alloc_->exported_to = std::move(offer);
    handle_ = serialize(record);
  }

  shared_event(std::span<const std::byte> handle, const cuda_context& context)
      : alloc_{make_block(context)} {
    const auto record = deserialize<event_record>(handle);
    require_other_process(record.process);
    alloc_->lock.emplace(ipc_state().leases, record.lease);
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
    alloc_->event = {opened, context};
    alloc_->source = memory_source::imported;
    handle_ = serialize(record);
  }

  shared_event(const shared_event&) = delete;
  shared_event& operator=(const shared_event&) = delete;

  ~shared_event() {
    if (may_clean_up()) {
      outside_callback([alloc = std::move(alloc_)] { shared_state().memory.retire(alloc); });
    } else {
      alloc_->leak();
    }
  }

  [[nodiscard]] const handle_bytes& handle() const {
    static_cast<void>(get());
    return handle_;
  }

  [[nodiscard]] const owned_event& get() const {
    if (!alloc_->event.context().alive()) {
      throw_invalid_argument("the event was made before device %d was reset",
                             alloc_->event.context().device);
    }
    return alloc_->event;
  }

  void record(const resolved_stream& stream) const {
    if (stream.context != alloc_->context) {
      throw_invalid_argument("the event is on device %d, and the stream on device %d",
                             alloc_->context->device, stream.device());
    }
    use_on(stream, [&] { stream.record(get()); });
  }

  void wait_on(const resolved_stream& stream) const {
    use_on(stream, [&] { stream.wait(get()); });
  }

 private:
  struct event_allocation final : allocation {
    explicit event_allocation(const cuda_context& made_in) noexcept
        : allocation{origin::ipc_event, 0, made_in} {}

    [[nodiscard]] bool release(intrusion /*allowed*/) override {
      event = {};
      lock.reset();
      return true;
    }

    /// Its destructor takes a lock, which a forked child may find taken.
    void leak() noexcept override { itself = weak_from_this().lock(); }

    std::optional<import_lock> lock;
    owned_event event;
    std::shared_ptr<allocation> itself;
  };

  static std::shared_ptr<event_allocation> make_block(const cuda_context& context) {
    process().memory.sweep({origin::ipc_event});
    return std::make_shared<event_allocation>(context);
  }

  template <class Enqueue>
  void use_on(const resolved_stream& stream, Enqueue enqueue) const {
    if (stream.capturing) {
      throw_invalid_argument(
          "the stream is capturing a graph, which cannot hold an event of several processes");
    }
    enqueue_using(stream, std::array{alloc_.get()}, enqueue);
  }

  std::shared_ptr<event_allocation> alloc_;
  handle_bytes handle_{};
};

}  // namespace GPUFERRY_NAMESPACE::detail
