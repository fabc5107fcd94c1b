#pragma once

// How a simulated GPU is known to both CUDA and NVML. These go by its slot in the machine.

#include <array>
#include <cstddef>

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

}  // namespace gpuferry_sim
