#pragma once

#include <gpuferry/detail/process.hpp>

namespace gpuferry {

/// The number of GPUs. Throws `cuda_error`, saying which, if there is no driver or no GPU.
[[nodiscard]] inline int device_count() {
  detail::require_usable_process();
  return detail::driver().device_count;
}

namespace detail {
inline void require_device(int id) {
  if (const int count = device_count(); id < 0 || id >= count) {
    refuse("gpuferry: device %d does not exist: this process sees %d GPU%s, numbered from 0", id,
           count, count == 1 ? "" : "s");
  }
}

struct existing_device {
  int id;
};
}  // namespace detail

/// A GPU that exists. Naming one creates no context on it.
class device {
 public:
  explicit device(int id) : id_{id} {
    detail::require_device(id);
    detail::process().contexts.note_named(id);
  }

  explicit device(detail::existing_device known) noexcept : id_{known.id} {}

  /// The CUDA ordinal.
  [[nodiscard]] int id() const noexcept { return id_; }

  friend bool operator==(device, device) = default;

 private:
  int id_;
};

}  // namespace gpuferry
