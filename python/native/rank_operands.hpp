#pragma once

// Arrays as the operands of calls between MPI ranks.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpuferry/mpi.hpp>

#include "readers.hpp"

namespace gpuferry_python {

namespace mpi_impl = gf::detail::mpi_impl;

/// `dtype` is an interned name.
inline std::string_view name_of(nb::handle dtype) { return nb::borrow<nb::str>(dtype).c_str(); }

inline std::optional<gf::detail::reduce_type> reduce_type_of(nb::handle dtype) {
  const std::string_view name = name_of(dtype);
  for (int code = 0; code <= static_cast<int>(gf::detail::reduce_type::f64); ++code) {
    if (const auto type = static_cast<gf::detail::reduce_type>(code); name == to_string(type)) {
      return type;
    }
  }
  return std::nullopt;
}

inline mpi_impl::number_kind kind_of(nb::handle dtype) {
  using enum mpi_impl::number_kind;
  if (const auto type = reduce_type_of(dtype)) {
    return mpi_impl::kind_of(*type);
  }
  const std::string_view name = name_of(dtype);
  if (name.starts_with("float") || name.starts_with("complex")) {
    return name.starts_with("float") ? floating_point : complex;
  }
  return name == "bool" ? boolean : other;
}

inline array rank_operand(nb::handle given, const char* role, bool is_written) {
  array found = describe(given, [&] { return role; });
  if (is_written && found.unwritable != nullptr) {
    raise(PyExc_ValueError, format("the %s %s", role, found.unwritable));
  }
  return found;
}

/// A number that every rank gets alike for the dtype and the axes from `first` on.
inline std::int64_t signature_of(const array& operand, std::size_t first) {
  std::uint64_t state = 0xcbf29ce484222325;
  const auto mix = [&](auto next) {
    state = (state ^ static_cast<std::uint64_t>(next)) * 0x100000001b3;
  };
  std::ranges::for_each(name_of(operand.dtype), mix);
  std::ranges::for_each(operand.extents().subspan(std::min(first, operand.rank())), mix);
  return static_cast<std::int64_t>(state >> 1 | 1);
}

/// Bytes and the like match any array in a message.
inline mpi_impl::typed_memory typed(const array& operand) {
  const bool is_bytes = operand.kind == framework::buffer && name_of(operand.dtype) == "uint8";
  return {gf::detail::access::contents(operand.view()),
          operand.itemsize,
          is_bytes,
          float_format_of(operand.dtype),
          kind_of(operand.dtype),
          static_cast<std::uint32_t>(signature_of(operand, operand.rank()))};
}

/// What keeps an array's memory. A tensor alone does not, since it can be given another.
inline void keep(const array& operand, std::vector<nb::object>& kept) {
  kept.push_back(nb::borrow(operand.object));
  kept.push_back(operand.kind == framework::torch ? pytorch::get().storage_of(operand.object)
                                                  : operand.owner);
}

/// A collective's operand in row-major order: the array itself, or a buffer that stands for it. Use
/// it without the GIL.
class dense_operand {
 public:
  dense_operand(const array& given, gf::stream_ref stream, bool is_read)
      : given_{given}, stream_{stream} {
    if (given.is_row_major()) {
      return;
    }
    if (given.device != host) {
      on_gpu_ = gf::device_buffer<std::byte>(given.bytes(), stream);
    } else {
      on_host_.resize(given.bytes());
    }
    if (is_read) {
      gf::copy(view(), given.view(), stream);
    } else {
      static_cast<void>(gf::explain(given.view(), view(), stream));  // It checks the view.
    }
  }

  [[nodiscard]] gf::detail::memory_ref memory() {
    return given_.is_row_major()
               ? given_.flat()
               : gf::detail::memory_ref{static_cast<std::byte*>(view().data()), given_.bytes()};
  }

  void write_back() {
    if (!given_.is_row_major()) {
      gf::copy(given_.view(), view(), stream_);
      stream_.synchronize();
    }
  }

 private:
  [[nodiscard]] gf::untyped_view view() {
    return {on_host_.empty() ? on_gpu_.data() : on_host_.data(), given_.itemsize, given_.extents()};
  }

  const array& given_;
  gf::stream_ref stream_;
  gf::device_buffer<std::byte> on_gpu_;
  std::vector<std::byte> on_host_;
};

}  // namespace gpuferry_python
