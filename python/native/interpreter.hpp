#pragma once

// The GIL, and calls back into the package.

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <exception>
#include <string>

#include <gpuferry/gpuferry.hpp>

namespace gpuferry_python {

namespace nb = nanobind;
namespace gf = gpuferry;
using gf::detail::format;

/// Every call to CUDA goes through this. Any of them can wait for a lock that another thread holds
/// until a stream callback has run, and that callback may need the GIL.
template <class Work>
void without_gil(Work work) {
  std::exception_ptr failure;
  PyThreadState* const state = PyEval_SaveThread();
  try {
    work();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // An interpreter that is exiting unwinds its daemon threads here, which their callers would not
    // survive.
    while (true) {
      pause();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

/// A string that lives for good. Looking an attribute up by one hashes nothing.
inline nb::handle interned(const char* text) { return PyUnicode_InternFromString(text); }

/// Calls the package's Python code. Within a compiled function, torch.compile would trace any frame
/// that starts meanwhile, even if it has left the caller's alone.
template <class... Arguments>
nb::object call_untraced(nb::handle function, Arguments&&... arguments) {
  static const nb::handle frames = interned("torch._C._dynamo.eval_frame");
  static const nb::handle setter = interned("set_eval_frame");
  const nb::object module = nb::steal(PyImport_GetModule(frames.ptr()));
  const nb::object tracer = module.is_valid() ? module.attr(setter)(nb::none()) : nb::none();
  const auto restore = [&] {
    if (!tracer.is_none()) {
      module.attr(setter)(tracer);
    }
  };
  try {
    nb::object result = function(std::forward<Arguments>(arguments)...);
    restore();
    return result;
  } catch (const nb::python_error&) {
    restore();
    throw;
  }
}

/// A function or a table of one of the package's modules, which is imported at its first use.
class from_package {
 public:
  constexpr from_package(const char* module, const char* name) : module_{module}, name_{name} {}

  nb::handle operator*() {
    if (found_ == nullptr) {
      found_ = nb::object{nb::module_::import_(module_).attr(name_)}.release().ptr();
    }
    return found_;
  }

  template <class... Arguments>
  nb::object operator()(Arguments&&... arguments) {
    return call_untraced(**this, std::forward<Arguments>(arguments)...);
  }

 private:
  const char* module_;
  const char* name_;
  PyObject* found_ = nullptr;
};

inline std::string text_of(nb::handle value) { return nb::str{value}.c_str(); }

inline bool is_true(nb::handle value) { return value.is(Py_True); }

[[noreturn]] inline void raise(PyObject* kind, const std::string& message) {
  PyErr_SetString(kind, ("gpuferry: " + message).c_str());
  throw nb::python_error{};
}

}  // namespace gpuferry_python
