// gpuferry's DLPack functions for Python, which calls them through ctypes.
#include <cstdint>
#include <exception>
#include <gpuferry/dlpack.hpp>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

// These few names of Python's stable ABI spare the example its development headers.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
struct PyObject;
extern PyObject* PyExc_RuntimeError;
void PyErr_SetString(PyObject* type, const char* message);
PyObject* PyCapsule_New(void* pointer, const char* name, void (*destructor)(PyObject*));
int PyCapsule_IsValid(PyObject* capsule, const char* name);
void* PyCapsule_GetPointer(PyObject* capsule, const char* name);
}
// NOLINTEND(readability-identifier-naming)

namespace gf = gpuferry;

namespace {

using shared_buffer = std::shared_ptr<gf::device_buffer<float>>;

/// Runs `work`, and turns an exception into Python's.
template <class Work>
auto guarded(Work work) noexcept {
  try {
    return work();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
    return decltype(work()){};
  }
}

template <class Managed>
constexpr const char* capsule_name =
    std::is_same_v<Managed, DLManagedTensor> ? "dltensor" : "dltensor_versioned";

/// Null if the capsule holds something else, or a consumer has taken its tensor.
template <class Managed>
Managed* tensor_in(PyObject* capsule) {
  return PyCapsule_IsValid(capsule, capsule_name<Managed>) != 0
             ? static_cast<Managed*>(PyCapsule_GetPointer(capsule, capsule_name<Managed>))
             : nullptr;
}

template <class Use>
auto with_tensor(PyObject* capsule, Use use) {
#ifdef DLPACK_MAJOR_VERSION
  if (const auto* tensor = tensor_in<DLManagedTensorVersioned>(capsule)) return use(*tensor);
#endif
  if (const auto* tensor = tensor_in<DLManagedTensor>(capsule)) return use(*tensor);
  throw std::invalid_argument{"the capsule holds no DLPack tensor"};
}

template <class Use>
auto with_tensors(PyObject* dst, PyObject* src, Use use) {
  return with_tensor(dst, [&](const auto& to) {
    return with_tensor(src, [&](const auto& from) { return use(to, from); });
  });
}

template <class Managed>
PyObject* to_capsule(const shared_buffer& buffer, const std::vector<std::int64_t>& shape) {
  gf::tensor_ptr<Managed> tensor = gf::to_dlpack<Managed>(buffer, shape);
  PyObject* const capsule = PyCapsule_New(tensor.get(), capsule_name<Managed>, [](PyObject* self) {
    const gf::tensor_ptr<Managed> unconsumed{tensor_in<Managed>(self)};
  });
  if (capsule != nullptr) static_cast<void>(tensor.release());
  return capsule;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

bool ferry_has_versions() {
#ifdef DLPACK_MAJOR_VERSION
  return true;
#else
  return false;
#endif
}

bool ferry_copy(PyObject* dst, PyObject* src, cudaStream_t stream) {
  return guarded([&] {
    with_tensors(dst, src, [&](const auto& to, const auto& from) { gf::copy(to, from, stream); });
    return true;
  });
}

const char* ferry_path(PyObject* dst, PyObject* src, cudaStream_t stream) {
  return guarded([&] {
    return with_tensors(dst, src, [&](const auto& to, const auto& from) {
      return gf::to_string(gf::explain(to, from, stream).path);
    });
  });
}

bool ferry_synchronize(cudaStream_t stream) {
  return guarded([&] {
    gf::stream_ref{stream}.synchronize();
    return true;
  });
}

shared_buffer* ferry_allocate(std::size_t size, int device) {
  return guarded([&] {
    return new shared_buffer{std::make_shared<gf::device_buffer<float>>(size, gf::device{device})};
  });
}

void ferry_free(shared_buffer* buffer) { delete buffer; }

PyObject* ferry_export(const shared_buffer* buffer, const std::int64_t* shape, int dimensions,
                       [[maybe_unused]] bool versioned) {
  return guarded([&] {
    const std::vector<std::int64_t> extents(shape, shape + dimensions);
#ifdef DLPACK_MAJOR_VERSION
    if (versioned) return to_capsule<DLManagedTensorVersioned>(*buffer, extents);
#endif
    return to_capsule<DLManagedTensor>(*buffer, extents);
  });
}
}
#pragma GCC visibility pop
