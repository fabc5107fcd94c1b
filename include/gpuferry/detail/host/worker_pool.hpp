#pragma once

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/host/host_job.hpp>
#include <gpuferry/detail/host/threads.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The threads that serve host jobs, each taking a slice of whichever job is ready.
///
/// Workers never call CUDA: such a call could block behind a free that waits for a stream that
/// waits for them. After a spell without work they sleep, but for one that polls while any job is
/// pending. A separate watchdog, on which no progress depends, looks for GPU faults.
class worker_pool {
 public:
  /// 0 chooses from the CPUs available.
  void set_size(unsigned threads) {
    const std::lock_guard lock{mutex_};
    wanted_ = threads;
    wake_.notify_all();
  }

  /// Starts the threads if they are not running. False if the system allows none.
  [[nodiscard, gnu::noinline, gnu::cold]] bool start() {
    const std::lock_guard lock{mutex_};
    if (wanted_ == 0) {
      wanted_ = std::clamp(usable_cpus() * 3 / 4, 1U, tuning::max_workers);
    }
    jobs_.reserve(usual_backlog);
    while (threads_ < wanted_ && start_thread("gpuferry-copy", run<&worker_pool::serve>, this)) {
      ++threads_;
    }
    return threads_ != 0;
  }

  /// Hands over a job, after a successful `start`.
  [[gnu::noinline]] void submit(const std::shared_ptr<host_job>& job) {
    {
      const std::lock_guard lock{mutex_};
      jobs_.push_back(job);
      note_jobs_changed();
    }
    wake_.notify_one();  // That worker wakes the rest, which keeps the caller's cost down.
  }

  /// Works on a submitted job until it has finished.
  [[gnu::noinline]] static void help_until_finished(host_job& job) noexcept {
    spinner idle;
    while (!job.finished()) {
      if (job.step([](std::size_t) {})) {
        idle.reset();
      } else if (!idle.pause(tuning::spin_while_pending)) {
        job.wait_until_finished();
      }
    }
  }

  /// Runs a job that needs no stream, with the workers' help if it is large enough.
  [[gnu::noinline]] void run_now(const std::shared_ptr<host_job>& job) {
    if (job->slices() >= tuning::slices_worth_waking && start()) {
      submit(job);
    }
    help_until_finished(*job);
  }

  [[nodiscard, gnu::noinline]] bool has_job_on(const address_range& memory) {
    if (!any_jobs_) {
      return false;
    }
    const std::lock_guard lock{mutex_};
    return any_where(jobs_,
                     [&](const auto& job) { return !job->finished() && job->touches(memory); });
  }

  /// Gives up the jobs whose streams have faulted. Afterwards no worker touches their memory.
  [[gnu::cold, gnu::noinline]] void abandon_faulted_jobs() {
    const std::lock_guard checking{fault_check_mutex_};
    for (const auto& job : shut_down_ ? job_list{} : snapshot()) {
      if (const int code = job->fault(); code != 0) {
        job->abandon(code);
      }
    }
  }

  /// At exit: lets jobs finish while any makes progress, then gives up the rest, because static
  /// destructors are about to free their memory. False if any was given up.
  [[gnu::cold, gnu::noinline]] bool shut_down(int cuda_code) {
    const job_list jobs = snapshot();
    std::size_t left = 0;
    auto last_progress = steady_clock::now();
    const auto all_finished = [&] {
      return all_where(jobs, [](const auto& job) { return job->finished(); });
    };
    while (!all_finished() && steady_clock::now() - last_progress < exit_timeout) {
      usleep(500);
      std::size_t left_now = 0;
      for (const auto& job : jobs) {
        left_now += job->slices_left();
      }
      if (std::exchange(left, left_now) != left_now) {
        last_progress = steady_clock::now();
      }
    }
    const bool complete = all_finished();
    for (const auto& job : jobs) {
      job->abandon(cuda_code);
    }
    const std::lock_guard no_check_in_progress{fault_check_mutex_};
    shut_down_ = true;
    return complete;
  }

 private:
  using job_list = std::vector<std::shared_ptr<host_job>>;
  using microseconds = std::chrono::microseconds;

  static constexpr std::size_t usual_backlog = 64;
  static constexpr microseconds shortest_poll{50};
  static constexpr microseconds longest_poll{1000};
  static constexpr std::chrono::milliseconds fault_check_interval{50};
  static constexpr std::chrono::seconds exit_timeout{2};

  template <void (worker_pool::*Body)()>
  static void* run(void* pool) noexcept {
    (static_cast<worker_pool*>(pool)->*Body)();
    return nullptr;
  }

  void note_jobs_changed() noexcept {
    any_jobs_ = !jobs_.empty();
    ++version_;
  }

  /// Drops the finished jobs, and starts the watchdog if one of the others is old.
  [[gnu::noinline]] void review_jobs() {
    if (erase_where(jobs_, [](const auto& job) { return job->finished(); }) != 0) {
      note_jobs_changed();
    }
    if (!watching_ && !jobs_.empty() && jobs_.front()->age() > fault_check_interval) {
      watching_ = start_thread("gpuferry-watch", run<&worker_pool::watch_for_faults>, this);
    }
  }

  [[gnu::noinline]] void read_jobs(job_list& into) {
    const std::lock_guard lock{mutex_};
    review_jobs();
    into.clear();
    for (const auto& job : jobs_) {
      into.push_back(job);
    }
  }

  [[gnu::cold, gnu::noinline]] job_list snapshot() {
    job_list jobs;
    read_jobs(jobs);
    return jobs;
  }

  void serve() {
    spinner idle;
    job_list jobs;
    while (sleep(work_until_idle(jobs, idle), idle)) {
    }
  }

  /// Returns the version of the job list in which it found nothing to do.
  unsigned work_until_idle(job_list& jobs, spinner& idle) {
    const auto wake_others = [this](std::size_t slices_left) {
      if (slices_left >= tuning::slices_worth_waking && sleepers_ != 0) {
        wake_.notify_all();
      }
    };
    for (unsigned seen = version_ - 1;;) {
      if (const unsigned now = version_; std::exchange(seen, now) != now) {
        read_jobs(jobs);
      }
      bool worked = false;
      bool pending = false;
      for (const auto& job : jobs) {
        worked = job->step(wake_others) || worked;
        pending = pending || !job->finished();
      }
      if (worked) {
        idle.reset();
      } else if (!idle.pause(pending ? tuning::spin_while_pending : tuning::spin_after_work)) {
        jobs.clear();
        return seen;
      }
    }
  }

  /// Sleeps until there may be work. False if this thread is one too many and should end.
  [[gnu::cold, gnu::noinline]] bool sleep(unsigned seen, spinner& idle) {
    std::unique_lock lock{mutex_};
    review_jobs();
    if (wanted_ != 0 && threads_ > wanted_) {
      --threads_;
      wake_.notify_one();  // Someone else may have to poll.
      return false;
    }
    if (seen != version_) {
      return true;
    }
    ++sleepers_;
    if (jobs_.empty() || polling_) {
      wake_.wait(lock);
      idle.reset();
    } else {
      const auto waited = idle.waited();
      polling_ = true;
      const auto pause = std::chrono::duration_cast<microseconds>(waited / 16);
      if (wake_.wait_for(lock, std::clamp(pause, shortest_poll, longest_poll)) ==
          std::cv_status::no_timeout) {
        idle.reset();
      }
      polling_ = false;
    }
    --sleepers_;
    return true;
  }

  /// The watchdog. It lives from the first long wait until no job is pending.
  [[gnu::cold, gnu::noinline]] void watch_for_faults() {
    while (true) {
      abandon_faulted_jobs();
      usleep(microseconds{fault_check_interval}.count());
      const std::lock_guard lock{mutex_};
      if (jobs_.empty()) {
        watching_ = false;
        return;
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  job_list jobs_;
  unsigned wanted_ = 0;
  unsigned threads_ = 0;
  bool polling_ = false;
  bool watching_ = false;
  std::atomic<unsigned> version_{0};
  std::atomic<unsigned> sleepers_{0};
  std::atomic<bool> any_jobs_{false};

  std::mutex fault_check_mutex_;
  bool shut_down_ = false;
};

}  // namespace GPUFERRY_NAMESPACE::detail
