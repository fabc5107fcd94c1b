#pragma once

/// \file
/// The links between GPUs, peer access, and the GPUs that may relay copies.
///
/// **Verifying peer access.** On some machines CUDA reports peer access that silently loses data.
/// So at the first copy between two GPUs, the library enables peer access for both `cudaMalloc`
/// memory and its own pool, and copies test data in both directions from a stream on each GPU. If
/// the data does not arrive intact, it disables what it enabled and stages that pair's copies
/// through the host. It tests again before one of its kernels first accesses the other GPU's
/// memory.
///
/// Each test runs on auxiliary streams, and the copy waits up to 2 s for it. If it takes longer,
/// copies are staged through the host until it has finished.
///
/// Memory from someone else's pool, or from the virtual memory API, crosses the link only if its
/// owner has granted the other GPU access (`cudaMemPoolSetAccess`, `cuMemSetAccess`). Otherwise it
/// is staged. The library never changes those grants.
///
/// **Slow links.** A link that works can still be much slower than going through the host, and can
/// differ by direction. So a pair's first large copy times the link and both GPUs' links to the
/// host, each in both directions. Later copies, batches and collectives avoid the link where
/// another way is quicker for their size and direction, so small ones keep its low latency.
/// `explain` gives the measured rates.
///
/// The timing runs on auxiliary streams. The call waits up to 50 ms for it, and never for your own
/// work; a timing that takes longer is used once it has finished. One that other copies held up is
/// dropped, and repeated at a later large copy. It keeps a small buffer on each GPU until `trim()`,
/// or until the process is idle. `peer_mode::trust` skips both the verification and the timing.
///
/// **Shared host links.** GPUs behind one PCIe switch share their link to the host, so going
/// through the host slows down when they all copy. With `n` GPUs on one such link, the library
/// avoids a direct link only if the host was timed at over `sqrt(n)` times its rate. The same holds
/// for the results of `calibrate`. Without NVML, `n` is taken to be 2. The choice does not depend
/// on what else is copying, so for a link that is only somewhat slower than the host it cannot suit
/// both a lone copy and many at once. Force the path if you know which you have.

#include <gpuferry/version.hpp>

#include <gpuferry/device.hpp>
#include <gpuferry/link_kind.hpp>

namespace GPUFERRY_NAMESPACE {

/// A live view of the GPUs and the links between them. Reading it creates no context and enables
/// nothing.
///
/// The kind of each link, the number and speed of NVLinks, and which GPUs share a link to the host
/// come from NVML. It is loaded at run time if it is installed, and its GPUs are matched to CUDA's
/// by UUID. Where NVML is missing or shows no NVLink, as it may in a virtual machine, a link that
/// supports native atomics is taken to be NVLink of unknown bandwidth.
///
/// **Blocks** the first time, while NVML starts, and while another thread is verifying the pair
/// that you ask about.
class topology {
 public:
  /// The process's topology, which is always current.
  ///
  /// **Throws** `cuda_error` if there is no driver or no GPU.
  [[nodiscard]] static const topology& get() {
    static constexpr topology view;
    static_cast<void>(gpuferry::device_count());
    return view;
  }

  /// Forgets the results of verifying, timing and calibrating links, so that each pair is enabled
  /// and verified again at its next use.
  ///
  /// Call it after other code has disabled peer access. It is not needed after `cudaDeviceReset`.
  static void refresh() { detail::forget_topology(); }

  // NOLINTBEGIN(readability-convert-member-functions-to-static): they are asked of the view.
  /// The number of GPUs that this process sees.
  [[nodiscard]] int device_count() const { return gpuferry::device_count(); }

  /// The direct link from one GPU to another, by their CUDA ordinals.
  ///
  /// **Throws** `invalid_argument` if either does not exist.
  [[nodiscard]] link_info link(int from, int to) const { return detail::query_link(from, to); }

  /// A GPU's name and its link to the host, by its CUDA ordinal.
  ///
  /// **Throws** `invalid_argument` if it does not exist.
  [[nodiscard]] gpu_info gpu(int id) const { return detail::query_gpu(id); }
  // NOLINTEND(readability-convert-member-functions-to-static)

  /// The direct link from one GPU to another.
  [[nodiscard]] link_info link(device from, device to) const { return link(from.id(), to.id()); }

  /// A GPU's name and its link to the host.
  [[nodiscard]] gpu_info gpu(device which) const { return gpu(which.id()); }

 private:
  constexpr topology() = default;
};

/// Lets relays, multipath copies and collectives pass data through this GPU, by creating its
/// context.
///
/// So that no context appears unasked, the library otherwise relays only through GPUs that the
/// program already uses.
///
/// An intermediate GPU holds a bounce buffer for each stream that has such a copy in flight, within
/// `settings::scratch_budget`. If the buffer cannot be allocated, the copy is planned again without
/// that GPU.
///
/// **Throws** `cuda_error` if the context cannot be created.
inline void add_helper(device helper) { detail::create_context(helper.id()); }

/// Enables and verifies peer access both ways, and returns whether your kernels on either GPU may
/// use the other's memory.
///
/// It covers plain and pool buffers. If it returns false, copy the data instead. If `load_kernels`
/// has been called for both GPUs, it also tests access from a kernel.
///
/// **Blocks** until the test has finished or timed out.
///
/// **Throws** `cuda_error` if a context cannot be created.
[[nodiscard]] inline bool enable_peer_access(device a, device b) {
  return detail::enable_peers(a.id(), b.id());
}

}  // namespace GPUFERRY_NAMESPACE
