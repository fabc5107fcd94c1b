#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <gpuferry/strided.hpp>

// A program may have included a framework's own copy of the header, such as <ATen/dlpack.h>.
#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): CUDA's own names.
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

namespace GPUFERRY_NAMESPACE {

namespace detail {

inline constexpr std::uint8_t dlpack_bool = 6;  ///< kDLBool, which came with version 0.8.

template <class T>
[[nodiscard]] constexpr DLDataType scalar_type(std::uint8_t code) noexcept {
  return {code, static_cast<std::uint8_t>(8 * sizeof(T)), 1};
}

}  // namespace detail

/// The DLPack type of an element; one with no lanes stands for none. Specialise it for a type of
/// your own.
template <class T>
inline constexpr DLDataType dlpack_type{};

template <std::integral T>
inline constexpr DLDataType dlpack_type<T> = detail::scalar_type<T>(std::is_signed_v<T> ? kDLInt
                                                                                        : kDLUInt);

template <>
inline constexpr DLDataType dlpack_type<bool> = detail::scalar_type<bool>(detail::dlpack_bool);
template <>
inline constexpr DLDataType dlpack_type<std::byte> = dlpack_type<std::uint8_t>;
template <>
inline constexpr DLDataType dlpack_type<float> = detail::scalar_type<float>(kDLFloat);
template <>
inline constexpr DLDataType dlpack_type<double> = detail::scalar_type<double>(kDLFloat);
template <>
inline constexpr DLDataType dlpack_type<__half>{kDLFloat, 16, 1};
template <>
inline constexpr DLDataType dlpack_type<__nv_bfloat16>{kDLBfloat, 16, 1};
template <>
inline constexpr DLDataType dlpack_type<std::complex<float>>{kDLComplex, 64, 1};
template <>
inline constexpr DLDataType dlpack_type<std::complex<double>>{kDLComplex, 128, 1};

template <class T, std::size_t Lanes>
requires(dlpack_type<T>.lanes* Lanes <=
         UINT16_MAX) inline constexpr DLDataType dlpack_type<std::array<T, Lanes>>{
    dlpack_type<T>.code, dlpack_type<T>.bits,
    static_cast<std::uint16_t>(dlpack_type<T>.lanes* Lanes)};

namespace detail {

[[nodiscard]] constexpr std::size_t bits_of(DLDataType type) noexcept {
  return std::size_t{type.bits} * type.lanes;
}

template <class T>
[[nodiscard]] constexpr DLDataType known_type() noexcept {
  constexpr DLDataType type = dlpack_type<std::remove_const_t<T>>;
  static_assert(bits_of(type) == 8 * sizeof(T),
                "gpuferry: the element has no DLPack type of its size; specialise "
                "gpuferry::dlpack_type, or use as_bytes");
  return type;
}

[[nodiscard]] constexpr bool same_type(DLDataType a, DLDataType b) noexcept {
  return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

/// Such as "float32", or "int8x4" with four lanes.
[[nodiscard, gnu::cold]] inline std::string name_of(DLDataType type) {
  constexpr std::array kinds{"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const std::string scalar = type.code < kinds.size()
                                 ? format("%s%d", kinds[type.code], type.bits)
                                 : format("code %d with %d bits", type.code, type.bits);
  return type.lanes == 1 ? scalar : format("%sx%d", scalar.c_str(), type.lanes);
}

}  // namespace detail

}  // namespace GPUFERRY_NAMESPACE

namespace GPUFERRY_NAMESPACE::detail {

#ifdef DLPACK_MAJOR_VERSION
template <class T>
concept managed_tensor =
    std::same_as<T, DLManagedTensor> || std::same_as<T, DLManagedTensorVersioned>;
#else
template <class T>
concept managed_tensor = std::same_as<T, DLManagedTensor>;
#endif

template <class R>
concept tensor =
    std::same_as<std::remove_cvref_t<R>, DLTensor> || managed_tensor<std::remove_cvref_t<R>>;

[[nodiscard]] inline bool is_on_gpu(const DLTensor& given, const char* role) {
  switch (given.device.device_type) {
    case kDLCUDA:
    case kDLCUDAManaged:
      return true;
    case kDLCPU:
    case kDLCUDAHost:
      return false;
    default:
      throw_invalid_argument(
          "gpuferry: the %s tensor has the DLPack device type %d, but must be CPU or CUDA memory",
          role, static_cast<int>(given.device.device_type));
  }
}

[[nodiscard]] inline untyped_view view_of_tensor(const DLTensor& given, const char* role) {
  const std::size_t bits = bits_of(given.dtype);
  if (bits == 0 || bits % 8 != 0) {
    throw_invalid_argument("gpuferry: the %s tensor's elements, of %s, are not whole bytes", role,
                           name_of(given.dtype).c_str());
  }
  if (given.ndim < 0 || (given.ndim > 0 && given.shape == nullptr)) {
    throw_invalid_argument("gpuferry: the %s tensor has %d dimensions%s", role, given.ndim,
                           given.ndim < 0 ? "" : ", but its shape is null");
  }
  const bool on_gpu = is_on_gpu(given, role);
  const auto rank = static_cast<std::size_t>(given.ndim);
  try {
    auto* const data = static_cast<std::byte*>(given.data);
    const untyped_view view{data != nullptr ? data + checked_bytes(given.byte_offset, 1) : nullptr,
                            bits / 8, std::span{given.shape, rank},
                            std::span{given.strides, given.strides != nullptr ? rank : 0},
                            bits / 8};
    return on_gpu ? view.as_device_memory() : view;
  } catch (const invalid_argument& cause) {
    throw_invalid_argument("gpuferry: the %s tensor: %s", role, without_prefix(cause.what()));
  }
}

#ifdef DLPACK_MAJOR_VERSION
/// Throws `invalid_argument` for what the version and the flags rule out.
inline void check_header(const DLManagedTensorVersioned& given, const char* role, bool written) {
  constexpr std::uint64_t padded_flag = 4;  // IS_SUBBYTE_TYPE_PADDED, which came with version 1.1.
  if (given.version.major != DLPACK_MAJOR_VERSION) {
    throw_invalid_argument(
        "gpuferry: the %s tensor is of DLPack version %u, but this program of version %d", role,
        given.version.major, DLPACK_MAJOR_VERSION);
  }
  if (written && (given.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0) {
    throw_invalid_argument("gpuferry: the destination tensor is read-only");
  }
  if ((given.flags & padded_flag) != 0 && given.dl_tensor.dtype.bits % 8 != 0) {
    throw_invalid_argument("gpuferry: the %s tensor's elements are padded, and not whole bytes",
                           role);
  }
}
#endif

/// A tensor as an untyped view, and any other operand as it was given.
template <bool Written, class R>
[[nodiscard]] decltype(auto) plain_operand(R&& memory) {
  [[maybe_unused]] constexpr const char* role = Written ? "destination" : "source";
  if constexpr (std::same_as<std::remove_cvref_t<R>, DLTensor>) {
    return view_of_tensor(memory, role);
  } else if constexpr (tensor<R>) {
    if constexpr (requires { memory.version; }) {
      check_header(memory, role, Written);
    }
    return view_of_tensor(memory.dl_tensor, role);
  } else {
    return std::forward<R>(memory);
  }
}

template <class R>
[[nodiscard]] DLDataType type_of([[maybe_unused]] R& memory) noexcept {
  if constexpr (std::same_as<std::remove_const_t<R>, DLTensor>) {
    return memory.dtype;
  } else if constexpr (tensor<R>) {
    return memory.dl_tensor.dtype;
  } else {
    return known_type<strided_element_t<R>>();
  }
}

template <class R>
concept has_type = !untyped<R> && !raw_bytes<R>;

/// Checks what only DLPack knows, and gives `call` two operands of a strided `copy`.
template <class Dst, class Src, class Call>
auto with_plain_operands(Dst&& dst, Src&& src, Call call) {
  auto&& to = detail::plain_operand<true>(std::forward<Dst>(dst));
  auto&& from = detail::plain_operand<false>(std::forward<Src>(src));
  if constexpr (has_type<Dst> && has_type<Src>) {
    // NOLINTNEXTLINE(bugprone-use-after-move): nothing has been moved from.
    const std::array types{detail::type_of(dst), detail::type_of(src)};
    if (!same_type(types[0], types[1])) {
      throw_invalid_argument(
          "gpuferry: copy needs one element type, but the destination has %s and the source %s",
          name_of(types[0]).c_str(), name_of(types[1]).c_str());
    }
  }
  return call(std::forward<decltype(to)>(to), std::forward<decltype(from)>(from));
}

}  // namespace GPUFERRY_NAMESPACE::detail
