#include "support/all.hpp"

#if !__has_include(<dlpack/dlpack.h>)
TEST_CASE("DLPack", "[dlpack]") { SKIP_TEST("needs dlpack.h"); }
#else

#include <cuda_fp16.h>

#include <gpuferry/dlpack.hpp>
#include <memory>
#include <numeric>
#include <vector>

namespace gpuferry_test {
namespace {

using ints = std::vector<int>;
using dimensions = std::vector<std::int64_t>;

constexpr DLDataType int32{kDLInt, 32, 1};
constexpr DLDevice cpu{kDLCPU, 0};
constexpr DLDevice gpu{kDLCUDA, 0};

static_assert(gf::detail::same_type(gf::dlpack_type<std::uint64_t>, {kDLUInt, 64, 1}));
static_assert(gf::detail::same_type(gf::dlpack_type<std::array<__half, 2>>, {kDLFloat, 16, 2}));
static_assert(gf::dlpack_type<long double>.lanes == 0);

/// A tensor with the arrays that it points to. Empty strides are null.
struct test_tensor {
  test_tensor(void* data, DLDevice device, dimensions extents, dimensions steps = {})
      : shape{std::move(extents)}, strides{std::move(steps)}, dl{data,
                                                                 device,
                                                                 static_cast<int>(shape.size()),
                                                                 int32,
                                                                 shape.data(),
                                                                 strides.data(),
                                                                 0} {}

  dimensions shape;
  dimensions strides;
  DLTensor dl;
};

/// The numbers 0 to 23 on the GPU.
struct numbers {
  numbers() {
    ints values(24);
    std::iota(values.begin(), values.end(), 0);
    gf::copy(buffer, values, stream);
  }

  [[nodiscard]] ints read(const DLTensor& tensor, std::size_t size) const {
    ints result(size, -1);
    gf::copy(result, tensor, stream);
    return result;
  }

  gf::stream stream{gf::device{0}};
  gf::device_buffer<int> buffer{24, gf::device{0}};
};

TEST_CASE_METHOD(numbers, "a tensor's shape, strides and offset select its elements", "[dlpack]") {
  const auto select = [&](dimensions shape, dimensions strides, std::size_t first,
                          std::size_t size) {
    test_tensor view{buffer.data(), gpu, std::move(shape), std::move(strides)};
    view.dl.byte_offset = first * sizeof(int);
    return read(view.dl, size);
  };
  CHECK(select({2, 3}, {}, 1, 6) == ints{1, 2, 3, 4, 5, 6});
  CHECK(select({2, 3}, {12, 2}, 0, 6) == ints{0, 2, 4, 12, 14, 16});
  CHECK(select({3, 2}, {1, 3}, 0, 6) == ints{0, 3, 1, 4, 2, 5});
  CHECK(select({2, 2}, {0, 1}, 5, 4) == ints{5, 6, 5, 6});
  CHECK(select({1, 2, 1}, {-7, 4, INT64_MAX}, 0, 2) == ints{0, 4});
  CHECK(select({}, {}, 23, 1) == ints{23});
  CHECK(read(test_tensor{nullptr, gpu, {3, 0}, {-1, 1}}.dl, 0).empty());

  ints padded(6, -1);
  const test_tensor to{padded.data(), cpu, {2, 2}, {3, 1}};
  const DLManagedTensor from{test_tensor{buffer.data(), gpu, {}}.dl, nullptr, nullptr};
  gf::copy(to.dl, test_tensor{buffer.data(), gpu, {2, 2}, {1, 10}}.dl, stream);
  gf::copy(std::span{padded}.last(1), from, stream);
  CHECK(padded == ints{0, 10, -1, 1, 11, 0});
  gf::copy(to.dl, gf::pitched(buffer, {.width = 2, .height = 2, .pitch_bytes = 32}), stream);
  CHECK(padded == ints{0, 1, -1, 8, 9, 0});
  CHECK(gf::explain(to.dl, buffer.first(4)).blocks_caller);
  CHECK(gf::explain(to.dl, buffer.first(4), stream).blocks_caller);
  gf::copy(to.dl, gf::const_untyped_view{buffer.data(), 4, {2, 2}, {4, 8}}, stream);
  CHECK(padded == ints{0, 2, -1, 1, 3, 0});
}

TEST_CASE_METHOD(numbers, "a tensor's type must be the other side's, lanes included", "[dlpack]") {
  test_tensor pairs{buffer.data(), gpu, {2}, {3}};
  pairs.dl.dtype.lanes = 2;
  std::vector<std::array<int, 2>> result(2);
  gf::copy(result, pairs.dl, stream);
  CHECK(result == std::vector<std::array<int, 2>>{{0, 1}, {6, 7}});

  ints untyped(4);
  gf::copy(gf::as_writable_bytes(untyped), pairs.dl, stream);
  CHECK(untyped == ints{0, 1, 6, 7});

  CHECK_ERROR(gf::invalid_argument, read(pairs.dl, 4), "int32 ", "int32x2");
  pairs.dl.dtype = {kDLFloat, 32, 1};
  CHECK_ERROR(gf::invalid_argument, read(pairs.dl, 2), "int32", "float32");
  pairs.dl.dtype = {kDLInt, 4, 1};
  CHECK_ERROR(gf::invalid_argument, read(pairs.dl, 2), "int4", "whole bytes");
}

TEST_CASE_METHOD(numbers, "a bad tensor is refused", "[dlpack]") {
  int on_host = 0;
  int* const data = buffer.data();
  const auto refused = [&](const test_tensor& bad, std::size_t size, const char* words) {
    CHECK_ERROR(gf::invalid_argument, read(bad.dl, size), words);
  };
  CHECK(read(test_tensor{data + 2, gpu, {3}, {-1}}.dl, 3) == std::vector{2, 1, 0});
  refused({data, gpu, {-2}}, 2, "negative extent");
  refused({data, gpu, {2}}, 3, "equal sizes");
  refused({data, gpu, {25}}, 25, "past the end");
  refused({data, gpu, {INT64_MAX, 4}}, 1, "overflows");
  refused({data, gpu, {2}, {INT64_MAX}}, 2, "overflows");
  CHECK(read(test_tensor{data + 5, gpu, dimensions(12, 1)}.dl, 1) == std::vector{5});
  refused({data, {kDLVulkan, 0}, {1}}, 1, "device type 7");
  refused({&on_host, gpu, {1}}, 1, "host pointer");

  test_tensor null{nullptr, gpu, {1}};
  null.dl.byte_offset = 64;
  refused(null, 1, "null pointer");
  null.dl.shape = nullptr;
  refused(null, 1, "shape is null");
  CHECK_ERROR(gf::invalid_argument, gf::copy(test_tensor{data, gpu, {2}, {0}}.dl, ints(2), stream),
              "overlap");
}

TEST_CASE_METHOD(numbers, "a versioned tensor's flags and version are obeyed", "[dlpack]") {
#ifdef DLPACK_MAJOR_VERSION
  const auto tensor = gf::to_dlpack<DLManagedTensorVersioned>(std::move(buffer));
  CHECK(tensor->version.minor == DLPACK_MINOR_VERSION);
  ints result(24);
  tensor->flags = DLPACK_FLAG_BITMASK_READ_ONLY;
  CHECK_ERROR(gf::invalid_argument, gf::copy(*tensor, result, stream), "read-only");
  gf::copy(result, *tensor, stream);
  CHECK(result.back() == 23);
  ++tensor->version.major;
  CHECK_ERROR(gf::invalid_argument, gf::copy(result, *tensor, stream), "version 2");
#else
  SKIP_TEST("needs DLPack 1.0");
#endif
}

TEST_CASE_METHOD(numbers, "an exported tensor describes its buffer and owns it", "[dlpack]") {
  const int* const data = buffer.data();
  // NOLINTBEGIN(bugprone-use-after-move): a refusal leaves the buffer as it was.
  CHECK_ERROR(gf::invalid_argument, gf::to_dlpack(std::move(buffer), {5, 5}), "25", "24");
  CHECK_ERROR(gf::invalid_argument, gf::to_dlpack(std::move(buffer), {-4, -6}), "negative");
  gf::tensor_ptr<> tensor = gf::to_dlpack(std::move(buffer), {2, 3, 4});
  CHECK(buffer.empty());
  // NOLINTEND(bugprone-use-after-move)
  const DLTensor& described = tensor->dl_tensor;
  CHECK((described.data == data && described.byte_offset == 0));
  CHECK((described.device.device_type == kDLCUDA && described.device.device_id == 0));
  CHECK(gf::detail::same_type(described.dtype, int32));
  CHECK(dimensions(described.shape, described.shape + described.ndim) == dimensions{2, 3, 4});
  CHECK(dimensions(described.strides, described.strides + 3) == dimensions{12, 4, 1});

  gf::pinned_host_buffer<int> result(24);
  stream.synchronize();
  gf::trim();
  {
    const gate stalled{stream};
    gf::copy(result, *tensor, stream);
    tensor.reset();
    CHECK(gf::held_memory().awaiting_release == 24 * sizeof(int));
  }
  gf::trim();
  CHECK(result[23] == 23);

  auto shared = std::make_shared<gf::pinned_host_buffer<int>>(1);
  const std::weak_ptr watched = shared;
  CHECK(gf::to_dlpack(shared)->dl_tensor.ndim == 1);
  CHECK(gf::to_dlpack(shared)->dl_tensor.shape[0] == 1);
  CHECK_ERROR(gf::invalid_argument, gf::to_dlpack(decltype(shared){}), "null");
  tensor = gf::to_dlpack(shared, {});
  shared.reset();
  CHECK((tensor->dl_tensor.ndim == 0 && tensor->dl_tensor.device.device_type == kDLCPU));
  CHECK_FALSE(watched.expired());
  tensor.reset();
  CHECK(watched.expired());
}

TEST_CASE("exported pool memory is not reused under its consumer's work", "[dlpack]") {
  if (simulated() && !scenario()) check_passed(run_scenario("no pools"));
  const scoped_behaviour platform{behaviour::no_memory_pools, scenario().has_value()};
  const gf::stream stream{gf::device{0}};
  const gf::stream consumer{gf::device{0}};
  gf::pinned_host_buffer<int> result(1);
  gf::trim();
  gf::device_buffer<int> buffer(1, stream);
  gf::fill(buffer, 1, stream);
  stream.synchronize();
  auto tensor = gf::to_dlpack(std::move(buffer));
  {
    const gate stalled{consumer};
    must(cudaMemcpyAsync(result.data(), tensor->dl_tensor.data, sizeof(int), cudaMemcpyDefault,
                         consumer.get()));
    tensor.reset();
    const gf::device_buffer<int> next(1, stream);
    CHECK(gf::held_memory().awaiting_release == sizeof(int));
  }
  consumer.synchronize();
  CHECK(result[0] == 1);
}

}  // namespace
}  // namespace gpuferry_test

#endif
