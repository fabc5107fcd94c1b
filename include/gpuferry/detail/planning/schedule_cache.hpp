#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include <gpuferry/detail/planning/schedule.hpp>

namespace gpuferry::detail {

/// A pure function from a network and some demands to stripes that are not cut into chunks yet.
using planner = schedule (*)(const network&, std::span<const demand>);

/// The schedules made last. The key is all that a planner reads, so no entry is ever stale.
class schedule_cache {
 public:
  [[gnu::noinline]] std::shared_ptr<const schedule> get(planner make, const network& net,
                                                        const std::vector<demand>& demands) {
    std::unique_lock lock{mutex_};
    for (auto known = entries_.begin(); known != entries_.end(); ++known) {
      if (known->make == make && known->demands == demands && known->net == net) {
        entries_.splice(entries_.begin(), entries_, known);
        return known->made;
      }
    }
    lock.unlock();
    auto made = std::make_shared<const schedule>(make(net, demands));
    lock.lock();
    entries_.push_front({make, net, demands, made});
    if (entries_.size() > capacity) {
      entries_.pop_back();
    }
    return made;
  }

 private:
  static constexpr std::size_t capacity = 256;

  struct entry {
    planner make;
    network net;
    std::vector<demand> demands;
    std::shared_ptr<const schedule> made;
  };

  std::mutex mutex_;
  std::list<entry> entries_;  // The most recently used first.
};

}  // namespace gpuferry::detail
