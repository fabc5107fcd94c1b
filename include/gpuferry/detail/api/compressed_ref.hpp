#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <gpuferry/detail/api/arguments.hpp>
#include <gpuferry/detail/base/float_format.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): CUDA's own names.
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

namespace GPUFERRY_NAMESPACE::detail {

template <class T>
inline constexpr float_format float_format_of = float_format::none;
template <class T>
inline constexpr float_format float_format_of<const T> = float_format_of<T>;
template <>
inline constexpr float_format float_format_of<float> = float_format::fp32;
template <>
inline constexpr float_format float_format_of<__half> = float_format::fp16;
template <>
inline constexpr float_format float_format_of<__nv_bfloat16> = float_format::bf16;

// std::float16_t is _Float16. The front end of nvcc does not always know what its host compiler
// does.
#if defined(__FLT16_MANT_DIG__) && !defined(__CUDACC__) && \
    (defined(__clang__) || __GNUC__ >= 13 || defined(__x86_64__))
__extension__ using builtin_float16 = _Float16;
template <>
inline constexpr float_format float_format_of<builtin_float16> = float_format::fp16;
#endif
#if defined(__STDCPP_BFLOAT16_T__) && !defined(__CUDACC__)
template <>
inline constexpr float_format float_format_of<decltype(0.0bf16)> = float_format::bf16;
#endif

/// Compressed values have no addresses. A `memory_ref` gives them ones that no memory has, as if
/// they lay there uncompressed, so that sizes and overlaps are checked as for any operand.
struct compressed_addresses {
  static constexpr std::uintptr_t mark = std::uintptr_t{1} << 60;

  /// Of the first value of an allocation. Values take less than twice its size.
  [[nodiscard]] static std::byte* start_of(const std::byte* allocated) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never dereferenced.
    return reinterpret_cast<std::byte*>(mark + 2 * address_of(allocated));
  }

  [[nodiscard]] static bool include(const memory_ref& side) noexcept {
    return side.owner != nullptr && address_of(side.data) >= mark;
  }
};

/// The parts of a compressed buffer start at multiples of this many values.
inline constexpr std::size_t compression_granularity = 1024;

/// `count` values from `offset`. Throws `invalid_argument` unless they are a part of `whole` that
/// can be copied.
[[nodiscard]] inline memory_ref compressed_part(memory_ref whole, std::size_t value_bytes,
                                                std::size_t offset, std::size_t count) {
  const std::size_t size = whole.bytes / value_bytes;
  if (offset > size || count > size - offset) {
    throw_invalid_argument(
        "gpuferry: a subspan of %zu elements at offset %zu is out of range of %zu elements", count,
        offset, size);
  }
  if (count != 0 && (offset % compression_granularity != 0 ||
                     (count % compression_granularity != 0 && offset + count != size))) {
    throw_invalid_argument(
        "gpuferry: a part of a compressed buffer must start at a multiple of %zu elements, and end "
        "at one or at the end, but this has %zu elements at offset %zu",
        compression_granularity, count, offset);
  }
  whole.data += offset * value_bytes;
  whole.bytes = count * value_bytes;
  return whole;
}

}  // namespace GPUFERRY_NAMESPACE::detail
