// gpuferry._native. _native.pyi documents it.

#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <cstdint>
#include <exception>
#include <utility>

#include <gpuferry/mpi/types.hpp>

#include "collectives.hpp"
#include "copies.hpp"
#include "layers.hpp"
#include "machine.hpp"
#include "moves.hpp"
#ifdef GPUFERRY_PYTHON_MPI
#include "ranks.hpp"
#endif

namespace gpuferry_python {
namespace {

using python_stream = std::pair<std::uintptr_t, int>;

stream_name named(const python_stream& given) { return {given.first, given.second}; }

void copy(nb::handle dst, nb::handle src, const nb::tuple& keywords, bool may_compress) {
  copy_call{keywords, may_compress}.copy_one(dst, src);
}

template <bool AsExchange>
void copy_many(nb::handle dsts, nb::handle srcs, const nb::tuple& keywords) {
  copy_call call{keywords};
  call.add_nests(nb::borrow(dsts), nb::borrow(srcs));
  call.run(AsExchange);
}

nb::object to(nb::handle nest, int device, nb::handle dtype, const nb::tuple& keywords) {
  return move_call{device, dtype, keywords}.run(nb::borrow(nest));
}

nb::tuple to_ahead(nb::handle nest, int device, const nb::tuple& keywords) {
  move_call call{device, nb::none(), keywords};
  const nb::object moved = call.run(nb::borrow(nest));
  return nb::make_tuple(moved, call.has_kept_arrays());
}

nb::tuple explain(nb::handle dst, nb::handle src, const nb::tuple& keywords, bool may_compress) {
  const gf::route found = copy_call{keywords, may_compress}.explain(dst, src);
  nb::list via;
  for (const gf::device each : found.via) {
    via.append(each.id());
  }
  return nb::make_tuple(to_string(found.path), found.reason, nb::tuple{via},
                        to_string(found.engine), found.sms, found.compressed);
}

nb::tuple locate(nb::handle given, const char* role) {
  const array found = describe(given, [&] { return role; });
  return nb::make_tuple(found.device, tuple_of(found.extents()), found.dtype, found.is_row_major());
}

void drop_later(const nb::list& objects) {
  references taken;
  for (const nb::handle each : objects) {
    taken.push_back(each.inc_ref().ptr());
  }
  objects.attr("clear")();
  held_operands::all().drop_later(taken);
}

bool may_be_written(nb::handle given, bool counts_pinned) {
  array found{given};
  const category kind = category_of(given);
  if (!has_started_cuda() || (is_torch(kind) && (kind == category::tensor_wrapper ||
                                                 !pytorch::get().locate(given, found)))) {
    return false;
  }
  if (!is_torch(kind)) {
    found = describe(given, [] { return "array"; });
  }
  if (counts_pinned) {
    without_gil([&] { find_pinned({&found, 1}); });
  }
  return found.device == host && (found.pinned || held_operands::all().may_write());
}

void hold(nb::handle object, const python_stream& stream) {
  references taken{object.inc_ref().ptr()};
  held_operands& all = held_operands::all();
  without_gil([&] {
    is_capturing(named(stream)) ? all.hold_for_graph(taken, named(stream))
                                : all.hold(taken, named(stream), {}, false);
  });
  all.drop_if_no_thread();
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* maker, const auto&... arguments) {
    const nb::object error = nb::module_::import_("gpuferry._errors").attr(maker)(arguments...);
    PyErr_SetObject(error.type().ptr(), error.ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const gf::invalid_argument& cause) {
    raise("InvalidArgument", cause.what());
  } catch (const gf::out_of_memory& cause) {
    raise("out_of_memory", cause.what());
  } catch (const gf::cuda_error& cause) {
    raise("CudaError", cause.what(), static_cast<int>(cause.code()));
  } catch (const gf::mpi::error& cause) {
    raise("MpiError", cause.what());
  }
}

void bind_copies(nb::module_& module) {
  const auto any = nb::arg().none();
  module.def("copy", copy, any, any, nb::arg(), nb::arg())
      .def("copy_many", copy_many<false>, any, any, nb::arg())
      .def("exchange", copy_many<true>)
      .def("to", to, any, nb::arg(), any, nb::arg())
      .def("to_ahead", to_ahead, any, nb::arg(), nb::arg())
      .def("explain", explain, any, any, nb::arg(), nb::arg())
      .def("locate", locate, any, nb::arg())
      .def("take_rows", take_rows, any, any, any, nb::arg());
  nb::class_<prepared_layers>(module, "Layers")
      .def(nb::init<nb::handle, nb::handle>(), any, any)
      .def("copy", &prepared_layers::copy, any, any, nb::arg())
      .def("copy_again", &prepared_layers::copy_again, any, any, nb::arg());
}

void bind_streams(nb::module_& module) {
  nb::class_<side_stream>(module, "Stream")
      .def(nb::init<int>())
      .def_prop_ro("name", &side_stream::name);
  module.def("synchronize", [](const python_stream& stream) { wait_interruptibly(named(stream)); })
      .def("wait",
           [](const python_stream& later, const python_stream& earlier) {
             without_gil([&] { make_wait(named(later), named(earlier)); });
           })
      .def("wait_for_default_choices", [] { held_operands::all().wait_for_default_choices(); })
      .def("drop_finished", [] { held_operands::all().drop_finished(); })
      .def("is_capturing",
           [](const python_stream& stream) {
             return asked([&] { return is_capturing(named(stream)); });
           })
      .def("may_be_written", may_be_written)
      .def("hold", hold)
      .def("drop_later", drop_later);
  nb::module_::import_("atexit").attr("register")(
      nb::cpp_function([] { held_operands::all().stop(); }));
}

void bind(nb::module_& module) {
  nb::set_leak_warnings(false);  // The operands of copies in flight outlive the interpreter.
  nb::register_exception_translator(translate);
  module.attr("version") =
      format("%d.%d.%d", GPUFERRY_VERSION_MAJOR, GPUFERRY_VERSION_MINOR, GPUFERRY_VERSION_PATCH);
  bind_buffers(module);
  bind_compressed(module);
  bind_copies(module);
  bind_streams(module);
  bind_machine(module);
  bind_collectives(module);
#ifdef GPUFERRY_PYTHON_MPI
  bind_ranks(module);
#endif
}

}  // namespace
}  // namespace gpuferry_python

// NOLINTNEXTLINE(performance-unnecessary-value-param,modernize-*,readability-*,misc-*): nanobind's
// code.
NB_MODULE(_native, module) { gpuferry_python::bind(module); }
