// Starts and ends MPI, and ends a rank that has failed or hangs, upon which mpiexec ends the rest.

#if GPUFERRY_CATCH_MAJOR >= 3
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#endif

#include "mpi/ranks.hpp"

#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "sim/aware_mpi/control.hpp"

namespace gpuferry_test {
namespace {

#if GPUFERRY_CATCH_MAJOR >= 3
using listener_base = Catch::EventListenerBase;
using assertion_answer = void;
#else
using listener_base = Catch::TestEventListenerBase;
using assertion_answer = bool;
#endif

class watchdog : public listener_base {
 public:
  using listener_base::listener_base;

  void testCaseStarting(const Catch::TestCaseInfo& test) override {
    listener_base::testCaseStarting(test);
    last_words = "FAILED: a rank is stuck in: " + test.name + '\n';
    std::signal(SIGALRM, [](int) {
      [[maybe_unused]] const auto written =
          write(STDERR_FILENO, last_words.data(), last_words.size());
      _exit(1);
    });
    alarm(seconds_for_a_test);
    // Then IPC and rings begin at sizes that are quick to simulate, on a shared GPU too.
    if (simulated()) sim()->set_behaviour(behaviour::served_by_mps, true);
  }

  assertion_answer assertionEnded(const Catch::AssertionStats& stats) override {
    if (!stats.assertionResult.isOk() && !std::exchange(failed_, true)) alarm(seconds_to_report);
    return static_cast<assertion_answer>(true);
  }

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    listener_base::testCaseEnded(stats);
    if (!failed_) return;
    std::cout << std::flush;
    _exit(1);
  }

  void testRunEnded(const Catch::TestRunStats& stats) override {
    listener_base::testRunEnded(stats);
    int started = 0;
    MPI_Initialized(&started);
    if (started != 0 && !gf::detail::mpi_impl::is_finalized()) MPI_Finalize();
  }

 private:
  static constexpr unsigned seconds_for_a_test = 180;
  static constexpr unsigned seconds_to_report = 2;
  static inline std::string last_words;

  bool failed_ = false;
};

}  // namespace

CATCH_REGISTER_LISTENER(watchdog)

MPI_Comm world() {
  [[maybe_unused]] static const int started = [] {
    // The tests make and drop many large vectors, whose pages are better kept than faulted in
    // again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
    int level = 0;
    return MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
  }();
  return MPI_COMM_WORLD;
}

pretence::answers pretence::current;

// NOLINTBEGIN(readability-identifier-naming): MPI's profiling interface.
extern "C" int MPI_Comm_get_attr(MPI_Comm comm, int key, void* value, int* found) {
  const int result = PMPI_Comm_get_attr(comm, key, value, found);
  if (key == MPI_TAG_UB && pretence::current.largest_tag != 0) {
    *static_cast<int**>(value) = &pretence::current.largest_tag;
  }
  return result;
}

extern "C" int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info,
                                   MPI_Comm* made) {
  const int together = pretence::current.ranks_on_a_machine;
  return together != 0 ? PMPI_Comm_split(comm, rank() / together, key, made)
                       : PMPI_Comm_split_type(comm, type, key, info, made);
}

extern "C" int MPI_Get_count(const MPI_Status* status, MPI_Datatype type, int* count) {
  return pretence::current.calls_fail ? MPI_ERR_INTERN : PMPI_Get_count(status, type, count);
}

extern "C" int MPI_Op_create(MPI_User_function* function, int commutes, MPI_Op* made) {
  return pretence::current.calls_fail ? MPI_ERR_INTERN : PMPI_Op_create(function, commutes, made);
}
// NOLINTEND(readability-identifier-naming)

std::vector<mode> modes() {
  std::vector<mode> all;
  if (!gpuferry_aware_mpi::device_pointers()) all = {with_ipc, without_ipc};
  if (mpi_is_cuda_aware()) {
    all.push_back({"CUDA-aware", {}});
    all.push_back(forced);
    all.push_back(
        {"forced but for rank 1", {.cuda_aware = rank() != 1, .force_cuda_aware = rank() != 1}});
  }
  return all;
}

void in_each_mode(const std::function<void(const communicator&, const gf::stream&)>& test) {
  for (const mode& chosen : modes()) {
    CAPTURE(chosen);
    test(communicator{world(), chosen.options}, gf::stream{own_gpu()});
  }
}

}  // namespace gpuferry_test
