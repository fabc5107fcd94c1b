#include "plugin.hpp"

#include <gpuferry/gpuferry.hpp>
#include <span>
#include <vector>

namespace {

namespace gf = gpuferry;

void round_trip(unsigned char* dst, const unsigned char* src, std::size_t size) {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<unsigned char> first(size, stream);
  gf::device_buffer<unsigned char> last(size, gf::device{gf::device_count() - 1});
  gf::pinned_host_buffer<unsigned char> pinned(size);
  gf::copy(first, std::span{src, size}, stream);
  gf::copy(last, first, stream);
  gf::copy(pinned, last, stream);
  gf::copy(first, pinned, stream);
  gf::copy(std::span{dst, size}, first, stream, {.pageable = gf::pageable::async});
  stream.synchronize();
}

void copy_unequal_sizes() {
  std::vector<int> one(1);
  std::vector<int> two(2);
  gf::copy(one, two, gf::stream{gf::device{0}});
}

void set_cache_setting(std::size_t bytes) {
  gf::settings chosen = gf::current_settings();
  chosen.pinned_cache = bytes;
  gf::configure(chosen);
}

constexpr gpuferry_test::build_calls calls{round_trip, copy_unequal_sizes,
                                           [] { return gf::current_settings().pinned_cache; },
                                           set_cache_setting};

}  // namespace

extern "C" const gpuferry_test::build_calls* gpuferry_build_calls() { return &calls; }
