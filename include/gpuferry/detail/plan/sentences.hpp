#pragma once

#include <gpuferry/version.hpp>

// The sentences of `explain` that a plan can carry.
namespace GPUFERRY_NAMESPACE::detail {

using sentence = const char*;

/// Why a path was chosen. The state of the link may follow, so these have no full stop.
namespace reason {
inline constexpr sentence forced = "The path was forced";
inline constexpr sentence one_gpu = "Both operands are on one GPU";
inline constexpr sentence mapped = "The GPU reaches pinned or managed memory directly";
inline constexpr sentence direct_link = "The GPUs have a direct link";
inline constexpr sentence captured_link =
    "A graph cannot hold the peer call, and this one uses the same link";
inline constexpr sentence imported_link = "Another process's GPU is mapped over a direct link";
inline constexpr sentence relayed = "The data goes through a GPU with links to both";
inline constexpr sentence through_host = "The data goes through the host";
inline constexpr sentence driver_through_host = "The driver stages the data through the host";
inline constexpr sentence through_pageable =
    "No pinned staging memory is available (see GPUFERRY_PINNED_BUDGET), so the data goes slowly "
    "through pageable memory";
inline constexpr sentence host_to_host = "The CPU copies from host to host";
inline constexpr sentence host_to_host_later =
    "Worker threads copy from host to host when the stream gets there";
inline constexpr sentence captured_host_to_host =
    "A graph copies from host to host through the driver";
inline constexpr sentence before_setup =
    "The driver takes a process's first pageable copies, until they would repay setting up staging";
inline constexpr sentence short_pinned_runs =
    "The pinned side has many short runs, which worker threads move through a staging buffer";
inline constexpr sentence workers = "Worker threads move the host's side through a staging buffer";
inline constexpr sentence snapshot =
    "The source is read into staging during the call, and uploaded when the stream gets there";
inline constexpr sentence driver_snapshot = "The driver reads the pageable source during the call";
inline constexpr sentence captured_snapshot =
    "The driver reads the pageable source when the graph is launched";
inline constexpr sentence captured_upload =
    "Host functions in the graph read the pageable source into a staging buffer, in stream order";
inline constexpr sentence captured_packing =
    "Host functions in the graph move the host's pieces, so that they need no node each";
inline constexpr sentence repacked =
    "The CPU reorders the data in a staging buffer, since the driver would need a copy for every "
    "few elements";
inline constexpr sentence captured_download = "A graph reaches pageable memory through the driver";
inline constexpr sentence coherent =
    "The GPU uses the host's page tables, so it reaches pageable memory as quickly as pinned";
inline constexpr sentence small_pageable =
    "A small pageable copy is quickest through the driver's own staging";
inline constexpr sentence no_staging =
    "No pinned staging memory or worker thread is available (see GPUFERRY_PINNED_BUDGET), so the "
    "driver stages the pageable memory slowly";
inline constexpr sentence forced_pageable =
    "The path was forced, so the driver stages the pageable memory";
inline constexpr sentence one_cpu =
    "This process has only one CPU to run on, so the driver stages the pageable memory";
}  // namespace reason

/// What follows the reason.
namespace remark {
inline constexpr sentence calibrated = " Calibration found that quickest.";
inline constexpr sentence urgent_gpu_side =
    " A kernel moves the GPU's side, so it does not queue behind other streams' copies.";
inline constexpr sentence urgent =
    " A kernel moves the data, so it does not queue behind other streams' copies.";
inline constexpr sentence rows_by_engine =
    " The copy engine keeps up with these rows in 2D copies, and needs no SM.";
inline constexpr sentence pieces_by_engine =
    " The copy engine keeps up with so few or so large pieces, and needs no SM.";
inline constexpr sentence permutes = " A kernel permutes the elements in tiles.";
inline constexpr sentence pieces_by_kernel = " A kernel moves the GPU's pieces.";
inline constexpr sentence scratch =
    " The data crosses the link in the host's order, and a kernel reorders it in scratch memory on "
    "the GPU.";
inline constexpr sentence no_scratch =
    " There is no memory to spare for scratch, on the GPU or within GPUFERRY_SCRATCH_BUDGET, so a "
    "kernel reorders the data across the link, which is slower.";
}  // namespace remark

/// Why no kernel can run.
namespace kernel_obstacle {
inline constexpr sentence settings = " Kernels are ruled out by the settings (GPUFERRY_KERNELS).";
inline constexpr sentence options = " Kernels are ruled out by the options.";
inline constexpr sentence not_loaded =
    " The library's kernels could not be loaded, so the driver moves the data.";
inline constexpr sentence imported =
    " Only the copy engine's use of an imported mapping is verified, so the driver moves the data.";
inline constexpr sentence other_address =
    " A kernel cannot reach this memory at the address given.";
inline constexpr sentence unverified =
    " Kernels' access to the peer did not pass verification, so the driver moves the data.";
inline constexpr sentence unmapped =
    " A kernel could not reach the memory from this context; if other code has disabled peer "
    "access, call topology::refresh().";
}  // namespace kernel_obstacle

/// Why a copy that may be compressed is not.
namespace declined {
inline constexpr sentence layout = " It is not compressed: only a flat copy is.";
inline constexpr sentence type =
    " It is not compressed: its elements are not bfloat16, float16 or float32.";
inline constexpr sentence unaligned =
    " It is not compressed: an operand is not aligned to its elements.";
inline constexpr sentence small = " It is not compressed: so small a copy would not gain.";
inline constexpr sentence with_host =
    " It is not compressed: the host holds compressed data only in a compressed buffer.";
inline constexpr sentence no_link =
    " It is not compressed: it does not cross a link between two GPUs.";
inline constexpr sentence fast_link = " It is not compressed: NVLink is as quick as the codec.";
inline constexpr sentence other_path = " It is not compressed: this path has no slots to code in.";
inline constexpr sentence urgent = " It is not compressed: it is urgent.";
inline constexpr sentence no_kernels =
    " It is not compressed: kernels are ruled out, or cannot reach the memory.";
inline constexpr sentence no_memory =
    " It is not compressed: there is no staging or scratch memory to spare.";
inline constexpr sentence one_machine = " It is not compressed: the ranks share a machine.";
inline constexpr sentence left_to_mpi = " It is not compressed: MPI is given the pointer.";
}  // namespace declined

}  // namespace GPUFERRY_NAMESPACE::detail
