#pragma once

#include <type_traits>
#include <utility>

#include <gpuferry/operand.hpp>

namespace gpuferry {

/// Pins existing host memory for a scope, so that its copies run as from a `pinned_host_buffer`.
/// Memory that is already pinned is left as it is. The memory is the caller's to free next, so the
/// destructor, unlike any other here, blocks until the copies that use it are over.
class host_registration {
 public:
  host_registration() = default;

  template <copy_operand R>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a registration is no copy_operand.
  explicit host_registration(R&& memory) {
    static_assert(!detail::temporary_container<R>,
                  "gpuferry: a temporary container would be freed while it is registered");
    acquire(detail::refer_to<R>(memory), std::is_const_v<detail::element_t<R>>);
  }

  host_registration(host_registration&& other) noexcept
      : block_{std::exchange(other.block_, nullptr)}, source_{other.source_} {}

  host_registration& operator=(host_registration&& other) noexcept {
    host_registration taken{std::move(other)};
    std::swap(block_, taken.block_);
    std::swap(source_, taken.source_);
    return *this;
  }

  ~host_registration() {
    if (block_ != nullptr) {
      release();
    }
  }

 private:
  void acquire(const detail::memory_ref& given, bool may_be_read_only);
  void release() noexcept;

  detail::allocation* block_ = nullptr;
  detail::heap* source_ = nullptr;
};

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/host_registration.hpp>
#endif
