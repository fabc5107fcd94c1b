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

/// Sends data to `parts`, which follow each other in memory, and back, as pairs that are neighbours
/// on both sides. CUDA refuses one copy across two allocations, so they must not merge.
template <class Span>
void check_adjacent(const std::vector<Span>& parts) {
  const gf::stream stream{gf::device{0}};
  const std::size_t size = parts.front().size();
  std::uint64_t seed = 0;
  for (const gf::kernels choice : kernel_choices) {
    for (const gf::pageable mode : {gf::pageable::blocking, gf::pageable::async}) {
      CAPTURE(choice, mode);
      const gf::copy_options options{.pageable = mode, .kernels = choice};
      const bytes data = pattern(parts.size() * size, ++seed);
      region src{{kind::device}, data};
      region dst{{kind::device}, bytes(data.size())};
      std::vector<gf::copy_pair> there;
      std::vector<gf::copy_pair> back;
      for (std::size_t index = 0; index < parts.size(); ++index) {
        there.emplace_back(parts[index], gf::device_span<byte>{src.data() + index * size, size});
        back.emplace_back(gf::device_span<byte>{dst.data() + index * size, size}, parts[index]);
      }
      gf::copy_batch(there, stream, options);
      gf::copy(gf::prepare_batch(back, options), stream);
      stream.synchronize();
      CHECK_BYTES(dst.read(), data);
    }
  }
}

TEST_CASE("neighbouring pairs may lie in adjacent registrations", "[pairs]") {
  constexpr std::size_t size = 64 * kib;  // Whole pages on every system.
  bytes memory(6 * size);
  byte* const first =
      memory.data() + (size - reinterpret_cast<std::uintptr_t>(memory.data()) % size);
  std::vector<gf::host_span<byte>> parts;
  parts.reserve(5);
  for (std::size_t index = 0; index < 5; ++index) parts.emplace_back(first + index * size, size);
  const gf::host_registration pin_1{parts[1]};
  const gf::host_registration pin_2{parts[2]};
  const gf::host_registration pin_3{parts[3]};
  check_adjacent(std::vector{parts[1], parts[2], parts[3]});
  check_adjacent(parts);  // The two at the ends are pageable.
}

TEST_CASE("neighbouring pairs may lie in adjacent allocations", "[pairs]") {
  constexpr std::size_t size = 4 * kib;
  const place where{GENERATE(kind::device, kind::pool, kind::foreign_device)};
  std::vector<region> blocks;
  std::vector<gf::device_span<byte>> parts;
  for (int tries = 0; tries < 32 && parts.size() < 3; ++tries) {
    byte* const address = blocks.emplace_back(where, bytes(size)).data();
    if (!parts.empty() && parts.back().data() + size != address) parts.clear();
    parts.emplace_back(address, size);
  }
  NEED(parts.size() == 3, "allocations with no gap between them");
  CAPTURE(where);
  check_adjacent(parts);
}

TEST_CASE("the last of many pairs in one allocation may not run past its end", "[pairs]") {
  constexpr std::size_t size = 4 * kib;
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(8 * size, 1);
  region dst{{kind::foreign_device}, bytes(data.size())};
  const auto pairs_with_last_at = [&](std::size_t last) {
    std::vector<gf::copy_pair> pairs;
    for (std::size_t start = 0; start < data.size(); start += size) {
      byte* const to = dst.data() + (start + size == data.size() ? last : start);
      pairs.emplace_back(std::span{to, size}, std::span{data}.subspan(start, size));
    }
    return pairs;
  };
  check_throws<gf::invalid_argument>(
      [&] { gf::copy_batch(pairs_with_last_at(7 * size + 1), stream); },
      {"piece 7", "past the end"});
  gf::copy_batch(pairs_with_last_at(7 * size), stream);
  stream.synchronize();
  CHECK_BYTES(dst.read(), data);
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
