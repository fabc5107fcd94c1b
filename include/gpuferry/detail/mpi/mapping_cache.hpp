#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/ipc/importing.hpp>
#include <gpuferry/detail/mpi/limits.hpp>

namespace gpuferry::detail::ranks {

/// The other ranks' blocks that this process has mapped lately, since opening one is slow. A
/// mapping keeps its owner from freeing the block, so the heap has stale ones dropped whenever it
/// allocates, and so does each miss.
class mapping_cache {
 public:
  using mapping = std::shared_ptr<allocation>;

  [[nodiscard]] mapping open(const shared_block& theirs, const exporter& from,
                             const context& home) {
    std::unique_lock lock{mutex_};
    const auto known = std::find_if(entries_.begin(), entries_.end(), [&](const entry& each) {
      return each.lease == theirs.lease && each.mapped->home == &home;
    });
    if (known != entries_.end()) {
      std::rotate(known, known + 1, entries_.end());
      return entries_.back().mapped;
    }
    if (entries_.size() >= limits::cached_mappings) {
      entries_.erase(entries_.begin());
    }
    lock.unlock();
    process().memory.close_imports(false);
    const auto owner = std::make_shared<owned_block>(map_block(theirs, from, home));
    lock.lock();
    return entries_.emplace_back(entry{theirs.lease, mapping{owner, owner->get()}}).mapped;
  }

  void drop(bool all) noexcept {
    const std::lock_guard lock{mutex_};
    std::erase_if(entries_, [&](const entry& each) {
      return all || !sharing().leases.is_offered(each.lease);
    });
  }

 private:
  struct entry {
    token lease;
    mapping mapped;
  };

  std::mutex mutex_;
  std::vector<entry> entries_;  // The most recently used is last.
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline mapping_cache& cached_mappings() {
  static auto* const cache = [] {
    auto* const made = new mapping_cache;
    process().memory.drop_imports = [](bool all) noexcept { cached_mappings().drop(all); };
    return made;
  }();
  return *cache;
}
}  // namespace shared_v1

}  // namespace gpuferry::detail::ranks
