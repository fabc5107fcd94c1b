#pragma once

#include <gpuferry/error.hpp>

namespace gpuferry {

/// The number of GPUs. Throws `cuda_error`, saying which, if there is no driver or no GPU.
[[nodiscard]] int device_count();

class device;

namespace detail {
void require_device(int id);
[[nodiscard]] inline device existing_device(int id) noexcept;
}  // namespace detail

/// A GPU that exists. Naming one creates no context on it.
class device {
 public:
  explicit device(int id);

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

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/device.hpp>
#endif
