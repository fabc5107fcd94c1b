#include <array>
#include <utility>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

template <std::size_t Size>
void fill_with(gf::device_span<byte> target, const bytes& value, gf::stream_ref stream) {
  std::array<byte, Size> element{};
  std::copy_n(value.begin(), Size, element.begin());
  gf::fill(target.as<std::array<byte, Size>>(), element, stream);
}

/// Entry i fills with elements of i + 1 bytes.
constexpr auto fillers = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&fill_with<Index + 1>...};
}
(std::make_index_sequence<24>{});

TEST_CASE("fill repeats elements of 1 to 24 bytes at any offset", "[fill]") {
  const gf::stream stream{gf::device{0}};
  const bytes before = pattern(32 * kib, 1);
  region memory{{kind::device, GENERATE(0, 1) % gpu_count()}, before};

  for (std::size_t width = 1; width <= fillers.size(); ++width) {
    for (const bytes& value : {pattern(width, width), bytes(width, 0x5a)}) {
      for (const auto& [offset, count] :
           {std::pair<std::size_t, std::size_t>{0, 1024}, {1, 1}, {2, 3}, {7, 1001}, {4, 0}}) {
        CAPTURE(width, offset, count);
        memory.write(before);
        bytes expected = before;
        for (std::size_t i = 0; i < count; ++i) {
          std::memcpy(&expected[offset + i * width], value.data(), width);
        }
        const auto target = std::get<gf::device_span<byte>>(memory.part(offset, count * width));
        fillers[width - 1](target, value, stream);
        stream.synchronize();
        CHECK_BYTES(memory.read(), expected);
      }
    }
  }
}

TEST_CASE("fill is one operation on its stream and keeps no reference to its value", "[fill]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<double> values(100'003, gf::device{second_gpu()});
  gf::pinned_host_buffer<double> earlier(values.size());
  gf::pinned_host_buffer<double> later(values.size());
  gf::fill(values, 1.1, stream);
  {
    const gate stalled{stream};
    gf::copy(earlier, values, stream);
    double value = 2.2;
    gf::fill(values, value, stream);
    value = 3.3;
    gf::copy(later, values, stream);
    gf::fill(values, value, stream);
  }
  stream.synchronize();
  CHECK(std::count(earlier.begin(), earlier.end(), 1.1) == 100'003);
  CHECK(std::count(later.begin(), later.end(), 2.2) == 100'003);
}

TEST_CASE("a fill of host memory comes after the stream's earlier work", "[fill]") {
  const gf::stream stream{gf::device{0}};
  region source{{kind::device}, pattern(5001, 1)};
  region host{{kind::pinned}, bytes(source.size())};
  gate stalled{stream};
  copy_operands(host.all(), source.all(), stream);
  stalled.open_soon();
  gf::fill(std::get<gf::host_span<byte>>(host.all()), byte{7}, stream);
  stream.synchronize();
  CHECK_BYTES(host.read(), bytes(host.size(), 7));
}

}  // namespace
}  // namespace gpuferry_test
