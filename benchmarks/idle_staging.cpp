// A large blocking pageable upload after many stalled streams have filled the staging budget with
// small copies and finished, against the same upload after gf::trim(). At 1 GiB there are 250
// streams and a budget of 256 MiB, and a smaller size scales both down. Further counters:
//   stalled      how many of the streams got their copy while the stall lasted
//   idle_bytes   the staging memory that the streams left behind
//   first_s      the seconds of the first upload after them, which the median leaves out
#include <algorithm>
#include <chrono>
#include <vector>

#include "plans.hpp"
#include "suites.hpp"
#include "support/stall.hpp"

namespace bench {
namespace {

/// Each stream uploads its own MiB behind one stall. Returns, once all have finished, how many
/// calls returned before the stall ended.
std::size_t upload_while_stalled(workspace& work, const std::vector<gf::stream>& streams) {
  const auto source = work.data().first(streams.size() * mib);
  const region sink = work.device_sink_region(source.size());
  test_data::poison(sink);

  stall held_up{work.second_stream().get(), streams.size()};
  const gf::event released = work.second_stream().record();
  std::size_t stalled = 0;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    streams[i].wait(released);
    gf::copy(work.device_sink().subspan(i * mib, mib), source.subspan(i * mib, mib), streams[i],
             {.pageable = gf::pageable::async});
    stalled += held_up.is_over() ? 0U : 1U;
    held_up.advance();
  }
  for (const gf::stream& each : streams) each.synchronize();
  work.data().verify(sink);
  return stalled;
}

void measure_idle_staging(benchmark::State& state, workspace& work, std::size_t bytes,
                          std::chrono::duration<double> duration) {
  const contender upload =
      pageable_plan(work, bytes, direction::up, gf::pageable::blocking, work.stream())
          .contenders.front();

  // The two cannot alternate, since each state takes far longer to reach than to sample.
  contender after_trim = upload;
  after_trim.name = "baseline";
  gf::trim();
  compare(state, {.contenders = {after_trim}}, work.data(), duration);
  gf::trim();

  std::vector<gf::stream> streams;
  while (streams.size() * gib < 250 * bytes) streams.emplace_back(work.device(side::near));
  state.counters["stalled"] = static_cast<double>(upload_while_stalled(work, streams));
  state.counters["idle_bytes"] = static_cast<double>(gf::held_memory().staging);
  state.counters["first_s"] = time_once(upload, work.data());
  compare(state, {.contenders = {upload}}, work.data(), duration);
}

/// Runs `body` with that staging budget, then trims and puts the settings back.
void with_budget(std::size_t budget, const action& body) {
  const gf::settings before = gf::current_settings();
  const auto restore = [&] {
    gf::trim();
    gf::configure(before);
  };
  gf::settings chosen = before;
  chosen.pinned_budget = budget;
  gf::configure(chosen);
  try {
    body();
  } catch (...) {
    restore();
    throw;
  }
  restore();
}

}  // namespace

void add_idle_staging(registry& all) {
  all.add("scaling/idle_staging", {std::min(gib, all.max_size())},
          [duration = 10 * all.chosen().sample_time](benchmark::State& state, workspace& work,
                                                     std::size_t bytes) {
            with_budget(bytes / 4, [&] { measure_idle_staging(state, work, bytes, duration); });
          });
}

}  // namespace bench
