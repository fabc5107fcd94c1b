#include "sim/nvml/nvml.hpp"

#include "sim/controls/simulated.hpp"

namespace conformance {

namespace {

namespace nvml = gpuferry_sim::nvml;

/// Calls a function of whichever NVML a program would find by name.
template <class... Arguments>
nvml::status call_nvml(const char* name, Arguments... arguments) {
  static void* const library = ::dlopen("libnvidia-ml.so.1", RTLD_NOW);
  REQUIRE(library != nullptr);
  void* const function = ::dlsym(library, name);
  REQUIRE(function != nullptr);
  return reinterpret_cast<nvml::status (*)(Arguments...)>(function)(arguments...);
}

template <class Result, class... Arguments>
Result ask_nvml(const char* name, Arguments... arguments) {
  Result result{};
  REQUIRE(call_nvml(name, arguments..., &result) == nvml::status::success);
  return result;
}

}  // namespace

TEST_CASE("NVML describes the cube, in an order of its own") {
  ON_MACHINE("cube8");
  REQUIRE(call_nvml("nvmlInit_v2") == nvml::status::success);
  const auto at = [](unsigned index) {
    return ask_nvml<nvml::gpu*>("nvmlDeviceGetHandleByIndex_v2", index);
  };
  auto* const first =
      ask_nvml<nvml::gpu*>("nvmlDeviceGetHandleByUUID", "GPU-00102030-4050-6070-8090-a0b0c0d0e0f0");
  CHECK(first == at(7));
  CHECK(std::string{ask_nvml<nvml::pci_info>("nvmlDeviceGetPciInfo_v3", first).bus_id.data()} ==
        "00000000:10:00.0");
  std::vector<unsigned> buses;
  for (unsigned link = 0; link < 7; ++link) {
    if (ask_nvml<int>("nvmlDeviceGetNvLinkState", first, link) == 0) continue;
    buses.push_back(
        ask_nvml<nvml::pci_info>("nvmlDeviceGetNvLinkRemotePciInfo_v2", first, link).bus);
  }
  CHECK(buses == std::vector<unsigned>{0x20, 0x50, 0x60, 0x70, 0x60, 0x70});
  int active = 0;
  CHECK(call_nvml("nvmlDeviceGetNvLinkState", first, 7U, &active) ==
        nvml::status::invalid_argument);
  CHECK(ask_nvml<unsigned>("nvmlDeviceGetMaxPcieLinkGeneration", first) == 3);
  const char* const common = "nvmlDeviceGetTopologyCommonAncestor";
  CHECK(ask_nvml<nvml::ancestor>(common, first, at(6)) == nvml::ancestor::single_switch);
  CHECK(ask_nvml<nvml::ancestor>(common, first, at(5)) == nvml::ancestor::numa_node);
}

TEST_CASE("NVML can be made to fail") {
  ON_MACHINE("nvswitch8");
  unsigned count = 0;
  sim.fail_nvml(true);
  CHECK(call_nvml("nvmlInit_v2") == nvml::status::driver_not_loaded);
  CHECK(call_nvml("nvmlDeviceGetCount_v2", &count) == nvml::status::uninitialized);
  sim.fail_nvml(false);
  REQUIRE(call_nvml("nvmlInit_v2") == nvml::status::success);
  auto* const any = ask_nvml<nvml::gpu*>("nvmlDeviceGetHandleByIndex_v2", 0U);
  CHECK(ask_nvml<nvml::far_end>("nvmlDeviceGetNvLinkRemoteDeviceType", any, 12U) ==
        nvml::far_end::nvswitch);
  CHECK(call_nvml("nvmlShutdown") == nvml::status::success);
  CHECK(call_nvml("nvmlShutdown") == nvml::status::uninitialized);
}

}  // namespace conformance
