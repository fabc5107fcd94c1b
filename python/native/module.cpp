// gpuferry._native: the library's calls on addresses. _native.pyi documents it.

#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <exception>
#include <new>
#include <vector>

#include <gpuferry/gpuferry.hpp>

#include "capsules.hpp"
#include "operands.hpp"
#include "submission.hpp"

namespace gpuferry_python {
namespace {

order order_from(const nb::tuple& given) {
  return {nb::cast<stream_name>(given[0]), nb::cast<std::vector<stream_name>>(given[1]),
          nb::cast<std::vector<stream_name>>(given[2]), nb::cast<bool>(given[3]), given[4]};
}

gf::copy_options options_from(const nb::tuple& given) {
  return {.path = static_cast<gf::path>(nb::cast<int>(given[0])),
          .priority = static_cast<gf::priority>(nb::cast<int>(given[1]))};
}

void copy_pairs(const std::vector<gf::detail::pair_ref>& pairs, const gf::detail::request& call) {
  if (pairs.size() != 1) {
    gf::detail::copy_pieces(gf::detail::pair_list{pairs.data(), pairs.size()}, call);
  } else if (pairs[0].views.empty()) {
    gf::detail::copy_flat(pairs[0].both, call);
  } else {
    gf::detail::copy_strided(pairs[0].views[0], call);
  }
}

bool copy(const nb::list& dsts, const nb::list& srcs, const nb::tuple& how,
          const nb::tuple& options) {
  operand_reader reader;
  std::vector<gf::detail::pair_ref> pairs;
  pairs.reserve(dsts.size());
  for (std::size_t index = 0; index < dsts.size(); ++index) {
    pairs.push_back(reader.pair(dsts[index], srcs[index]));
  }
  return submit_in_order(order_from(how), options_from(options), reader.bytes,
                         [&](const gf::detail::request& call) { copy_pairs(pairs, call); });
}

bool copy_blocks(const nb::tuple& dst, const nb::tuple& src, const nb::tuple& how,
                 const nb::tuple& options) {
  const auto ids_of = [](const nb::tuple& side) {
    operand_reader reader;
    const gf::detail::memory_ref memory = reader.view(side[3]).memory;
    return gf::detail::id_list{memory, reader.itemsize, nb::cast<bool>(side[4])};
  };
  const gf::detail::blocks_ref to = operand_reader::layers(dst);
  const gf::detail::blocks_ref from = operand_reader::layers(src);
  const gf::detail::blocks_call all{to, from, ids_of(dst), ids_of(src)};
  return submit_in_order(
      order_from(how), options_from(options), to.layers * to.block_bytes * all.dst_ids.size(),
      [&](const gf::detail::request& call) { gf::detail::copy_layers(all, call); });
}

nb::tuple explain(nb::handle dst, nb::handle src, const stream_name& stream,
                  const nb::tuple& options) {
  const std::vector pairs{operand_reader{}.pair(dst, src)};
  const gf::copy_options chosen = options_from(options);
  const gf::detail::stream_handle handle = gf::detail::handle_of(stream_of(stream));
  gf::detail::explanation found;
  without_gil([&] { copy_pairs(pairs, {&handle, chosen, &found}); });
  return nb::make_tuple(to_string(found.path), found.reason, nb::tuple{nb::cast(found.via)},
                        to_string(found.engine), found.sms);
}

void synchronize(const stream_name& name) {
  const gf::stream_ref stream = stream_of(name);
  static_cast<void>(stream.ready());  // It refuses a stream that is capturing.
  wait_interruptibly(stream);
}

void wait(const stream_name& later, const stream_name& earlier) {
  const gf::stream_ref stream = stream_of(later);
  if (!gf::detail::is_stream_capturing(gf::detail::handle_of(stream))) {
    stream.wait(stream_of(earlier));
  }
}

/// Without asking for the format, which NumPy cannot give for every dtype.
std::uintptr_t address_of(nb::handle exporter) {
  Py_buffer view;
  if (PyObject_GetBuffer(exporter.ptr(), &view, PyBUF_STRIDES) != 0) {
    throw nb::python_error{};
  }
  const auto address = reinterpret_cast<std::uintptr_t>(view.buf);
  PyBuffer_Release(&view);
  return address;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* name, const auto&... arguments) {
    const nb::object error = nb::module_::import_("gpuferry._errors").attr(name)(arguments...);
    PyErr_SetObject(error.type().ptr(), error.ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const gf::invalid_argument& cause) {
    raise("InvalidArgument", cause.what());
  } catch (const gf::out_of_memory& cause) {
    raise("OutOfMemory", cause.what());
  } catch (const gf::cuda_error& cause) {
    raise("CudaError", cause.what(), static_cast<int>(cause.code()));
  }
}

template <class Buffer, class Make>
void bind_buffer(nb::module_& module, const char* name, Make make) {
  nb::class_<Buffer>(module, name)
      .def("__init__",
           [make](Buffer* self, std::size_t bytes, int device) {
             without_gil([&] { new (self) Buffer{make(bytes, device)}; });
           })
      .def_prop_ro("address", [](const Buffer& self) {
        return reinterpret_cast<std::uintptr_t>(self.data());
      });
}

void bind(nb::module_& module) {
  using device_bytes = gf::device_buffer<std::byte>;
  using pinned_bytes = gf::pinned_host_buffer<std::byte>;
  nb::set_leak_warnings(false);  // The operands of copies in flight outlive the interpreter.
  nb::register_exception_translator(translate);
  module.attr("version") = gf::detail::format("%d.%d.%d", GPUFERRY_VERSION_MAJOR,
                                              GPUFERRY_VERSION_MINOR, GPUFERRY_VERSION_PATCH);
  bind_buffer<device_bytes>(module, "DeviceBuffer", [](std::size_t bytes, int device) {
    return device_bytes(bytes, gf::device{device});
  });
  bind_buffer<pinned_bytes>(module, "PinnedBuffer", [](std::size_t bytes, int device) {
    return device < 0 ? pinned_bytes(bytes) : pinned_bytes(bytes, gf::device{device});
  });
  module.def("copy", copy)
      .def("copy_at_once", copy_at_once)
      .def("copy_blocks", copy_blocks)
      .def("explain", explain)
      .def("synchronize", synchronize)
      .def("wait", wait)
      .def("release_finished", [] { return kept_operands::all().release_finished(); })
      .def("address_of", address_of)
      .def("read_capsule", read_capsule)
      .def("make_capsule", make_capsule)
      .def("device_of",
           [](std::uintptr_t address) {
             return gf::detail::device_of_pointer(reinterpret_cast<void*>(address));
           })
      .def("require_device", [](int device) { return gf::device{device}.id(); })
      .def("current_device",
           [] {
             return stream_of({1, -1}).device().id();
           })
      .def("topology",
           [] {
             return std::pair{to_json(gf::topology::get()), to_string(gf::topology::get())};
           })
      .def("trim", [] { without_gil(gf::trim); });
}

}  // namespace
}  // namespace gpuferry_python

// NOLINTNEXTLINE(performance-unnecessary-value-param,modernize-*,readability-*,misc-*): nanobind's
// code.
NB_MODULE(_native, module) { gpuferry_python::bind(module); }
