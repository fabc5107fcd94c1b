#pragma once

// The library's own memory, as Python objects.

#include <nanobind/stl/vector.h>

#include <array>
#include <cstddef>
#include <utility>

#include "capsules.hpp"
#include "streams.hpp"

namespace gpuferry_python {

/// What `_dtypes.py` knows of a NumPy dtype.
struct numpy_type {
  nb::handle name;
  bool has_objects;
  bool is_text;
  bool has_gaps;

  static numpy_type of(nb::handle dtype) {
    static from_package table{"gpuferry._dtypes", "NUMPY_TYPES"};
    const nb::object facts = (*table)[dtype];
    const auto at = [&](Py_ssize_t place) { return PyTuple_GetItem(facts.ptr(), place); };
    return {at(0), is_true(at(1)), is_true(at(2)), is_true(at(3))};
  }
};

/// Allocates and frees a buffer without the GIL.
template <class Buffer>
class allocation {
 public:
  allocation(std::size_t bytes, int device) {
    without_gil([&] {
      if constexpr (std::is_constructible_v<Buffer, std::size_t>) {
        buffer_ = device < 0 ? Buffer(bytes) : Buffer(bytes, gf::device{device});
      } else {
        buffer_ = Buffer(bytes, gf::device{device});
      }
    });
  }

  allocation(const allocation&) = delete;
  allocation& operator=(const allocation&) = delete;

  ~allocation() {
    without_gil([&] { buffer_ = Buffer{}; });
  }

  [[nodiscard]] std::byte* data() noexcept { return buffer_.data(); }
  [[nodiscard]] std::size_t size() const noexcept { return buffer_.size(); }

 private:
  Buffer buffer_;
};

using pinned_memory = allocation<gf::pinned_host_buffer<std::byte>>;

inline nb::object make_pinned(std::size_t bytes, int device) {
  return nb::type<pinned_memory>()(bytes, device);
}

/// The base of `DeviceArray`.
struct device_memory {
  device_memory(const std::vector<std::int64_t>& shape, nb::object type, int device)
      : dtype{std::move(type)},
        layout{layout_of(shape, dtype, device)},
        memory{layout.bytes(), device} {
    layout.data = memory.data();
  }

  nb::object dtype;
  array layout;
  allocation<gf::device_buffer<std::byte>> memory;

 private:
  static array layout_of(const std::vector<std::int64_t>& shape, nb::handle type, int device) {
    array made{.object = {},
               .kind = framework::own,
               .itemsize = nb::cast<std::size_t>(type.attr("itemsize")),
               .dtype = numpy_type::of(type).name,
               .device = device,
               .stream = legacy_stream};
    made.set_axes<std::int64_t>(shape.size(), shape.data(), nullptr, 1);
    return made;
  }
};

inline void bind_buffers(nb::module_& module) {
  static constexpr auto get_buffer = +[](PyObject* self, Py_buffer* view, int flags) {
    pinned_memory& own = *nb::inst_ptr<pinned_memory>(self);
    return PyBuffer_FillInfo(view, self, own.data(), static_cast<Py_ssize_t>(own.size()), 0, flags);
  };
  static const std::array<PyType_Slot, 2> slots{
      {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)}, {}}};
  nb::class_<pinned_memory>(module, "PinnedMemory", nb::type_slots(slots.data()))
      .def(nb::init<std::size_t, int>());

  nb::class_<device_memory>(module, "DeviceMemory")
      .def(nb::init<const std::vector<std::int64_t>&, nb::object, int>(), nb::arg("shape"),
           nb::arg("dtype"), nb::arg("device"))
      .def_ro("dtype", &device_memory::dtype)
      .def_prop_ro("shape",
                   [](const device_memory& self) { return tuple_of(self.layout.extents()); })
      .def_prop_ro("device", [](const device_memory& self) { return self.layout.device; })
      .def_prop_ro("nbytes", [](const device_memory& self) { return self.layout.bytes(); })
      .def_prop_ro("_address",
                   [](const device_memory& self) {
                     return reinterpret_cast<std::uintptr_t>(self.layout.data);
                   })
      .def("_capsule", [](nb::pointer_and_handle<device_memory> self, std::uint8_t code,
                          std::uint8_t bits, bool versioned) {
        return (versioned ? export_tensor<DLManagedTensorVersioned>
                          : export_tensor<DLManagedTensor>)(self.p->layout, {code, bits, 1},
                                                            nb::borrow(self.h));
      });
}

}  // namespace gpuferry_python
