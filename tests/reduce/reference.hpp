#pragma once

// What a reduction should give, in plain C++ on values, with CUDA's conversions for 16-bit floats.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <array>
#include <cmath>
#include <cstring>
#include <gpuferry/detail/mpi/reduce_arithmetic.hpp>
#include <limits>

#include "support/memory.hpp"

namespace gpuferry_test {

using gf::detail::reduce_op;

inline constexpr std::array combiners{reduce_op::sum, reduce_op::min, reduce_op::max};

template <class T>
T from_bits(std::uint64_t bits) {
  T value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <std::integral T>
T combined(reduce_op how, T a, T b) {
  if (how != reduce_op::sum) return how == reduce_op::min ? std::min(a, b) : std::max(a, b);
  return static_cast<T>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

template <class T>
T combined(reduce_op how, T a, T b) {
  using wide = std::conditional_t<sizeof(T) == 8, double, float>;
  const auto x = static_cast<wide>(a);
  const auto y = static_cast<wide>(b);
  if (how == reduce_op::sum ? std::isnan(x + y) : std::isunordered(x, y)) {
    return from_bits<T>(UINT64_MAX >> (65 - 8 * sizeof(T)));
  }
  if (how == reduce_op::sum) return static_cast<T>(x + y);
  const bool a_is_less = x == y ? std::signbit(x) : x < y;
  return a_is_less == (how == reduce_op::min) ? a : b;
}

/// A type of number, with the type erased.
struct number_type {
  gf::detail::reduce_type name;
  unsigned fraction_bits;  ///< For an integer, any place will do.
  void (*combine)(reduce_op how, byte* out, const byte* a, const byte* b, std::size_t count);

  template <class T>
  static constexpr number_type of(unsigned fraction_bits = 4) {
    return {gf::detail::reduce_type_of<T>, fraction_bits,
            [](reduce_op how, byte* out, const byte* a, const byte* b, std::size_t count) {
              for (std::size_t at = 0; at < count * sizeof(T); at += sizeof(T)) {
                T x;
                T y;
                std::memcpy(static_cast<void*>(&x), a + at, sizeof x);
                std::memcpy(static_cast<void*>(&y), b + at, sizeof y);
                const T result = gpuferry_test::combined(how, x, y);
                std::memcpy(out + at, &result, sizeof result);
              }
            }};
  }

  [[nodiscard]] bytes combined(reduce_op how, bytes a, const bytes& b) const {
    combine(how, a.data(), a.data(), b.data(), a.size() / size_of(name));
    return a;
  }

  /// Zero, the least normal, one, half a step of one, infinity and all ones, with their neighbours
  /// and both signs. That takes in the limits of an integer too.
  [[nodiscard]] bytes edges() const {
    const std::size_t size = size_of(name);
    const std::uint64_t sign = std::uint64_t{1} << (8 * size - 1);
    const std::uint64_t normal = std::uint64_t{1} << fraction_bits;
    const std::uint64_t one = sign / 2 - normal;
    bytes values;
    for (const std::uint64_t centre :
         {std::uint64_t{0}, normal, one, one - (fraction_bits + 1) * normal, sign - normal}) {
      for (const std::uint64_t size_bits : {centre - 1, centre, centre + 1}) {
        for (const std::uint64_t bits : {size_bits, size_bits ^ sign}) {
          const auto* first = reinterpret_cast<const byte*>(&bits);
          values.insert(values.end(), first, first + size);
        }
      }
    }
    return values;
  }
};

/// In the order of `number`.
inline constexpr std::array number_types{
    number_type::of<std::int8_t>(),  number_type::of<std::uint8_t>(),
    number_type::of<std::int16_t>(), number_type::of<std::uint16_t>(),
    number_type::of<std::int32_t>(), number_type::of<std::uint32_t>(),
    number_type::of<std::int64_t>(), number_type::of<std::uint64_t>(),
    number_type::of<__half>(10),     number_type::of<__nv_bfloat16>(7),
    number_type::of<float>(23),      number_type::of<double>(52)};

inline const number_type& type_of(gf::detail::reduce_type name) {
  return number_types[static_cast<std::size_t>(name)];
}

}  // namespace gpuferry_test
