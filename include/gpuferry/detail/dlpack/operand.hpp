#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <gpuferry/detail/dlpack/data_type.hpp>
#include <gpuferry/strided.hpp>

namespace gpuferry::detail {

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

/// Takes the extents and strides. Axes of one element keep no stride, since theirs may be anything.
inline void read_shape(strided_ref& found, const DLTensor& given, const char* role) {
  if (given.ndim < 0 || given.ndim > static_cast<int>(max_axes)) {
    throw_invalid_argument("gpuferry: the %s tensor has %d dimensions, but may have 0 to %zu", role,
                           given.ndim, max_axes);
  }
  if (given.ndim > 0 && given.shape == nullptr) {
    throw_invalid_argument("gpuferry: the %s tensor has %d dimensions, but its shape is null", role,
                           given.ndim);
  }
  for (int axis = given.ndim; axis-- > 0;) {
    if (given.shape[axis] < 0) {
      throw_invalid_argument("gpuferry: the %s tensor has the negative extent %jd", role,
                             std::intmax_t{given.shape[axis]});
    }
    found.add_outer_axis(static_cast<std::size_t>(given.shape[axis]), 0);
  }
  const std::size_t element_size = bits_of(given.dtype) / 8;
  if (found.bytes(element_size) == 0) {
    return;
  }
  std::size_t packed = element_size;
  for (std::size_t inner = 0; inner < found.rank; packed *= found.extents[inner++]) {
    const std::size_t axis = found.rank - 1 - inner;
    if (found.extents[inner] == 1) {
      continue;
    }
    if (given.strides == nullptr) {
      found.strides[inner] = packed;
    } else if (given.strides[axis] >= 0) {
      found.strides[inner] =
          checked_bytes(static_cast<std::size_t>(given.strides[axis]), element_size);
    } else {
      throw_invalid_argument(
          "gpuferry: the %s tensor has the negative stride %jd on axis %zu; flip that axis on both "
          "sides, or make the tensor contiguous",
          role, std::intmax_t{given.strides[axis]}, axis);
    }
  }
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
/// Refuses what the version and the flags rule out.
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
  copy_strided(to.place, from.place, bits_of(type) / 8, call);
}

}  // namespace gpuferry::detail
