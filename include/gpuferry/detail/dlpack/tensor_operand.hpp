#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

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

/// One side of a copy whose types are compared at run time.
struct typed_ref {
  strided_ref place;
  DLDataType type;
  bool takes_any_type = false;  ///< It is a flat range of `std::byte`.
};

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

/// Takes the extents and strides.
inline void read_shape(strided_ref& found, const DLTensor& given, const char* role) {
  if (given.ndim < 0 || (given.ndim > 0 && given.shape == nullptr)) {
    throw_invalid_argument("gpuferry: the %s tensor has %d dimensions%s", role, given.ndim,
                           given.ndim < 0 ? "" : ", but its shape is null");
  }
  const std::span<const std::int64_t> extents{given.shape, static_cast<std::size_t>(given.ndim)};
  for (const std::int64_t extent : extents) {
    if (extent < 0) {
      throw_invalid_argument("gpuferry: the %s tensor has the negative extent %jd", role,
                             std::intmax_t{extent});
    }
  }
  const std::size_t element_size = bits_of(given.dtype) / 8;
  const std::span<const std::int64_t> strides{given.strides,
                                              given.strides != nullptr ? extents.size() : 0};
  found = strided_ref::of(found.memory, extents, strides, element_size, element_size);
}

[[nodiscard]] inline typed_ref refer_to_tensor(const DLTensor& given, const char* role) {
  if (const std::size_t bits = bits_of(given.dtype); bits == 0 || bits % 8 != 0) {
    throw_invalid_argument("gpuferry: the %s tensor's elements, of %s, are not whole bytes", role,
                           name_of(given.dtype).c_str());
  }
  strided_ref found;
  found.memory.declared_on_device = is_on_gpu(given, role);
  if (given.data != nullptr) {
    found.memory.data = static_cast<std::byte*>(given.data) + checked_bytes(given.byte_offset, 1);
  }
  read_shape(found, given, role);
  return {found, given.dtype};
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

/// `R` is the type that a forwarding reference deduced for `memory`.
template <class R, bool Written>
[[nodiscard]] typed_ref refer_to_typed(std::remove_reference_t<R>& memory) {
  [[maybe_unused]] constexpr const char* role = Written ? "destination" : "source";
  if constexpr (std::same_as<std::remove_cvref_t<R>, DLTensor>) {
    return refer_to_tensor(memory, role);
  } else if constexpr (tensor<R>) {
    if constexpr (requires { memory.version; }) {
      check_header(memory, role, Written);
    }
    return refer_to_tensor(memory.dl_tensor, role);
  } else {
    using T = strided_element_t<R>;
    static_assert(!Written || !std::is_const_v<T>,
                  "gpuferry: the destination of a copy must not be const");
    return {refer_to_strided<R>(memory), known_type<T>(),
            std::is_same_v<const T, const std::byte> && !strided_operand<R>};
  }
}

template <class Dst, class Src>
void copy_tensor(std::remove_reference_t<Dst>& dst, std::remove_reference_t<Src>& src,
                 const request& call) {
  const typed_ref to = refer_to_typed<Dst, true>(dst);
  const typed_ref from = refer_to_typed<Src, false>(src);
  if (!same_type(to.type, from.type) && !to.takes_any_type && !from.takes_any_type) {
    throw_invalid_argument(
        "gpuferry: copy needs one element type, but the destination has %s and the source %s",
        name_of(to.type).c_str(), name_of(from.type).c_str());
  }
  const DLDataType type = to.takes_any_type ? from.type : to.type;
  copy_strided({to.place, from.place, bits_of(type) / 8}, call);
}

}  // namespace GPUFERRY_NAMESPACE::detail
