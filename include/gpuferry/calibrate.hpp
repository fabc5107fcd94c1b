#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <gpuferry/device.hpp>

namespace gpuferry {

struct calibration_options {
  /// The GPUs whose pairs are measured; all if empty. Each gets a context.
  std::vector<device> devices{};
  /// In bytes. Each GPU holds a buffer of this size meanwhile.
  std::size_t largest_copy = std::size_t{64} << 20;
  /// Called after each step.
  std::function<void(std::size_t done, std::size_t total)> progress{};
};

/// Times every way between each two GPUs (the direct link, the host, the driver's own fallback and
/// the best relay) at several sizes. From then on `copy` takes the one that was quickest, until
/// `topology::refresh()`. Blocks; run it while the GPUs are otherwise idle.
void calibrate(const calibration_options& options = {});

}  // namespace gpuferry

#ifndef GPUFERRY_COMPILED
#include <gpuferry/detail/entry/calibrate.hpp>
#endif
