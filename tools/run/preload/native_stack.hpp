#pragma once

// The return addresses that lead to a call.

#include <unwind.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include <gpuferry/detail/cuda/symbols.hpp>

#include "../profile_file.hpp"

namespace gpuferry_run {

/// Innermost first, and padded with 0.
using return_addresses = std::array<std::uintptr_t, site::max_frames>;

/// Unwinding takes microseconds. So this notes where on the stack it found each address, and a
/// later call at the same depth only looks there. One thread may use it at a time.
class native_stack {
 public:
  struct chain {
    struct link {
      const std::uintptr_t* slot;
      std::uintptr_t address;
    };

    std::array<link, 2 * site::max_frames> links{};  ///< This library's frames too.
    std::size_t length = 0;
    return_addresses callers{};
    std::size_t depth = 0;
    const std::uintptr_t* searched_to = nullptr;
    bool is_findable = true;
  };

  /// `here` is the address of a variable of the caller's. Null if the stack is a new one.
  [[nodiscard]] const return_addresses* find(const void* here) const noexcept {
    const auto [first, end] = known_.equal_range(here);
    for (auto each = first; each != end; ++each) {
      const chain& found = each->second;
      std::size_t same = 0;  // Each match shows that the next slot is in a live frame.
      while (same < found.length && *found.links[same].slot == found.links[same].address) {
        ++same;
      }
      if (same == found.length) {
        return &found.callers;
      }
    }
    return nullptr;
  }

  /// It may take the dynamic loader's lock, so it is no member.
  [[nodiscard]] static chain unwind(const void* here) noexcept {
    chain found;
    found.searched_to = static_cast<const std::uintptr_t*>(here);
    _Unwind_Backtrace(visit, &found);
    return found;
  }

  void remember(const void* here, const chain& found) {
    if (known_.size() >= profile_file::max_sites) {
      known_.clear();
    }
    if (found.is_findable) {
      known_.emplace(here, found);
    }
  }

 private:
  static _Unwind_Reason_Code visit(_Unwind_Context* frame, void* given) noexcept {
    chain& found = *static_cast<chain*>(given);
    const std::uintptr_t address = _Unwind_GetIP(frame);
    const auto* const top = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(frame));
    if (address == 0) {
      return _URC_END_OF_STACK;
    }
    if (top <= found.searched_to) {
      return _URC_NO_REASON;  // A frame within the caller's.
    }
    constexpr std::ptrdiff_t largest_frame = 1 << 14;
    const std::uintptr_t* slot =
        top - found.searched_to < largest_frame ? top - 1 : found.searched_to;
    while (slot > found.searched_to && *slot != address) {
      --slot;
    }
    found.is_findable = found.is_findable && *slot == address;
    found.searched_to = top;
    found.links[found.length++] = {slot, address};
    if (!gpuferry::detail::has_static_storage(reinterpret_cast<const void*>(address))) {
      found.callers[found.depth++] = address;
    }
    return found.depth < found.callers.size() && found.length < found.links.size()
               ? _URC_NO_REASON
               : _URC_END_OF_STACK;
  }

  std::unordered_multimap<const void*, chain> known_;
};

}  // namespace gpuferry_run
