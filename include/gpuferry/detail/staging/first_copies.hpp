#pragma once

#include <atomic>
#include <cstddef>

#include <gpuferry/detail/base/tuning.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The bytes of the large pageable copies that have found no staging set up.
inline constinit std::atomic<std::size_t> bytes_before_staging{0};

/// Counts such a copy. False while it is cheaper to leave them to the driver.
[[nodiscard]] inline bool repays_setup(std::size_t bytes) noexcept {
  return (bytes_before_staging += bytes) >= tuning::bytes_worth_setting_up;
}

}  // namespace GPUFERRY_NAMESPACE::detail
