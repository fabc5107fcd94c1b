// Where the workers run, and at what priority.
#include <dlfcn.h>
#include <sched.h>
#include <sys/resource.h>
#include <bit>
#include <future>
#include <thread>

#include <gpuferry/detail/host/awake_workers.hpp>
#include <gpuferry/detail/host/threads.hpp>

#include "support/all.hpp"
#include "support/stream_order.hpp"

namespace gpuferry_test {
namespace {

using gf::detail::cpu_mask;

cpu_mask affinity_of(pid_t thread) {
  cpu_set_t allowed{};
  sched_getaffinity(thread, sizeof allowed, &allowed);
  return std::bit_cast<cpu_mask>(allowed);
}

cpu_mask first_of(const cpu_mask& cpus) {
  cpu_mask one{1};
  while ((one & cpus).none()) one <<= 1;
  return one;
}

/// Binds this thread for a scope. A process that it starts meanwhile is as one under taskset.
class scoped_binding {
 public:
  explicit scoped_binding(const cpu_mask& cpus) { bind(cpus); }
  scoped_binding(const scoped_binding&) = delete;
  scoped_binding& operator=(const scoped_binding&) = delete;
  ~scoped_binding() { bind(previous_); }

 private:
  static void bind(const cpu_mask& cpus) {
    const auto allowed = std::bit_cast<cpu_set_t>(cpus);
    CHECK(sched_setaffinity(0, sizeof allowed, &allowed) == 0);
  }

  cpu_mask previous_ = affinity_of(0);
};

void use_workers() {
  transfer{{{kind::pageable}, {kind::device}, async_form}, large}.run(gf::stream{gf::device{0}});
}

template <class Predicate>
bool all_workers_come_to(Predicate holds) {
  return eventually([&] {
    const std::set<pid_t> workers = library_threads("gpuferry-copy");
    return !workers.empty() && std::ranges::all_of(workers, holds);
  });
}

bool workers_run_on(const cpu_mask& cpus) {
  return all_workers_come_to([&](pid_t worker) { return affinity_of(worker) == cpus; });
}

#define NEED_TWO_CPUS() NEED(gf::detail::usable_cpus(affinity_of(0)) > 1, "two CPUs")

TEST_CASE("a worker leaves its caller's CPU if it may, and keeps its affinity", "[workers]") {
  NEED_TWO_CPUS();
  const cpu_mask given = affinity_of(0);
  gf::detail::awake_workers all;
  gf::detail::awake_workers::member worker{all};
  {
    const scoped_binding bound{first_of(given)};
    all.note_caller();
    CHECK_FALSE(worker.find_own_cpu());
  }
  CHECK(worker.find_own_cpu());
  CHECK(affinity_of(0) == given);
}

TEST_CASE("a caller runs a stalled worker on its own CPU, and restores its affinity", "[workers]") {
  NEED_TWO_CPUS();
  const cpu_mask given = affinity_of(0);
  const cpu_mask callers = first_of(given);
  const cpu_mask both = callers | first_of(given & ~callers);
  gf::detail::awake_workers all;
  std::atomic<pid_t> id{0};
  std::atomic<int> cpu{-1};
  std::jthread worker{[&](const std::stop_token& stop) {
    const auto allowed = std::bit_cast<cpu_set_t>(both);
    sched_setaffinity(0, sizeof allowed, &allowed);
    gf::detail::awake_workers::member place{all};
    place.find_own_cpu();
    id = gettid();
    while (!stop.stop_requested()) cpu = sched_getcpu();
  }};
  REQUIRE(eventually([&] { return id != 0; }));
  const std::jthread rival{[&](const std::stop_token& stop) {
    const auto allowed = std::bit_cast<cpu_set_t>(both & ~callers);
    sched_setaffinity(0, sizeof allowed, &allowed);
    while (!stop.stop_requested()) {
    }
  }};
  const scoped_binding bound{callers};
  const auto away = std::bit_cast<cpu_set_t>(both & ~callers);
  const auto anywhere = std::bit_cast<cpu_set_t>(both);
  CHECK(eventually([&] {
    sched_setaffinity(id, sizeof away, &away);
    sched_setaffinity(id, sizeof anywhere, &anywhere);
    cpu = -1;
    all.lend_cpu();
    return cpu == sched_getcpu();
  }));
  CHECK(affinity_of(id) == both);
}

TEST_CASE("workers keep the process's CPUs when the program binds its first thread", "[workers]") {
  NEED_TWO_CPUS();
  IN_FRESH_PROCESS();
  const cpu_mask given = affinity_of(0);
  const scoped_binding bound{first_of(given)};
  use_workers();
  CHECK(workers_run_on(given));
  CHECK(affinity_of(0) == first_of(given));
}

TEST_CASE("workers keep the process's CPUs when OpenMP binds its first thread", "[workers]") {
  if (scenario()) {
    REQUIRE(affinity_of(0).count() == 1);
    use_workers();
    CHECK(workers_run_on(cpu_mask{*scenario()}));
    return;
  }
  NEED_TWO_CPUS();
  NEED(dlopen("libgomp.so.1", RTLD_LAZY) != nullptr, "GNU OpenMP");
  const environment openmp{"LD_PRELOAD=libgomp.so.1", "OMP_PROC_BIND=true",
                           "ASAN_OPTIONS=verify_asan_link_order=0"};
  check_passed(run_scenario(affinity_of(0).to_string(), openmp));
  const scoped_binding taskset{first_of(affinity_of(0))};
  check_passed(run_scenario(affinity_of(0).to_string(), openmp));
}

TEST_CASE("with one CPU the driver does a blocking copy, and the worker stays there", "[workers]") {
  if (!scenario()) {
    const scoped_binding taskset{first_of(affinity_of(0))};
    return check_passed(run_scenario("one CPU"));
  }
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what :
       {copy_case{{kind::device}, {kind::pageable}}, copy_case{{kind::pageable}, {kind::device}}}) {
    const transfer blocking{what, large};
    CHECK(blocking.explain(stream).path == gf::path::uva);
    CHECK(mentions(blocking.explain(stream).reason, "only one CPU"));
    blocking.run(stream);
    CHECK(library_threads("gpuferry-copy").empty());
  }
  check_stream_order({{kind::device}, {kind::pageable}, async_form}, large, stream);
  CHECK(library_threads("gpuferry-copy").size() == 1);
  CHECK(workers_run_on(affinity_of(0)));

  const scoped_settings anywhere{[](gf::settings& values) { values.host_cpus.set(); }};
  use_workers();
  CHECK(workers_run_on(affinity_of(0)));
}

TEST_CASE("host_cpus moves the workers, also under a pending copy", "[workers]") {
  NEED_TWO_CPUS();
  IN_FRESH_PROCESS();
  const cpu_mask given = affinity_of(0);
  const gf::stream stream{gf::device{0}};
  const transfer pending{{{kind::device}, {kind::pageable}, async_form}, large};
  {
    gate stalled{stream};
    pending.copy(stream);
    const scoped_settings named{[&](gf::settings& values) { values.host_cpus = first_of(given); }};
    pending.copy(stream);
    CHECK(workers_run_on(first_of(given)));
    stalled.open();
    must(cudaStreamSynchronize(stream.get()));
    pending.check_arrived();
  }
  use_workers();
  CHECK(workers_run_on(given));

  gf::settings elsewhere = gf::current_settings();
  elsewhere.host_cpus = ~given;
  CHECK_ERROR(gf::invalid_argument, gf::configure(elsewhere), "host_cpus names none");
  CHECK(gf::current_settings().host_cpus.none());
}

TEST_CASE("a list of CPUs is read as taskset reads it", "[workers]") {
  using gf::detail::parse_cpus;
  CHECK(parse_cpus("3") == cpu_mask{0b1000});
  CHECK(parse_cpus("0-2,5") == cpu_mask{0b100111});
  CHECK(parse_cpus("0 - 2, 5") == cpu_mask{0b100111});
  CHECK(parse_cpus("1 4") == cpu_mask{0b10010});
  CHECK(parse_cpus("0-7:3") == cpu_mask{0b1001001});
  CHECK(parse_cpus("1023") == cpu_mask{1} << 1023);
  for (const char* bad : {"1024", "-1", "1-", "2-1", "1,,2", "0x3", "1.5", "0-4:0", "one",
                          "99999999999999999999999"}) {
    CAPTURE(bad);
    CHECK_FALSE(parse_cpus(bad).has_value());
  }
}

TEST_CASE("workers do not keep the priority of a background thread that started them",
          "[workers]") {
  if (!scenario()) {
    for (const char* how : {"nice", "idle", "batch"}) check_passed(run_scenario(how));
    return;
  }
  const int usual = getpriority(PRIO_PROCESS, 0);
  const gf::stream stream{gf::device{0}};
  const transfer download{{{kind::pageable}, {kind::device}, async_form}, large};
  const auto in_background = [&] {
    const sched_param none{};
    const int failed =
        *scenario() == "nice"
            ? setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 19)
            : sched_setscheduler(0, *scenario() == "idle" ? SCHED_IDLE : SCHED_BATCH, &none);
    download.copy(stream);
    return failed;
  };
  REQUIRE(std::async(std::launch::async, in_background).get() == 0);
  download.run(stream);
  CHECK(all_workers_come_to([&](pid_t worker) {
    return getpriority(PRIO_PROCESS, static_cast<id_t>(worker)) == usual &&
           sched_getscheduler(worker) == sched_getscheduler(0);
  }));
}

}  // namespace
}  // namespace gpuferry_test
