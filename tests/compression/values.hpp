#pragma once

// Floating-point data as bytes, and GPU memory that holds it.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstring>
#include <random>

#include "support/all.hpp"

namespace gpuferry_test {

using bf16 = __nv_bfloat16;

inline constexpr std::size_t tile = gf::compressed_host_buffer<float>::granularity;
inline constexpr gf::copy_options lossless{.compression = gf::compression::lossless};

/// So many 16-bit values go through scratch, in several chunks.
inline constexpr std::size_t many = 5 * mib + 3 * tile + 77;

/// Calls `test(T{})` for each type that can be compressed.
template <class Test>
void for_each_float_type(Test test) {
  test(bf16{});
  test(__half{});
  test(float{});
}

/// Values on a bell curve, as trained weights are.
template <class T>
bytes weights(std::size_t count, unsigned seed = 1) {
  constexpr std::size_t distinct = 1 << 16;
  std::mt19937 random{seed};
  std::normal_distribution<float> bell{0, 0.05F};
  std::vector<T> drawn(distinct);
  for (T& each : drawn) each = static_cast<T>(bell(random));
  bytes made(count * sizeof(T));
  for (std::size_t at = 0; at < made.size();) {
    const std::size_t first = random() % (distinct / 2);
    const std::size_t size = std::min(made.size() - at, (distinct - first) * sizeof(T));
    std::memcpy(made.data() + at, drawn.data() + first, size);
    at += size;
  }
  return made;
}

template <class T>
bytes noise(std::size_t count, unsigned seed = 1) {
  return pattern(count * sizeof(T), seed);
}

/// Weights whose every third stretch is noise, so that some tiles spill all they can.
template <class T>
bytes mixture(std::size_t count, unsigned seed = 1) {
  constexpr std::size_t stretch = 5000;
  bytes made = weights<T>(count, seed);
  const bytes random = noise<T>(count, seed);
  for (std::size_t at = 0; at < made.size(); at += 3 * stretch) {
    std::memcpy(made.data() + at, random.data() + at, std::min(stretch, made.size() - at));
  }
  return made;
}

/// Values in device memory, between bytes that must stay as they are.
template <class T>
class gpu_values {
 public:
  /// They start `offset` elements after an aligned address.
  explicit gpu_values(const bytes& contents, place where = {kind::device}, std::size_t offset = 0)
      : start_{guard + offset * sizeof(T)},
        size_{contents.size()},
        memory_{where, guarded(contents)} {}

  [[nodiscard]] gf::device_span<T> span() const {
    return {reinterpret_cast<T*>(memory_.data() + start_), size_ / sizeof(T)};
  }

  void write(const bytes& contents) { memory_.write(guarded(contents)); }
  void check(const bytes& expected) const { CHECK_BYTES(memory_.read(), guarded(expected)); }

 private:
  static constexpr std::size_t guard = 256;

  [[nodiscard]] bytes guarded(const bytes& contents) const {
    bytes all(start_ + contents.size() + guard, 0xA5);
    std::copy(contents.begin(), contents.end(), all.data() + start_);
    return all;
  }

  std::size_t start_;
  std::size_t size_;
  region memory_;
};

template <class T>
gf::compressed_host_buffer<T> compressed(const bytes& contents, gf::stream_ref stream) {
  const gpu_values<T> src{contents};
  gf::compressed_host_buffer<T> made(contents.size() / sizeof(T));
  gf::copy(made, src.span(), stream);
  stream.synchronize();
  return made;
}

template <class T>
void check_holds(const gf::compressed_host_buffer<T>& parked, const bytes& expected,
                 gf::stream_ref stream) {
  const gpu_values<T> dst{bytes(expected.size())};
  gf::copy(dst.span(), parked, stream);
  stream.synchronize();
  dst.check(expected);
}

inline double ratio(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace gpuferry_test
