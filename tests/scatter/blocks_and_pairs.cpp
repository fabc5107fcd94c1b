#include <cstdint>
#include <vector>

#include "scatter/scatter_transfer.hpp"

namespace gpuferry_test {
namespace {

template <class DstId, class SrcId>
void check_blocks() {
  constexpr std::size_t blocks = 120;
  constexpr std::size_t block_size = 5;
  const gf::stream stream{gf::device{0}};
  const auto src = counting_buffer(blocks * block_size);
  auto dst = counting_buffer(blocks * block_size, 1000);
  std::vector<int> model = elements_of(dst);
  std::vector<DstId> dst_ids;
  std::vector<SrcId> src_ids;
  for (std::size_t index = 0; index < 100; ++index) {
    const std::size_t to = index * 7 % blocks;
    const std::size_t from = index * index % blocks;
    dst_ids.push_back(static_cast<DstId>(to));
    src_ids.push_back(static_cast<SrcId>(from));
    std::iota(&model[to * block_size], &model[to * block_size] + block_size,
              static_cast<int>(from * block_size));
  }
  gf::copy_blocks(dst, src, dst_ids, src_ids, block_size, stream);
  std::fill(src_ids.begin(), src_ids.end(), SrcId{0});
  stream.synchronize();
  CHECK(elements_of(dst) == model);
}

TEST_CASE("blocks take ids of any integer type", "[blocks]") {
  check_blocks<std::int8_t, std::uint64_t>();
  check_blocks<std::int64_t, std::uint16_t>();
}

TEST_CASE("blocks take braced ids, and can be explained and prepared", "[blocks]") {
  const gf::stream stream{gf::device{0}};
  auto values = counting_buffer(8);
  const std::vector<int> host{10, 11, 12, 13};
  const gf::route route =
      gf::explain_blocks(values, values, {0, 3}, {2, 1}, 2, stream, with_kernels);
  CHECK(route.path == gf::path::local);
  CHECK(route.engine == gf::engine::kernel);

  const gf::prepared_batch later = gf::prepare_blocks(values, values, {1, 2}, {3, 0}, 2);
  gf::copy_blocks(values, host, {3, 0}, {0, 1}, 2, stream);
  gf::copy(later, stream);
  gf::copy_blocks(values, host, {0}, {0}, 0, stream);
  gf::copy_blocks(values, host, std::vector<int>{}, std::vector<int>{}, 2, stream);
  stream.synchronize();
  CHECK(elements_of(values) == std::vector{12, 13, 10, 11, 12, 13, 10, 11});
}

TEST_CASE("one list of pairs may mix every kind of memory", "[pairs]") {
  const bool prepare = GENERATE(false, true);
  const gf::copy_options options{.pageable = GENERATE(gf::pageable::blocking, gf::pageable::async),
                                 .kernels = GENERATE(from_range(kernel_choices))};
  constexpr std::size_t size = 301;
  constexpr std::size_t spacing = 320;
  constexpr std::size_t rounds = 3;
  const std::vector<place> places{{kind::device},         {kind::pool, second_gpu()},
                                  {kind::foreign_device}, {kind::pinned},
                                  {kind::managed},        {kind::pageable}};
  const std::size_t count = places.size();
  std::vector<region> sources;
  std::vector<region> targets;
  std::vector<bytes> models(count, pattern(rounds * count * spacing, 99));
  for (std::size_t index = 0; index < count; ++index) {
    sources.emplace_back(places[index], pattern(spacing, index));
    targets.emplace_back(places[index], models[index]);
  }

  std::vector<gf::copy_pair> pairs;
  for (std::size_t slot = 0; slot < rounds * count; ++slot) {
    for (std::size_t to = 0; to < count; ++to) {
      const std::size_t from = (slot + to) % count;
      std::visit(
          [&](auto dst, auto src) {
            pairs.emplace_back(dst.subspan(slot * spacing + to, size), src.subspan(slot, size));
          },
          span_of(targets[to]), span_of(sources[from]));
      shape{{{slot * spacing + to, slot, size}}}.apply(models[to], pattern(spacing, from));
    }
  }
  const gf::stream stream{gf::device{0}};
  if (prepare) {
    gf::copy(gf::prepare_batch(pairs, options), stream);
  } else {
    gf::copy_batch(pairs, stream, options);
  }
  stream.synchronize();
  for (std::size_t index = 0; index < count; ++index) {
    CAPTURE(prepare, options.pageable, options.kernels, places[index]);
    CHECK_BYTES(targets[index].read(), models[index]);
  }
}

TEST_CASE("pairs may be a braced list, of different element types", "[pairs]") {
  const gf::stream stream{gf::device{0}};
  auto numbers = counting_buffer(3);
  gf::device_buffer<byte> raw(100, gf::device{0});
  const bytes data = pattern(raw.size(), 1);
  std::vector<int> result(numbers.size());
  gf::copy_batch({{result, numbers}, {raw, data}}, stream);
  CHECK(result == std::vector{0, 1, 2});
  stream.synchronize();
  CHECK_BYTES(elements_of(raw), data);
}

}  // namespace
}  // namespace gpuferry_test
