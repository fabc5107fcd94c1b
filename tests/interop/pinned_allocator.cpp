#include <memory>
#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

using pinned_bytes = std::vector<byte, gf::pinned_allocator<byte>>;

static_assert(std::allocator_traits<gf::pinned_allocator<int>>::is_always_equal::value);
static_assert(gf::pinned_allocator<int>{gf::pinned_allocator<char>{}} ==
              gf::pinned_allocator<long>{});

TEST_CASE("a pinned vector's memory outlives its copies", "[allocator]") {
  const bool grows = GENERATE(false, true);
  gf::trim();
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(5000, 1);
  gf::device_buffer<byte> buffer(data.size(), gf::device{0});
  pinned_bytes source(data.begin(), data.end());
  const byte* const old = source.data();
  CHECK(memory_type(old) == cudaMemoryTypeHost);
  CHECK_FALSE(gf::explain(buffer, source, stream).blocks_caller);
  {
    const gate stalled{stream};
    gf::copy(buffer, source, stream);
    if (grows) {
      source.resize(100 * data.size());
    } else {
      source = pinned_bytes{};
    }
    const pinned_bytes next(data.size());
    CHECK(next.data() != old);
  }
  stream.synchronize();
  CHECK_BYTES(read_device(buffer.data(), data.size(), 0), data);
}

TEST_CASE("a pinned vector gives its memory back, and says when there is none", "[allocator]") {
  NEED_SIMULATOR();
  gf::trim();
  const std::size_t before = sim()->live().pinned_bytes;
  {
    const pinned_bytes held(mib);
    CHECK(sim()->live().pinned_bytes >= before + mib);
  }
  gf::trim();
  CHECK(sim()->live().pinned_bytes == before);

  sim()->limit_pinned_memory(before);
  CHECK_ERROR(gf::out_of_memory, pinned_bytes(mib), "pinned", "1048576");
  sim()->limit_pinned_memory(gpuferry_sim::unlimited);
  gf::pinned_allocator<int> allocator;
  CHECK_ERROR(gf::invalid_argument, allocator.allocate(SIZE_MAX / 2), "overflows");
}

}  // namespace
}  // namespace gpuferry_test
