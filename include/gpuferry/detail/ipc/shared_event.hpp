#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <gpuferry/detail/ipc/exporting.hpp>
#include <gpuferry/detail/stream_handle.hpp>

namespace gpuferry::detail {

/// An event of several processes. CUDA needs the exporter's event to outlive every use, which is
/// the rule for memory too, so the heap tracks it as a block of no bytes.
class shared_event {
 public:
  explicit shared_event(const context& home) : block_{make_block(home)} {
    auto offer = std::make_unique<export_offer>();
    auto owner = std::make_unique<event_owner>();
    owner->event = make_event(home, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    event_record record{sharing().identity, offer->lease()};
    const context_guard guard{home};
    const relaxed_capture relaxed;
    sharing().export_event(&record.handle, owner->event.get());
    block_->exported_to = std::move(offer);
    adopt(std::move(owner), record);
  }

  shared_event(std::span<const std::byte> handle, const context& home) : block_{make_block(home)} {
    const auto record = unseal<event_record>(handle);
    require_other_process(record.process);
    auto owner = std::make_unique<event_owner>();
    owner->borrowed.emplace(sharing().leases, record.lease);
    const context_guard guard{home};
    const relaxed_capture relaxed;
    CUevent opened = nullptr;
    const CUresult result = sharing().open_event.attempt(&opened, record.handle);
    if (result == CUDA_ERROR_PEER_ACCESS_UNSUPPORTED) {
      refuse(
          "this GPU has no peer access to the event's; open it on that one, since a stream of any "
          "GPU can wait for it there");
    }
    check(result, "cuIpcOpenEventHandle");
    owner->event = {opened, home};
    block_->source = memory_source::imported;
    adopt(std::move(owner), record);
  }

  shared_event(const shared_event&) = delete;
  shared_event& operator=(const shared_event&) = delete;

  ~shared_event() {
    if (may_clean_up()) {
      shared_state().memory.retire(block_);
    } else {
      static_cast<void>(block_->lent_by.release());  // Its destructor takes a lock.
    }
  }

  [[nodiscard]] const handle_bytes& handle() const {
    static_cast<void>(get());
    return handle_;
  }

  [[nodiscard]] const owned_event& get() const {
    if (!event_->home().alive()) {
      refuse("the event was made before device %d was reset", event_->home().device);
    }
    return *event_;
  }

  void record(const queue& stream) const {
    if (stream.home != block_->home) {
      refuse("the event is on device %d, and the stream on device %d", block_->home->device,
             stream.device());
    }
    use_on(stream, [&] { stream.record(get()); });
  }

  void wait_on(const queue& stream) const {
    use_on(stream, [&] { stream.wait(get()); });
  }

 private:
  struct event_owner final : lender {
    std::optional<loan> borrowed;
    owned_event event;

    [[nodiscard]] bool take_back(allocation&) noexcept override {
      event = {};
      borrowed.reset();
      return true;
    }
  };

  static std::shared_ptr<allocation> make_block(const context& home) {
    process().memory.release_shared_events();
    return std::make_shared<allocation>(origin::lent, 0, home);
  }

  void adopt(std::unique_ptr<event_owner> owner, const event_record& record) noexcept {
    event_ = &owner->event;
    handle_ = seal(record);
    block_->lent_by = std::move(owner);
  }

  template <class Enqueue>
  void use_on(const queue& stream, Enqueue enqueue) const {
    if (stream.capturing) {
      refuse("the stream is capturing a graph, which cannot hold an event of several processes");
    }
    enqueue_using(stream, std::array{block_.get()}, enqueue);
  }

  std::shared_ptr<allocation> block_;
  const owned_event* event_ = nullptr;
  handle_bytes handle_{};
};

}  // namespace gpuferry::detail
