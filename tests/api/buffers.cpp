#include <array>
#include <numeric>
#include <ranges>
#include <utility>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("a device buffer reports its size and lives on its device", "[buffers]") {
  const gf::device device{gpu_count() - 1};
  const gf::stream stream{device};
  const bool from_pool = GENERATE(false, true);
  const auto buffer =
      from_pool ? gf::device_buffer<float>(1000, stream) : gf::device_buffer<float>(1000, device);
  stream.synchronize();

  CHECK(buffer.size() == 1000);
  CHECK(buffer.size_bytes() == 4000);
  CHECK_FALSE(buffer.empty());
  CHECK(buffer.device() == device);
  cudaPointerAttributes attributes{};
  must(cudaPointerGetAttributes(&attributes, buffer.data()));
  CHECK(attributes.type == cudaMemoryTypeDevice);
  CHECK(attributes.device == device.id());
}

TEST_CASE("a pinned buffer is a contiguous range of pinned memory", "[buffers]") {
  static_assert(std::ranges::contiguous_range<gf::pinned_host_buffer<int>>);
  const std::size_t size = GENERATE(std::size_t{1}, 1025, mib + 1);
  gf::pinned_host_buffer<int> buffer(size);
  std::iota(buffer.begin(), buffer.end(), 1);

  CHECK(buffer.size() == size);
  CHECK(buffer.size_bytes() == size * sizeof(int));
  CHECK(buffer[size - 1] == static_cast<int>(size));
  CHECK(&buffer[size - 1] == buffer.data() + size - 1);
  CHECK(memory_type(buffer.data()) == cudaMemoryTypeHost);
  CHECK(memory_type(&buffer[size - 1]) == cudaMemoryTypeHost);
}

TEST_CASE("default-constructed and zero-sized buffers are empty", "[buffers]") {
  const gf::stream stream{gf::device{0}};
  CHECK(gf::device_buffer<int>{}.empty());
  CHECK(gf::pinned_host_buffer<int>{}.empty());
  CHECK(gf::device_buffer<int>(0, gf::device{0}).empty());
  CHECK(gf::device_buffer<int>(0, stream).empty());
  CHECK(gf::pinned_host_buffer<int>(0).empty());
}

TEST_CASE("moving a buffer hands over its memory", "[buffers]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> first(100, gf::device{0});
  const byte* address = first.data();
  gf::device_buffer<byte> second = std::move(first);
  CHECK(second.data() == address);
  CHECK(second.size() == 100);

  first = std::move(second);
  const bytes data = pattern(100, 1);
  gf::copy(first, data, stream);
  stream.synchronize();
  CHECK_BYTES(read_device(address, 100, 0), data);
}

template <class Memory>
void check_subspans(Memory&& memory) {
  REQUIRE(memory.size() == 100);
  CHECK(memory.subspan(10, 20).data() == memory.data() + 10);
  CHECK(memory.subspan(10, 20).size() == 20);
  CHECK(memory.subspan(10, 20).size_bytes() == 20 * sizeof(int));
  CHECK(memory.subspan(10).size() == 90);
  CHECK(memory.subspan(100).empty());
  CHECK(memory.first(7).data() == memory.data());
  CHECK(memory.first(7).size() == 7);
  CHECK(memory.subspan(10, 20).subspan(5, 3).data() == memory.data() + 15);

  CHECK_ERROR(gf::invalid_argument, memory.subspan(101), "101", "100");
  CHECK_ERROR(gf::invalid_argument, memory.subspan(90, 11), "90", "11", "100");
  CHECK_ERROR(gf::invalid_argument, memory.subspan(5, SIZE_MAX - 2), "100");
  CHECK_ERROR(gf::invalid_argument, memory.first(101), "101", "100");
}

template <class Memory>
void check_byte_views(Memory&& memory) {
  const void* address = memory.data();
  CHECK(static_cast<const void*>(gf::as_bytes(memory).data()) == address);
  CHECK(gf::as_bytes(memory).size() == 400);
  CHECK(gf::as_writable_bytes(memory).size() == 400);
  CHECK(memory.template as<double>().size() == 50);
  CHECK(static_cast<const void*>(memory.template as<double>().data()) == address);

  CHECK_ERROR(gf::invalid_argument, memory.first(3).template as<double>(), "12");
  CHECK_ERROR(gf::invalid_argument, memory.subspan(1, 2).template as<double>(), "align");
}

TEST_CASE("every buffer and span has checked subspans and byte views", "[buffers]") {
  gf::device_buffer<int> on_gpu(100, gf::device{0});
  gf::pinned_host_buffer<int> on_host(100);
  const auto check = [](auto&& memory) {
    check_subspans(memory);
    check_byte_views(memory);
  };
  check(on_gpu);
  check(on_host);
  check(gf::device_span<int>{on_gpu.data(), 100});
  check(gf::host_span<int>{on_host.data(), 100});
}

TEST_CASE("byte views copy between different element types", "[buffers]") {
  const gf::stream stream{gf::device{0}};
  const std::array<std::uint32_t, 2> words{0x3f800000, 0x40000000};
  gf::device_buffer<float> typed(2, gf::device{0});
  gf::device_buffer<short> untyped(4, gf::device{0});
  std::array<float, 2> result{};

  gf::copy(gf::device_bytes(untyped.data(), 8), std::as_bytes(std::span{words}), stream);
  gf::copy(gf::as_writable_bytes(typed), gf::as_bytes(untyped), stream);
  gf::copy(result, typed, stream);
  CHECK(result == std::array{1.0f, 2.0f});
}

TEST_CASE("the bytes of a temporary buffer can be passed straight to a call", "[buffers]") {
  const gf::stream stream{gf::device{0}};
  const auto sevens = [&] {
    gf::device_buffer<byte> made(100, stream);
    gf::fill(made, 7, stream);
    return made;
  };
  bytes result(100);
  gf::copy(gf::as_writable_bytes(result), gf::as_bytes(sevens()), stream);
  CHECK_BYTES(result, bytes(100, 7));
  gf::copy(gf::as_writable_bytes(sevens()), gf::as_bytes(result), stream);
  const auto size_of = [](gf::host_span<const std::byte> view) { return view.size(); };
  CHECK(size_of(gf::as_bytes(gf::pinned_host_buffer<int>(3))) == 12);
}

}  // namespace
}  // namespace gpuferry_test
