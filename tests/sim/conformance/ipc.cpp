#include <cstring>

#include "sim/conformance/copy_kernels.hpp"
#include "sim/conformance/plain_ipc.hpp"

namespace conformance {

TEST_CASE_METHOD(on_gpu_0, "exported memory is shared both ways, and opening is counted") {
  together(
      [](channel importer) {
        const device_block memory{ipc_block};
        set_bytes(memory, ipc_block, 1);
        importer.send(memory_handle(memory));
        importer.send(memory_handle(memory));
        importer.meet();
        CHECK(holds(memory, page, 2));
        CHECK(holds(memory + page, page, 2));
        CHECK(holds(memory + 2 * page, ipc_block - 2 * page, 1));
      },
      [](channel exporter) {
        {
          mapping first{exporter};
          const mapping second{exporter};
          CHECK(first.get() == second.get());
          first.reset();
          CHECK(holds(second, ipc_block, 1));
          CHECK(gpuferry_test::memory_type(second + 5) == cudaMemoryTypeDevice);
          const copy_kernels kernels;
          set_bytes(second, page, 2);
          must(kernels.copy(second + page, second, page, nullptr));
          must(cudaDeviceSynchronize());
        }
        exporter.meet();
      });
}

TEST_CASE_METHOD(on_gpu_0, "new memory has a new handle") {
  const auto handle_of_new_block = [] { return memory_handle(device_block{ipc_block}); };
  const cudaIpcMemHandle_t first = handle_of_new_block(), second = handle_of_new_block();
  CHECK(std::memcmp(&first, &second, sizeof first) != 0);
}

TEST_CASE_METHOD(on_gpu_0, "only plain device memory and interprocess events are exported") {
  cudaIpcMemHandle_t handle{};
  owner<void*, cudaFree> managed, pooled;
  must(cudaMallocManaged(managed.out(), ipc_block, cudaMemAttachGlobal));
  must(cudaMallocAsync(pooled.out(), ipc_block, nullptr));
  must(cudaDeviceSynchronize());
  CHECK(cudaIpcGetMemHandle(&handle, managed) != cudaSuccess);
  CHECK(cudaIpcGetMemHandle(&handle, pooled) != cudaSuccess);
  CHECK(cudaIpcGetMemHandle(&handle, pinned_block{ipc_block}) != cudaSuccess);
  CHECK(cudaIpcGetMemHandle(&handle, bytes(page).data()) != cudaSuccess);

  cudaEvent_t timed = nullptr;
  cudaIpcEventHandle_t event_handle{};
  CHECK(cudaEventCreateWithFlags(&timed, cudaEventInterprocess) != cudaSuccess);
  CHECK(cudaIpcGetEventHandle(&event_handle, event{0, cudaEventDisableTiming}) != cudaSuccess);
}

TEST_CASE_METHOD(on_gpu_0, "a wait binds to the record that was newest in any process") {
  together(
      [](channel importer) {
        const device_block memory{ipc_block};
        const stream lane;
        const pinned_block ones{page, 1};
        importer.send(memory_handle(memory));
        const exported_event mark{importer};
        importer.meet();

        stall first{lane};
        must(copy(memory, ones, page, lane));
        must(cudaEventRecord(mark, lane));
        stall second{lane};
        importer.meet();
        importer.meet();  // The importer has queued its wait.
        must(cudaEventRecord(mark, lane));
        first.open();
        importer.meet();
        second.open();
        importer.meet();
        must(cudaStreamSynchronize(lane));
      },
      [](channel exporter) {
        {
          const mapping memory{exporter};
          const imported_event mark{exporter};
          const pinned_block seen{page};
          const stream lane;
          CHECK(cudaEventQuery(mark) == cudaSuccess);
          exporter.meet();

          exporter.meet();
          CHECK(cudaEventQuery(mark) == cudaErrorNotReady);
          must(cudaStreamWaitEvent(lane, mark, 0));
          must(copy(seen, memory, page, lane));
          CHECK(cudaStreamQuery(lane) == cudaErrorNotReady);
          exporter.meet();
          CHECK(eventually([&] { return cudaStreamQuery(lane) == cudaSuccess; }));
          CHECK(holds(seen, page, 1));
          CHECK(cudaEventQuery(mark) == cudaErrorNotReady);
          exporter.meet();
          must(cudaEventSynchronize(mark));
          CHECK(cudaEventQuery(mark) == cudaSuccess);
        }
        exporter.meet();
      });
}

TEST_CASE_METHOD(on_gpu_0, "an importer records too, and its work runs while it calls nothing") {
  constexpr unsigned char rounds = 20;
  together(
      [](channel importer) {
        const device_block memory{ipc_block};
        importer.send(memory_handle(memory));
        const exported_event mark{importer};
        for (unsigned char round = 1; round <= rounds; ++round) {
          importer.meet();
          must(cudaEventSynchronize(mark));
          CHECK(holds(memory, page, round));
          importer.meet();
        }
        importer.meet();
      },
      [](channel exporter) {
        {
          const mapping memory{exporter};
          const imported_event mark{exporter};
          const stream lane;
          for (unsigned char value = 1; value <= rounds; ++value) {
            must(cudaMemsetAsync(memory, value, page, lane));
            must(cudaEventRecord(mark, lane));
            exporter.meet();
            exporter.meet();
          }
        }
        exporter.meet();
      });
}

}  // namespace conformance
