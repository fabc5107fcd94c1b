#pragma once

// Large pinned allocations are made by registering huge pages. Each comes with one byte from the
// driver's own call, and questions about the allocation are put to the driver about that byte. So
// the errors and what a free waits for are the driver's.

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "gains.hpp"
#include "hook.hpp"

namespace gpuferry_run {

/// The driver's byte, and the flags that it was asked for with.
struct stand_in {
  void* byte;
  unsigned flags;
};

class pinned_allocations {
 public:
  [[nodiscard]] static pinned_allocations& instance() {
    static auto* const only = new pinned_allocations;
    return *only;
  }

  /// False in a forked child, where the lock may be held and the driver refuses every call.
  [[nodiscard]] static bool exist() noexcept {
    return any_made && detail::phase() != detail::process_phase::forked;
  }

  /// The driver refuses an absurd size, where faulting it in would end the process.
  [[nodiscard]] static bool suits(std::size_t bytes, unsigned flags) noexcept {
    constexpr unsigned plain = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    return bytes >= pinned_allocation_from && (flags & ~plain) == 0 &&
           bytes / detail::page_size() < static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) / 2;
  }

  /// Null unless registered memory behaves as allocated memory does here.
  [[nodiscard]] static const detail::cuda_context* suitable_context() {
    const detail::cuda_context* const gpu = current_primary();
    return gpu != nullptr && !gpu->lacks_registration && !gpu->uses_host_page_tables &&
                   gpu->reaches_registered_by_host_address &&
                   detail::mapping::has_room_for(detail::sharing::with_children)
               ? gpu
               : nullptr;
  }

  [[nodiscard]] void* allocate(std::size_t bytes, unsigned flags, void* drivers_byte,
                               const detail::cuda_context& gpu) {
    detail::process_state& state = detail::process();
    auto pages =
        std::make_unique<detail::mapping>(bytes, node_of_caller(), detail::sharing::with_children);
    detail::pinned_pages::fault_in(*pages, state.workers);
    pages->set_inherited_by_fork(true);
    std::byte* const data = pages->data();
    detail::check(detail::pin(data, bytes, gpu), "cuMemHostRegister");
    if (state.log_routes) {
      static_cast<void>(std::fprintf(
          stderr, "gpuferry: %zu bytes of pinned memory by registering huge pages.\n", bytes));
    }
    const std::lock_guard lock{mutex_};
    any_made = true;
    live_.emplace(detail::address_of(data),
                  entry{std::move(pages), {drivers_byte, flags}, bytes, &gpu});
    return data;
  }

  /// For the allocation that overlaps this range, if any.
  [[nodiscard]] std::optional<stand_in> stand_in_for(const void* pointer, std::size_t bytes) {
    const std::lock_guard lock{mutex_};
    const auto after = live_.lower_bound(detail::address_of(pointer) + bytes);
    if (after == live_.begin()) {
      return std::nullopt;
    }
    const auto& [start, found] = *std::prev(after);
    return start + found.bytes > detail::address_of(pointer) ? std::optional{found.other}
                                                             : std::nullopt;
  }

  [[nodiscard]] CUresult free(next_call<void*> next, void* pointer) {
    std::unique_lock lock{mutex_};
    auto taken = live_.extract(detail::address_of(pointer));
    lock.unlock();
    if (!taken) {
      return next(pointer);
    }
    entry& found = taken.mapped();
    const CUresult result = next(found.other.byte);
    if (result != CUDA_SUCCESS) {
      lock.lock();
      live_.insert(std::move(taken));
    } else if (!detail::unpin(pointer, *found.gpu)) {
      found.pages->leak();  // Reusing these addresses would send copies to the old pages.
    }
    return result;
  }

  /// The end of a context frees its pinned memory.
  void drop_those_of_dead_contexts() {
    const std::lock_guard lock{mutex_};
    std::erase_if(live_, [](const auto& each) { return !each.second.gpu->alive(); });
  }

 private:
  struct entry {
    std::unique_ptr<detail::mapping> pages;
    stand_in other;
    std::size_t bytes;
    const detail::cuda_context* gpu;
  };

  /// Where the driver would put the pages, though here other threads touch them first. Those follow
  /// a policy such as numactl's by themselves.
  [[nodiscard]] static int node_of_caller() noexcept {
    int policy = 0;
    unsigned node = 0;
    syscall(SYS_get_mempolicy, &policy, nullptr, 0, nullptr, 0);
    syscall(SYS_getcpu, nullptr, &node, nullptr);
    return policy == 0 ? static_cast<int>(node) : detail::any_numa_node;
  }

  static inline constinit std::atomic<bool> any_made{false};

  std::mutex mutex_;
  std::map<std::uintptr_t, entry> live_;
};

/// `by_driver(result, bytes)` is the program's own call, with another size.
template <class ByDriver>
CUresult allocate_pinned(void** result, std::size_t bytes, unsigned flags, ByDriver by_driver) {
  CUresult refusal = CUDA_SUCCESS;
  void* drivers_byte = nullptr;
  const bool done =
      result != nullptr && pinned_allocations::suits(bytes, flags) && with_engine([&] {
        const detail::cuda_context* const gpu = pinned_allocations::suitable_context();
        if (gpu != nullptr && (refusal = by_driver(&drivers_byte, 1)) == CUDA_SUCCESS) {
          *result = pinned_allocations::instance().allocate(bytes, flags, drivers_byte, *gpu);
        }
        return gpu != nullptr;
      });
  // After a failure the byte is kept until its context ends, since freeing it would wait for the
  // GPU.
  return done ? refusal : by_driver(result, bytes);
}

inline CUresult free_host(next_call<void*> next, void* pointer) {
  return pinned_allocations::exist() ? pinned_allocations::instance().free(next, pointer)
                                     : next(pointer);
}

[[nodiscard]] inline std::optional<stand_in> stand_in_for(void* pointer, std::size_t bytes = 1) {
  return pinned_allocations::exist() && pointer != nullptr && bytes != 0
             ? pinned_allocations::instance().stand_in_for(pointer, bytes)
             : std::nullopt;
}

/// The driver gives a small allocation the portability of the block that it is cut from.
inline CUresult get_host_flags(next_call<unsigned*, void*> next, unsigned* flags, void* pointer) {
  const std::optional<stand_in> other = stand_in_for(pointer);
  const CUresult result = next(flags, other ? other->byte : pointer);
  if (other && result == CUDA_SUCCESS) {
    *flags = (*flags & ~unsigned{CU_MEMHOSTALLOC_PORTABLE}) | other->flags;
  }
  return result;
}

inline CUresult register_host(next_call<void*, std::size_t, unsigned> next, void* pointer,
                              std::size_t bytes, unsigned flags) {
  const std::optional<stand_in> other = stand_in_for(pointer, bytes);
  return other ? next(other->byte, 1, flags) : next(pointer, bytes, flags);
}

inline CUresult unregister_host(next_call<void*> next, void* pointer) {
  const std::optional<stand_in> other = stand_in_for(pointer);
  return next(other ? other->byte : pointer);
}

}  // namespace gpuferry_run
