#pragma once

/// \file
/// Measures the paths between GPUs, so that copies take the quickest.

#include <gpuferry/version.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include <gpuferry/copy.hpp>
#include <gpuferry/device_buffer.hpp>
#include <gpuferry/topology.hpp>

namespace GPUFERRY_NAMESPACE {

/// What `calibrate` measures.
struct calibration_options {
  /// The GPUs whose pairs are measured; all if empty. Each gets a context.
  std::vector<device> devices{};
  /// The largest size to time, in bytes. Each GPU holds a buffer of this size meanwhile.
  std::size_t largest_copy = std::size_t{64} << 20;
  /// Called after each step with the number of steps done, and their total.
  std::function<void(std::size_t done, std::size_t total)> progress{};
};

/// Times every path between each two GPUs, in both directions and at several sizes.
///
/// The paths are the direct link, the library's staging through the host, the driver's staging, and
/// the best relay. From then until `topology::refresh()`, a copy leaves its usual path for one that
/// was clearly quicker. The way through the host must also make up for being shared, as
/// `topology.hpp` describes.
///
/// **Blocks** until it is done. Run it while the GPUs are otherwise idle.
///
/// **Throws** `invalid_argument` if `largest_copy` is 0, `out_of_memory` if a GPU has no room for
/// its buffer, and `cuda_error` if CUDA reports a failure.
inline void calibrate(const calibration_options& options = {}) {
  std::vector<int> ids;
  for (int id = 0; options.largest_copy != 0 && id < device_count(); ++id) {
    const auto& chosen = options.devices;
    if (chosen.empty() ||
        std::find(chosen.begin(), chosen.end(), detail::existing_device(id)) != chosen.end()) {
      ids.push_back(id);
    }
  }
  const auto report = [](const void* self, std::size_t done, std::size_t total) {
    if (const auto& progress = static_cast<const calibration_options*>(self)->progress) {
      progress(done, total);
    }
  };
  detail::calibrate_pairs(ids, options.largest_copy, {report, &options});
}

}  // namespace GPUFERRY_NAMESPACE
