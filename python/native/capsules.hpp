#pragma once

// DLPack's tensors, and their Python capsules.

#include <dlpack/dlpack.h>

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "array.hpp"

namespace gpuferry_python {

inline nb::handle name_of(DLDataType type) {
  static from_package name_of_dlpack{"gpuferry._dtypes", "name_of_dlpack"};
  static std::vector<std::pair<DLDataType, nb::handle>> known;
  for (const auto& [each, name] : known) {
    if (each.code == type.code && each.bits == type.bits && each.lanes == type.lanes) {
      return name;
    }
  }
  const nb::handle name = name_of_dlpack(type.code, type.bits, type.lanes).release();
  known.emplace_back(type, name);
  return name;
}

/// False if it is on neither the host nor a CUDA GPU.
inline bool read_tensor(const DLTensor& tensor, array& into) {
  const DLDeviceType place = tensor.device.device_type;
  const bool on_gpu = place == kDLCUDA || place == kDLCUDAManaged;
  if (!on_gpu && place != kDLCPU && place != kDLCUDAHost) {
    return false;
  }
  into.device = on_gpu ? tensor.device.device_id : host;
  into.data = reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(tensor.data) +
                                           tensor.byte_offset);
  into.itemsize = std::size_t{tensor.dtype.bits} * tensor.dtype.lanes / 8;
  into.set_axes(static_cast<std::size_t>(tensor.ndim), tensor.shape, tensor.strides, into.itemsize);
  into.dtype = name_of(tensor.dtype);
  return true;
}

template <class Managed>
inline constexpr const char* capsule_name =
    std::is_same_v<Managed, DLManagedTensor> ? "dltensor" : "dltensor_versioned";

/// Null if the capsule holds something else, or a consumer has taken it.
template <class Managed>
Managed* held_by(nb::handle capsule) {
  return PyCapsule_IsValid(capsule.ptr(), capsule_name<Managed>) != 0
             ? static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), capsule_name<Managed>))
             : nullptr;
}

template <class Managed>
nb::object capsule_of(Managed* managed) {
  static constexpr auto destroy = [](Managed* self) {
    if (self != nullptr && self->deleter != nullptr) {
      self->deleter(self);
    }
  };
  PyObject* const capsule = PyCapsule_New(managed, capsule_name<Managed>, [](PyObject* self) {
    const nb::error_scope pending;
    destroy(held_by<Managed>(self));
  });
  if (capsule == nullptr) {
    destroy(managed);
    throw nb::python_error{};
  }
  return nb::steal(capsule);
}

/// Leaves the tensor in the capsule, which goes on owning it.
inline void read_capsule(nb::object capsule, array& into) {
  const DLTensor* tensor = nullptr;
  const auto* const newer = held_by<DLManagedTensorVersioned>(capsule);
  if (const auto* const older = held_by<DLManagedTensor>(capsule)) {
    tensor = &older->dl_tensor;
  } else if (newer != nullptr && newer->version.major == DLPACK_MAJOR_VERSION) {
    tensor = &newer->dl_tensor;
  } else {
    throw nb::type_error("its __dlpack__ gave no unused capsule of DLPack 0 or 1");
  }
  if (!read_tensor(*tensor, into)) {
    throw nb::type_error("it is on neither the host nor a CUDA GPU");
  }
  if (newer == nullptr && into.device == host) {
    into.unwritable = "may be read-only: its DLPack is from before version 1, and cannot say";
  } else if (newer != nullptr && (newer->flags & (DLPACK_FLAG_BITMASK_READ_ONLY |
                                                  DLPACK_FLAG_BITMASK_IS_COPIED)) != 0) {
    into.unwritable = "is read-only";
  }
  into.owner = std::move(capsule);
}

/// The C exchange table of a class of arrays, or null.
inline const DLPackExchangeAPI* exchange_table_of(nb::handle type) {
  constexpr const char* name = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  const auto* table =
      PyCapsule_IsValid(capsule.ptr(), name) != 0
          ? static_cast<const DLPackExchangeAPIHeader*>(PyCapsule_GetPointer(capsule.ptr(), name))
          : nullptr;
  while (table != nullptr && table->version.major != DLPACK_MAJOR_VERSION) {
    table = table->prev_api;
  }
  return reinterpret_cast<const DLPackExchangeAPI*>(table);
}

inline std::uintptr_t current_stream_in(const DLPackExchangeAPI& table, int device) {
  void* stream = nullptr;
  if (table.current_work_stream(kDLCUDA, device, &stream) != 0) {
    throw nb::python_error{};
  }
  return reinterpret_cast<std::uintptr_t>(stream);
}

/// A capsule of the memory that `layout` describes, which keeps `owner` alive.
template <class Managed>
nb::object export_tensor(const array& layout, DLDataType type, nb::object owner) {
  struct exported {
    Managed managed{};
    axis_list axes;
    nb::object owner;
  };
  auto* const made = new exported{{}, layout.axes, std::move(owner)};
  std::int64_t* const strides = made->axes.data() + layout.rank();
  for (std::int64_t& stride : std::span{strides, layout.rank()}) {
    stride /= static_cast<std::int64_t>(layout.itemsize);
  }
  const DLDevice place =
      layout.device == host ? DLDevice{kDLCPU, 0} : DLDevice{kDLCUDA, layout.device};
  made->managed.dl_tensor = {
      layout.data, place, static_cast<std::int32_t>(layout.rank()), type, made->axes.data(),
      strides,     0};
  if constexpr (std::is_same_v<Managed, DLManagedTensorVersioned>) {
    made->managed.version = {DLPACK_MAJOR_VERSION, 0};
  }
  made->managed.manager_ctx = made;
  // A consumer may call this from any thread, and after the interpreter has ended.
  made->managed.deleter = [](Managed* self) {
    if (nb::is_alive() && Py_IsInitialized() != 0) {
      const PyGILState_STATE state = PyGILState_Ensure();
      delete static_cast<exported*>(self->manager_ctx);
      PyGILState_Release(state);
    }
  };
  return capsule_of(&made->managed);
}

}  // namespace gpuferry_python
