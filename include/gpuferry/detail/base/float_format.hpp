#pragma once

#include <gpuferry/version.hpp>

// The device compiler reads this too, with no library.
// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): CUDA's own names.
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

namespace GPUFERRY_NAMESPACE::detail {

/// The kinds of element that can be compressed.
enum class float_format : unsigned char { none, bf16, fp16, fp32 };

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

}  // namespace GPUFERRY_NAMESPACE::detail
