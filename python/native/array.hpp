#pragma once

// Where an array of any framework lies in memory.

#include <dlpack/dlpack.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "interpreter.hpp"

namespace gpuferry_python {

inline constexpr int host = -1;

enum class framework {
  torch,
  cupy,
  numpy,
  own,  ///< A `DeviceArray`.
  jax,
  buffer,
  other,
};

/// An array's extents, and then its strides. Most need no heap, since a batch has thousands.
class axis_list {
 public:
  void resize(std::size_t size) {
    many_.resize(size > few_.size() ? size : 0);
    size_ = size;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::int64_t* data() noexcept { return many_.empty() ? few_.data() : many_.data(); }
  [[nodiscard]] const std::int64_t* data() const noexcept {
    return many_.empty() ? few_.data() : many_.data();
  }
  [[nodiscard]] std::int64_t& operator[](std::size_t index) noexcept { return data()[index]; }

 private:
  std::array<std::int64_t, 8> few_{};
  std::vector<std::int64_t> many_;
  std::size_t size_ = 0;
};

struct array {
  nb::handle object;   ///< As the caller gave it.
  nb::object owner{};  ///< What keeps the memory alive, if `object` does not.
  framework kind = framework::other;
  std::byte* data = nullptr;
  std::size_t itemsize = 1;
  axis_list axes{};    ///< The strides are in bytes.
  nb::handle dtype{};  ///< Its name, interned.
  int device = host;
  std::uintptr_t stream = 0;  ///< Where work on it is ordered; 0 for its framework's current one.
  const char* unwritable = nullptr;                 ///< Why it cannot be a destination.
  bool pinned = false;                              ///< Set by `find_pinned`,
  bool is_looked_up = false;                        ///< which asks only once.
  bool is_new = false;                              ///< This call has allocated it.
  gf::detail::allocation* compressed_in = nullptr;  ///< If set, `data` is no real address.

  [[nodiscard]] std::size_t rank() const noexcept { return axes.size() / 2; }
  [[nodiscard]] std::span<const std::int64_t> extents() const { return {axes.data(), rank()}; }
  [[nodiscard]] std::span<const std::int64_t> strides() const {
    return {axes.data() + rank(), rank()};
  }

  /// With no strides, the order is row-major.
  template <class Number>
  void set_axes(std::size_t count, const Number* given_extents, const Number* given_strides,
                std::size_t stride_unit) {
    axes.resize(2 * count);
    auto packed = static_cast<std::int64_t>(itemsize);
    for (std::size_t axis = count; axis-- > 0;) {
      axes[axis] = given_extents[axis];
      axes[count + axis] = packed;
      const bool overflows =
          (given_strides != nullptr &&
           __builtin_mul_overflow(given_strides[axis], stride_unit, &axes[count + axis])) ||
          __builtin_mul_overflow(packed, std::max<std::int64_t>(axes[axis], 1), &packed);
      if (overflows || axes[axis] < 0) {
        throw nb::type_error("its shape has a negative extent, or is too large");
      }
    }
  }

  [[nodiscard]] std::size_t bytes() const noexcept {
    std::size_t total = itemsize;
    for (const std::int64_t extent : extents()) {
      total *= static_cast<std::size_t>(extent);
    }
    return total;
  }

  /// From the lowest element to the end of the highest.
  [[nodiscard]] gf::detail::address_range footprint() const noexcept {
    const auto first = reinterpret_cast<std::uintptr_t>(data);
    gf::detail::address_range all{first, first + itemsize};
    for (std::size_t axis = 0; axis < rank(); ++axis) {
      const std::int64_t reach = std::max<std::int64_t>(extents()[axis] - 1, 0) * strides()[axis];
      (reach < 0 ? all.begin : all.end) += static_cast<std::uintptr_t>(reach);
    }
    return all;
  }

  /// Whether the axes from `first` on are contiguous, in row-major order.
  [[nodiscard]] bool is_row_major(std::size_t first = 0) const noexcept {
    auto run = static_cast<std::int64_t>(itemsize);
    for (std::size_t axis = rank(); axis-- > first; run *= extents()[axis]) {
      if (extents()[axis] != 1 && strides()[axis] != run) {
        return bytes() == 0;
      }
    }
    return true;
  }

  /// Whether the elements fill one range of memory, with the axes in any order.
  [[nodiscard]] bool is_dense() const noexcept {
    const auto total = static_cast<std::int64_t>(bytes());
    auto run = static_cast<std::int64_t>(itemsize);
    for (std::int64_t before = 0; run < total && before != run;) {
      before = run;
      for (std::size_t axis = rank(); axis-- > 0;) {
        run *= strides()[axis] == run ? extents()[axis] : 1;
      }
    }
    return run >= total;
  }

  [[nodiscard]] bool has_shape_of(const array& other) const noexcept {
    return std::ranges::equal(extents(), other.extents());
  }

  /// Whether equal indices lie equally far into both. The shapes must be equal.
  [[nodiscard]] bool has_strides_of(const array& other) const noexcept {
    for (std::size_t axis = 0; axis < rank(); ++axis) {
      if (extents()[axis] != 1 && strides()[axis] != other.strides()[axis]) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool is_same_view(const array& other) const noexcept {
    return data == other.data && dtype.is(other.dtype) && has_shape_of(other) &&
           has_strides_of(other);
  }

  /// For a dense array.
  [[nodiscard]] gf::detail::memory_ref flat() const { return {data, bytes(), compressed_in}; }

  [[nodiscard]] gf::untyped_view view() const { return {data, itemsize, extents(), strides()}; }
};

inline nb::tuple tuple_of(std::span<const std::int64_t> numbers, std::int64_t unit = 1) {
  auto made = nb::steal<nb::tuple>(PyTuple_New(std::ssize(numbers)));
  Py_ssize_t place = 0;
  for (const std::int64_t each : numbers) {
    PyTuple_SetItem(made.ptr(), place++, PyLong_FromLongLong(each / unit));
  }
  return made;
}

inline std::string shape_text(std::span<const std::int64_t> extents) {
  return text_of(tuple_of(extents));
}

}  // namespace gpuferry_python
