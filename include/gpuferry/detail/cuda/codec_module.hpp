#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include <gpuferry/detail/cuda/codec_arguments.hpp>
#include <gpuferry/detail/cuda/codec_ptx.hpp>
#include <gpuferry/detail/cuda/kernels.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The codec's kernels in one context.
class codec_module : public kernel_loader {
 public:
  explicit codec_module(const cuda_context& context) noexcept
      : kernel_loader{context, kernel::codec_ptx, entries} {}

  void launch(kernel::coding way, float_format type, kernel::codec_arguments& job,
              const resolved_stream& stream, const launch_limits& limits) const {
    job.paced = limits.stores_to_host ? 1 : 0;
    launch_grid grid = launch_grid::of(kernel::u64{job.tiles} * warp_threads, max_sms_of(limits));
    grid.shared_bytes =
        static_cast<unsigned>(grid.block_threads / warp_threads) * kernel::warp_shared_bytes;
    launch_entry(2 * (static_cast<std::size_t>(type) - 1) + static_cast<std::size_t>(way), &job,
                 grid, stream, limits);
  }

 private:
  static constexpr std::array<kernel_entry, 6> entries{{
      {"gpuferry_encode_bf16", true},
      {"gpuferry_decode_bf16", true},
      {"gpuferry_encode_fp16", true},
      {"gpuferry_decode_fp16", true},
      {"gpuferry_encode_fp32", true},
      {"gpuferry_decode_fp32", true},
  }};
};

inline namespace shared_v1 {
/// Apart from the rest of the process's state, so that only programs that compress carry the PTX.
[[gnu::visibility("default")]] inline module_table<codec_module>& codec_modules() {
  static auto* const modules = new module_table<codec_module>;
  return *modules;
}
}  // namespace shared_v1

}  // namespace GPUFERRY_NAMESPACE::detail
