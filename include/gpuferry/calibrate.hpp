#pragma once

#include <gpuferry/version.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include <gpuferry/copy.hpp>
#include <gpuferry/device_buffer.hpp>
#include <gpuferry/topology.hpp>

namespace GPUFERRY_NAMESPACE {

struct calibration_options {
  /// The GPUs whose pairs are measured; all if empty. Each gets a context.
  std::vector<device> devices{};
  /// In bytes. Each GPU holds a buffer of this size meanwhile.
  std::size_t largest_copy = std::size_t{64} << 20;
  /// Called after each step.
  std::function<void(std::size_t done, std::size_t total)> progress{};
};

/// Times every path between each two GPUs (the direct link, host staging, the driver's own fallback
/// and the best relay) at several sizes. From then until `topology::refresh()`, `copy` leaves its
/// usual path for one that was more than 5% quicker. It blocks; run it while the GPUs are otherwise
/// idle.
/// @throws invalid_argument if `largest_copy` is 0.
/// @throws out_of_memory if a GPU has no room for its buffer.
/// @throws cuda_error if CUDA reports a failure.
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
