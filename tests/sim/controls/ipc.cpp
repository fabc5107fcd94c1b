#include <sys/resource.h>

#include <csignal>

#include "sim/conformance/copy_kernels.hpp"
#include "sim/conformance/plain_ipc.hpp"
#include "sim/controls/simulated.hpp"

namespace conformance {
namespace {

/// Exports a block of ones on a GPU, and keeps it until the importer has ended.
auto lends_block_on(int device) {
  return [device](channel importer) {
    const scoped_device current{device};
    const device_block memory{ipc_block, device};
    set_bytes(memory, ipc_block, 1);
    importer.send(memory_handle(memory));
    importer.await_end();
  };
}

void check_aborted(const std::optional<gpuferry_test::process_result>& result, const char* cause) {
  if (!result) return;
  INFO(result->errors);
  CHECK(result->status == 128 + SIGABRT);
  CHECK(result->errors.find(cause) != std::string::npos);
}

std::size_t peak_resident_bytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) << 10;
}

}  // namespace

TEST_CASE("a handle names a whole live block of another process") {
  ON_MACHINE("nvlink2");
  unsigned char* opened = nullptr;
  together(
      [&](channel exporter) {
        const auto freed = exporter.receive<cudaIpcMemHandle_t>();
        const auto interior = exporter.receive<cudaIpcMemHandle_t>();
        CHECK(open_handle(&opened, freed) == cudaErrorInvalidResourceHandle);
        CHECK(open_handle(&opened, {}) == cudaErrorInvalidValue);
        CHECK(cudaIpcOpenMemHandle(reinterpret_cast<void**>(&opened), interior, 0) ==
              cudaErrorInvalidValue);
        sim.fail({.call = "cudaIpcOpenMemHandle"});
        CHECK(open_handle(&opened, interior) == cudaErrorUnknown);
        CHECK(sim.live().imports == 0);

        mapping memory{interior};
        CHECK(address(memory) != exporter.receive<CUdeviceptr>());
        CHECK(sim.live() == gpuferry_sim::resources{.imports = 1});
        CUdeviceptr base = 0;
        std::size_t size = 0;
        must(DRIVER(cuMemGetAddressRange)(&base, &size, address(memory + page)));
        CHECK(base == address(memory));
        CHECK(size == ipc_block);
        cudaIpcMemHandle_t again{};
        CHECK(cudaIpcGetMemHandle(&again, memory) == cudaErrorInvalidValue);
        CHECK(cudaFree(memory) == cudaErrorInvalidValue);
        CHECK(cudaIpcCloseMemHandle(memory + page) == cudaErrorInvalidValue);

        exporter.meet();
        exporter.await_end();
        CHECK(holds(memory, page, 1));
        {
          const stream unrelated;
          CHECK(stall{unrelated}.holds_up([&] { memory.reset(); }));
        }
        CHECK(open_handle(&opened, interior) == cudaErrorInvalidResourceHandle);
      },
      [&](channel importer) {
        importer.send(memory_handle(device_block{ipc_block}));
        unsigned char* kept = nullptr;
        must(cudaMalloc(reinterpret_cast<void**>(&kept), ipc_block));
        set_bytes(kept, page, 1);
        importer.send(memory_handle(kept + page));
        importer.send(address(kept));
        CHECK(open_handle(&opened, memory_handle(kept)) == cudaErrorDeviceUninitialized);
        importer.meet();
      });
}

TEST_CASE("a sparse block stays cheap when it is shared") {
  ON_MACHINE("nvlink2");
  constexpr std::size_t size = 2560 * mebibyte, far = size - 64 * mebibyte;
  together(
      [](channel importer) {
        owner<unsigned char*, cudaFree> memory;
        must(cudaMalloc(reinterpret_cast<void**>(memory.out()), size));
        set_bytes(memory + far, page, 3);
        importer.send(memory_handle(memory));
        importer.await_end();
      },
      [](channel exporter) { CHECK(holds(mapping{exporter} + far, page, 3)); });
  CHECK(peak_resident_bytes() < size / 2);
}

TEST_CASE("a mapping on another GPU crosses the link, and serves only its own context") {
  ON_MACHINE("nvlink2");
  together(lends_block_on(1), [&](channel exporter) {
    const copy_kernels kernels;
    const device_block near{page, 0}, far{page, 1};
    const pinned_block host{page};
    const stream lane, foreign{1};
    mapping memory{exporter};
    CHECK(sim.peer_enabled(0, 1));
    for (const bool opener : {false, true}) {
      const fixed_behaviour fixed{gpuferry_sim::behaviour::import_reports_opener, opener};
      cudaPointerAttributes attributes{};
      must(cudaPointerGetAttributes(&attributes, memory));
      CHECK(attributes.device == (opener ? 0 : 1));
    }

    sim.reset_traffic();
    must(copy(near, memory, page, lane));
    must(copy(host, memory, page, lane));
    must(kernels.copy(memory + page, near, page, lane));
    must(cudaMemsetAsync(memory, 2, page, lane));
    must(copy(memory + page, memory, page, lane));
    must(cudaStreamSynchronize(lane));
    CHECK(sim.peer_bytes(1, 0) == 3 * page);
    CHECK(sim.peer_bytes(0, 1) == 3 * page);
    CHECK(sim.device_to_host_bytes(0) == page);
    CHECK(sim.local_bytes(0) == 0);
    CHECK(holds(near, page, 1));
    CHECK(holds(memory, 2 * page, 2));

    CHECK(copy(far, memory, page, foreign) == cudaErrorInvalidValue);
    CHECK(cudaMemsetAsync(memory, 0, page, foreign) == cudaErrorInvalidValue);
    memory.reset();
    CHECK_FALSE(sim.peer_enabled(0, 1));
  });
}

TEST_CASE("a mapping needs a capable pair with room for a peer") {
  ON_MACHINE("pcie10");
  unsigned char* opened = nullptr;
  together(lends_block_on(9), [&](channel exporter) {
    const auto handle = exporter.receive<cudaIpcMemHandle_t>();
    for (int peer = 1; peer <= 8; ++peer) must(cudaDeviceEnablePeerAccess(peer, 0));
    CHECK(open_handle(&opened, handle) == cudaErrorTooManyPeers);
    must(cudaDeviceDisablePeerAccess(8));
    const mapping memory{handle};
    CHECK(cudaDeviceEnablePeerAccess(8, 0) == cudaErrorTooManyPeers);
  });
  together({"incapable", {"GPUFERRY_SIM=no_p2p"}}, lends_block_on(1), [&](channel exporter) {
    CHECK(open_handle(&opened, exporter.receive<cudaIpcMemHandle_t>()) ==
          cudaErrorPeerAccessUnsupported);
  });
}

TEST_CASE("a broken link loses the same traffic whichever GPUs a process sees") {
  ON_MACHINE("broken_p2p");
  const auto uuid_of = [](int device) {
    std::array<char, sizeof(CUuuid)> uuid{};
    must(DRIVER(cuDeviceGetUuid)(reinterpret_cast<CUuuid*>(uuid.data()), device));
    return uuid;
  };
  for (const std::string visible : {"1", "1,0"}) {
    together(
        {visible, {"CUDA_VISIBLE_DEVICES=" + visible}},
        [&](channel importer) {
          const device_block memory{ipc_block};
          set_bytes(memory, ipc_block, 1);
          importer.send(uuid_of(1));
          importer.send(memory_handle(memory));
          importer.await_end();
          CHECK(holds(memory, page, 2));
        },
        [&](channel exporter) {
          CHECK(gpu_count() == (visible == "1" ? 1 : 2));
          CHECK(uuid_of(0) == exporter.receive<decltype(uuid_of(0))>());
          const mapping memory{exporter};
          const device_block near{page};
          must(copy(near, memory, page, nullptr));
          set_bytes(memory, page, 2);
          CHECK(holds(near, page, 0));
          CHECK(sim.peer_bytes(1, 0) == page);
        });
  }
}

TEST_CASE("what IPC leaves undefined aborts, but the end of an importer does not") {
  ON_MACHINE("nvlink2");
  using gpuferry_test::run_with;
  check_aborted(run_with(
                    {"frees early"},
                    [](channel exporter) {
                      const mapping memory{exporter};
                      exporter.meet();
                      exporter.await_end();
                    },
                    [](channel importer) {
                      const device_block memory{ipc_block};
                      importer.send(memory_handle(memory));
                      importer.meet();
                    }),
                "freed while another process had it open");

  check_aborted(run_with({"closes early"}, lends_block_on(0),
                         [](channel exporter) {
                           mapping memory{exporter};
                           const stream lane;
                           stall held{lane};
                           must(cudaMemsetAsync(memory, 0, page, lane));
                           held.holds_up([&] { memory.reset(); });
                         }),
                "closed");

  check_aborted(run_with(
                    {"outlives its event"},
                    [](channel importer) {
                      exported_event mark{importer};
                      importer.meet();
                      mark.reset();
                      importer.meet();
                    },
                    [](channel exporter) {
                      const imported_event mark{exporter};
                      exporter.meet();
                      exporter.meet();
                      cudaEventQuery(mark);
                    }),
                "after its exporter destroyed it");

  const auto killed = run_with({"killed"}, lends_block_on(0), [](channel exporter) {
    const mapping memory{exporter};
    std::raise(SIGKILL);
  });
  if (killed) CHECK(killed->status == 128 + SIGKILL);
}

}  // namespace conformance
