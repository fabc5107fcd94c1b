// A pinned copy of 256 KiB that is issued while another stream's large one is on the link. A
// benchmark's size is that of the large copy.
//   urgent      The small copy is urgent, and the large one is cudaMemcpyAsync.
//   background  The small copy is cudaMemcpyAsync, and the large one is a background copy.
//   bulk        The rate of the background copy itself.
// In each baseline, all copies are cudaMemcpyAsync.
#include <memory>

#include "plans.hpp"
#include "suites.hpp"

namespace bench {
namespace {

constexpr std::size_t small_bytes = 256 * kib;

contender background_copy(workspace& work, std::size_t bytes, direction way, gf::stream& stream) {
  constexpr gf::copy_options how{.priority = gf::priority::background};
  if (way == direction::up) {
    return library_copy(work.device_sink().first(bytes), work.pinned_source().first(bytes),
                        work.device_sink_region(bytes), stream, how);
  }
  return library_copy(work.pinned_sink().first(bytes), work.device_source().first(bytes),
                      {work.pinned_sink().data(), bytes}, stream, how);
}

contender behind(const contender& large, contender small, const char* name) {
  small.name = name;
  small.set_up = [start = large.call] {
    start();
    wait_at_random();
  };
  small.tear_down = large.wait;
  return small;
}

comparison small_behind_large(workspace& work, std::size_t bytes, direction way,
                              gf::priority level) {
  gf::stream& stream = work.stream();
  const auto on_gpu = std::make_shared<device_bytes>(small_bytes, work.device(side::near));
  const auto on_host = std::make_shared<pinned_bytes>(small_bytes);
  const bool up = way == direction::up;
  const region sink = up ? region{on_gpu->data(), small_bytes, work.device(side::near).id()}
                         : region{on_host->data(), small_bytes};
  const std::byte* const source = up ? work.plain_pinned_source() : work.device_source().data();

  const contender plain_large = baseline_pinned(work, way, bytes, work.second_stream().get());
  contender plain_small = baseline_copy(sink, source, stream.get());
  plain_small.verify = [on_gpu, on_host] {};  // It owns the sinks.
  const contender baseline = behind(plain_large, plain_small, "baseline");
  if (level == gf::priority::background) {
    const contender large = background_copy(work, bytes, way, work.second_stream());
    return {.contenders = {behind(large, plain_small, "library"), baseline}, .min_samples = 15};
  }
  const contender small =
      up ? library_copy(on_gpu->span(), work.pinned_source().first(small_bytes), sink, stream,
                        {.priority = level})
         : library_copy(on_host->span(), work.device_source().first(small_bytes), sink, stream,
                        {.priority = level});
  return {.contenders = {behind(plain_large, small, "library"), baseline}, .min_samples = 15};
}

}  // namespace

void add_priorities(registry& all) {
  for (const direction way : {direction::up, direction::down}) {
    for (const gf::priority level : {gf::priority::urgent, gf::priority::background}) {
      all.add_comparison(
          (level == gf::priority::urgent ? "priority/urgent/" : "priority/background/") +
              to_string(way),
          {all.max_size()}, [=](workspace& work, std::size_t bytes) {
            return small_behind_large(work, bytes, way, level);
          });
    }
    all.add_comparison(
        "priority/bulk/" + to_string(way), {all.max_size()},
        [=](workspace& work, std::size_t bytes) {
          return comparison{{background_copy(work, bytes, way, work.stream()),
                             baseline_pinned(work, way, bytes, work.stream().get())}};
        });
  }
}

}  // namespace bench
