#include <numeric>

#include "sim/conformance/copy_kernels.hpp"

namespace conformance {

TEST_CASE_METHOD(on_gpu_0, "a module has the kernels of its PTX, if the driver knows the version") {
  const copy_kernels kernels;
  CUfunction function = nullptr;
  CHECK(kernels.find(&function, "absent") == CUDA_ERROR_NOT_FOUND);
  CUmodule code = nullptr;
  CHECK(DRIVER(cuModuleLoadData)(&code, ".version 99.0\n.target sm_50\n.address_size 64\n") ==
        CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
}

TEST_CASE_METHOD(on_gpu_0, "loading and first launching a kernel waits for other streams") {
  const device_block a{page}, b{page};
  const stream stalled, lane;
  std::optional<copy_kernels> kernels;
  stall gate{stalled};
  CHECK(gate.holds_up([&] { must(kernels.emplace().copy(a, b, page, lane)); }));
  must(cudaStreamSynchronize(lane));
}

TEST_CASE_METHOD(on_gpu_0, "a kernel takes its parameter at the call, and its table when it runs") {
  const copy_kernels kernels;
  const pinned_block src{page, 7}, table{sizeof(kernel::tile)};
  const device_block middle{page}, dst{page};
  const stream lane;
  graph captured;
  must(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));
  must(kernels.copy(middle, src, page, lane));
  must(kernels.copy_table(table, 1, lane));
  must(cudaStreamEndCapture(lane, captured.out()));
  const executable replay{captured};

  bytes expected(page);
  for (const std::size_t offset : {std::size_t{1}, std::size_t{2048}}) {
    *reinterpret_cast<kernel::tile*>(table.get()) =
        kernel::tile::of(address(dst + offset), address(middle), 1000);
    must(cudaGraphLaunch(replay, lane));
    must(cudaStreamSynchronize(lane));
    std::fill_n(expected.data() + offset, 1000, 7);
    CHECK(download(dst, page) == expected);
  }
}

TEST_CASE_METHOD(on_gpu_0, "a kernel uses pool memory whose free is already queued") {
  const copy_kernels kernels;
  const pinned_block src{page}, dst{page / 2};
  std::iota(src.get(), src + page, static_cast<unsigned char>(0));
  const stream lane;
  void* middle = nullptr;
  must(cudaMallocAsync(&middle, page, lane));
  must(kernels.copy(middle, src, page, lane));
  must(kernels.copy_box(
      {address(dst), address(middle), 0, page / 2, 1, 1, 1, 1, 0, {{page / 2, 1, 2}}}, lane));
  must(cudaFreeAsync(middle, lane));
  must(cudaStreamSynchronize(lane));
  bytes every_other;
  for (std::size_t index = 0; index < page; index += 2) every_other.push_back(src.get()[index]);
  CHECK(download(dst, page / 2) == every_other);
}

}  // namespace conformance
