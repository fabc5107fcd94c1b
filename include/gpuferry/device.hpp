#pragma once

#include <gpuferry/error.hpp>

namespace gpuferry {

/// The number of GPUs. Throws `cuda_error`, saying which, if there is no driver or no GPU.
[[nodiscard]] int device_count();

namespace detail {
void require_device(int id);

struct existing_device {
  int id;
};
}  // namespace detail

/// A GPU that exists. Naming one creates no context on it.
class device {
 public:
  explicit device(int id);

  explicit device(detail::existing_device known) noexcept : id_{known.id} {}

  /// The CUDA ordinal.
  [[nodiscard]] int id() const noexcept { return id_; }

  friend bool operator==(device, device) = default;

 private:
  int id_;
};

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/device.hpp>
#endif
