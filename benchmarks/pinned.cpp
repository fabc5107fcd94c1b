// Pinned memory to and from a GPU.
#include "plans.hpp"
#include "suites.hpp"

namespace bench {

comparison pinned_plan(workspace& work, std::size_t bytes, direction way, gf::stream& stream) {
  const contender library =
      way == direction::up
          ? library_copy(work.device_sink().first(bytes), work.pinned_source().first(bytes),
                         work.device_sink_region(bytes), stream)
          : library_copy(work.pinned_sink().first(bytes), work.device_source().first(bytes),
                         {work.pinned_sink().data(), bytes}, stream);
  return {.contenders = {library, baseline_pinned(work, way, bytes, stream.get())}};
}

void add_pinned(registry& all) {
  for (const direction way : {direction::up, direction::down}) {
    all.add_comparison("pinned/" + to_string(way), all.sizes_from(4 * kib),
                       [way](workspace& work, std::size_t bytes) {
                         return pinned_plan(work, bytes, way, work.stream());
                       });
  }
}

}  // namespace bench
