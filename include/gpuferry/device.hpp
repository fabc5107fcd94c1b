#pragma once

/// \file
/// Names and counts the GPUs.

#include <gpuferry/version.hpp>

#include <gpuferry/detail/impl.hpp>
#include <gpuferry/error.hpp>

namespace GPUFERRY_NAMESPACE {

/// The number of GPUs that this process sees.
///
/// **Throws** `cuda_error` if there is no driver or no GPU; the message says which.
[[nodiscard]] inline int device_count() { return detail::count_gpus(); }

class device;

namespace detail {
[[nodiscard]] inline device existing_device(int id) noexcept;
}  // namespace detail

/// A GPU that exists. Naming one creates no context on it.
class device {
 public:
  /// Names the GPU with this CUDA ordinal.
  ///
  /// **Throws** `invalid_argument` if there is no such GPU, and `cuda_error` if there is no driver
  /// or no GPU at all.
  explicit device(int id) : id_{id} { detail::name_device(id); }

  /// The CUDA ordinal.
  [[nodiscard]] int id() const noexcept { return id_; }

  friend bool operator==(device, device) = default;

 private:
  friend device detail::existing_device(int id) noexcept;

  struct unchecked {};
  device(int id, unchecked) noexcept : id_{id} {}

  int id_;
};

inline device detail::existing_device(int id) noexcept { return {id, device::unchecked{}}; }

}  // namespace GPUFERRY_NAMESPACE
