#pragma once

// Peer access that the library has enabled is hidden from the program, until that asks for it too.

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "copy_call.hpp"
#include "hook.hpp"

namespace gpuferry_run {

class peer_access {
 public:
  [[nodiscard]] static peer_access& instance() {
    static auto* const only = new peer_access;
    return *only;
  }

  /// Whether some link may be enabled and yet lose data. Then copies of every size are looked at.
  [[nodiscard]] static bool is_in_doubt() noexcept {
    return doubts.load(std::memory_order_relaxed) != 0;
  }

  [[nodiscard]] static bool hides_any() noexcept { return has_hidden && detail::may_clean_up(); }

  [[nodiscard]] static bool is_doubtful(detail::link_status status) noexcept {
    using enum detail::link_status;
    return status == corrupt || status == pool_corrupt || status == check_delayed ||
           status == check_failed;
  }

  /// For as long as the library may be enabling and checking links.
  class checking {
   public:
    checking() noexcept {
      has_resources = true;
      ++doubts;
    }
    checking(const checking&) = delete;
    checking& operator=(const checking&) = delete;
    ~checking() {
      instance().count_doubts();
      --doubts;
    }
  };

  // The library's own calls.

  static inline constinit std::atomic<PFN_cuCtxEnablePeerAccess_v4000> driver_enable{nullptr};
  static inline constinit std::atomic<PFN_cuCtxDisablePeerAccess_v4000> driver_disable{nullptr};

  static CUresult enable_hidden(CUcontext peer, unsigned flags) noexcept try {
    peer_access& self = instance();
    const direction way = to(peer);
    const std::lock_guard lock{self.mutex_};
    const CUresult result = driver_enable.load()(peer, flags);
    if (result == CUDA_SUCCESS) {
      has_hidden = true;
      self.hidden_.insert(way);
    }
    return result;
  } catch (const std::exception&) {
    return CUDA_ERROR_UNKNOWN;
  }

  /// It leaves alone what the program has asked for since.
  static CUresult disable_hidden(CUcontext peer) noexcept try {
    return instance().disable_if_hidden(to(peer));
  } catch (const std::exception&) {
    return CUDA_ERROR_UNKNOWN;
  }

  // The program's calls. Each has the library's thread state, and a current context.

  [[nodiscard]] CUresult enable(next_call<CUcontext, unsigned> next, CUcontext peer) {
    const direction way = to(peer);
    const checking guard;
    CUresult result = enable_or_take_over(next, way);
    if (result == CUDA_ERROR_TOO_MANY_PEERS) {  // The program's peers come first.
      give_up(living(hidden_));
      result = enable_or_take_over(next, way);
    }
    if (result == CUDA_SUCCESS) {
      verify(way);
    }
    return result;
  }

  [[nodiscard]] CUresult disable(next_call<CUcontext> next, CUcontext peer) {
    const direction way = to(peer);
    std::unique_lock lock{mutex_};
    const CUresult result = hidden_.contains(way) ? CUDA_ERROR_PEER_ACCESS_NOT_ENABLED : next(peer);
    asked_for_.erase(way);
    lock.unlock();
    if (result == CUDA_SUCCESS) {
      detail::process().peers.pair(way.first->device, way.second->device).forget();
      count_doubts();
    }
    return result;
  }

  /// Whether the current context reaches the address only because of the library.
  [[nodiscard]] bool hides(CUdeviceptr address) {
    const place found = place::of(address);
    if (found.kind != memory::device || found.context == nullptr ||
        detail::is_virtual_memory(detail::as_pointer(address))) {
      return false;
    }
    const direction way = to(found.context);
    const std::lock_guard lock{mutex_};
    return hidden_.contains(way);
  }

  /// The driver would take even a link that is slower than its way through the host. So the library
  /// leaves such a pair as the program has it.
  void leave_alone(const detail::cuda_context& one, const detail::cuda_context& other) {
    give_up({{&one, &other}, {&other, &one}});
    const std::lock_guard lock{mutex_};
    left_alone_.insert(std::minmax({&one, &other}));
  }

  [[nodiscard]] bool leaves_alone(const detail::cuda_context& one,
                                  const detail::cuda_context& other) {
    const std::lock_guard lock{mutex_};
    return left_alone_.contains(std::minmax({&one, &other}));
  }

 private:
  using direction = std::pair<const detail::cuda_context*, const detail::cuda_context*>;

  [[nodiscard]] static direction to(CUcontext peer) {
    CUcontext current = nullptr;
    detail::driver().get_context(&current);
    detail::context_table& contexts = detail::shared_state().contexts;
    return {&contexts.of(current), &contexts.of(peer)};
  }

  CUresult enable_or_take_over(next_call<CUcontext, unsigned> next, const direction& way) {
    const std::lock_guard lock{mutex_};
    const CUresult result = next(way.second->handle, 0);
    return result == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED && hidden_.erase(way) != 0
               ? CUDA_SUCCESS
               : result;
  }

  CUresult disable_if_hidden(const direction& way) {
    const detail::context_guard guard{*way.first};
    const std::lock_guard lock{mutex_};
    return hidden_.erase(way) != 0 ? driver_disable.load()(way.second->handle)
                                   : CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
  }

  [[nodiscard]] std::set<direction> living(std::set<direction>& ways) {
    const std::lock_guard lock{mutex_};
    std::erase_if(ways,
                  [](const direction& way) { return !way.first->alive() || !way.second->alive(); });
    return ways;
  }

  void give_up(const std::set<direction>& ways) {
    for (const direction& way : ways) {
      disable_if_hidden(way);
      detail::process().peers.pair(way.first->device, way.second->device).forget();
    }
  }

  [[nodiscard]] bool has_doubtful_link() noexcept try {
    std::set<direction> enabled = living(hidden_);
    enabled.merge(living(asked_for_));
    return std::ranges::any_of(enabled, [](const direction& way) {
      const auto link =
          detail::shared_state().peers.pair(way.first->device, way.second->device).current();
      return is_doubtful(link.plain) || is_doubtful(link.pool);
    });
  } catch (const std::exception&) {
    return true;
  }

  void count_doubts() noexcept {
    const std::lock_guard lock{counting_};
    const bool now = has_doubtful_link();
    doubts += static_cast<int>(now) - static_cast<int>(std::exchange(had_doubtful_link_, now));
  }

  /// The program's call has succeeded, whatever happens here.
  void verify(const direction& way) noexcept try {
    if (if_primary(way.first->handle) != nullptr && if_primary(way.second->handle) != nullptr) {
      std::unique_lock lock{mutex_};
      asked_for_.insert(way);
      lock.unlock();
      detail::process_state& state = detail::process();
      static_cast<void>(state.peers.prepare(way.first->device, way.second->device, {state.peer}));
    }
  } catch (const std::exception&) {
    ++doubts;
  }

  static inline constinit std::atomic<long> doubts{0};
  static inline constinit std::atomic<bool> has_hidden{false};

  std::mutex mutex_;
  std::set<direction> hidden_;
  std::set<direction> asked_for_;  ///< By the program.
  std::set<direction> left_alone_;

  std::mutex counting_;  ///< Taken before the library's locks, where `mutex_` is taken after them.
  bool had_doubtful_link_ = false;
};

inline CUresult enable_peer(next_call<CUcontext, unsigned> next, CUcontext peer, unsigned flags) {
  CUresult result = CUDA_SUCCESS;
  const bool done = is_in(mode::accelerate) && flags == 0 && peer != nullptr && with_engine([&] {
                      result = peer_access::instance().enable(next, peer);
                      return true;
                    });
  return done ? result : next(peer, flags);
}

inline CUresult disable_peer(next_call<CUcontext> next, CUcontext peer) {
  CUresult result = CUDA_SUCCESS;
  const bool done = has_resources && peer != nullptr && with_engine([&] {
                      result = peer_access::instance().disable(next, peer);
                      return true;
                    });
  return done ? result : next(peer);
}

[[nodiscard]] inline bool shows_peer_access(CUpointer_attribute attribute) noexcept {
  return attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER ||
         attribute == CU_POINTER_ATTRIBUTE_ACCESS_FLAGS;
}

[[nodiscard]] inline bool is_hidden(CUdeviceptr address) noexcept {
  return with_engine([&] { return peer_access::instance().hides(address); });
}

inline CUresult get_pointer_attribute(next_call<void*, CUpointer_attribute, CUdeviceptr> next,
                                      void* value, CUpointer_attribute attribute,
                                      CUdeviceptr address) {
  if (!peer_access::hides_any() || !shows_peer_access(attribute) || value == nullptr ||
      !is_hidden(address)) {
    return next(value, attribute, address);
  }
  if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  *static_cast<unsigned*>(value) = CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE;
  return CUDA_SUCCESS;
}

inline CUresult get_pointer_attributes(
    next_call<unsigned, CUpointer_attribute*, void**, CUdeviceptr> next, unsigned count,
    CUpointer_attribute* attributes, void** values, CUdeviceptr address) {
  const CUresult result = next(count, attributes, values, address);
  if (result != CUDA_SUCCESS || !peer_access::hides_any() ||
      std::none_of(attributes, attributes + count, shows_peer_access) || !is_hidden(address)) {
    return result;
  }
  for (unsigned index = 0; index < count; ++index) {
    if (attributes[index] == CU_POINTER_ATTRIBUTE_DEVICE_POINTER) {
      *static_cast<CUdeviceptr*>(values[index]) = 0;
    } else if (attributes[index] == CU_POINTER_ATTRIBUTE_ACCESS_FLAGS) {
      *static_cast<unsigned*>(values[index]) = CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE;
    }
  }
  return result;
}

}  // namespace gpuferry_run
