#pragma once

// Describes any framework's array. PyTorch, CuPy, NumPy and DLPack's C exchange table need no
// Python code; gpuferry/_protocols.py speaks to the rest.

#include <string>
#include <unordered_map>
#include <utility>

#include "buffers.hpp"
#include "compressed.hpp"
#include "torch.hpp"

namespace gpuferry_python {

/// What can be told of an object from its class. `Category` in _protocols.py has the same order.
enum class category {
  scalar,           ///< It holds no arrays.
  tensor,           ///< Exactly a Tensor or a Parameter.
  tensor_subclass,  ///< It has memory of its own, and may have any behaviour.
  tensor_wrapper,   ///< Only its own code can read it.
  numpy,
  cupy,
  own,
  compressed,
  jax,
  exchange_table,
  dict,
  ordered_dict,
  list,
  tuple,
  other,
};

inline category category_of(nb::handle object) {
  static from_package classify{"gpuferry._protocols", "category_of"};
  constexpr std::size_t most_classes = 1024;  // A program may make classes without end.
  static auto& known = *new std::unordered_map<PyObject*, std::pair<nb::object, category>>;
  static std::pair<nb::handle, category> last;  // `known` keeps its class alive.
  const nb::handle type = object.type();
  if (type.is(last.first)) {
    return last.second;
  }
  if (const auto found = known.find(type.ptr()); found != known.end()) {
    last = {type, found->second.second};
    return last.second;
  }
  auto made = static_cast<category>(nb::cast<int>(classify(type)));
  if (made == category::other && exchange_table_of(type) != nullptr) {
    made = category::exchange_table;
  }
  const auto forgotten =
      known.size() < most_classes ? std::decay_t<decltype(known)>{} : std::exchange(known, {});
  known[type.ptr()] = {nb::borrow(type), made};
  last = {type, made};
  return made;
}

inline bool is_torch(category kind) noexcept {
  return kind >= category::tensor && kind <= category::tensor_wrapper;
}

inline bool is_array(category kind) noexcept {
  return kind >= category::tensor && kind <= category::exchange_table;
}

inline nb::object dtype_of(nb::handle object) {
  static const nb::handle name = interned("dtype");
  return object.attr(name);
}

inline numpy_type read_numpy_type(array& into) {
  const numpy_type type = numpy_type::of(dtype_of(into.object));
  if (type.has_objects) {
    throw nb::type_error("it holds Python objects");
  }
  into.dtype = type.name;
  return type;
}

/// Without asking for the format, which NumPy cannot give for every dtype.
inline void read_buffer(nb::handle exporter, array& into) {
  Py_buffer view;
  if (PyObject_GetBuffer(exporter.ptr(), &view, PyBUF_STRIDES) != 0) {
    throw nb::python_error{};
  }
  const std::unique_ptr<Py_buffer, void (*)(Py_buffer*)> release{&view, PyBuffer_Release};
  into.data = static_cast<std::byte*>(view.buf);
  into.itemsize = static_cast<std::size_t>(view.itemsize);
  into.set_axes(static_cast<std::size_t>(view.ndim), view.shape, view.strides, 1);
  into.unwritable = view.readonly != 0 ? "is read-only" : nullptr;
}

inline void read_numpy(array& into) {
  static from_package hides_fields{"gpuferry._dtypes", "hides_fields"};
  into.kind = framework::numpy;
  const bool has_gaps = read_numpy_type(into).has_gaps;
  read_buffer(into.object, into);
  if (has_gaps && is_true(hides_fields(into.object))) {
    into.unwritable = "has only some fields of its records, and the others would be overwritten";
  }
}

inline void read_axes(nb::handle shape, nb::handle strides, array& into) {
  const auto extents = nb::cast<std::vector<std::int64_t>>(shape);
  const auto steps = nb::cast<std::vector<std::int64_t>>(strides);
  if (!steps.empty() && steps.size() != extents.size()) {
    throw nb::type_error(format("it has the shape %s, but the strides %s", text_of(shape).c_str(),
                                text_of(strides).c_str())
                             .c_str());
  }
  into.set_axes(extents.size(), extents.data(), steps.empty() ? nullptr : steps.data(), 1);
}

inline void read_cupy(array& into) {
  static const nb::handle data = interned("data"), ptr = interned("ptr"),
                          device_id = interned("device_id"), itemsize = interned("itemsize"),
                          shape = interned("shape"), strides = interned("strides");
  into.kind = framework::cupy;
  read_numpy_type(into);
  const nb::object memory = into.object.attr(data);
  into.data = reinterpret_cast<std::byte*>(nb::cast<std::uintptr_t>(memory.attr(ptr)));
  into.device = nb::cast<int>(memory.attr(device_id));
  into.itemsize = nb::cast<std::size_t>(into.object.attr(itemsize));
  read_axes(into.object.attr(shape), into.object.attr(strides), into);
}

inline void read_by_table(array& into) {
  const DLPackExchangeAPI& table = *exchange_table_of(into.object.type());
  DLManagedTensorVersioned* managed = nullptr;
  if (table.managed_tensor_from_py_object_no_sync(into.object.ptr(), &managed) != 0) {
    throw nb::python_error{};
  }
  read_capsule(capsule_of(managed), into);
  into.stream =
      std::max(into.device != host ? current_stream_in(table, into.device) : 0, legacy_stream);
}

/// `export` gives a capsule, a `Buffer` or a `CudaArray`.
inline void read_by_protocol(array& into) {
  static from_package export_array{"gpuferry._protocols", "export"};
  nb::object found = export_array(into.object);
  into.stream = legacy_stream;
  if (PyCapsule_CheckExact(found.ptr()) != 0) {
    return read_capsule(std::move(found), into);
  }
  into.dtype = found.attr("dtype").ptr();
  if (nb::hasattr(found, "view")) {
    into.kind = framework::buffer;
    into.owner = found.attr("view");
    return read_buffer(into.owner, into);
  }
  into.data = reinterpret_cast<std::byte*>(nb::cast<std::uintptr_t>(found.attr("address")));
  into.itemsize = nb::cast<std::size_t>(found.attr("itemsize"));
  read_axes(found.attr("shape"), found.attr("strides"), into);
  into.stream = nb::cast<std::uintptr_t>(found.attr("stream"));
  into.unwritable = is_true(found.attr("readonly")) ? "is read-only" : nullptr;
  without_gil([&] {
    into.device = gf::detail::device_of_pointer(into.data);
    // Or else it is empty, or pinned memory that is mapped for the GPUs.
    into.device = into.device != host ? into.device : current_device(0);
  });
}

inline void read_array(array& into, category kind) {
  if (is_torch(kind)) {
    const pytorch& torch = pytorch::get();
    if (kind == category::tensor_wrapper || !torch.locate(into.object, into) ||
        !torch.is_plain(into)) {
      throw nb::type_error(
          "it is not a plain tensor on the CPU or a CUDA GPU: it is sparse, quantized, nested, "
          "lazily conjugated or negated, or has no memory of its own");
    }
  } else if (kind == category::numpy) {
    read_numpy(into);
  } else if (kind == category::cupy) {
    read_cupy(into);
  } else if (kind == category::own) {
    const nb::handle object = into.object;
    into = nb::cast<const device_memory&>(object).layout;
    into.object = object;
  } else if (kind == category::compressed) {
    throw nb::type_error("it is compressed; gpuferry.to gives its values");
  } else if (kind == category::exchange_table) {
    read_by_table(into);
  } else {
    read_by_protocol(into);
  }
  if (kind == category::jax) {
    into.kind = framework::jax;
    into.unwritable = "is read-only; JAX arrays are immutable, so use gpuferry.to";
  }
  if (into.itemsize == 0) {
    throw nb::type_error("its item size is 0");
  }
}

/// Raises TypeError for what cannot be copied. `name()` gives such as "destination at ['w']".
template <class Name>
array describe(nb::handle object, Name name) {
  array found{object};
  std::string problem;
  try {
    read_array(found, category_of(object));
    return found;
  } catch (const nb::builtin_exception& cause) {
    problem = cause.what();
  } catch (const nb::python_error& cause) {
    if (!cause.matches(PyExc_TypeError) && !cause.matches(PyExc_BufferError)) {
      throw;
    }
    problem = text_of(cause.value());
  }
  raise(PyExc_TypeError, "the " + std::string{name()} + " cannot be copied: " + problem);
}

/// The same for the calls that also take a compressed array.
template <class Name>
array describe_or_compressed(nb::handle object, Name name) {
  if (category_of(object) != category::compressed) {
    return describe(object, name);
  }
  array found = nb::cast<const compressed_view&>(object).layout;
  found.object = object;
  return found;
}

}  // namespace gpuferry_python
