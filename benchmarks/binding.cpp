// Pageable copies in a process whose first thread may be bound to one CPU. The family's name says
// how this process was started; `./run bench` starts it in each way. The contender "plain_wait"
// waits with cudaStreamSynchronize, which spins, where "library" waits with
// gf::stream::synchronize.
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "plans.hpp"
#include "suites.hpp"

namespace bench {
namespace {

std::string binding_of_process() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  if (CPU_COUNT(&allowed) > 1) return "none";
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only read.
  return std::getenv("OMP_PROC_BIND") != nullptr ? "openmp" : "one_cpu";
}

}  // namespace

void add_binding(registry& all) {
  const std::string binding = binding_of_process();
  const std::size_t largest = std::min(256 * mib, all.max_size());
  for (const gf::pageable form : {gf::pageable::blocking, gf::pageable::async}) {
    for (const direction way : {direction::up, direction::down}) {
      all.add_comparison("binding/" + binding + "/" + to_string(form) + "/" + to_string(way),
                         sizes(binding == "one_cpu" ? 64 * kib : largest, largest),
                         [=](workspace& work, std::size_t bytes) {
                           comparison plan = pageable_plan(work, bytes, way, form, work.stream());
                           if (form == gf::pageable::async) {
                             contender spinning = plan.contenders.front();
                             spinning.name = "plain_wait";
                             spinning.wait = plain_wait(work.stream().get());
                             plan.contenders.push_back(spinning);
                           }
                           return plan;
                         });
    }
  }
}

}  // namespace bench
