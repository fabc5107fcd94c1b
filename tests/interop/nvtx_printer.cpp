// An NVTX injection library, as a profiler's is. It prints each range as it is pushed and popped.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <cinttypes>
#include <cstdio>
#include <string>

namespace {

nvtxDomainHandle_t create_domain(const char* name) {
  return reinterpret_cast<nvtxDomainHandle_t>(new std::string{name});
}

const char* name_of(nvtxDomainHandle_t domain) {
  return reinterpret_cast<const std::string*>(domain)->c_str();
}

int push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* range) {
  return std::printf("%s [%s; category %" PRIu32 ", payload %" PRIu64, name_of(domain),
                     range->message.ascii, range->category, range->payload.ullValue);
}

int pop(nvtxDomainHandle_t domain) { return std::printf("] %s\n", name_of(domain)); }

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks for this name.
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  const auto* callbacks =
      static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size) == 0) return 0;
  *table[NVTX_CBID_CORE2_DomainCreateA] = reinterpret_cast<NvtxFunctionPointer>(create_domain);
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push);
  *table[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}
