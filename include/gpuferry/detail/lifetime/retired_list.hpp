#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/lifetime/allocation.hpp>

namespace GPUFERRY_NAMESPACE::detail {

class origin_set {
 public:
  constexpr origin_set(std::initializer_list<origin> members) noexcept {
    for (const origin each : members) {
      bits_ |= 1U << static_cast<unsigned>(each);
    }
  }

  [[nodiscard]] constexpr bool has(std::size_t index) const noexcept {
    return (bits_ >> index & 1U) != 0;
  }

 private:
  unsigned bits_ = 0;
};

inline constexpr origin_set on_devices{origin::device, origin::pool, origin::resource,
                                       origin::ipc_memory, origin::ipc_event};
inline constexpr origin_set on_the_host{origin::pinned, origin::registered};

/// The allocations of destroyed buffers, by origin, until somebody releases them.
class retired_list {
 public:
  struct totals {
    std::size_t bytes = 0;
    std::size_t count = 0;
  };

  [[gnu::noinline]] void add(const std::shared_ptr<allocation>& memory) {
    const std::lock_guard lock{mutex_};
    group& own = group_of(memory->kind);
    memory->place_in_list = own.members.size();
    own.members.push_back(memory);
    own.bytes += memory->bytes;
    own.bytes_since_due += memory->bytes;
  }

  [[gnu::noinline]] void remove(const allocation& memory) noexcept {
    const std::lock_guard lock{mutex_};
    group& own = group_of(memory.kind);
    own.members.back()->place_in_list = memory.place_in_list;
    own.members[memory.place_in_list].swap(own.members.back());
    own.bytes -= memory.bytes;
    own.members.pop_back();
  }

  [[nodiscard, gnu::noinline]] totals total(origin_set kinds) noexcept {
    totals sum;
    const std::lock_guard lock{mutex_};
    for (std::size_t index = 0; index < origin_count; ++index) {
      if (kinds.has(index)) {
        sum.bytes += groups_[index].bytes;
        sum.count += groups_[index].members.size();
      }
    }
    return sum;
  }

  [[nodiscard, gnu::noinline]] std::vector<std::shared_ptr<allocation>> snapshot(origin_set kinds) {
    std::vector<std::shared_ptr<allocation>> all;
    const std::lock_guard lock{mutex_};
    for (std::size_t index = 0; index < origin_count; ++index) {
      if (kinds.has(index)) {
        all.insert(all.end(), groups_[index].members.begin(), groups_[index].members.end());
      }
    }
    return all;
  }

  /// Whether a new buffer should sweep this origin. While many are still in use, only some do, so
  /// that each pays for a few on average; but a large one is never kept waiting.
  [[nodiscard, gnu::noinline]] bool is_sweep_due(origin kind) noexcept {
    constexpr std::size_t visits_per_call = 512;
    const std::lock_guard lock{mutex_};
    group& own = group_of(kind);
    if (own.members.empty() || (++own.calls_since_due * visits_per_call < own.members.size() &&
                                own.bytes_since_due < tuning::large_buffer)) {
      return false;
    }
    own.calls_since_due = own.bytes_since_due = 0;
    return true;
  }

 private:
  struct group {
    std::vector<std::shared_ptr<allocation>> members;
    std::size_t bytes = 0;
    std::size_t calls_since_due = 0;
    std::size_t bytes_since_due = 0;
  };

  group& group_of(origin kind) noexcept { return groups_[static_cast<std::size_t>(kind)]; }

  std::mutex mutex_;
  std::array<group, origin_count> groups_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
