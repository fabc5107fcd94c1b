#pragma once

// The calls about the GPUs, the settings and the memory that the library holds.

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <string>
#include <utility>

#include <gpuferry/detail/host/environment.hpp>

#include "held_operands.hpp"
#include "pinned_results.hpp"

namespace gpuferry_python {

/// The result of a call that is made without the GIL.
template <class Call>
auto asked(Call call) {
  decltype(call()) answer{};
  without_gil([&] { answer = call(); });
  return answer;
}

/// In the order of `Settings`.
inline nb::tuple settings() {
  const gf::settings now = asked(gf::current_settings);
  nb::list cpus;
  for (std::size_t cpu = 0; cpu < now.host_cpus.size(); ++cpu) {
    if (now.host_cpus[cpu]) {
      cpus.append(cpu);
    }
  }
  const auto limit = [](std::size_t bytes) {
    return bytes == SIZE_MAX ? nb::none() : nb::cast(bytes);
  };
  return nb::make_tuple(
      std::array{"verify", "trust", "off"}.at(static_cast<std::size_t>(now.peer)), now.host_threads,
      now.pinned_budget, now.pinned_cache, now.log_routes, limit(now.release_threshold),
      std::array{"automatic", "never", "prefer"}.at(static_cast<std::size_t>(now.kernels)),
      now.max_sms, nb::tuple{cpus}, limit(now.scratch_budget));
}

/// Takes each value as the text of its environment variable.
inline void configure(const std::map<std::string, std::string>& changes) {
  without_gil([&] {
    gf::configure(gf::detail::parse_settings(gf::current_settings(), false, [&](const char* name) {
      const auto found = changes.find(name);
      return found != changes.end() ? found->second.c_str() : nullptr;
    }));
  });
  if (changes.contains("pinned_cache")) {
    is_pinned_cache_chosen = true;
  }
}

/// In the order of `MemoryReport`.
inline nb::tuple held_memory() {
  const gf::memory_report now = asked(gf::held_memory);
  return nb::make_tuple(now.staging, now.pinned_cache, now.awaiting_release, now.relay, now.pool,
                        now.scratch, now.ipc);
}

inline void bind_machine(nb::module_& module) {
  module.def("settings", settings)
      .def("configure", configure)
      .def("held_memory", held_memory)
      .def("load_kernels",
           [](int id) { return asked([&] { return gf::load_kernels(gf::device{id}); }); })
      .def("add_helper", [](int id) { without_gil([&] { gf::add_helper(gf::device{id}); }); })
      .def("require_device", [](int id) { return asked([&] { return gf::device{id}.id(); }); })
      .def("current_device", [] { return asked([] { return current_device(0); }); })
      .def("devices_in_use", [] { return asked(devices_in_use); })
      .def("topology",
           [] {
             return asked([] {
               return std::pair{to_json(gf::topology::get()), to_string(gf::topology::get())};
             });
           })
      .def("trim", [] {
        held_operands::all().drop_finished();
        without_gil(gf::trim);
      });
}

}  // namespace gpuferry_python
