#include <array>
#include <string>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

const std::vector<std::size_t> pageable_sizes{1, 4 * kib + 1, 100 * kib, mib + 1, large};

TEST_CASE("the default form has finished with pageable memory when it returns", "[pageable]") {
  const std::size_t size = GENERATE(from_range(pageable_sizes));
  CAPTURE(size);
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> buffer(size, gf::device{0});
  const bytes data = pattern(size, 1);
  bytes host = data;
  {
    gate stalled{stream};
    stalled.open_soon();
    gf::copy(buffer, host, stream);
    std::fill(host.begin(), host.end(), byte{0});
  }
  gate stalled{stream};
  stalled.open_soon();
  gf::copy(host, buffer, stream);
  CHECK_BYTES(host, data);
}

TEST_CASE("mixing the two forms on one stream gives program order", "[pageable]") {
  const std::size_t size = GENERATE(from_range(pageable_sizes));
  const gf::stream stream{gf::device{0}};
  const bytes old_data = pattern(size, 1);
  const bytes new_data = pattern(size, 2);
  region source{{kind::device}, new_data};
  region target{{kind::device}, old_data};
  region host{{kind::pageable}, old_data};

  // Each bit picks the form of one copy.
  for (const unsigned forms : {0b001u, 0b010u, 0b011u, 0b101u, 0b110u, 0b111u}) {
    CAPTURE(size, forms);
    const auto form = [&](unsigned bit) {
      return (forms & bit) != 0 ? async_form : gf::copy_options{};
    };
    region saved{{kind::device}, bytes(size)};
    host.write(old_data);
    gate stalled{stream};
    stalled.open_soon();
    copy_operands(saved.all(), host.all(), stream, form(1));
    copy_operands(host.all(), source.all(), stream, form(2));
    copy_operands(target.all(), host.all(), stream, form(4));
    stream.synchronize();
    CHECK_BYTES(saved.read(), old_data);
    CHECK_BYTES(target.read(), new_data);
    target.write(old_data);
  }
}

TEST_CASE("a small upload waits for a pending download that overlaps it", "[pageable]") {
  const gf::stream first{gf::device{0}};
  const gf::stream other{gf::device{second_gpu()}};
  const gf::stream& second = GENERATE(true, false) ? first : other;
  const bytes data = pattern(64 * kib, 1);
  region source{{kind::device}, data};
  region target{{kind::device}, bytes(16)};
  region host{{kind::pageable}, bytes(data.size() + 8)};

  gate stalled{first};
  stalled.open_soon();
  copy_operands(host.part(0, data.size()), source.all(), first, async_form);
  second.wait(first);
  copy_operands(target.all(), host.part(data.size() - 8, 16), second);
  second.synchronize();

  bytes expected(data.end() - 8, data.end());
  expected.resize(16);
  CHECK_BYTES(target.read(), expected);
}

TEST_CASE("any contiguous host range is an operand", "[pageable]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<char> buffer(4, gf::device{0});
  const std::string text = "abcd";
  char plain[4] = {};  // NOLINT(modernize-avoid-c-arrays): one of the ranges under test.
  std::array<char, 4> array{};
  std::string result(4, ' ');
  gf::copy(buffer, text, stream);
  gf::copy(plain, buffer, stream);
  gf::copy(array, plain, stream);
  gf::copy(buffer.first(2), std::string_view{"xy"}, stream);
  gf::copy(std::span{result}, buffer, stream);
  CHECK(array == std::array{'a', 'b', 'c', 'd'});
  CHECK(result == "xycd");
}

TEST_CASE("the default form waits for a GPU that reaches pageable memory itself", "[pageable]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  const scoped_behaviour coherent{behaviour::reaches_pageable_memory, true};
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(5001, 1);
  gf::device_buffer<byte> buffer(data.size(), gf::device{0});
  bytes host = data;
  {
    gate stalled{stream};
    stalled.open_soon();
    gf::copy(buffer, host, stream);
    std::fill(host.begin(), host.end(), byte{0});
  }
  gate stalled{stream};
  stalled.open_soon();
  gf::copy(host, buffer, stream);
  CHECK_BYTES(host, data);
}

TEST_CASE("a temporary container does not dangle in the asynchronous form", "[pageable]") {
  const std::size_t size = GENERATE(std::size_t{100}, large);
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> buffer(size, gf::device{0});
  bytes source = pattern(size, 1);

  gate stalled{stream};
  stalled.open_soon();
  gf::copy(buffer, std::move(source), stream, async_form);
  // NOLINTNEXTLINE(bugprone-use-after-move): this stands for the temporary's destruction.
  std::fill(source.begin(), source.end(), byte{0});
  stream.synchronize();
  CHECK_BYTES(read_device(buffer.data(), size, 0), pattern(size, 1));
}

}  // namespace
}  // namespace gpuferry_test
