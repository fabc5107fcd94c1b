#pragma once

#ifdef GPUFERRY_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include <gpuferry/options.hpp>

namespace gpuferry::detail {

#ifdef GPUFERRY_NVTX

/// An NVTX range in the domain "gpuferry", such as "copy by peer, 4096 bytes". Its category is the
/// path and its payload the size. With no profiler attached it formats nothing.
class trace_range {
 public:
  trace_range(const char* operation, path way, std::size_t bytes) noexcept {
    if (domain_ != nullptr) [[unlikely]] {
      push(operation, way, bytes);
    }
  }

  trace_range(const trace_range&) = delete;
  trace_range& operator=(const trace_range&) = delete;

  ~trace_range() {
    if (domain_ != nullptr) [[unlikely]] {
      nvtxDomainRangePop(domain_);
    }
  }

 private:
  static nvtxDomainHandle_t domain() noexcept {
    static const nvtxDomainHandle_t made = nvtxDomainCreateA("gpuferry");
    return made;
  }

  [[gnu::cold, gnu::noinline]] void push(const char* operation, path way,
                                         std::size_t bytes) const noexcept {
    std::array<char, 64> name{};
    static_cast<void>(std::snprintf(name.data(), name.size(), "%s by %s, %zu bytes", operation,
                                    to_string(way), bytes));
    nvtxEventAttributes_t attributes{};
    attributes.version = NVTX_VERSION;
    attributes.size = sizeof attributes;
    attributes.category = static_cast<std::uint32_t>(way);
    attributes.payloadType = NVTX_PAYLOAD_TYPE_UNSIGNED_INT64;
    attributes.payload.ullValue = bytes;
    attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
    attributes.message.ascii = name.data();
    nvtxDomainRangePushEx(domain_, &attributes);
  }

  nvtxDomainHandle_t domain_ = domain();
};

#else

struct [[maybe_unused]] trace_range {
  trace_range(const char* /*operation*/, path /*way*/, std::size_t /*bytes*/) noexcept {}
};

#endif

}  // namespace gpuferry::detail
