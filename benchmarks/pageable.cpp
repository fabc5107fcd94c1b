// Pageable memory to and from a GPU, in the default and the asynchronous form.
#include <algorithm>
#include <vector>

#include "plans.hpp"
#include "suites.hpp"

namespace bench {
namespace {

/// The usual steps, and two more around the size at which worker threads begin to pay.
std::vector<std::size_t> pageable_sizes(const registry& all, std::size_t first) {
  auto result = all.sizes_from(first);
  for (const std::size_t bytes : {2 * mib, 8 * mib}) {
    if (bytes < all.max_size()) result.push_back(bytes);
  }
  std::sort(result.begin(), result.end());
  return result;
}

}  // namespace

comparison pageable_plan(workspace& work, std::size_t bytes, direction way, gf::pageable form,
                         gf::stream& stream) {
  const gf::copy_options how{.pageable = form};
  if (way == direction::up) {
    const auto source = work.data().first(bytes);
    const region sink = work.device_sink_region(bytes);
    return {.contenders = {library_copy(work.device_sink().first(bytes), source, sink, stream, how),
                           baseline_copy(sink, source.data(), stream.get())}};
  }
  const auto source = work.device_source().first(bytes);
  const auto sink = work.pageable_sink(bytes, 0);
  const auto plain_sink = work.pageable_sink(bytes, 1);
  return {.contenders = {library_copy(sink, source, {sink.data(), bytes}, stream, how),
                         baseline_copy({plain_sink.data(), bytes}, source.data(), stream.get())}};
}

void add_pageable(registry& all) {
  for (const gf::pageable form : {gf::pageable::blocking, gf::pageable::async}) {
    const bool async = form == gf::pageable::async;
    for (const direction way : {direction::up, direction::down}) {
      all.add_comparison("pageable/" + to_string(form) + "/" + to_string(way),
                         pageable_sizes(all, async ? 4 * kib : 64),
                         [=](workspace& work, std::size_t bytes) {
                           comparison plan = pageable_plan(work, bytes, way, form, work.stream());
                           // Left out of small copies, where a third contender would only disturb
                           // the other two.
                           if (bytes >= 16 * mib) {
                             plan.contenders.push_back(
                                 baseline_pinned(work, way, bytes, work.stream().get(), "pinned"));
                           }
                           return plan;
                         });
    }
  }
}

}  // namespace bench
