// What spans promise under every compiler. It only has to compile.

#include <algorithm>
#include <gpuferry/gpuferry.hpp>
#include <type_traits>
#include <vector>

namespace gf = gpuferry;

template <class Expected, class Found>
void expect(Found) {
  static_assert(std::is_same_v<Expected, Found>);
}

template <class T>
void takes_any(gf::device_span<T>);

void deduce(float* pointer, const float* to_const, int count, std::size_t size,
            gf::device_buffer<float>& buffer) {
  expect<gf::device_span<float>>(gf::device_span{pointer, size});
  expect<gf::device_span<float>>(gf::device_span{pointer, count});
  expect<gf::device_span<const float>>(gf::device_span{to_const, 4U});
  expect<gf::host_span<float>>(gf::host_span{pointer, count});
  expect<gf::host_span<const float>>(gf::host_span{to_const, size});
  expect<gf::device_span<float>>(gf::device_span<float>{pointer, count});
  expect<gf::host_span<const float>>(gf::host_span<const float>{pointer, long{count}});
  expect<gf::device_span<float>>(gf::device_span{buffer.span()});
  expect<gf::device_span<float>>(buffer.span().subspan(1));
  expect<gf::device_span<const std::byte>>(gf::as_bytes(buffer));
  expect<gf::device_span<const float>, gf::device_span<const float>>(buffer.span());
  takes_any(buffer.first(1));
}

static_assert(std::is_trivially_copyable_v<gf::device_span<int>>);
static_assert(std::ranges::contiguous_range<gf::host_span<int>>);
static_assert(std::ranges::borrowed_range<gf::host_span<int>>);
static_assert(!std::ranges::range<gf::device_span<int>>);
static_assert(!std::is_constructible_v<gf::device_span<int>, gf::host_span<int>>);

// An unqualified call finds the library's `copy`, and prefers it to the standard one.
template <class Span>
void unqualified(Span a, const Span b, const gf::stream& stream, gf::stream_ref borrowed,
                 cudaStream_t raw) {
  using std::copy;
  copy(a, a, stream);
  copy(a, b, borrowed);
  copy(b, a, raw);
  copy(b, b, stream);
  copy(a, b.first(1), borrowed);
  copy(a.first(1), b.first(1), raw);
}

// It finds none of the library's other functions.
namespace own {
template <class Memory>
int as_bytes(Memory&&);

int call(gf::device_span<int> on_gpu, gf::host_span<int> on_host, const gf::stream& stream) {
  unqualified(on_gpu, on_gpu, stream, stream, nullptr);
  unqualified(on_host, on_host, stream, stream, nullptr);
  return as_bytes(on_gpu) + as_bytes(on_host);
}
}  // namespace own

void untyped(float* pointer, int rows, std::size_t columns, gf::stream_ref stream) {
  gf::copy(gf::untyped_view{pointer, 4, {rows, columns}},
           gf::const_untyped_view{pointer, 4, std::vector{rows, 2}, {-4, 8}}, stream);
}

#if defined(__CUDACC__)
__global__ void in_a_kernel(float* pointer, int count) {
  for (float& value : gf::device_span{pointer, count}.subspan(1)) value = 0;
}
#endif
