#include "compression/values.hpp"

namespace gpuferry_test {
namespace {

static_assert(gf::compressible<bf16> && gf::compressible<const __half> && gf::compressible<float>);
static_assert(!gf::compressible<double> && !gf::compressible<std::uint16_t>);
static_assert(!gf::copy_operand<gf::compressed_host_buffer<float>>);

// Under its sanitizers, GCC does not compare a function's address at compile time.
TEST_CASE("the default is no compression", "[input]") {
  CHECK((gf::compression::none == gf::compression{}));
  CHECK((gf::compression::lossless != gf::compression::none));
}

TEST_CASE("bad input to a compressed copy is refused with nothing queued") {
  const gf::stream stream{gf::device{0}};
  const bytes contents = weights<float>(3 * tile);
  const bytes blank(contents.size());
  auto parked = compressed<float>(contents, stream);
  const gpu_values<float> gpu{blank};
  const gpu_values<float> other{blank};
  const auto all = gpu.span();
  gf::pinned_host_buffer<float> pinned(3 * tile);
  std::vector<float> pageable(3 * tile);
  const gf::device_span<float> unaligned{
      reinterpret_cast<float*>(reinterpret_cast<byte*>(all.data()) + 2), tile};
  using error = gf::invalid_argument;

  CHECK_ERROR(error, gf::copy(parked, all.first(tile), stream), "3072 elements", "1024");
  CHECK_ERROR(error, gf::copy(parked, pinned, stream), "source", "pinned", "device memory");
  CHECK_ERROR(error, gf::copy(pageable, parked, stream), "destination", "pageable");
  CHECK_ERROR(error, gf::copy(parked.first(tile), unaligned, stream), "not aligned");
  CHECK_ERROR(error, gf::copy(parked, all, stream, {.kernels = gf::kernels::never}), "the options");
  CHECK_ERROR(error, gf::copy(all, parked, stream, {.path = gf::path::peer}), "path::peer");
  CHECK_ERROR(error, parked.subspan(1, tile), "multiple of 1024", "offset 1");
  CHECK_ERROR(error, parked.first(tile + 1), "multiple of 1024");
  CHECK_ERROR(error, parked.subspan(2 * tile, 2 * tile), "out of range");
  CHECK_ERROR(error, parked.subspan(4 * tile), "out of range");
  CHECK_ERROR(error, gf::compressed_host_buffer<float>(SIZE_MAX), "overflows");

  CHECK_ERROR(error, gf::copy_batch({{all, parked}, {pinned, parked}}, stream), "1", "pinned");
  CHECK_ERROR(error, gf::copy_batch({{all, parked}, {other.span(), all.first(1)}}, stream),
              "equal sizes");
  CHECK_ERROR(error, gf::copy_batch({{all, parked}, {all, other.span()}}, stream), "0", "1");
  CHECK_ERROR(
      error,
      gf::copy_batch({{all, parked}, {parked.first(tile), other.span().first(tile)}}, stream), "0",
      "1");
  CHECK_ERROR(error, gf::exchange({{all, parked}}, std::array{gf::stream_ref{stream}}),
              "compressed");
  {
    const scoped_settings off{[](gf::settings& chosen) { chosen.kernels = gf::kernels::never; }};
    CHECK_ERROR(error, gf::copy(all, parked, stream), "GPUFERRY_KERNELS");
  }
  stream.synchronize();
  gpu.check(blank);

  const auto taken = std::move(parked);
  // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  CHECK_ERROR(error, gf::copy(all, parked, stream), "moved from");
  CHECK_ERROR(error, parked.shrink_to_fit(), "moved from");
  // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  check_holds(taken, contents, stream);
}

TEST_CASE("an empty compressed buffer copies nothing") {
  const gf::stream stream{gf::device{0}};
  gf::compressed_host_buffer<float> empty(0);
  gf::copy(empty, gf::device_span<float>{}, stream);
  gf::copy_batch({{gf::device_span<float>{}, empty}}, stream);
  empty.shrink_to_fit();
  CHECK(empty.stored_bytes() + empty.capacity_bytes() == 0);
}

TEST_CASE("a write that finds no memory for the room leaves the values as they were") {
  NEED_SIMULATOR();
  const gf::stream stream{gf::device{0}};
  const bytes contents = weights<bf16>(mib);
  auto parked = compressed<bf16>(contents, stream);
  const gpu_values<bf16> src{noise<bf16>(mib)};
  parked.shrink_to_fit();
  gf::trim();
  sim()->limit_pinned_memory(sim()->live().pinned_bytes);
  CHECK_ERROR(gf::out_of_memory, gf::copy(parked, src.span(), stream), "compressed buffer");
  sim()->limit_pinned_memory(gpuferry_sim::unlimited);
  check_holds(parked, contents, stream);
}

}  // namespace
}  // namespace gpuferry_test
