// A loop of asynchronous pageable copies on one stream. The time is that of 32 on a free stream,
// against the same from pinned memory. The counters `library_queued` and `baseline_queued` say how
// many calls return behind a stalled stream before one blocks.
#include <algorithm>

#include "plans.hpp"
#include "suites.hpp"
#include "support/stall.hpp"

namespace bench {
namespace {

double calls_before_blocking(const contender& who, cudaStream_t stream, std::size_t most) {
  stall held_up{stream, most + 1};
  std::size_t returned = 0;
  for (; returned < most; ++returned) {
    who.call();
    if (held_up.is_over()) break;
    held_up.advance();
  }
  who.wait();
  return static_cast<double>(returned);
}

contender repeated(contender who, int times) {
  who.call = [once = who.call, times] {
    for (int done = 0; done < times; ++done) once();
  };
  return who;
}

}  // namespace

void add_queue_depth(registry& all) {
  const bool full_size = all.max_size() >= 27 * mib;
  for (const direction way : {direction::up, direction::down}) {
    all.add("queue/" + to_string(way), {full_size ? 27 * mib : 64 * kib},
            [=, duration = all.chosen().sample_time](benchmark::State& state, workspace& work,
                                                     std::size_t bytes) {
              gf::stream& stream = work.stream();
              const contender ours =
                  pageable_plan(work, bytes, way, gf::pageable::async, stream).contenders.front();
              const contender pinned = baseline_pinned(work, way, bytes, stream.get());
              compare(state, {{repeated(ours, 32), repeated(pinned, 32)}}, work.data(), duration);
              const std::size_t most = full_size ? 2000 : 20;
              state.counters["library_queued"] = calls_before_blocking(ours, stream.get(), most);
              state.counters["baseline_queued"] = calls_before_blocking(pinned, stream.get(), most);
            });
  }
}

}  // namespace bench
