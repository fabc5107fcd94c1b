// Holds the NVML types and numbers that the library and the simulator declare against the real
// header.

#include <nvml.h>

#include <cstddef>
#include <type_traits>

#include <gpuferry/detail/topology/nvml.hpp>

#include "sim/nvml/nvml.hpp"

namespace {

using own = gpuferry::detail::nvml;
namespace simulated = gpuferry_sim::nvml;

#define SAME_MEMBER(type, member, real_type, real_member)                     \
  static_assert(sizeof(type) == sizeof(real_type) &&                          \
                offsetof(type, member) == offsetof(real_type, real_member) && \
                sizeof(type::member) == sizeof(real_type::real_member))

SAME_MEMBER(own::pci_address, legacy_text, nvmlPciInfo_t, busIdLegacy);
SAME_MEMBER(own::pci_address, domain, nvmlPciInfo_t, domain);
SAME_MEMBER(own::pci_address, bus, nvmlPciInfo_t, bus);
SAME_MEMBER(own::pci_address, device, nvmlPciInfo_t, device);
SAME_MEMBER(own::pci_address, text, nvmlPciInfo_t, busId);
SAME_MEMBER(simulated::pci_info, bus, nvmlPciInfo_t, bus);
SAME_MEMBER(simulated::pci_info, bus_id, nvmlPciInfo_t, busId);

SAME_MEMBER(own::field_value, id, nvmlFieldValue_t, fieldId);
SAME_MEMBER(own::field_value, scope, nvmlFieldValue_t, scopeId);
SAME_MEMBER(own::field_value, type, nvmlFieldValue_t, valueType);
SAME_MEMBER(own::field_value, result, nvmlFieldValue_t, nvmlReturn);
SAME_MEMBER(own::field_value, bits, nvmlFieldValue_t, value);
SAME_MEMBER(simulated::field_value, result, nvmlFieldValue_t, nvmlReturn);

static_assert(own::common_nvlink_speed == NVML_FI_DEV_NVLINK_SPEED_MBPS_COMMON);
static_assert(own::nvlink_speed == NVML_FI_DEV_NVLINK_GET_SPEED);
static_assert(own::c2c_links == NVML_FI_DEV_C2C_LINK_COUNT);
static_assert(own::c2c_speed == NVML_FI_DEV_C2C_LINK_GET_MAX_BW);
static_assert(own::unsigned_int_type == NVML_VALUE_TYPE_UNSIGNED_INT);
static_assert(own::unsigned_long_long_type == NVML_VALUE_TYPE_UNSIGNED_LONG_LONG);
static_assert(own::switch_type == NVML_NVLINK_DEVICE_TYPE_SWITCH);
static_assert(own::several_switches == NVML_TOPOLOGY_MULTIPLE);
static_assert(NVML_SUCCESS == 0 && NVML_FEATURE_DISABLED == 0);
static_assert(sizeof(own::gpu) == sizeof(nvmlDevice_t));

/// The library passes an `int` for each enumeration.
template <class... Arguments>
using call = nvmlReturn_t(Arguments...);
static_assert(sizeof(nvmlReturn_t) == sizeof(int) && sizeof(nvmlEnableState_t) == sizeof(int) &&
              sizeof(nvmlIntNvLinkDeviceType_t) == sizeof(int) &&
              sizeof(nvmlGpuTopologyLevel_t) == sizeof(int));

#define TAKES(function, ...) static_assert(std::is_same_v<decltype(function), call<__VA_ARGS__>>)

TAKES(nvmlDeviceGetHandleByUUID, const char*, nvmlDevice_t*);
TAKES(nvmlDeviceGetPciInfo_v3, nvmlDevice_t, nvmlPciInfo_t*);
TAKES(nvmlDeviceGetNvLinkState, nvmlDevice_t, unsigned, nvmlEnableState_t*);
TAKES(nvmlDeviceGetNvLinkRemoteDeviceType, nvmlDevice_t, unsigned, nvmlIntNvLinkDeviceType_t*);
TAKES(nvmlDeviceGetNvLinkRemotePciInfo_v2, nvmlDevice_t, unsigned, nvmlPciInfo_t*);
TAKES(nvmlDeviceGetMaxPcieLinkGeneration, nvmlDevice_t, unsigned*);
TAKES(nvmlDeviceGetMaxPcieLinkWidth, nvmlDevice_t, unsigned*);
TAKES(nvmlDeviceGetTopologyCommonAncestor, nvmlDevice_t, nvmlDevice_t, nvmlGpuTopologyLevel_t*);
TAKES(nvmlDeviceGetFieldValues, nvmlDevice_t, int, nvmlFieldValue_t*);

}  // namespace
