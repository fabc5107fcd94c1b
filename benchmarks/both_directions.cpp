// Two copies in opposite directions at once, on two streams. A benchmark's size is that of each.
#include <string>

#include "plans.hpp"
#include "suites.hpp"

namespace bench {
namespace {

action in_sequence(const action& first, const action& second) {
  return [=] {
    first();
    second();
  };
}

/// Each contender starts both of its copies before it waits for either.
comparison together(comparison forth, const comparison& back) {
  for (std::size_t i = 0; i < forth.contenders.size(); ++i) {
    contender& both = forth.contenders[i];
    const contender& other = back.contenders[i];
    both.call = in_sequence(both.call, other.call);
    both.wait = in_sequence(both.wait, other.wait);
    for (const region& destination : other.destinations) both.destinations.push_back(destination);
  }
  forth.min_samples = 3;
  return forth;
}

}  // namespace

void add_both_directions(registry& all) {
  const auto each_size = all.sizes_from(4 * kib);
  all.add_comparison("both/pinned", each_size, [](workspace& work, std::size_t bytes) {
    return together(pinned_plan(work, bytes, direction::up, work.stream()),
                    pinned_plan(work, bytes, direction::down, work.second_stream()));
  });
  // Plain CUDA has no asynchronous form, so its two copies run largely one after the other.
  all.add_comparison("both/pageable", each_size, [](workspace& work, std::size_t bytes) {
    constexpr auto form = gf::pageable::async;
    return together(pageable_plan(work, bytes, direction::up, form, work.stream()),
                    pageable_plan(work, bytes, direction::down, form, work.second_stream()));
  });
  for (const gf::path path : {gf::path::peer, gf::path::host_staged}) {
    all.add_comparison("both/" + std::string{gf::to_string(path)}, each_size,
                       [path](workspace& work, std::size_t bytes) {
                         return together(between_gpus_plan(work, bytes, path, side::near),
                                         between_gpus_plan(work, bytes, path, side::far));
                       });
  }
}

}  // namespace bench
