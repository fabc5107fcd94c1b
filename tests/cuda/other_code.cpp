#include <memory>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

const copy_case zero_to_one{{kind::device, 1}, {kind::device, 0}};

TEST_CASE("too many peers selects staging and says why", "[other code]") {
  NEED_MACHINE("pcie10");
  IN_FRESH_PROCESS();
  for (int peer = 1; peer <= 8; ++peer)
    CHECK(gf::enable_peer_access(gf::device{0}, gf::device{peer}));
  const gf::stream stream{gf::device{9}};
  const transfer attempt{{{kind::device, 0}, {kind::device, 9}}, 5001};
  attempt.run(stream, traffic::through_host(9, 0, 5001));
  CHECK(mentions(printed(attempt.explain(stream)), "peers"));
  CHECK_FALSE(sim()->peer_enabled(9, 0));
  CHECK(cudaPeekAtLastError() == cudaSuccess);
}

TEST_CASE("peer access that other code enabled first is used", "[other code]") {
  NEED(gpu_count() > 1 && peer_capable(0, 1) && !on_machine("broken_p2p"), "peer access");
  IN_FRESH_PROCESS();
  must(cudaSetDevice(0));
  must(cudaDeviceEnablePeerAccess(1, 0));
  transfer{zero_to_one, 5001}.run(gf::stream{gf::device{0}}, traffic::over(0, 1, 5001));
  CHECK(cudaPeekAtLastError() == cudaSuccess);
}

TEST_CASE("refresh notices that other code disabled peer access", "[other code]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  transfer{zero_to_one, 5001}.run(stream);
  for (const int device : {0, 1}) {
    const scoped_device current{device};
    must(cudaDeviceDisablePeerAccess(1 - device));
  }
  gf::topology::refresh();
  CHECK_FALSE(gf::topology::get().link(0, 1).enabled);
  transfer{zero_to_one, 5001}.run(stream, traffic::over(0, 1, 5001));
}

TEST_CASE("every path works again after a device reset and a refresh", "[other code]") {
  IN_FRESH_PROCESS();
  const auto use_every_path = [] {
    const gf::stream stream{gf::device{0}};
    for (const copy_case& what : every_path()) {
      CAPTURE(what);
      transfer{what, 5001}.run(stream);
    }
  };
  use_every_path();
  for (int device = 0; device <= second_gpu(); ++device) {
    must(cudaSetDevice(device));
    must(cudaDeviceReset());
    gf::topology::refresh();
    use_every_path();
  }
  gf::trim();
  if (gpu_count() > 1 && direct(0, 1)) {
    transfer{zero_to_one, 5001}.run(gf::stream{gf::device{0}}, traffic::over(0, 1, 5001));
  }
}

/// Copies into and out of memory of GPU 0 from each GPU, holding explain to the links crossed.
void check_foreign_memory(gf::device_span<byte> foreign) {
  for (int device = 0; device <= second_gpu(); ++device) {
    for (const int stream_device : {0, device}) {
      CAPTURE(device, stream_device);
      const gf::stream stream{gf::device{stream_device}};
      const bytes data = pattern(foreign.size(), static_cast<unsigned>(device + stream_device));
      region source{{kind::device, device}, data};
      region result{{kind::device, device}, bytes(data.size())};
      const auto check_copy = [&](const operand& dst, int to, const operand& src, int from) {
        const gf::path path =
            explain_and_reset_traffic([&] { return explain_operands(dst, src, stream); }).path;
        copy_operands(dst, src, stream);
        stream.synchronize();
        if (!simulated()) return;
        CHECK(traffic::observed() == (path == gf::path::host_staged
                                          ? traffic::through_host(from, to, data.size())
                                          : traffic::over(from, to, data.size())));
      };
      check_copy(foreign, 0, source.all(), device);
      check_copy(result.all(), device, foreign, 0);
      CHECK_BYTES(result.read(), data);
    }
  }
}

TEST_CASE("memory from another's pool is copied with its settings untouched", "[other code]") {
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  cudaMemPool_t pool = nullptr;
  must(cudaDeviceGetDefaultMemPool(&pool, 0));
  void* address = nullptr;
  must(cudaMallocFromPoolAsync(&address, 5001, pool, stream.get()));
  stream.synchronize();

  check_foreign_memory({static_cast<byte*>(address), 5001});
  const gf::device_buffer<byte> from_library(100, stream);

  std::uint64_t threshold = 1;
  must(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  CHECK(threshold == 0);
  if (gpu_count() > 1) {
    cudaMemLocation peer{};
    peer.type = cudaMemLocationTypeDevice;
    peer.id = 1;
    cudaMemAccessFlags access{};
    must(cudaMemPoolGetAccess(&access, pool, &peer));
    CHECK(access == cudaMemAccessFlagsProtNone);
  }
  must(cudaFreeAsync(address, stream.get()));
  stream.synchronize();
}

TEST_CASE("memory from the virtual memory API is copied with no new grant", "[other code]") {
  constexpr std::size_t size = 2 * mib;
  const scoped_device current{0};
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc owner{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle handle{};
  CUdeviceptr address{};
  must(DRIVER(cuMemCreate)(&handle, size, &properties, 0));
  must(DRIVER(cuMemAddressReserve)(&address, size, 0, 0, 0));
  must(DRIVER(cuMemMap)(address, size, 0, handle, 0));
  must(DRIVER(cuMemSetAccess)(address, size, &owner, 1));
  if (simulated()) sim()->reset_calls();

  check_foreign_memory({reinterpret_cast<byte*>(address) + 3, 5001});

  if (simulated()) CHECK(sim()->calls("cuMemSetAccess") == 0);
  must(DRIVER(cuMemUnmap)(address, size));
  must(DRIVER(cuMemRelease)(handle));
  must(DRIVER(cuMemAddressFree)(address, size));
}

}  // namespace
}  // namespace gpuferry_test
