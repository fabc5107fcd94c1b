#include <cuda_fp16.h>
#include <algorithm>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using floats = gf::device_buffer<float>;

template <class Stream>
concept allocates_on = requires(Stream stream) {
  floats(10, stream);
};

template <class Buffer>
concept allocates_on_zero = requires {
  Buffer(10, 0);
};

static_assert(allocates_on<cudaStream_t>);
static_assert(!allocates_on<int>);
static_assert(!allocates_on_zero<floats>, "0 reads as a device but would be the null stream");
static_assert(!std::is_convertible_v<int, gf::device>);

template <class Owner>
concept move_only = std::is_nothrow_move_constructible_v<Owner> &&
    std::is_nothrow_move_assignable_v<Owner> && !std::is_copy_constructible_v<Owner>;

static_assert(move_only<floats> && move_only<gf::pinned_host_buffer<float>>);
static_assert(move_only<gf::stream> && move_only<gf::event>);
static_assert(std::is_copy_constructible_v<gf::stream_ref>);
static_assert(std::is_convertible_v<gf::device_span<float>, gf::device_span<const float>>);
static_assert(!std::is_convertible_v<gf::device_span<const float>, gf::device_span<float>>);
static_assert(!std::ranges::range<floats>, "host code must not iterate over device memory");
static_assert(
    std::is_same_v<decltype(std::declval<const floats&>().first(1).data()), const float*>);

// A user's unqualified call finds no private function, which could beat the user's own.
template <class T>
concept finds_private_function = requires(T& argument) {
  view_of(argument);
}
|| requires(T& argument) { borrow(argument); };

static_assert(!finds_private_function<floats> && !finds_private_function<gf::device_span<float>>);
static_assert(!finds_private_function<gf::stream> && !finds_private_function<gf::stream_ref>);
static_assert(
    !std::is_constructible_v<gf::device_span<float>, float*, std::size_t, std::nullptr_t>);

/// Has a function of the name by which the library knows its own streams.
struct users_stream {
  [[nodiscard]] cudaStream_t get() const { return handle; }
  [[maybe_unused]] friend void borrow(const users_stream&) {}

  cudaStream_t handle;
};

static_assert(finds_private_function<users_stream>);
static_assert(std::is_convertible_v<users_stream, gf::stream_ref>);

constexpr gf::copy_options positional{gf::path::uva, gf::pageable::async};
static_assert(positional.path == gf::path::uva && positional.pageable == gf::pageable::async);
static_assert(gf::copy_options{}.path == gf::path::automatic);
static_assert(gf::copy_options{}.pageable == gf::pageable::blocking);

TEST_CASE("unqualified copy is not std::copy under using namespace std", "[types]") {
  using namespace std;  // NOLINT(google-build-using-namespace)
  gf::stream stream{gf::device{0}};
  floats a(3, gf::device{0});
  floats b(3, gf::device{0});
  floats c(3, gf::device{0});
  gf::pinned_host_buffer<float> first(3);
  gf::pinned_host_buffer<float> second(3);
  const vector<float> data{1, 2, 3};
  vector<float> result(3);

  copy(a, data, stream);
  copy(b, a, stream);
  copy(c.first(3), b.first(3), stream.get());
  const gf::stream_ref borrowed = stream;
  copy(c.first(3), b.first(3), cref(borrowed));
  copy(first, c, stream);
  copy(second, first, stream);
  copy(result, second, stream);
  CHECK(result == data);
}

template <class Element>
void check_round_trip() {
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(10 * sizeof(Element), 1);
  std::vector<Element> source(10);
  std::vector<Element> result(10);
  std::memcpy(static_cast<void*>(source.data()), data.data(), data.size());
  gf::device_buffer<Element> buffer(10, gf::device{0});
  gf::copy(buffer, source, stream);
  gf::copy(result, buffer, stream);
  CHECK(std::memcmp(static_cast<void*>(result.data()), data.data(), data.size()) == 0);
}

TEST_CASE("half2 and pairs are safe to copy bitwise", "[types]") {
  check_round_trip<__half2>();
  check_round_trip<std::pair<int, float>>();
}

}  // namespace
}  // namespace gpuferry_test
