// This compiles as it stands, and must not with any one of its macros defined.

#include <algorithm>
#include <gpuferry/gpuferry.hpp>
#include <string>
#include <vector>

namespace gf = gpuferry;

void use(gf::device_buffer<float>& buffer, gf::stream_ref stream) {
#if defined(DIFFERENT_ELEMENTS)
  std::vector<int> host(buffer.size());
#elif defined(CONST_DESTINATION)
  const std::vector<float> host(buffer.size());
#else
  std::vector<float> host(buffer.size());
#endif
  gf::copy(host, buffer, stream);

#if defined(NOT_BITWISE)
  std::vector<std::string> a(1);
#else
  std::vector<char> a(1);
#endif
  auto b = a;
  gf::copy(b, a, stream);
}

void slip([[maybe_unused]] gf::device_buffer<float>& buffer, [[maybe_unused]] float* pointer,
          [[maybe_unused]] const gf::device_buffer<int>& ids,
          [[maybe_unused]] gf::device_span<gf::piece> pieces,
          [[maybe_unused]] cudaStream_t stream) {
#if defined(POINTER_TO_COPY)
  gf::copy(buffer, pointer, stream);
#elif defined(POINTERS_AND_COUNT)
  gf::copy(pointer, buffer.data(), 4, cudaMemcpyDefault, stream);
#elif defined(POINTER_TO_EXPLAIN)
  gf::explain(pointer, buffer);
#elif defined(POINTER_TO_FILL)
  gf::fill(pointer, 0, stream);
#elif defined(POINTER_TO_BATCH)
  gf::copy_batch(buffer, pointer, {{0, 0, 1}}, stream);
#elif defined(POINTER_TO_IDS)
  gf::copy_blocks(buffer, buffer, ids.data(), ids.data(), 1, stream);
#elif defined(POINTER_TO_PITCHED)
  gf::pitched(pointer, {.width = 1});
#elif defined(POINTER_TO_COLLECTIVE)
  gf::broadcast(std::vector{pointer}, buffer, std::vector{stream});
#elif defined(COMPRESSED_OTHER_TYPE)
  gf::compressed_host_buffer<float> parked(ids.size());
  gf::copy(parked, ids, stream);
#elif defined(COMPRESSED_INTEGERS)
  gf::compressed_host_buffer<int> parked(ids.size());
#elif defined(NO_STREAM)
  gf::copy(buffer.first(1), buffer.subspan(1, 1));
#elif defined(IDS_ON_GPU)
  gf::copy_blocks(buffer, buffer, ids, ids, 1, stream);
#elif defined(IDS_ON_GPU_TO_PREPARE)
  (void)gf::prepare_blocks(buffer, buffer, ids.span(), ids, 1);
#elif defined(KEPT_VIEW_OF_TEMPORARY)
  auto kept = gf::as_bytes(std::move(buffer));
#elif defined(PIECES_ON_GPU)
  gf::copy_batch(buffer, buffer, pieces, stream);
#elif defined(CONST_UNTYPED_DESTINATION)
  gf::copy(gf::const_untyped_view{pointer, 4, {1}}, buffer, stream);
#endif
}

// The overloads that catch those slips accept nothing, and take no call from the standard library.
template <class Dst, class Src>
constexpr bool can_copy = requires(Dst dst, Src src, gf::stream_ref stream) {
  gf::copy(dst, src, stream);
};
static_assert(can_copy<std::vector<int>, gf::device_span<int>>);
static_assert(!can_copy<int*, gf::device_span<int>>);

void unqualified(const gf::piece* from, gf::piece* to) {
  using gf::copy;
  using gf::fill;
  using std::copy;
  using std::fill;
  copy(from, from + 1, to);
  fill(to, to + 1, *from);
}

// Nor from a program's own functions, though argument-dependent lookup finds them beside those.
namespace own {
int copy(void*, const void*, std::size_t, gf::stream_ref);
int copy(gf::device_span<float>, const float*, gf::stream_ref);
int copy(gf::device_span<float>, gf::device_span<const float>);
int fill(float*, float, gf::stream_ref);
int copy_batch(gf::device_span<float>, gf::device_span<float>, gf::device_span<const gf::piece>,
               gf::stream_ref);

int call(gf::device_buffer<float>& buffer, float* pointer,
         const gf::device_buffer<gf::piece>& pieces, const gf::stream& stream) {
  return copy(pointer, pointer, 1, stream) + copy(buffer, pointer, stream) + copy(buffer, buffer) +
         fill(pointer, 0, stream) + copy_batch(buffer, buffer, pieces, stream);
}
}  // namespace own

static_assert(GPUFERRY_VERSION >= 300 && GPUFERRY_VERSION / 100 % 100 == GPUFERRY_VERSION_MINOR);
