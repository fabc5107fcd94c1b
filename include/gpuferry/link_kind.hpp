#pragma once

#include <array>
#include <cstddef>

namespace gpuferry {

enum class link_kind { none, same_device, pcie, nvlink, nvswitch };

[[nodiscard]] constexpr const char* to_string(link_kind kind) noexcept {
  constexpr std::array names{"none", "same_device", "pcie", "nvlink", "nvswitch"};
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace gpuferry
