#include "hardware.hpp"

#include <gpuferry/gpuferry.hpp>

#include <benchmark/benchmark.h>

#include <fstream>
#include <string>

#include "plain_cuda.hpp"
#include "sim/control.hpp"

namespace bench {
namespace {

std::string cpu_model() {
  std::ifstream info{"/proc/cpuinfo"};
  for (std::string line; std::getline(info, line);) {
    const auto colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown CPU";
}

/// The file lists every mode and brackets the active one: "always [madvise] never".
std::string huge_page_mode() {
  std::ifstream modes{"/sys/kernel/mm/transparent_hugepage/enabled"};
  for (std::string mode; modes >> mode;) {
    if (mode.starts_with('[')) return mode.substr(1, mode.size() - 2);
  }
  return "unavailable";
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

void report_hardware() {
  const int gpus = gpuferry::device_count();
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  int driver = 0;
  check(cudaDriverGetVersion(&driver));

  benchmark::AddCustomContext("gpu", properties.name);
  benchmark::AddCustomContext("gpu_count", std::to_string(gpus));
  benchmark::AddCustomContext("cpu", cpu_model());
  benchmark::AddCustomContext("cuda_runtime", version_text(CUDART_VERSION));
  benchmark::AddCustomContext("cuda_driver", version_text(driver));
  benchmark::AddCustomContext("huge_pages", huge_page_mode());
  if (const auto* simulator = gpuferry_sim::find()) {
    benchmark::AddCustomContext("modelled", "simulator " + std::string{simulator->machine()} +
                                                "; no figure is a real measurement");
  }
}

}  // namespace bench
