#pragma once

namespace gpuferry::detail {

/// What is known about reaching one GPU's memory from another.
enum class link_status {
  unknown,
  verified,
  trusted,
  switched_off,
  not_capable,
  too_many_peers,
  corrupt,
  pool_corrupt,
  kernel_corrupt,
  check_delayed,
  check_failed,
  not_granted,
  not_enabled,
  enabled_by_others,
  imported,
};

[[nodiscard]] constexpr bool is_direct(link_status status) noexcept {
  return status == link_status::verified || status == link_status::trusted;
}

/// The verdict as a clause, with its remedy where there is one.
[[nodiscard]] constexpr const char* to_string(link_status status) noexcept {
  switch (status) {
    case link_status::unknown:
      return "the pair has not been used yet";
    case link_status::verified:
      return "peer access is enabled and has carried test data intact";
    case link_status::trusted:
      return "peer access is enabled, and trusted without a check (GPUFERRY_P2P=trust)";
    case link_status::switched_off:
      return "peer access is switched off (GPUFERRY_P2P=off)";
    case link_status::not_capable:
      return "these GPUs are not capable of peer access";
    case link_status::too_many_peers:
      return "CUDA refused peer access because one of the GPUs has too many peers";
    case link_status::corrupt:
      return "CUDA advertises peer access, but it failed verification: test data did not arrive "
             "intact. The usual remedy is to turn off the IOMMU (or boot with iommu=pt) and PCIe "
             "ACS, or to update the driver";
    case link_status::pool_corrupt:
      return "peer access to pool memory failed verification: test data did not arrive intact. "
             "Use a plain device_buffer, or update the driver";
    case link_status::kernel_corrupt:
      return "kernels' access to the peer failed verification: test data did not arrive intact";
    case link_status::check_delayed:
      return "the verification of peer access has not finished; a later copy will use its result";
    case link_status::check_failed:
      return "a CUDA call failed while peer access was being enabled and verified; the next copy "
             "will try again";
    case link_status::not_granted:
      return "the memory comes from a pool or mapping that has not granted the other GPU access "
             "(see cudaMemPoolSetAccess and cuMemSetAccess)";
    case link_status::not_enabled:
      return "peer access is not enabled, so the driver stages the data through the host";
    case link_status::enabled_by_others:
      return "peer access is enabled, but has not been verified";
    case link_status::imported:
      return "imported memory is mapped only for the GPU that opened it; open it on the other one";
  }
  return "";
}

}  // namespace gpuferry::detail
