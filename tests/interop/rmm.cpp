#include <cuda/memory_resource>
#include <memory>
#include <optional>
#include <rmm/cuda_stream.hpp>
#include <rmm/cuda_stream_view.hpp>
#include <rmm/device_uvector.hpp>
#include <rmm/mr/cuda_memory_resource.hpp>
#include <rmm/mr/managed_memory_resource.hpp>
#include <rmm/mr/per_device_resource.hpp>
#include <rmm/mr/pool_memory_resource.hpp>
#include <rmm/mr/statistics_resource_adaptor.hpp>
#include <rmm/resource_ref.hpp>
#include <rmm/version_config.hpp>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using uvector = rmm::device_uvector<byte>;
using any_resource = cuda::mr::any_resource<cuda::mr::device_accessible>;

// From 26.06, RMM's resources are shared handles that own their upstream and have no common base.
#if RMM_VERSION_MAJOR * 100 + RMM_VERSION_MINOR >= 2606
using pool = rmm::mr::pool_memory_resource;
using statistics = rmm::mr::statistics_resource_adaptor;
using base_of_statistics = statistics;
using stream_view = cuda::stream_ref;
#define RMM_HAS_SHARED_RESOURCES
#else
using pool = rmm::mr::pool_memory_resource<rmm::mr::cuda_memory_resource>;
using statistics = rmm::mr::statistics_resource_adaptor<rmm::mr::device_memory_resource>;
using base_of_statistics = rmm::mr::device_memory_resource;
using stream_view = rmm::cuda_stream_view;
#endif

constexpr std::size_t size = 4096;

static_assert(std::ranges::contiguous_range<uvector>, "it passes for a range on the host");
static_assert(std::is_same_v<decltype(gf::as_bytes(std::declval<uvector&>())),
                             gf::device_span<const std::byte>>);
static_assert(std::is_convertible_v<const rmm::cuda_stream&, gf::stream_ref>);
static_assert(gf::detail::resource_reference<rmm::device_async_resource_ref>);
static_assert(gf::detail::resource_reference<cuda::mr::resource_ref<cuda::mr::device_accessible>>);
static_assert(!gf::detail::resource_reference<any_resource>,
              "it owns its resource, so a copy would be another");

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static_assert(std::is_convertible_v<rmm::cuda_stream_view, gf::stream_ref>);
#pragma GCC diagnostic pop

/// A CCCL resource that calls this program's CUDA runtime, and so works on the simulator.
struct own_upstream {
  std::size_t* live_bytes;

  [[nodiscard]] void* allocate_sync(std::size_t count, std::size_t /*alignment*/) const {
    void* block = nullptr;
    must(cudaMalloc(&block, count));
    *live_bytes += count;
    return block;
  }
  void deallocate_sync(void* block, std::size_t count, std::size_t /*alignment*/) const noexcept {
    cudaFree(block);
    *live_bytes -= count;
  }
  [[nodiscard]] void* allocate(cuda::stream_ref /*stream*/, std::size_t count,
                               std::size_t alignment) const {
    return allocate_sync(count, alignment);
  }
  void deallocate(cuda::stream_ref stream, void* block, std::size_t count,
                  std::size_t alignment) const noexcept {
    cudaStreamSynchronize(stream.get());
    deallocate_sync(block, count, alignment);
  }
  bool operator==(const own_upstream&) const = default;
  [[maybe_unused]] friend void get_property(const own_upstream& /*resource*/,
                                            cuda::mr::device_accessible /*property*/) noexcept {}
};

void check_round_trip(gf::device_buffer<byte>& buffer, const gf::stream& stream) {
  const bytes data = pattern(size, 1);
  bytes result(size);
  gf::copy(buffer, data, stream);
  gf::copy(result, buffer, cuda::stream_ref{stream.get()});
  CHECK_BYTES(result, data);
}

TEST_CASE("rmm::device_uvector is device memory, on RMM's view of a stream", "[rmm]") {
  const gf::stream owner{gf::device{0}};
  const stream_view stream{owner.get()};
  rmm::mr::cuda_memory_resource resource;
  uvector a(size, stream, resource);
  uvector b(size, stream, resource);
  const bytes data = pattern(size, 1);
  bytes result(size);
  CHECK(gf::stream_ref{stream}.get() == owner.get());

  gf::copy(a, data, stream);
  CHECK(gf::explain(b, a, stream).path == gf::path::local);
  using gf::copy;
  using std::copy;
  copy(b, a, stream);
  gf::copy(result, std::as_const(b), stream);
  CHECK_BYTES(result, data);

  gf::fill(a, byte{7}, stream);
  gf::copy_blocks(b, a, {1, 0}, {0, 1}, size / 2, stream);
  gf::copy(gf::as_writable_bytes(result), gf::as_bytes(b), stream);
  CHECK_BYTES(result, bytes(size, 7));
  CHECK_ERROR(gf::invalid_argument, gf::host_registration{a}, "not host memory");
}

TEST_CASE("a temporary rmm::device_uvector is not freed while in use", "[rmm]") {
  const std::array streams{gf::stream{gf::device{0}}};
  const gf::stream& stream = streams[0];
  rmm::mr::cuda_memory_resource resource;
  const auto make = [&] { return uvector(size, stream.get(), resource); };
  std::array buffers{gf::device_buffer<byte>(size, gf::device{0})};

  uvector doomed = make();
  gate stalled{stream};
  stalled.open_soon();
  if (GENERATE(false, true)) {
    gf::copy(buffers[0], std::move(doomed), stream);
  } else {
    gf::copy(std::move(doomed), pattern(size, 1), stream, async_form);
  }
  CHECK(stream.ready());
  CHECK_ERROR(gf::invalid_argument, gf::fill(make(), byte{0}, stream), "temporary");
  CHECK_ERROR(gf::invalid_argument, gf::broadcast(buffers, make(), streams), "temporary");
  CHECK_ERROR(gf::invalid_argument, gf::all_gather(buffers, std::array{make()}, streams),
              "temporary");
}

TEST_CASE("RMM's pool cannot reuse a buffer's memory under its copy", "[rmm]") {
  const scoped_behaviour own_queues{behaviour::shared_queue, false};
  const gf::stream stream{gf::device{0}};
  const gf::stream reader{gf::device{second_gpu()}};
  const bytes data = pattern(size, 1);
  gf::pinned_host_buffer<byte> result(size);
  rmm::mr::cuda_memory_resource upstream;
  pool resource{upstream, size, size};

  gf::device_buffer<byte> buffer(size, stream, resource);
  const byte* const address = buffer.data();
  CHECK_ERROR(gf::out_of_memory, gf::device_buffer<byte>(1, stream, resource), "pool size");
  write_device(buffer.data(), data, 0);
  {
    gate stalled{reader};
    gf::copy(result, buffer, reader);
    buffer = {};
    buffer = gf::device_buffer<byte>(size, stream, resource);
    CHECK(buffer.data() == address);
    gf::fill(buffer, byte{0}, stream);
    stalled.open_soon();
    stream.synchronize();
    CHECK_BYTES(result, data);
  }
}

TEST_CASE("RMM's pool cannot mistake a new stream for a destroyed one", "[rmm]") {
  const scoped_behaviour own_queues{behaviour::shared_queue, false};
  const bytes data = pattern(size, 1);
  const region result{{kind::foreign_pinned}, bytes(size)};  // A buffer would keep the stream.
  rmm::mr::cuda_memory_resource upstream;
  pool resource{upstream, size, size};
  std::optional<gf::stream> first{std::in_place, gf::device{0}};
  cudaStream_t handle = first->get();
  gf::device_buffer<byte> buffer(size, *first, resource);
  write_device(buffer.data(), data, 0);
  gate stalled{*first};
  gf::copy(std::span{result.data(), size}, buffer, *first);
  const gf::event copied = first->record();
  buffer = {};
  first.reset();

  const std::array fresh{gf::stream{gf::device{0}}, gf::stream{gf::device{0}}};
  const gf::stream& second = fresh[fresh[0].get() == handle ? 0 : 1];  // Its heir, if it has one.
  buffer = gf::device_buffer<byte>(size, second, resource);
  gf::fill(buffer, byte{0}, second);
  stalled.open_soon();
  second.synchronize();
  copied.synchronize();
  CHECK_BYTES(result.read(), data);
}

TEST_CASE("a buffer takes an RMM resource by reference, pointer or resource_ref", "[rmm]") {
  const gf::stream stream{gf::device{0}};
  rmm::mr::managed_memory_resource managed;
  statistics counted{rmm::device_async_resource_ref{managed}};
  base_of_statistics& base = counted;
  const auto make = [&](const rmm::device_async_resource_ref& resource) {
    return gf::device_buffer<byte>(size, stream, resource);
  };
  {
    gf::device_buffer<byte> a(size, stream, base);
    const gf::device_buffer<byte> b(size, stream, &counted);
    const gf::device_buffer<byte> c = make(counted);
    const gf::device_buffer<byte> plain(size, stream, rmm::mr::get_current_device_resource_ref());
    CHECK(counted.get_bytes_counter().value == 3 * size);
    CHECK(memory_type(c.data()) == cudaMemoryTypeManaged);
    CHECK(gf::explain(a, plain).path == gf::path::uva);
  }
  CHECK(counted.get_bytes_counter().value == 0);
}

TEST_CASE("a buffer outlives a resource_ref or a moved any_resource", "[rmm][own_upstream]") {
  const gf::stream stream{gf::device{0}};
  std::size_t live_bytes = 0;
  own_upstream upstream{&live_bytes};
  gf::device_buffer<byte> buffer;
  if (GENERATE(false, true)) {
    const auto named =
        std::make_unique<cuda::mr::resource_ref<cuda::mr::device_accessible>>(upstream);
    buffer = gf::device_buffer<byte>(size, stream, *named);
  } else {
    buffer = gf::device_buffer<byte>(size, stream, any_resource{upstream});
  }
  CHECK(live_bytes == size);
  check_round_trip(buffer, stream);
  buffer = {};
  CHECK(live_bytes == 0);
}

#ifdef RMM_HAS_SHARED_RESOURCES
TEST_CASE("a buffer borrows a shared RMM resource, or keeps a copy of it", "[rmm][own_upstream]") {
  const gf::stream stream{gf::device{0}};
  std::size_t live_bytes = 0;
  gf::device_buffer<byte> keeper;
  {
    statistics counted{own_upstream{&live_bytes}};
    gf::device_buffer<byte> named(size, stream, counted);
    const gf::device_buffer<byte> pointed(size, stream, &counted);
    const gf::device_buffer<byte> referred(size, stream, rmm::device_async_resource_ref{counted});
    keeper = gf::device_buffer<byte>(size, stream, statistics{counted});
    CHECK(counted.get_bytes_counter().value == 4 * size);
    check_round_trip(named, stream);
  }
  CHECK(live_bytes == size);
  check_round_trip(keeper, stream);
  keeper = {};
  CHECK(live_bytes == 0);
}
#endif

}  // namespace
}  // namespace gpuferry_test
