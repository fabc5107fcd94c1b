#include <numeric>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// Two adjacent reservations of 16 granules each, in which the given granules are mapped.
class sparse_reservations {
 public:
  static constexpr std::size_t granule = 2 * mib;
  static constexpr std::size_t each = 16 * granule;

  explicit sparse_reservations(std::initializer_list<std::size_t> mapped) : mapped_{mapped} {
    must(DRIVER(cuMemAddressReserve)(&first_, 2 * each, 0, 0, 0));  // To find room for both.
    must(DRIVER(cuMemAddressFree)(first_, 2 * each));
    must(DRIVER(cuMemAddressReserve)(&first_, each, 0, first_, 0));
    must(DRIVER(cuMemAddressReserve)(&second_, each, 0, first_ + each, 0));
    if (!adjacent()) mapped_.clear();
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    for (const std::size_t index : mapped_) {
      CUmemGenericAllocationHandle handle{};
      must(DRIVER(cuMemCreate)(&handle, granule, &properties, 0));
      must(DRIVER(cuMemMap)(first_ + index * granule, granule, 0, handle, 0));
      must(DRIVER(cuMemRelease)(handle));
      must(DRIVER(cuMemSetAccess)(first_ + index * granule, granule, &access, 1));
    }
  }

  sparse_reservations(const sparse_reservations&) = delete;
  sparse_reservations& operator=(const sparse_reservations&) = delete;

  ~sparse_reservations() {
    for (const std::size_t index : mapped_) DRIVER(cuMemUnmap)(first_ + index * granule, granule);
    for (const CUdeviceptr start : {first_, second_}) DRIVER(cuMemAddressFree)(start, each);
  }

  [[nodiscard]] bool adjacent() const { return second_ == first_ + each; }
  [[nodiscard]] gf::device_span<byte> all() const {
    return {reinterpret_cast<byte*>(first_), 2 * each};
  }

 private:
  std::vector<std::size_t> mapped_;
  CUdeviceptr first_ = 0;
  CUdeviceptr second_ = 0;
};

TEST_CASE("a copy crosses from one reservation into the next, as cudaMemcpy does", "[foreign]") {
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  const sparse_reservations memory{15, 16};
  NEED(memory.adjacent(), "adjacent reservations");
  const std::size_t half = GENERATE(std::size_t{1}, sparse_reservations::granule);
  const auto across = memory.all().subspan(sparse_reservations::each - half, 2 * half);
  const bytes data = pattern(across.size(), 1);
  gf::copy(across, data, stream);
  stream.synchronize();
  CHECK_BYTES(read_device(across.data(), across.size(), 0), data);

  gf::fill(across, 7, stream);
  bytes result(data.size());
  gf::copy(result, across, stream);
  CHECK_BYTES(result, bytes(data.size(), 7));

  const auto into_unmapped =
      memory.all().subspan(sparse_reservations::each - 1, 2 * sparse_reservations::granule);
  CHECK_ERROR(gf::invalid_argument, gf::fill(into_unmapped, 0, stream), "past the end");
  const std::span unmapped{memory.all().data(), data.size()};
  CHECK_ERROR(gf::invalid_argument, gf::copy(result, unmapped, stream), "not mapped");
}

TEST_CASE("a batch ignores unmapped parts of a span that no piece touches", "[foreign]") {
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  const sparse_reservations memory{1, 3, 20};
  NEED(memory.adjacent(), "adjacent reservations");
  constexpr std::size_t granule = sparse_reservations::granule;
  const bytes data = pattern(300, 1);
  const std::vector<gf::piece> pieces{
      {granule, 0, 100}, {3 * granule, 100, 100}, {20 * granule, 200, 100}};
  if (GENERATE(true, false)) {
    gf::copy_batch(memory.all(), data, pieces, stream);
  } else {
    gf::copy_batch(std::span{memory.all().data(), memory.all().size()}, data, pieces, stream);
  }
  stream.synchronize();
  for (const gf::piece& each : pieces) {
    CHECK_BYTES(read_device(memory.all().data() + each.dst_offset, each.count, 0),
                std::span{data}.subspan(each.src_offset, each.count));
  }
}

TEST_CASE("a long list of blocks ignores unmapped parts of a span too", "[foreign]") {
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  const sparse_reservations memory{1, 3, 20};
  NEED(memory.adjacent(), "adjacent reservations");
  constexpr std::size_t count = 5000;
  const bytes data = pattern(count * 16, 1);
  std::vector<std::size_t> to(count);
  std::vector<std::size_t> from(count);
  std::iota(to.begin(), to.end(), sparse_reservations::granule / 16);
  std::iota(from.begin(), from.end(), 0);
  gf::copy_blocks(memory.all(), data, to, from, 16, stream);
  stream.synchronize();
  CHECK_BYTES(read_device(memory.all().data() + sparse_reservations::granule, data.size(), 0),
              data);
}

TEST_CASE("memory from cudaMallocAsync inside a capture is captured", "[foreign]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(4 * kib, 1);
  gf::pinned_host_buffer<byte> src(data.size());
  gf::pinned_host_buffer<byte> dst(data.size());
  std::copy(data.begin(), data.end(), src.begin());
  bytes host(16);
  const graph captured{
      stream, [&] {
        void* address = nullptr;
        must(cudaMallocAsync(&address, data.size(), stream.get()));
        const gf::device_span<byte> temporary{static_cast<byte*>(address), data.size()};
        gf::copy(temporary, src, stream);
        gf::fill(std::span{temporary.data(), 8}, 7, stream);
        gf::copy_blocks(dst, temporary, {0, 1}, {1, 0}, data.size() / 2, stream);
        must(cudaFreeAsync(address, stream.get()));
        CHECK_ERROR(gf::invalid_argument,
                    gf::copy(gf::device_span<byte>{host.data(), host.size()},
                             src.first(host.size()), stream),
                    "host pointer");
      }};
  captured.run();
  bytes expected = data;
  std::fill_n(expected.begin(), 8, 7);
  std::rotate(expected.begin(), expected.begin() + std::ssize(data) / 2, expected.end());
  CHECK_BYTES(std::span(dst.data(), dst.size()), expected);
}

TEST_CASE("the host's address of a __device__ variable is refused", "[foreign]") {
  NEED_SIMULATOR();
  static std::array<byte, 4 * kib> table;
  static std::array<byte, 4 * kib> ordinary;
  sim()->declare_device_variable(table.data(), table.size());
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(table.size(), 1);
  bytes result(data.size());
  const bool error_pending = GENERATE(false, true);
  if (error_pending) REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);

  const auto check_refused = [](const std::function<void()>& call) {
    CHECK_ERROR(gf::invalid_argument, call(), "__device__", "cudaGetSymbolAddress");
  };
  check_refused([&] { gf::copy(table, data, stream); });
  check_refused([&] { gf::copy(result, table, stream); });
  check_refused([&] { gf::fill(table, 0, stream); });
  check_refused([&] { gf::copy_batch(table, data, {{8, 0, 8}}, stream); });
  check_refused([&] { gf::copy_blocks(table, data, {1, 3}, {0, 1}, 8, stream); });
  check_refused([&] { (void)gf::explain(table, data); });
  gf::copy(ordinary, data, stream);
  CHECK_BYTES(ordinary, data);
  CHECK(cudaGetLastError() == (error_pending ? cudaErrorInvalidDevice : cudaSuccess));
}

}  // namespace
}  // namespace gpuferry_test
