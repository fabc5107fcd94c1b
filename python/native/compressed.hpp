#pragma once

// Compressed host memory, and the arrays in it, as Python objects.

#include <nanobind/stl/vector.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "array.hpp"

namespace gpuferry_python {

using gf::detail::float_format;

/// `dtype` is an interned name.
inline float_format float_format_of(nb::handle dtype) {
  static const nb::handle bf16 = interned("bfloat16"), fp16 = interned("float16"),
                          fp32 = interned("float32");
  if (dtype.is(bf16)) {
    return float_format::bf16;
  }
  if (dtype.is(fp16)) {
    return float_format::fp16;
  }
  return dtype.is(fp32) ? float_format::fp32 : float_format::none;
}

/// A `compressed_host_buffer` whose element type is chosen at run time.
class compressed_memory {
 public:
  compressed_memory(std::size_t values, const char* dtype_name, int device)
      : dtype{interned(dtype_name)}, type_{float_format_of(dtype)} {
    without_gil([&] {
      storage_ = gf::detail::storage{gf::detail::allocate_compressed(values, type_, device)};
    });
  }

  compressed_memory(const compressed_memory&) = delete;
  compressed_memory& operator=(const compressed_memory&) = delete;

  ~compressed_memory() {
    without_gil([&] { storage_ = {}; });
  }

  [[nodiscard]] std::size_t itemsize() const noexcept {
    return type_ == float_format::fp32 ? 4 : 2;
  }
  [[nodiscard]] const gf::detail::storage& storage() const noexcept { return storage_; }

  void shrink_to_fit() const {
    without_gil([&] { gf::detail::shrink_compressed(*storage_.alloc()); });
  }

  const nb::handle dtype;

 private:
  float_format type_;
  gf::detail::storage storage_;
};

/// The base of `CompressedArray`: a dense array that starts at a multiple of the granularity, and
/// has its last tile to itself.
struct compressed_view {
  compressed_view(nb::pointer_and_handle<compressed_memory> whole, std::size_t offset,
                  const std::vector<std::int64_t>& shape, const std::vector<std::int64_t>& strides)
      : memory{nb::borrow(whole.h)},
        layout{.object = {},
               .kind = framework::own,
               .data = whole.p->storage().data() + offset * whole.p->itemsize(),
               .itemsize = whole.p->itemsize(),
               .dtype = whole.p->dtype,
               .pinned = true,
               .is_looked_up = true,
               .compressed_in = whole.p->storage().alloc()} {
    layout.set_axes(shape.size(), shape.data(), strides.empty() ? nullptr : strides.data(),
                    layout.itemsize);
  }

  [[nodiscard]] std::size_t stored_bytes() const {
    std::size_t bytes = 0;
    without_gil([&] { bytes = gf::detail::stored_bytes_of(layout.flat()); });
    return bytes;
  }

  nb::object memory;
  array layout;
};

inline void bind_compressed(nb::module_& module) {
  module.attr("compression_granularity") = gf::detail::compression_granularity;
  nb::class_<compressed_memory>(module, "CompressedMemory")
      .def(nb::init<std::size_t, const char*, int>())
      .def("shrink_to_fit", &compressed_memory::shrink_to_fit);
  nb::class_<compressed_view>(module, "CompressedView")
      .def(nb::init<nb::pointer_and_handle<compressed_memory>, std::size_t,
                    const std::vector<std::int64_t>&, const std::vector<std::int64_t>&>())
      .def_prop_ro("shape",
                   [](const compressed_view& self) { return tuple_of(self.layout.extents()); })
      .def_prop_ro("nbytes", [](const compressed_view& self) { return self.layout.bytes(); })
      .def_prop_ro("stored_bytes", &compressed_view::stored_bytes);
}

}  // namespace gpuferry_python
