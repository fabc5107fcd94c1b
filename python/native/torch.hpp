#pragma once

// PyTorch's tensors and allocators. gpuferry/_torch.py finds the functions, which are all compiled.

#include <array>
#include <map>
#include <utility>

#include "capsules.hpp"
#include "streams.hpp"

namespace gpuferry_python {

class pytorch {
 public:
  /// Call it only once a tensor has been met, as it imports PyTorch.
  static pytorch& get() {
    static pytorch* found = nullptr;
    if (found == nullptr) {
      const nb::module_ module = nb::module_::import_("gpuferry._torch");
      found = new pytorch{module};
    }
    return *found;
  }

  /// Whether something is watching or changing PyTorch's calls: a mode, a tracer, vmap, or
  /// forward-mode differentiation.
  [[nodiscard]] bool is_intercepted() const {
    for (const nb::handle is_on : interceptors_) {
      if (PyObject_IsTrue(is_on().ptr()) != 0) {
        return true;
      }
    }
    return has_tangents();
  }

  [[nodiscard]] bool has_tangents() const {
    static const nb::handle level = interned("_current_level");
    return nb::cast<int>(forward_ad_.attr(level)) >= 0;
  }

  [[nodiscard]] bool is_grad_enabled() const { return is_true(is_grad_enabled_()); }
  [[nodiscard]] bool is_inference_mode() const { return is_true(is_inference_mode_()); }

  [[nodiscard]] static bool requires_grad(nb::handle tensor) {
    static const nb::handle name = interned("requires_grad");
    return is_true(tensor.attr(name));
  }

  /// Only such a tensor has no version, and asking for that is quicker than `is_inference`.
  [[nodiscard]] static bool is_inference(nb::handle tensor) {
    static const nb::handle name = interned("_version");
    const bool failed = !nb::steal(PyObject_GetAttr(tensor.ptr(), name.ptr())).is_valid();
    PyErr_Clear();
    return failed;
  }

  /// Finds a tensor's memory. False if it has none that is strided, on the host or a CUDA GPU.
  bool locate(nb::handle tensor, array& into, DLDataType* type = nullptr) const {
    into.object = tensor;
    into.kind = framework::torch;
    DLTensor found{};
    nb::object capsule;
    if (table_ == nullptr) {
      capsule = nb::steal(PyObject_CallFunctionObjArgs(to_dlpack_.ptr(), tensor.ptr(), nullptr));
    }
    if (capsule.is_valid()) {
      found = held_by<DLManagedTensor>(capsule)->dl_tensor;
    } else if (table_ == nullptr ||
               table_->dltensor_from_py_object_no_sync(tensor.ptr(), &found) != 0) {
      PyErr_Clear();
      return false;
    }
    if (type != nullptr) {
      *type = found.dtype;
    }
    return read_tensor(found, into);
  }

  /// Whether the values of a tensor that has been located are just what its memory holds.
  [[nodiscard]] bool is_plain(const array& tensor) const {
    static const nb::handle complex_prefix = interned("complex");
    // A view of a storage without memory has its offset for an address.
    constexpr std::uintptr_t beyond_any_offset = std::uintptr_t{1} << 40;
    const auto address = reinterpret_cast<std::uintptr_t>(tensor.data);
    if (address < beyond_any_offset && tensor.bytes() != 0 &&
        (address == 0 ||
         address == nb::cast<std::size_t>(storage_offset_(tensor.object)) * tensor.itemsize)) {
      return false;
    }
    const bool is_complex =
        PyUnicode_Tailmatch(tensor.dtype.ptr(), complex_prefix.ptr(), 0, PY_SSIZE_T_MAX, -1) == 1;
    return !is_true(is_neg_(tensor.object)) && !(is_complex && is_true(is_conj_(tensor.object)));
  }

  [[nodiscard]] bool has_names(nb::handle tensor) const {
    return !has_names_.is_none() && is_true(has_names_(tensor));
  }

  [[nodiscard]] stream_name current_stream(int device) const {
    const std::uintptr_t handle = table_ != nullptr
                                      ? current_stream_in(*table_, device)
                                      : nb::cast<std::uintptr_t>(call("raw_stream", device));
    return {handle != 0 ? handle : legacy_stream, device};
  }

  /// PyTorch's object for a stream, or None unless PyTorch owns it and so never destroys it.
  /// `is_current` says that the stream is PyTorch's current one, and `given` is the caller's
  /// object.
  nb::object own_stream(const stream_name& name, bool is_current, nb::handle given) {
    const std::pair key{name.handle, name.device};
    if (const auto known = own_streams_.find(key); known != own_streams_.end()) {
      return known->second;
    }
    nb::object found = call("own_stream", name.device, is_current, given);
    if (!found.is_none()) {
      own_streams_[key] = found;
    }
    return found;
  }

  /// The same for a stream that the package never destroys.
  nb::object adopt_stream(const stream_name& name) {
    const std::pair key{name.handle, name.device};
    if (!own_streams_.contains(key)) {
      nb::object made = call("external_stream", name.handle, name.device);
      own_streams_[key] = std::move(made);
    }
    return own_streams_[key];
  }

  /// Whether a tensor's memory belongs to one of PyTorch's allocators, and not to another owner.
  [[nodiscard]] bool owns_memory(nb::handle tensor) const {
    return is_true(resizable_(storage_of(tensor)));
  }

  [[nodiscard]] nb::object device(int number) {
    if (!devices_.contains(number)) {
      nb::object made = call("device_of", number);
      devices_[number] = std::move(made);
    }
    return devices_[number];
  }

  [[nodiscard]] nb::object empty_like(nb::handle tensor, int on, bool pinned) {
    const nb::object place = device(on);
    const std::array arguments{tensor.ptr(), place.ptr(), Py_True};
    PyObject* const made = PyObject_Vectorcall(empty_like_.ptr(), arguments.data(), 1,
                                               (pinned ? pinned_keywords_ : keywords_).ptr());
    if (made == nullptr) {
      throw nb::python_error{};
    }
    return nb::steal(made);
  }

  /// Calls a function of `_torch.py` that no plain tensor needs.
  template <class... Arguments>
  nb::object call(const char* name, Arguments&&... arguments) const {
    return call_untraced(nb::object{module_.attr(name)}, std::forward<Arguments>(arguments)...);
  }

  const nb::object storage_of, record_stream, copy, to, detach, from_dlpack, increment_version;

 private:
  explicit pytorch(const nb::module_& module)
      : storage_of{module.attr("storage_of")},
        record_stream{module.attr("record_stream")},
        copy{module.attr("copy")},
        to{module.attr("to")},
        detach{module.attr("detach")},
        from_dlpack{module.attr("from_dlpack")},
        increment_version{module.attr("increment_version")},
        module_{module} {}

  nb::module_ module_;
  const DLPackExchangeAPI* table_ = exchange_table_of(module_.attr("Tensor"));
  nb::tuple interceptors_ = nb::borrow<nb::tuple>(module_.attr("INTERCEPTORS"));
  nb::object forward_ad_ = module_.attr("forward_ad");
  nb::object is_grad_enabled_ = module_.attr("is_grad_enabled");
  nb::object is_inference_mode_ = module_.attr("is_inference_mode");
  nb::object empty_like_ = module_.attr("empty_like");
  nb::tuple keywords_ = nb::make_tuple(interned("device"));
  nb::tuple pinned_keywords_ = nb::make_tuple(interned("device"), interned("pin_memory"));
  nb::object to_dlpack_ = module_.attr("to_dlpack");
  nb::object storage_offset_ = module_.attr("storage_offset");
  nb::object is_neg_ = module_.attr("is_neg");
  nb::object is_conj_ = module_.attr("is_conj");
  nb::object has_names_ = module_.attr("has_names");
  nb::object resizable_ = module_.attr("resizable");
  std::map<std::pair<std::uintptr_t, int>, nb::object> own_streams_;
  std::map<int, nb::object> devices_;
};

}  // namespace gpuferry_python
