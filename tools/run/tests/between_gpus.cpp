// Copies between GPUs, and peer access.
#include "plain_program.hpp"

namespace gpuferry_test {
namespace {

CUcontext enter_gpu(int device) {
  must(cudaSetDevice(device));
  return current_context();
}

/// Some bytes on GPU 0, which is left current, and room for them on another.
struct two_gpus {
  explicit two_gpus(std::size_t size, int other = 1)
      : data{pattern(size, 1)}, far{enter_gpu(other)}, dst{kind::device, bytes(size)} {}

  [[nodiscard]] CUresult copy_in_form(int form) const {
    if (form == 0) return CU(cuMemcpy)(dst.address(), src.address(), data.size());
    if (form == 1) return CU(cuMemcpyPeer)(dst.address(), far, src.address(), near, data.size());
    return CU(cuMemcpyPeerAsync)(dst.address(), far, src.address(), near, data.size(),
                                 stream.handle);
  }

  void check() const {
    must(cudaDeviceSynchronize());
    CHECK_BYTES(dst.read(), data);
  }

  bytes data;
  CUcontext far;
  plain_memory dst;
  CUcontext near = enter_gpu(0);
  plain_memory src{kind::device, data};
  driver_stream stream;
};

bool sees(CUdeviceptr address) {
  CUdeviceptr one = 0;
  CUdeviceptr among_others = 1;
  CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
  void* answer = &among_others;
  must(CU(cuPointerGetAttributes)(1, &wanted, &answer, address));
  CHECK((CU(cuPointerGetAttribute)(&one, wanted, address) == CUDA_SUCCESS) == (among_others != 0));
  return among_others != 0;
}

TEST_CASE("a program that forgot peer access gets it, and cannot see it", "[run]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  const two_gpus both{several_chunks};
  log_of([&] { must(both.copy_in_form(0)); });  // This one tests the link.
  must(cudaDeviceSynchronize());
  for (const int form : {0, 1, 2}) {
    sim()->reset_traffic();
    log_of([&] { must(both.copy_in_form(form)); });
    must(cudaDeviceSynchronize());
    CHECK((sim()->peer_bytes(0, 1) >= both.data.size()) ==
          (is_accelerated() && !on_machine("slow_peer6")));
    both.check();
  }
  CHECK_FALSE(sees(both.dst.address()));
  CHECK(CU(cuCtxDisablePeerAccess)(both.far) == CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  CHECK(CU(cuCtxEnablePeerAccess)(both.far, 0) == CUDA_SUCCESS);
  CHECK(sees(both.dst.address()));
  CHECK(CU(cuCtxEnablePeerAccess)(both.far, 0) == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  CHECK(CU(cuCtxDisablePeerAccess)(both.far) == CUDA_SUCCESS);
  CHECK_FALSE(sim()->peer_enabled(0, 1));
  CHECK(CU(cuCtxDisablePeerAccess)(both.far) == CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  for (int unused = 2; unused < gpu_count(); ++unused) CHECK_FALSE(sim()->ever_had_context(unused));
}

TEST_CASE("every pair of GPUs gets its bytes in every form", "[run]") {
  NEED_GPUS(2);
  for (int other = 1; other < gpu_count(); other += 3) {
    for (const int form : {0, 1, 2}) {
      CAPTURE(other, form);
      const two_gpus both{9 * mib, other};
      log_of([&] { must(both.copy_in_form(form)); });
      both.check();
    }
  }
}

TEST_CASE("a copy between GPUs on the legacy stream is still a barrier on both", "[run]") {
  NEED_GPUS(2);
  const two_gpus both{several_chunks};
  log_of([&] { must(both.copy_in_form(0)); });
  both.check();
  enter_gpu(1);
  gate stalled{cudaStreamLegacy};
  must(cudaMemsetAsync(both.dst.data(), 0, both.data.size(), cudaStreamLegacy));
  enter_gpu(0);
  stalled.open_soon();
  log_of([&] { must(both.copy_in_form(0)); });
  enter_gpu(1);
  CHECK_BYTES(both.dst.read(), both.data);
}

TEST_CASE("over a broken link that the program has enabled, copies of any size arrive", "[run]") {
  NEED_MACHINE("broken_p2p");
  NEED(is_accelerated(), "gpuferry-run, without which they are lost");
  IN_FRESH_PROCESS();
  const CUcontext far = enter_gpu(1);
  enter_gpu(0);
  must(CU(cuCtxEnablePeerAccess)(far, 0));
  for (const std::size_t size : {std::size_t{8}, several_chunks}) {
    for (const int form : {0, 1, 2}) {
      const two_gpus both{size};
      log_of([&] { must(both.copy_in_form(form)); });
      both.check();
    }
  }
  CHECK(sim()->peer_enabled(0, 1));

  const scoped_behaviour own_queues{behaviour::shared_queue, false};
  const two_gpus both{8};
  gate stalled{both.stream.handle};
  log_of([&] { must(both.copy_in_form(0)); });
  stalled.open();
  both.check();
}

TEST_CASE("the library's peers make room for the program's", "[run]") {
  NEED_MACHINE("pcie10");
  IN_FRESH_PROCESS();
  for (int other = 1; other <= 8; ++other) {
    const two_gpus both{mib, other};
    log_of([&] { must(both.copy_in_form(0)); });
  }
  const CUcontext last = enter_gpu(9);
  enter_gpu(0);
  CHECK(CU(cuCtxEnablePeerAccess)(last, 0) == CUDA_SUCCESS);
  const two_gpus both{mib};
  log_of([&] { must(both.copy_in_form(2)); });
  both.check();
}

}  // namespace
}  // namespace gpuferry_test
