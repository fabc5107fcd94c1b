// The pinned staging memory that one copy needs, as the counter `staging_bytes`.
#include <algorithm>
#include <string>

#include "plans.hpp"
#include "suites.hpp"

namespace bench {
namespace {

void add_staging_case(registry& all, const std::string& name, const registry::planner& plan) {
  all.add("staging/" + name, all.sizes_from(16 * mib),
          [plan](benchmark::State& state, workspace& work, std::size_t bytes) {
            const contender library = plan(work, bytes).contenders.front();
            const region destination = library.destinations.front();
            test_data::poison(destination);
            gf::trim();
            library.call();
            const std::size_t in_flight = gf::held_memory().staging;
            library.wait();
            const std::size_t held = std::max(in_flight, gf::held_memory().staging);
            work.data().verify(destination);
            state.counters["staging_bytes"] = static_cast<double>(held);
          });
}

}  // namespace

void add_staging_memory(registry& all) {
  for (const gf::pageable form : {gf::pageable::blocking, gf::pageable::async}) {
    for (const direction way : {direction::up, direction::down}) {
      add_staging_case(all, (form == gf::pageable::async ? "async/" : "default/") + to_string(way),
                       [=](workspace& work, std::size_t bytes) {
                         return pageable_plan(work, bytes, way, form, work.stream());
                       });
    }
  }
  add_staging_case(all, "host_staged", [](workspace& work, std::size_t bytes) {
    return between_gpus_plan(work, bytes, gf::path::host_staged, side::near);
  });
}

}  // namespace bench
