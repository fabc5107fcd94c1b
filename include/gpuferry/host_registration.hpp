#pragma once

#include <gpuferry/version.hpp>

#include <type_traits>
#include <utility>

#include <gpuferry/operand.hpp>

namespace GPUFERRY_NAMESPACE {

/// Pins existing host memory for a scope, so that its copies run as from a `pinned_host_buffer`.
/// The memory is the caller's to free next, so the destructor blocks until the copies that use it
/// are over. A host callback cannot unpin memory, so destroying a range's last registration there
/// stops the program with a message.
class host_registration {
 public:
  host_registration() = default;

  /// Pins any operand of `copy` that is in host memory. If another `host_registration` has the same
  /// range, it stays pinned until both have ended. Any other memory that is already pinned is left
  /// as it is, and so is all memory on a platform that cannot register any.
  /// @throws invalid_argument if it is not host memory, or only part of it is already registered.
  /// @throws out_of_memory if the system will not pin that much.
  /// @throws cuda_error for any other failure of CUDA's.
  template <copy_operand R>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a registration is no copy_operand.
  explicit host_registration(R&& memory)
      : held_{detail::register_host(detail::refer_to<R>(memory),
                                    std::is_const_v<detail::element_t<R>>)} {
    static_assert(!detail::temporary_container<R>,
                  "gpuferry: a temporary container would be freed while it is registered");
  }

  host_registration(host_registration&& other) noexcept : held_{std::exchange(other.held_, {})} {}

  host_registration& operator=(host_registration&& other) noexcept {
    host_registration taken{std::move(other)};
    std::swap(held_, taken.held_);
    return *this;
  }

  ~host_registration() {
    if (held_.alloc != nullptr) {
      held_.end(*held_.alloc, nullptr);
    }
  }

 private:
  detail::allocation_handle held_;
};

}  // namespace GPUFERRY_NAMESPACE
