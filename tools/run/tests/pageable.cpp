// Pageable copies.
#include <sys/wait.h>

#include <thread>

#include "plain_program.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("every form of a large pageable copy is over for the host when it returns", "[run]") {
  NEED_STAGING();
  start_on_gpu_0();
  const driver_stream stream;
  const int form = GENERATE(range(0, 6));
  CAPTURE(form);
  const bytes data = pattern(several_chunks, 1);
  const std::size_t size = data.size();
  const plain_memory gpu{kind::device, bytes(size)};
  const CUdeviceptr on_gpu = gpu.address();
  bytes source = data;
  bytes found(size);
  const auto call = [&](bool up) {
    const CUdeviceptr dst = up ? on_gpu : at(found.data());
    const CUdeviceptr src = up ? at(source.data()) : on_gpu;
    switch (form) {
      case 0:
        return CU(cuMemcpy)(dst, src, size);
      case 1:
        return CU_PER_THREAD(cuMemcpy)(dst, src, size);
      case 2:
        return CU(cuMemcpyAsync)(dst, src, size, stream.handle);
      case 3:
        return CU_PER_THREAD(cuMemcpyAsync)(dst, src, size, nullptr);
      case 4:
        return up ? CU(cuMemcpyHtoD)(dst, source.data(), size)
                  : CU(cuMemcpyDtoH)(found.data(), src, size);
      default:
        return up ? CU(cuMemcpyHtoDAsync)(dst, source.data(), size, nullptr)
                  : CU(cuMemcpyDtoHAsync)(found.data(), src, size, nullptr);
    }
  };
  CHECK_TAKEN(call(true));
  std::ranges::fill(source, byte{0});
  CHECK_TAKEN(call(false));
  CHECK_BYTES(found, data);
}

TEST_CASE("small copies, and those of pinned and managed memory, go to the driver", "[run]") {
  start_on_gpu_0();
  const bytes data = pattern(several_chunks, 1);
  const plain_memory gpu{kind::device, data};
  const plain_memory other{GENERATE(kind::pinned, kind::managed, kind::device), bytes(data.size())};
  CHECK_LEFT(CU(cuMemcpy)(other.address(), gpu.address(), data.size()));
  CHECK_BYTES(other.read(), data);
  CHECK_LEFT(CU(cuMemcpyHtoD)(gpu.address(), data.data(), mib));
}

TEST_CASE("a pageable copy follows its own stream, and no other", "[run]") {
  NEED_STAGING();
  const scoped_behaviour own_queues{behaviour::shared_queue, false};
  start_on_gpu_0();
  const bytes data = pattern(several_chunks, 1);
  const plain_memory first{kind::device, data};
  const plain_memory second{kind::device, bytes(data.size())};
  const driver_stream blocking{CU_STREAM_DEFAULT};
  bytes found(data.size());
  CHECK_TAKEN(CU(cuMemcpyDtoH)(found.data(), second.address(), found.size()));

  gate stalled{blocking.handle};
  must(CU(cuMemcpyAsync)(second.address(), first.address(), data.size(), blocking.handle));
  CHECK_TAKEN(CU_PER_THREAD(cuMemcpyDtoH)(found.data(), first.address(), found.size()));
  std::ranges::fill(found, byte{0});
  stalled.open_soon();
  CHECK_TAKEN(CU(cuMemcpyDtoH)(found.data(), second.address(), found.size()));
  CHECK_BYTES(found, data);
}

TEST_CASE("an upload for which the driver may or may not wait is the driver's", "[run]") {
  start_on_gpu_0();
  const bytes data = pattern(several_chunks, 1);
  const plain_memory gpu{kind::device, bytes(data.size())};
  const driver_stream blocking{CU_STREAM_DEFAULT};
  const CUstream ahead = GENERATE(true, false) ? blocking.handle : CU_STREAM_LEGACY;
  gate stalled{ahead};
  const std::jthread opener{[&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{300});
    stalled.open_soon();
  }};
  CHECK_LEFT(CU(cuMemcpyHtoDAsync)(gpu.address(), data.data(), data.size(), blocking.handle));
  CHECK_BYTES(gpu.read(), data);
}

TEST_CASE("a bad copy gets the driver's error, and a good one still works", "[run]") {
  start_on_gpu_0();
  const bytes data = pattern(several_chunks, 1);
  const plain_memory gpu{kind::device, bytes(data.size() - 1)};
  CHECK(CU(cuMemcpyHtoD)(gpu.address(), data.data(), 2 * data.size()) == CUDA_ERROR_INVALID_VALUE);
  CHECK(CU(cuMemcpyHtoD)(gpu.address(), nullptr, data.size() - 1) == CUDA_ERROR_INVALID_VALUE);
  CHECK(CU(cuMemcpyDtoD)(gpu.address(), at(data.data()), data.size() - 1) ==
        DRIVER(cuMemcpyDtoD)(gpu.address(), at(data.data()), 1));
  std::jthread{[&] {
    CHECK(CU(cuMemcpyHtoD)(gpu.address(), data.data(), data.size() - 1) ==
          CUDA_ERROR_INVALID_CONTEXT);
  }}.join();
  must(CU(cuMemcpyHtoD)(gpu.address(), data.data(), data.size() - 1));
  CHECK_BYTES(gpu.read(), std::span{data}.first(data.size() - 1));
}

TEST_CASE("a captured copy is the driver's, and another stream's capture is not spoilt", "[run]") {
  NEED_STAGING();
  start_on_gpu_0();
  const unsigned flags = GENERATE(CU_STREAM_NON_BLOCKING, CU_STREAM_DEFAULT);
  const driver_stream captured{flags};
  const driver_stream beside{flags};
  bytes data(several_chunks);
  const plain_memory gpu{kind::device, data};
  must(cudaStreamBeginCapture(captured.handle, cudaStreamCaptureModeGlobal));
  CHECK_LEFT(CU(cuMemcpyHtoDAsync)(gpu.address(), data.data(), data.size(), captured.handle));
  CHECK_TAKEN(CU(cuMemcpyDtoHAsync)(data.data(), gpu.address(), data.size(), beside.handle));
  log_of(
      [&] { must(CU(cuMemcpyHtoDAsync)(gpu.address(), data.data(), data.size(), beside.handle)); });
  cudaGraph_t graph = nullptr;
  must(cudaStreamEndCapture(captured.handle, &graph));
  cudaGraphExec_t executable = nullptr;
  must(cudaGraphInstantiate(&executable, graph, 0));
  beside.synchronize();
  std::ranges::copy(pattern(data.size(), 2), data.begin());
  must(cudaGraphLaunch(executable, captured.handle));
  captured.synchronize();
  CHECK_BYTES(gpu.read(), data);
  must(cudaGraphExecDestroy(executable));
  must(cudaGraphDestroy(graph));
}

TEST_CASE("threads copy at once, and a forked child gets the driver's refusal", "[run]") {
  start_on_gpu_0();
  std::array<bool, 3> intact{};
  log_of([&] {
    std::vector<std::jthread> threads;
    threads.reserve(intact.size());
    for (bool& own : intact) {
      threads.emplace_back([&own, seed = threads.size()] {
        must(cudaSetDevice(0));
        const bytes data = pattern(several_chunks, seed);
        const plain_memory gpu{kind::device, bytes(data.size())};
        bytes found(data.size());
        must(CU(cuMemcpyHtoD)(gpu.address(), data.data(), data.size()));
        must(CU(cuMemcpyDtoH)(found.data(), gpu.address(), data.size()));
        own = found == data;
      });
    }
  });
  CHECK(intact == std::array{true, true, true});

  bytes data(several_chunks);
  const plain_memory gpu{kind::device, data};
  auto* const download = CU(cuMemcpyDtoH);
  const pid_t child = fork();
  if (child == 0) _exit(download(data.data(), gpu.address(), data.size()));
  CHECK(wait_for_child(child) == CUDA_ERROR_NOT_INITIALIZED);
}

TEST_CASE("with no memory to pin, or any call of the library's failing, the bytes arrive",
          "[run]") {
  NEED_MACHINE("single");
  IN_FRESH_PROCESS();
  must(cudaSetDevice(0));
  const bytes data = pattern(several_chunks, 1);
  const plain_memory gpu{kind::device, data};
  sim()->limit_pinned_memory(0);
  start_on_gpu_0();
  bytes found(data.size());
  CHECK_LEFT(CU(cuMemcpyDtoH)(found.data(), gpu.address(), found.size()));
  CHECK_BYTES(found, data);
  sim()->limit_pinned_memory(gpuferry_sim::unlimited);

  auto* const download = CU(cuMemcpyDtoH);
  for (std::uint64_t nth = 1; nth == 1 || (!sim()->failed_call().empty() && nth < 60); ++nth) {
    std::ranges::fill(found, byte{0});
    sim()->fail({.nth = nth});
    CUresult result = CUDA_SUCCESS;
    log_of([&] { result = download(found.data(), gpu.address(), found.size()); });
    sim()->clear_failure();
    CAPTURE(nth, sim()->failed_call());
    CHECK((result == CUDA_SUCCESS ? found == data : sim()->failed_call() == "cuMemcpyDtoH"));
  }
}

TEST_CASE("no context is made or kept alive, and the program's own go to the driver", "[run]") {
  IN_FRESH_PROCESS();
  must(CU(cuInit)(0));
  const bytes data(32 * mib);
  const auto copy_enough = [&] {
    CUdeviceptr gpu = 0;
    must(CU(cuMemAlloc)(&gpu, data.size()));
    bool taken = false;
    for (int turn = 0; turn < 5; ++turn)
      taken = is_taken([&] { return CU(cuMemcpyHtoD)(gpu, data.data(), data.size()); });
    must(CU(cuCtxSynchronize)());
    return taken;
  };
  CUcontext context = nullptr;
  must(looked_up<CUresult(CUcontext*, CUexecAffinityParam*, int, unsigned, CUdevice)>(
      "cuCtxCreate")(&context, nullptr, 0, 0, 0));
  CHECK_FALSE(copy_enough());
  CHECK_FALSE(has_context(0));
  must(CU(cuCtxDestroy)(context));

  NEED_STAGING();
  for (int life = 0; life < 2; ++life) {
    must(CU(cuDevicePrimaryCtxRetain)(&context, 0));
    must(CU(cuCtxSetCurrent)(context));
    CHECK(copy_enough() == is_accelerated());
    must(CU(cuDevicePrimaryCtxRelease)(0));
    CHECK_FALSE(has_context(0));
  }
}

}  // namespace
}  // namespace gpuferry_test
