#pragma once

// How a simulated GPU is known to both CUDA and NVML. These go by its slot in the machine.

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace gpuferry_sim {

constexpr int pci_bus(int device) { return 0x10 * (device + 1); }

/// Has bytes under 0x10 and over 0x7F, so careless formatting finds no GPU.
constexpr std::array<unsigned char, 16> uuid_of(int device) {
  std::array<unsigned char, 16> bytes{};
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bytes[index] = static_cast<unsigned char>(static_cast<std::size_t>(device) * 37 + index * 16);
  }
  return bytes;
}

/// The UUID as nvidia-smi prints it.
inline std::string uuid_text(int device) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text = "GPU";
  std::size_t index = 0;
  for (const unsigned char each : uuid_of(device)) {
    if (index == 0 || (index >= 4 && index <= 10 && index % 2 == 0)) text += '-';
    text += {digits[each / 16], digits[each % 16]};
    ++index;
  }
  return text;
}

}  // namespace gpuferry_sim
