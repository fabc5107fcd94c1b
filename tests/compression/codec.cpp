// Any bits come back as they were.
#include "compression/values.hpp"

#define NEED_ONE_MACHINE() \
  NEED(!simulated() || on_machine("single") || on_machine("nvlink2"), "single or nvlink2")

namespace gpuferry_test {
namespace {

/// Gives the share of their size that the values took.
template <class T>
double round_trip(const bytes& contents, std::size_t src_offset = 0, std::size_t dst_offset = 0) {
  const std::size_t count = contents.size() / sizeof(T);
  CAPTURE(sizeof(T), (std::is_same_v<T, __half>), count, src_offset, dst_offset);
  const gf::stream stream{gf::device{0}};
  const gpu_values<T> src{contents, {kind::device}, src_offset};
  const gpu_values<T> dst{bytes(contents.size()), {kind::device}, dst_offset};
  gf::compressed_host_buffer<T> parked(count);
  gf::copy(parked, src.span(), stream);
  gf::copy(dst.span(), parked, stream);
  stream.synchronize();
  dst.check(contents);
  src.check(contents);
  return ratio(parked.stored_bytes(), contents.size());
}

/// `top(index)` gives each value's upper 16 bits. The lower half of a float is random.
template <class T, class Top>
bytes with_upper_bits(std::size_t count, Top top) {
  bytes made = noise<T>(count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto bits = static_cast<std::uint16_t>(top(index));
    std::memcpy(made.data() + (index + 1) * sizeof(T) - sizeof bits, &bits, sizeof bits);
  }
  return made;
}

template <class T>
constexpr std::size_t exponent_shift = std::is_same_v<T, __half> ? 10 : 7;
template <class T>
constexpr std::size_t exponents = std::size_t{1} << (15 - exponent_shift<T>);

/// With a random sign and mantissa.
template <class T>
std::size_t with_exponent(std::size_t exponent, std::mt19937& random) {
  const std::size_t field = (exponents<T> - 1) << exponent_shift<T>;
  return (random() & ~field) | (exponent << exponent_shift<T> & field);
}

TEST_CASE("every pattern of 16 bits comes back, as a code, as an exception and uncoded") {
  NEED_ONE_MACHINE();
  constexpr std::size_t patterns = 1 << 16;
  for_each_float_type([]<class T>(T) {
    CHECK(round_trip<T>(with_upper_bits<T>(patterns, [](std::size_t at) { return at; })) < 0.93);
    CHECK(round_trip<T>(with_upper_bits<T>(patterns, [](std::size_t at) { return at * 40503; })) >
          1);
    CHECK(round_trip<T>(with_upper_bits<T>(32 * patterns, [](std::size_t at) {
            return at % 32 == 5 ? at / 32 : 0x3C00;
          })) < 0.93);
  });
}

TEST_CASE("a tile comes back with any number of exceptions") {
  NEED_ONE_MACHINE();
  std::mt19937 random{std::random_device{}()};
  for_each_float_type([&]<class T>(T) {
    round_trip<T>(with_upper_bits<T>((tile + 1) * tile, [&](std::size_t at) {
      // The values that choose the exponents are the last to become exceptions.
      const std::size_t place = at % tile;
      const std::size_t turn = place % 4 == 0 ? 3 * tile / 4 + place / 4 : place - place / 4 - 1;
      return with_exponent<T>(turn < at / tile ? random() % 8 : exponents<T> - 8, random);
    }));
  });
}

TEST_CASE("a tile comes back around any exponent, also where the codes would wrap") {
  NEED_ONE_MACHINE();
  std::mt19937 random{std::random_device{}()};
  for_each_float_type([&]<class T>(T) {
    for (const std::size_t spread : {1U, 7U, 8U, 12U}) {
      round_trip<T>(with_upper_bits<T>(exponents<T> * tile, [&](std::size_t at) {
        return with_exponent<T>(at / tile - random() % spread, random);
      }));
    }
  });
}

TEST_CASE("zeros, infinities, NaNs and denormals come back, and compress") {
  NEED_ONE_MACHINE();
  for_each_float_type([]<class T>(T) {
    CHECK(round_trip<T>(bytes(8 * tile * sizeof(T), 0)) < 0.91);
    CHECK(round_trip<T>(bytes(8 * tile * sizeof(T), 0x80)) < 0.91);
    round_trip<T>(bytes(8 * tile * sizeof(T), 0xFF));
    round_trip<T>(with_upper_bits<T>(8 * tile, [](std::size_t at) {
      constexpr std::array<std::size_t, 8> special{0,      0x8000, 1,      0x7F80,
                                                   0xFF80, 0x7C00, 0x7FC1, 0xFFFF};
      return special.at(at * at / 7 % special.size());
    }));
  });
}

TEST_CASE("any size comes back from and to any alignment") {
  NEED_ONE_MACHINE();
  for_each_float_type([]<class T>(T) {
    for (const std::size_t count : {1U, 2U, 7U, 9U, 255U, 1023U, 1024U, 1025U, 4097U, 70001U}) {
      for (std::size_t offset = 0; offset < 16 / sizeof(T); ++offset) {
        round_trip<T>(mixture<T>(count, static_cast<unsigned>(offset)), offset, offset * 3 % 8);
        round_trip<T>(weights<T>(count), 0, offset);
      }
    }
    round_trip<T>(mixture<T>(many), 1, 3);
  });
}

TEST_CASE("weights shrink, and noise grows by under a hundredth") {
  NEED_ONE_MACHINE();
  CHECK(round_trip<bf16>(weights<bf16>(many)) < 0.72);
  CHECK(round_trip<float>(weights<float>(mib)) < 0.86);
  CHECK(round_trip<__half>(weights<__half>(mib)) < 0.91);
  for_each_float_type([]<class T>(T) { CHECK(round_trip<T>(noise<T>(mib)) < 1.01); });
}

TEST_CASE("a few zeros or outliers do not spoil a tile") {
  NEED_ONE_MACHINE();
  bytes contents = weights<bf16>(64 * tile);
  for (std::size_t at = 0; at < contents.size(); at += 2 * tile) {
    std::fill_n(contents.data() + at + 100, 80, 0);
    contents[at + 1] = 0x43;
  }
  CHECK(round_trip<bf16>(contents) < 0.74);
}

}  // namespace
}  // namespace gpuferry_test
