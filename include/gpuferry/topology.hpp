#pragma once

#include <gpuferry/version.hpp>

#include <gpuferry/device.hpp>
#include <gpuferry/link_kind.hpp>

namespace GPUFERRY_NAMESPACE {

/// A live view of the links between the GPUs. Reading it creates no context and enables nothing.
class topology {
 public:
  /// @throws cuda_error if there is no driver or no GPU.
  [[nodiscard]] static const topology& get() {
    static constexpr topology view;
    static_cast<void>(gpuferry::device_count());
    return view;
  }

  /// Forgets what was found or measured, so that each pair is enabled and verified again at its
  /// next use. Call it after other code has disabled peer access.
  static void refresh() { detail::forget_topology(); }

  // NOLINTBEGIN(readability-convert-member-functions-to-static): they are asked of the view.
  [[nodiscard]] int device_count() const { return gpuferry::device_count(); }

  /// The direct link from one GPU to another.
  /// @throws invalid_argument if either does not exist.
  [[nodiscard]] link_info link(int from, int to) const { return detail::query_link(from, to); }

  /// A GPU's name, and its link to the host.
  /// @throws invalid_argument if it does not exist.
  [[nodiscard]] gpu_info gpu(int id) const { return detail::query_gpu(id); }
  // NOLINTEND(readability-convert-member-functions-to-static)

  [[nodiscard]] link_info link(device from, device to) const { return link(from.id(), to.id()); }

  [[nodiscard]] gpu_info gpu(device which) const { return gpu(which.id()); }

 private:
  constexpr topology() = default;
};

/// Lets relays and multipath copies use a GPU that the program does not otherwise use, by making
/// its context. GPUs in use are helpers already.
/// @throws cuda_error if the context cannot be created.
inline void add_helper(device helper) { detail::create_context(helper.id()); }

/// Enables and verifies peer access both ways, for plain and pool buffers, so that kernels on
/// either GPU can use the other's memory.
/// @return False if they must not; copy the data instead.
/// @throws cuda_error if a context cannot be created.
[[nodiscard]] inline bool enable_peer_access(device a, device b) {
  return detail::enable_peers(a.id(), b.id());
}

}  // namespace GPUFERRY_NAMESPACE
