// Thrust, CUB, libcu++ and kernels. The tests that launch no kernel run on the simulator too.
#define LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reverse.h>

#include <array>
#include <cub/device/device_reduce.cuh>
#include <cuda/memory_resource>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <cuda/stream_ref>
#include <vector>

#include "support/all.hpp"

#define NEED_KERNELS() NEED(!simulated(), "a GPU that runs kernels")

namespace gpuferry_test {
namespace {

using ints = std::vector<int>;

template <class Range>
using bytes_of = decltype(gf::as_bytes(std::declval<Range>()));

static_assert(
    std::is_same_v<bytes_of<thrust::device_vector<int>&>, gf::device_span<const std::byte>>);
static_assert(std::is_same_v<bytes_of<thrust::host_vector<int>&>, gf::host_span<const std::byte>>);
static_assert(!std::ranges::range<gf::device_buffer<int>>, "Thrust would run it on the host");
static_assert(!std::ranges::range<gf::device_span<int>>, "Thrust would run it on the host");

template <class Operand>
ints read(const Operand& memory, gf::stream_ref stream) {
  ints result(memory.size());
  gf::copy(result, memory, stream);
  return result;
}

__device__ int device_table[4];
__constant__ int constant_table[4];

TEST_CASE("a device variable is refused by name, and copied by its address", "[cccl]") {
  NEED_KERNELS();
  const gf::stream stream{gf::device{0}};
  const ints data{1, 2, 3, 4};
  CHECK_ERROR(gf::invalid_argument, gf::copy(device_table, data, stream), "__device__");
  CHECK_ERROR(gf::invalid_argument, gf::fill(constant_table, 0, stream), "__constant__");

  void* address = nullptr;
  must(cudaGetSymbolAddress(&address, constant_table));
  gf::copy(gf::device_span<int>{static_cast<int*>(address), 4}, data, stream);
  stream.synchronize();
  ints result(4);
  must(cudaMemcpyFromSymbol(result.data(), constant_table, sizeof constant_table));
  CHECK(result == data);
}

__global__ void first_of_its_module(int* flag) { *flag = 1; }

TEST_CASE("a kernel is lazily loaded while a staged copy is in flight", "[cccl]") {
  NEED_KERNELS();
  IN_FRESH_PROCESS("CUDA_MODULE_LOADING=LAZY");
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<int> flag(1, gf::device{0});
  const transfer upload{{{kind::device}, {kind::pageable}, async_form}, 128 * mib};
  gate stalled{stream};
  upload.copy(stream);
  stalled.open_soon();
  first_of_its_module<<<1, 1, 0, stream.get()>>>(flag.data());
  CHECK(read(flag, stream) == ints{1});
  upload.check_arrived();
}

TEST_CASE("Thrust's vectors are operands", "[cccl]") {
  const gf::stream stream{gf::device{0}};
  const thrust::host_vector<int> data = ints{1, 2, 3, 4};
  thrust::host_vector<int> result(4);
  thrust::device_vector<int> a = result;
  thrust::device_vector<int> b = result;
  must(cudaDeviceSynchronize());

  // Unqualified, so thrust::copy is a candidate.
  copy(a, data, stream);
  copy(b, a, stream);
  copy(result, std::as_const(b), gf::stream_ref{stream});
  CHECK(result == data);
  CHECK(gf::explain(b, a).path == gf::path::local);
  CHECK_ERROR(gf::invalid_argument, gf::host_registration{a}, "not host memory");

  gf::fill(b, 9, stream);
  gf::copy_blocks(b, a, {0, 3}, thrust::host_vector<int>{ints{2, 0}}, 1, stream);
  CHECK(read(b, stream) == ints{3, 9, 9, 1});
  CHECK(read(thrust::device_vector<int>{}, stream).empty());
}

TEST_CASE("unqualified copy of buffers and spans is neither Thrust's nor libcu++'s", "[cccl]") {
  using thrust::copy;
  using namespace cuda::std;
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<int> a(2, stream);
  gf::device_buffer<int> b(2, stream);
  copy(a, ints{1, 2}, stream);
  copy(b, a, cuda::stream_ref{stream.get()});
  copy(a.first(1), b.subspan(1), stream.get());
  CHECK(read(a, stream) == ints{2, 2});
}

TEST_CASE("cuda::std::span and mdspan are operands, on a cuda::stream_ref", "[cccl]") {
  using extents = cuda::std::dextents<int, 2>;
  const gf::stream owner{gf::device{0}};
  const cuda::stream_ref stream{owner.get()};
  gf::device_buffer<int> a(6, stream);
  gf::device_buffer<int> b(6, stream);
  const auto whole = [](auto& buffer) { return cuda::std::span<int>{buffer.data(), 6}; };
  CHECK(gf::stream_ref{stream}.get() == owner.get());
  CHECK_FALSE(gf::explain(whole(b), whole(a)).blocks_caller);  // A view is no temporary container.
  CHECK(gf::as_bytes(whole(a)).size() == 24);

  gf::copy(whole(a), ints{1, 2, 3, 4, 5, 6}, stream);
  gf::copy(cuda::std::mdspan<int, extents, cuda::std::layout_left>{b.data(), 2, 3},
           cuda::std::mdspan<const int, extents>{a.data(), 2, 3}, stream);
  CHECK(read(whole(b), stream) == ints{1, 4, 2, 5, 3, 6});

  const cuda::std::layout_stride::mapping<extents> corners{extents{2, 2}, cuda::std::array{3, 2}};
  CHECK(read(cuda::std::mdspan{a.data(), corners}, stream) == ints{1, 3, 4, 6});
}

struct counted_pool {
  void* take(std::size_t size, cuda::stream_ref stream) {
    void* block = nullptr;
    must(cudaMallocAsync(&block, size, stream.get()));
    lent += size;
    return block;
  }
  void give(void* block, std::size_t size, cuda::stream_ref stream) noexcept {
    cudaFreeAsync(block, stream.get());
    lent -= size;
  }

#if CCCL_VERSION >= 3001000
  using reference = cuda::mr::resource_ref<cuda::mr::device_accessible>;
  void* allocate(cuda::stream_ref stream, std::size_t size, std::size_t) {
    return take(size, stream);
  }
  void deallocate(cuda::stream_ref stream, void* block, std::size_t size, std::size_t) noexcept {
    give(block, size, stream);
  }
  void* allocate_sync(std::size_t, std::size_t) { throw std::bad_alloc{}; }
  void deallocate_sync(void*, std::size_t, std::size_t) noexcept {}
#else
  using reference = cuda::mr::async_resource_ref<cuda::mr::device_accessible>;
  void* allocate_async(std::size_t size, std::size_t, cuda::stream_ref stream) {
    return take(size, stream);
  }
  void deallocate_async(void* block, std::size_t size, std::size_t,
                        cuda::stream_ref stream) noexcept {
    give(block, size, stream);
  }
  void* allocate(std::size_t, std::size_t) { throw std::bad_alloc{}; }
  void deallocate(void*, std::size_t, std::size_t) noexcept {}
#endif

  bool operator==(const counted_pool& other) const { return this == &other; }
  [[maybe_unused]] friend void get_property(const counted_pool&,
                                            cuda::mr::device_accessible) noexcept {}

  std::size_t lent = 0;
};

static_assert(gf::detail::resource_reference<counted_pool::reference>);

TEST_CASE("a buffer takes CCCL's reference to a resource", "[cccl]") {
  const gf::stream stream{gf::device{0}};
  counted_pool resource;
  const auto make = [&](counted_pool::reference source) {
    return gf::device_buffer<int>(2, stream, source);
  };
  {
    gf::device_buffer<int> buffer = make(resource);
    gf::fill(buffer, 5, stream);
    CHECK(read(buffer, stream) == ints{5, 5});
    CHECK(resource.lent == 8);
  }
  CHECK(resource.lent == 0);
}

__global__ void sum_rows(gf::host_span<int> sums, gf::device_span<const int> rows) {
  const std::size_t width = rows.size() / sums.size();
  int sum = 0;
  for (const int value : rows.subspan(threadIdx.x * width).first(width)) sum += value;
  sums[threadIdx.x] = sum;
}

__global__ void number(gf::device_span<int> values) {
  if (threadIdx.x < values.size()) values[threadIdx.x] = static_cast<int>(threadIdx.x);
}

TEST_CASE("kernels index and iterate over spans", "[cccl]") {
  NEED_KERNELS();
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<int> rows(6, stream);
  gf::pinned_host_buffer<int> sums(2);
  number<<<1, 32, 0, stream.get()>>>(rows);
  sum_rows<<<1, 2, 0, stream.get()>>>(sums, rows);
  must(cudaGetLastError());
  stream.synchronize();
  CHECK(ints(sums.begin(), sums.end()) == ints{3, 12});
}

TEST_CASE("Thrust and CUB work on buffers", "[cccl]") {
  NEED_KERNELS();
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<int> values(3, stream);
  gf::device_buffer<int> sum(1, stream);
  gf::copy(values, ints{1, 2, 4}, stream);

  const thrust::device_ptr<int> first{values.data()};
  thrust::reverse(thrust::cuda::par.on(stream.get()), first, first + values.size());
  CHECK(read(values, stream) == ints{4, 2, 1});

  std::size_t needed = 0;
  must(cub::DeviceReduce::Sum(nullptr, needed, values.data(), sum.data(), 3, stream.get()));
  gf::device_buffer<std::byte> scratch(needed, stream);
  must(cub::DeviceReduce::Sum(scratch.data(), needed, values.data(), sum.data(), 3, stream.get()));
  CHECK(read(sum, stream) == ints{7});
}

}  // namespace
}  // namespace gpuferry_test
