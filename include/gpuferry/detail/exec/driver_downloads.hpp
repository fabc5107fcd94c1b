#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include <gpuferry/detail/base/linked_list.hpp>
#include <gpuferry/detail/exec/copy_layout.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Asynchronous downloads to pageable memory that were left to the driver, as on a coherent
/// machine. No job of the workers' shows them.
class driver_downloads {
 public:
  /// Call once the download is on the stream.
  [[gnu::cold, gnu::noinline]] void add(std::shared_ptr<const copy_layout> layout,
                                        const resolved_stream& stream) {
    download added{std::move(layout), make_event(*stream.context)};
    stream.record(added.done);
    const std::lock_guard lock{mutex_};
    while (!pending_.empty() && has_passed(pending_.front().done)) {
      pending_.pop_front();
    }
    pending_.push_back(std::move(added));
    any_ = true;
  }

  [[nodiscard]] bool will_write(const address_range& memory) {
    if (!any_) {
      return false;
    }
    const std::lock_guard lock{mutex_};
    return any_where(pending_, [&](const download& each) {
      return each.layout->writes(memory) && !has_passed(each.done);
    });
  }

  /// At exit: waits for those that others would see.
  [[gnu::cold, gnu::noinline]] void finish_shared() {
    const std::lock_guard lock{mutex_};
    for (const download& each : pending_) {
      if (!has_passed(each.done) && each.layout->writes_shared_mapping() &&
          !driver().synchronize_event.succeeds(each.done.get())) {
        say_at_exit(copies_lost_to_fault);
      }
    }
  }

 private:
  struct download {
    std::shared_ptr<const copy_layout> layout;
    owned_event done;
  };

  std::atomic<bool> any_{false};
  std::mutex mutex_;
  linked_list<download> pending_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
