// The CPU time of pageable copies, in all the process's threads. Both contenders spin while they
// wait for the stream, as CUDA does by default.
#include <algorithm>
#include <chrono>

#include "plans.hpp"
#include "suites.hpp"

namespace bench {
namespace {

constexpr std::chrono::milliseconds gap_between_copies{1};

/// One asynchronous copy of 4 KiB after another. The size is that of them all.
comparison loop_plan(workspace& work, std::size_t bytes, direction way) {
  constexpr std::size_t each = 4 * kib;
  gf::stream& stream = work.stream();
  const auto loops = [&](auto dst, auto src, region written) -> comparison {
    const auto ours = [=, &stream] {
      for (std::size_t at = 0; at < bytes; at += each) {
        gf::copy(dst.subspan(at, each), src.subspan(at, each), stream,
                 {.pageable = gf::pageable::async});
      }
    };
    const auto plain = [=, &stream] {
      for (std::size_t at = 0; at < bytes; at += each) {
        plain_copy(dst.data() + at, src.data() + at, each, stream.get());
      }
    };
    return {.contenders = {{"library", ours, [&stream] { stream.synchronize(); }, {written}},
                           {"baseline", plain, plain_wait(stream.get()), {written}}},
            .min_samples = 3,
            .idle_gap = gap_between_copies};
  };
  if (way == direction::up) {
    return loops(work.device_sink().first(bytes), work.data().first(bytes),
                 work.device_sink_region(bytes));
  }
  const auto sink = work.pageable_sink(bytes);
  return loops(sink, work.device_source().first(bytes), {sink.data(), bytes});
}

}  // namespace

void add_cpu_time(registry& all) {
  std::vector<std::size_t> each_size = all.sizes_from(4 * kib);
  for (std::size_t bytes = 2 * mib; bytes < std::min(all.max_size(), 64 * mib); bytes *= 4) {
    each_size.push_back(bytes);
  }
  std::sort(each_size.begin(), each_size.end());
  for (const direction way : {direction::up, direction::down}) {
    for (const gf::pageable form : {gf::pageable::blocking, gf::pageable::async}) {
      all.add_comparison("cpu/" + to_string(form) + "/" + to_string(way), each_size,
                         [=](workspace& work, std::size_t bytes) {
                           comparison plan = pageable_plan(work, bytes, way, form, work.stream());
                           plan.contenders.push_back(no_copy());
                           plan.idle_gap = gap_between_copies;
                           plan.min_samples = bytes <= 64 * mib ? 15 : 5;
                           return plan;
                         });
    }
    all.add_comparison(
        "cpu/loop/" + to_string(way), {std::min(4 * kib * 50'000, all.max_size() / 16 * 4)},
        [=](workspace& work, std::size_t bytes) { return loop_plan(work, bytes, way); });
  }
}

}  // namespace bench
