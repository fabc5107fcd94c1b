#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// As a block of a matrix library: the elements that `size()` counts do not lie end to end.
struct matrix_block {
  using value_type = float;
  [[nodiscard]] float* data() const;
  [[nodiscard]] std::size_t size() const;
};

static_assert(!gf::copy_operand<matrix_block&>);
static_assert(!gf::copy_operand<std::vector<bool>&>);
static_assert(!gf::copy_operand<float*>);
static_assert(!std::ranges::range<gf::device_span<float>>);

TEST_CASE("the standard containers and C arrays are operands", "[operands]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<char> buffer(5, gf::device{0});
  std::vector<char> vector(5);
  std::array<char, 5> array{};
  char c_array[5]{};  // NOLINT(modernize-avoid-c-arrays)
  std::string string(5, '-');
  const auto relay = [&](auto&& to, const auto& from) {
    gf::fill(buffer, '?', stream);
    gf::copy(buffer, from, stream);
    gf::copy(to, buffer, stream);
  };

  relay(vector, std::string_view{"ferry"});
  relay(array, vector);
  relay(c_array, array);
  relay(std::span{string}, c_array);
  CHECK(string == "ferry");
  relay(string, std::span<const char, 5>{"boats", 5});
  CHECK(string == "boats");
}

TEST_CASE("unqualified copy of two containers of one type is not std::copy", "[operands]") {
  const gf::stream stream{gf::device{0}};
  const std::string first = "ferry";
  std::string second(5, '-');
  std::string third(5, '-');
  copy(second, first, stream);
  copy(third, second, gf::stream_ref{stream});
  CHECK(third == first);

  copy(second, std::string{"boats"}, stream);
  copy(third, std::string{"ships"}, gf::stream_ref{stream});
  CHECK(second + third == "boatsships");

  const bytes data = pattern(100, 1);
  bytes result(100);
  const graph nothing{
      stream,
      [&] { CHECK_ERROR(gf::invalid_argument, copy(result, bytes{data}, stream), "temporary"); }};
}

TEST_CASE("a span takes a signed size, unless it is negative", "[operands]") {
  std::array<float, 3> values{};
  const auto size = static_cast<int>(values.size());
  CHECK(gf::host_span{values.data(), size}.size_bytes() == sizeof values);
  CHECK(gf::device_span<const float>{values.data(), size - 3}.empty());
  CHECK_ERROR(gf::invalid_argument, gf::device_span<float>(values.data(), -size),
              "negative size -3");
}

TEST_CASE("a std::span of device memory is treated as device memory", "[operands]") {
  const gf::stream stream{gf::device{0}};
  const region memory{{kind::foreign_device}, pattern(64, 1)};
  const std::span<byte> view{memory.data(), 64};
  gf::device_buffer<byte> buffer(64, gf::device{0});

  CHECK(gf::explain(buffer, view).path == gf::path::local);
  CHECK(gf::explain(gf::as_writable_bytes(buffer), gf::as_bytes(view)).path == gf::path::local);
  CHECK_ERROR(gf::invalid_argument, gf::host_registration{view}, "not host memory");

  gf::fill(view, byte{7}, stream);
  gf::copy_batch(buffer, view, {{0, 32, 32}, {32, 0, 32}}, stream);
  stream.synchronize();
  CHECK_BYTES(read_device(buffer.data(), 64, 0), bytes(64, 7));
}

TEST_CASE("a list that the host must read is refused in device memory", "[operands]") {
  const std::array streams{gf::stream{gf::device{0}}};
  gf::device_buffer<byte> a(64, gf::device{0});
  std::array<gf::device_buffer<byte>, 1> b{gf::device_buffer<byte>(64, gf::device{0})};
  const gf::device_buffer<std::size_t> list(3, gf::device{0});
  const std::span ids{list.data(), 1};
  const std::span pieces{list.as<gf::piece>().data(), 1};
  const std::array on_host{0};

  CHECK_ERROR(gf::invalid_argument, gf::copy_batch(a, b[0], pieces, streams[0]), "list",
              "device 0");
  CHECK_ERROR(gf::invalid_argument, gf::prepare_batch(a, b[0], pieces), "list", "host memory");
  CHECK_ERROR(gf::invalid_argument, gf::copy_blocks(a, b[0], ids, on_host, 1, streams[0]), "list");
  CHECK_ERROR(gf::invalid_argument, gf::copy_blocks(a, b[0], on_host, ids, 1, streams[0]), "list");
  CHECK_ERROR(gf::invalid_argument, gf::all_to_all(b, std::array{a.span()}, ids, streams),
              "counts");
}

}  // namespace
}  // namespace gpuferry_test
