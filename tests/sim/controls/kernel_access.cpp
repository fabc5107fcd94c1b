#include "sim/conformance/copy_kernels.hpp"
#include "sim/controls/simulated.hpp"

namespace conformance {

TEST_CASE("a kernel's bad access gives a sticky error") {
  ON_MACHINE("nvlink2");
  for (const int device : {1, 0}) {  // Clears the fault of the section before.
    must(cudaSetDevice(device));
    must(cudaDeviceReset());
  }
  const copy_kernels kernels;
  const device_block own{page, 0}, peer{page, 1};
  const stream lane, foreign{1};
  CHECK(kernels.copy(own, own + 16, 16, foreign) == CUDA_ERROR_INVALID_HANDLE);

  bytes pageable(page);
  cudaError_t expected = cudaErrorIllegalAddress;
  SECTION("pageable memory") { must(kernels.copy(own, pageable.data(), page, lane)); }
  SECTION("a peer without access") { must(kernels.copy(peer, own, page, lane)); }
  SECTION("past the end") { must(kernels.copy(own, own + page - 16, 32, lane)); }
  SECTION("a peer's pool without a grant") {
    must(cudaDeviceEnablePeerAccess(1, 0));
    void* pooled = nullptr;
    must(cudaMallocAsync(&pooled, page, foreign));
    must(cudaStreamSynchronize(foreign));
    must(kernels.copy(pooled, own, page, lane));
  }
  SECTION("a misaligned word") {
    must(kernels.copy_table(own + 8, 1, lane));
    expected = cudaErrorMisalignedAddress;
  }
  CHECK(cudaStreamSynchronize(lane) == expected);
  CHECK(copy(own, own + 16, 16, lane) == expected);
}

TEST_CASE("a kernel's traffic is counted and timed") {
  ON_MACHINE("nvlink2");
  constexpr std::size_t size = 4 * mebibyte, step = kernel::tile::max_bytes, count = size / step;
  const copy_kernels kernels;
  const pinned_block src{size, 7}, table{count * sizeof(kernel::tile)};
  const device_block dst{size};
  const stream lane;
  const event before, after;
  for (std::size_t nth = 0; nth < count; ++nth) {
    reinterpret_cast<kernel::tile*>(table.get())[nth] =
        kernel::tile::of(address(dst + nth * step), address(src + nth * step), step);
  }
  must(cudaEventRecord(before, lane));
  must(kernels.copy_table(table, count, lane));
  must(cudaEventRecord(after, lane));
  must(kernels.copy(dst, dst + page, page, lane));
  must(cudaStreamSynchronize(lane));
  CHECK(sim.host_to_device_bytes(0) == size + count * sizeof(kernel::tile));
  CHECK(sim.local_bytes(0) == page);
  float milliseconds = 0;
  must(cudaEventElapsedTime(&milliseconds, before, after));
  CHECK((milliseconds > 0.16F && milliseconds < 0.18F));  // 4 MiB at a modelled 24 GiB/s.
  CHECK(holds(dst, size, 7));
}

TEST_CASE("a broken link loses a kernel's stores and loads") {
  ON_MACHINE("nvlink2");
  using gpuferry_sim::link_fault;
  const copy_kernels kernels;
  must(cudaDeviceEnablePeerAccess(1, 0));
  const pinned_block ones{page, 1};
  const stream lane;
  const auto arriving = [&](int from, int to, link_fault how, bool by_kernel = true) {
    sim.break_link(from, to, how);
    const device_block src{page, from}, dst{page, to};
    must(copy(src, ones, page, lane));
    by_kernel ? must(kernels.copy(dst, src, page, lane)) : must(copy(dst, src, page, lane));
    must(cudaStreamSynchronize(lane));
    const bytes seen = download(dst, page);
    return static_cast<std::size_t>(std::count(seen.begin(), seen.end(), 1));
  };
  for (const auto& [from, to] : {std::pair{0, 1}, std::pair{1, 0}}) {
    CHECK(arriving(from, to, link_fault::none) == page);
    CHECK(sim.peer_bytes(from, to) == page);
    CHECK(arriving(from, to, link_fault::all_writes) == 0);
    CHECK(arriving(from, to, link_fault::tail) == page - 64);
    CHECK(arriving(from, to, link_fault::kernel_accesses) == 0);
    CHECK(arriving(from, to, link_fault::kernel_accesses, false) == page);
  }
}

}  // namespace conformance
