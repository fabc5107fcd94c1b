#pragma once

// DLPack's Python capsules.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace gpuferry_python {

namespace nb = nanobind;

struct managed_tensor {
  nb::dlpack::dltensor tensor;
  void* context;
  void (*deleter)(managed_tensor*);
};

struct versioned_tensor {
  std::array<std::uint32_t, 2> version;
  void* context;
  void (*deleter)(versioned_tensor*);
  std::uint64_t flags;
  nb::dlpack::dltensor tensor;
};

inline nb::tuple tuple_of(const std::int64_t* numbers, std::int32_t count) {
  nb::list all;
  for (std::int32_t index = 0; numbers != nullptr && index < count; ++index) {
    all.append(numbers[index]);
  }
  return nb::tuple{all};
}

/// Leaves the tensor in the capsule, which goes on owning it.
inline nb::tuple read_capsule(nb::handle capsule) {
  const nb::dlpack::dltensor* found = nullptr;
  bool read_only = false;
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor") != 0) {
    found = &static_cast<managed_tensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"))->tensor;
  } else if (PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") != 0) {
    const auto* const newer =
        static_cast<versioned_tensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor_versioned"));
    found = newer->version[0] == 1 ? &newer->tensor : nullptr;
    read_only = found != nullptr && (newer->flags & 3U) != 0;  // Writing to a copy would be lost.
  }
  if (found == nullptr) {
    throw nb::type_error("its __dlpack__ gave no unused capsule of DLPack 0 or 1");
  }
  return nb::make_tuple(reinterpret_cast<std::uintptr_t>(found->data) + found->byte_offset,
                        tuple_of(found->shape, found->ndim), tuple_of(found->strides, found->ndim),
                        nb::make_tuple(found->dtype.code, found->dtype.bits, found->dtype.lanes),
                        read_only);
}

/// A tensor on a GPU that keeps a Python object alive.
struct exported_tensor {
  managed_tensor managed;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  nb::object owner;

  /// A consumer may call this from any thread, and after the interpreter has ended.
  static void destroy(managed_tensor* self) noexcept {
    if (nb::is_alive()) {
      const PyGILState_STATE state = PyGILState_Ensure();
      delete static_cast<exported_tensor*>(self->context);
      PyGILState_Release(state);
    }
  }
};

inline nb::object make_capsule(nb::object owner, std::uintptr_t address, int device,
                               std::vector<std::int64_t> shape, std::vector<std::int64_t> strides,
                               std::uint8_t code, std::uint8_t bits) {
  auto made = std::make_unique<exported_tensor>(
      exported_tensor{{}, std::move(shape), std::move(strides), std::move(owner)});
  made->managed = {{reinterpret_cast<void*>(address),
                    {nb::device::cuda::value, device},
                    static_cast<std::int32_t>(made->shape.size()),
                    {code, bits, 1},
                    made->shape.data(),
                    made->strides.data(),
                    0},
                   made.get(),
                   exported_tensor::destroy};
  PyObject* const capsule = PyCapsule_New(&made->managed, "dltensor", [](PyObject* self) {
    if (PyCapsule_IsValid(self, "dltensor") !=
        0) {  // A consumer renames the capsule that it takes.
      exported_tensor::destroy(
          static_cast<managed_tensor*>(PyCapsule_GetPointer(self, "dltensor")));
    }
  });
  if (capsule == nullptr) {
    throw nb::python_error{};
  }
  static_cast<void>(made.release());  // NOLINT(bugprone-unused-return-value): the capsule owns it.
  return nb::steal(capsule);
}

}  // namespace gpuferry_python
