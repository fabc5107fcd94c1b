#pragma once

/// \file
/// Pins existing host memory for a scope.

#include <gpuferry/version.hpp>

#include <type_traits>
#include <utility>

#include <gpuferry/operand.hpp>

namespace GPUFERRY_NAMESPACE {

/// Pins existing host memory until it is destroyed, so that its copies run as from a
/// `pinned_host_buffer`.
///
/// `copy` does not need this: it also pipelines pageable memory, mapped files included. Do not
/// register a large read-only mapping of a file on disk, since `cudaHostRegister` can hang on one.
/// Small files and files in tmpfs do register.
///
/// **Blocks.** You may free the memory next, so the destructor waits until the copies that use it
/// have completed, and then blocks as `cudaHostUnregister` does.
///
/// **Host callbacks.** CUDA cannot unpin memory in a host callback, and later copies at those
/// addresses would fault. So destroying a range's last registration there stops the program with a
/// message.
class host_registration {
 public:
  /// Pins nothing.
  host_registration() = default;

  /// Pins any operand of `copy` that is in host memory.
  ///
  /// If another `host_registration` has the same range, it stays pinned until both are destroyed.
  /// Memory that was pinned in another way is left alone. On a platform that cannot register memory
  /// this does nothing, so the memory is copied as pageable and those copies block. It finds a CUDA
  /// context as `pinned_host_buffer(size)` does.
  ///
  /// **Throws**
  ///
  /// - `invalid_argument` if it is not host memory, or only part of it is already registered.
  /// - `out_of_memory` if the system will not pin that much.
  /// - `cuda_error` if CUDA reports another failure.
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
