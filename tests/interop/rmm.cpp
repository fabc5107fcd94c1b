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

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using uvector = rmm::device_uvector<byte>;
using pool = rmm::mr::pool_memory_resource<rmm::mr::cuda_memory_resource>;

constexpr std::size_t size = 4096;

static_assert(std::ranges::contiguous_range<uvector>, "it passes for a range on the host");
static_assert(std::is_same_v<decltype(gf::as_bytes(std::declval<uvector&>())),
                             gf::device_span<const std::byte>>);
static_assert(std::is_convertible_v<const rmm::cuda_stream&, gf::stream_ref>);
static_assert(gf::detail::resource_reference<rmm::device_async_resource_ref>);
static_assert(!gf::detail::resource_reference<cuda::mr::any_resource<cuda::mr::device_accessible>>,
              "it owns its resource, so a copy would be another");

TEST_CASE("rmm::device_uvector is device memory, on an rmm::cuda_stream_view", "[rmm]") {
  const gf::stream owner{gf::device{0}};
  const rmm::cuda_stream_view stream{owner.get()};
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
  pool resource{&upstream, size, size};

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
  pool resource{&upstream, size, size};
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
  rmm::mr::statistics_resource_adaptor<rmm::mr::managed_memory_resource> counted{&managed};
  rmm::mr::device_memory_resource& base = counted;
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

}  // namespace
}  // namespace gpuferry_test
