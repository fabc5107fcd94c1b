#pragma once

#include <sys/prctl.h>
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
#include <gpuferry/detail/host/awake_workers.hpp>
#include <gpuferry/detail/host/job_queues.hpp>
#include <gpuferry/detail/host/process_phase.hpp>
#include <gpuferry/detail/host/threads.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The threads that serve host jobs, each taking a slice of whichever job is ready.
///
/// Workers never call CUDA: such a call could block behind a free that waits for a stream that
/// waits for them. While any job is pending one worker polls, and whoever finds more slices ready
/// than the threads awake can take wakes others, as far as the jobs are worth. A separate watchdog,
/// on which no progress depends, looks for GPU faults.
class worker_pool {
 public:
  /// With 0 threads, it chooses from the CPUs. Changes take effect at the next `start`, except that
  /// threads beyond the number end now.
  [[gnu::cold, gnu::noinline]] void configure(unsigned threads, const cpu_mask& cpus) noexcept {
    const std::lock_guard lock{mutex_};
    outdated_ = outdated_ || cpus != named_cpus_;
    named_cpus_ = cpus;
    named_threads_ = wanted_ = threads;
    cpu_count_ = 0;
    wake(sleepers_);
  }

  /// Whether the workers and their callers all have to take turns on one CPU, and no number of
  /// workers has been asked for.
  [[nodiscard, gnu::noinline]] bool lack_cpus() {
    const std::lock_guard lock{mutex_};
    count_cpus();
    return one_cpu_ && named_threads_ == 0;
  }

  /// Starts the threads if they are not running. False if the system allows none.
  ///
  /// A thread cannot raise its own priority without privileges. So workers that a background thread
  /// started are replaced as soon as a thread of higher priority calls.
  [[nodiscard, gnu::noinline, gnu::cold]] bool start() {
    const std::lock_guard lock{mutex_};
    count_cpus();
    queues_.reserve(usual_streams);
    const bool replace = outdated_ || (niceness_ > 0 && scheduling::of(0).niceness() < niceness_);
    const unsigned generation = generation_ + (replace ? 1 : 0);
    const unsigned kept = replace ? 0 : threads_;
    unsigned running = kept;
    while (running < wanted_ &&
           start_thread("gpuferry-copy", serve, this, generation, named_cpus_)) {
      ++running;
    }
    if (running != kept) {
      niceness_ = std::max(kept != 0 ? niceness_ : 0, scheduling::of(0).niceness());
      if (replace) {  // The old workers no longer count, and end as soon as they run.
        sleepers_ = awake_ = wake_ups_ = 0;
        polling_ = false;
        wake_.notify_all();
      }
      awake_ += running - kept;
      threads_ = running;
      generation_ = generation;
      outdated_ = false;
    }
    return threads_ != 0;
  }

  /// Hands over a job, after a successful `start`.
  [[gnu::noinline]] void submit(const job_ptr& job) {
    places_.note_caller();
    const std::lock_guard lock{mutex_};
    review_jobs();
    back_to_back_ = !queues_.empty() || job->born() - emptied_at_ < tuning::spin_between_jobs;
    if (queues_.push(job)) {
      note_jobs_changed();
      // That worker wakes any others, which keeps the caller's cost down.
      wake(awake_ == 0 || (queues_.size() > 1 && !spinning_) ? 1 : 0);
    }
  }

  /// Whether a job would have to wake a worker, and is not likely to be one of a run. On one CPU,
  /// a run gains nothing from a worker either.
  [[nodiscard, gnu::noinline]] bool is_at_rest() {
    const std::lock_guard lock{mutex_};
    review_jobs();
    return queues_.empty() && (one_cpu_ || (awake_ == 0 && steady_clock::now() - emptied_at_ >=
                                                               tuning::spin_between_jobs));
  }

  /// Does a small job on this thread if its stream is quick, and otherwise hands it over.
  [[gnu::noinline]] void run_or_submit(const job_ptr& job) {
    for (spinner waiting; !job->finished();) {
      if (!job->step([](std::size_t) {}) && !waiting.pause(tuning::spin_for_download)) {
        return submit(job);
      }
    }
    const std::lock_guard lock{mutex_};
    emptied_at_ = steady_clock::now();
  }

  /// Works on a job until it has finished.
  [[gnu::noinline]] void finish(host_job& job) noexcept {
    if (!help(job)) {
      job.wait_until_finished();
    }
  }

  /// Runs a job that needs no stream, with the workers' help if it is large enough.
  [[gnu::noinline]] void run_now(const job_ptr& job) {
    if (job->threads() > 1 && !lack_cpus() && start()) {
      submit(job);
      finish(*job);
    } else {
      while (job->step([](std::size_t) {})) {
      }
    }
  }

  /// For a thread that is about to spin until a stream is empty: it works on that stream's jobs
  /// first, for as long as they keep it busy.
  [[gnu::noinline]] void help_stream(const job_stream& stream) {
    const auto now = steady_clock::now();
    while (const job_ptr job = oldest_job_on(stream)) {
      if (job->born() > now) {
        return;
      }
      if (one_cpu_) {
        finish(*job);
      } else if (!help(*job)) {
        return;
      }
    }
  }

  [[nodiscard]] bool has_jobs() const noexcept { return any_jobs_; }

  [[nodiscard, gnu::noinline]] bool will_write(const address_range& memory) {
    if (!any_jobs_) {
      return false;
    }
    const std::lock_guard lock{mutex_};
    return queues_.oldest_where([&](const host_job& job) { return job.writes(memory); }) != nullptr;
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

  /// At exit, before static destructors free the jobs' memory. False if it gave up waiting.
  [[gnu::cold, gnu::noinline]] bool shut_down(int cuda_code) {
    const job_list jobs = snapshot();
    const bool complete = !finishes_jobs_at_exit || finish_at_exit(jobs);
    for (const auto& job : jobs) {
      job->abandon(cuda_code);
    }
    const std::lock_guard no_check_in_progress{fault_check_mutex_};
    shut_down_ = true;
    return complete;
  }

  /// False where every job belongs to a call that has yet to return. Set it before the first.
  bool finishes_jobs_at_exit = true;

 private:
  using job_list = std::vector<job_ptr>;
  using microseconds = std::chrono::microseconds;

  static constexpr std::size_t usual_streams = 64;
  static constexpr microseconds shortest_poll{20};
  static constexpr unsigned long timer_slack_ns = 1000;  ///< By default, a poll may be 50 µs late.
  static constexpr microseconds longest_poll{1000};
  static constexpr std::chrono::milliseconds fault_check_interval{50};
  static constexpr std::chrono::seconds exit_timeout{10};

  /// What one worker keeps to itself.
  struct worker {
    unsigned generation;
    awake_workers::member place;
    job_list jobs{};       ///< The first of each queue,
    unsigned version = 0;  ///< as of this version.
    spinner idle{};
    bool spins = false;  ///< It is the one that spins on the streams' counters.
    bool had_large_job = false;
  };

  /// Waits for what others would see for as long as the GPU is healthy, and for the rest until
  /// nothing moves. False if it gave up.
  [[gnu::cold]] static bool finish_at_exit(const job_list& jobs) {
    job_list shared = jobs;
    erase_where(shared, [](const job_ptr& job) { return !job->writes_shared_memory(); });
    const bool complete = finish_unless_stalled(jobs) || [&] {
      if (!all_finished(shared)) {
        say_at_exit(
            "still waiting for a stream, so that an asynchronous copy can write shared memory");
      }
      while (!all_finished(shared)) {
        static_cast<void>(finish_unless_stalled(shared));
      }
      return !shared.empty() && finish_unless_stalled(jobs);
    }();
    if (any_where(jobs, [](const job_ptr& job) { return job->failure() != 0; })) {
      say_at_exit(copies_lost_to_fault);
    }
    if (!complete) {
      say_at_exit(
          "gave up asynchronous copies of pageable memory, since their stream has not moved for 10 "
          "s; synchronize before leaving main");
    }
    return complete;
  }

  // These need the lock.

  void count_cpus() {
    if (cpu_count_ != 0) {
      return;
    }
    cpu_count_ = usable_cpus(cpus_for_threads(named_cpus_));
    one_cpu_ = usable_cpus(cpus_for_threads() | cpus_for_threads(named_cpus_)) == 1;
    if (wanted_ == 0) {
      wanted_ =
          std::clamp(named_cpus_.any() ? cpu_count_ : cpu_count_ * 3 / 4, 1U, tuning::max_workers);
    }
  }

  void note_jobs_changed() noexcept {
    any_jobs_ = !queues_.empty();
    ++version_;
  }

  [[gnu::noinline]] void review_jobs() noexcept {
    if (queues_.drop_finished()) {
      note_jobs_changed();
      emptied_at_ = steady_clock::now();
    }
  }

  [[gnu::noinline]] void wake(std::size_t threads) noexcept {
    for (; threads > 0 && sleepers_ != 0; --threads) {
      --sleepers_;
      ++awake_;
      ++wake_ups_;
      wake_.notify_one();
    }
  }

  // These take it.

  [[gnu::cold, gnu::noinline]] job_list snapshot() {
    const std::lock_guard lock{mutex_};
    return queues_.all();
  }

  [[nodiscard]] job_ptr oldest_job_on(const job_stream& stream) {
    const std::lock_guard lock{mutex_};
    return queues_.oldest_where([&](const host_job& job) { return job.stream == stream; });
  }

  [[gnu::noinline]] void read_jobs(worker& self) {
    self.jobs.clear();
    const std::lock_guard lock{mutex_};
    review_jobs();
    queues_.list_first(self.jobs);
    self.version = version_;
    const auto is_old = [](const job_ptr& job) {
      return steady_clock::now() - job->born() > fault_check_interval;
    };
    if (!watching_ && any_where(self.jobs, is_old)) {
      watching_ = start_thread(
          "gpuferry-watch",
          [](void* pool, unsigned) { static_cast<worker_pool*>(pool)->watch_for_faults(); }, this);
    }
  }

  /// For a thread that has claimed a slice and sees `ready` more. Each wakes at most two, so that
  /// none is long kept from its slice.
  [[gnu::noinline]] void wake_for(std::size_t ready, std::size_t worth) noexcept {
    const auto missing = [&] {
      const std::size_t wanted = std::min(worth, 1 + ready);
      return wanted - std::min<std::size_t>(wanted, awake_ + helpers_);
    };
    if (sleepers_ != 0 && missing() != 0) {
      const std::lock_guard lock{mutex_};
      wake(std::min<std::size_t>(missing(), 2));
    }
  }

  /// Works on a job on a caller's thread. False if it ran out of work before the job finished.
  /// It keeps its CPU unless the workers need that: a busy thread would take a whole time slice.
  [[gnu::noinline]] bool help(host_job& job) noexcept {
    ++helpers_;
    places_.note_caller();
    bool has_lent = false;
    for (spinner idle; !job.finished();) {
      if (job.step([&](std::size_t ready) { wake_for(ready, job.threads()); })) {
        idle.reset();
        has_lent = false;
      } else if (!(one_cpu_ ? idle.yield(tuning::spin_while_pending)
                            : idle.pause(tuning::spin_while_pending))) {
        break;
      } else if (!has_lent && idle.waited() > tuning::stalled_slice && job.has_started()) {
        places_.lend_cpu();
        has_lent = true;
      }
    }
    --helpers_;
    return job.finished();
  }

  static void serve(void* pool, unsigned generation) noexcept {
    auto& own = *static_cast<worker_pool*>(pool);
    worker self{generation, awake_workers::member{own.places_}};
    prctl(PR_SET_TIMERSLACK, timer_slack_ns);
    do {
      own.work_until_idle(self);
      self.place.note_asleep();
    } while (own.sleep(self));
  }

  [[gnu::noinline]] void work_until_idle(worker& self) {
    read_jobs(self);  // First, since a new thread is given its affinity under the lock.
    self.place.find_own_cpu();
    while (self.generation == generation_) {
      if (step_each(self)) {
        self.idle.reset();
      } else if (self.version == version_ && !has_finished_job(self) && !wait_for_work(self)) {
        break;
      }
      if (self.version != version_ || has_finished_job(self)) {
        read_jobs(self);
      }
    }
    stop_spinning(self);
    self.jobs.clear();
  }

  [[nodiscard]] static bool has_finished_job(const worker& self) noexcept {
    return any_where(self.jobs, [](const job_ptr& job) { return job->finished(); });
  }

  /// Does a slice of each job that is ready, among those of the highest priority that has any.
  bool step_each(worker& self) noexcept {
    std::size_t worth = 0;
    for (const job_ptr& job : self.jobs) {
      worth += job->has_started() ? job->threads() : 0;
    }
    const host_job* served = nullptr;
    for (const job_ptr& job : self.jobs) {
      if (served != nullptr && job->priority != served->priority) {
        break;
      }
      const auto on_claim = [&](std::size_t ready) {
        stop_spinning(self);
        self.had_large_job = job->threads() > 1;
        wake_for(ready, worth);
      };
      served = job->step(on_claim) ? job.get() : served;
    }
    return served != nullptr;
  }

  /// Pauses briefly. False if sleeping would cost less than to go on, here or to a thread that
  /// needs this CPU.
  bool wait_for_work(worker& self) noexcept {
    self.spins = self.spins || (!spinning_ && !spinning_.exchange(true));
    const auto is_running = [](const job_ptr& job) {
      return job->threads() > 1 && job->has_started();
    };
    microseconds limit{0};
    if (self.spins && !self.jobs.empty()) {
      limit = tuning::spin_while_pending;
    } else if (any_where(self.jobs, is_running)) {
      limit = tuning::spin_between_chunks;
    } else if (back_to_back_ && (self.spins || self.had_large_job)) {
      limit = tuning::spin_between_jobs;
    }
    return self.idle.pause(limit) && !one_cpu_ && self.place.find_own_cpu();
  }

  void stop_spinning(worker& self) noexcept {
    if (std::exchange(self.spins, false)) {
      spinning_ = false;
    }
  }

  /// Sleeps until there may be work. False if this thread is not wanted any more.
  [[gnu::cold, gnu::noinline]] bool sleep(worker& self) {
    std::unique_lock lock{mutex_};
    review_jobs();
    const auto is_replaced = [&] { return self.generation != generation_; };
    if (is_replaced() || (wanted_ != 0 && threads_ > wanted_)) {
      if (!is_replaced()) {
        --threads_;
        --awake_;
      }
      wake(1);  // Someone else may have to poll.
      return false;
    }
    if (self.version != version_) {
      return true;
    }
    --awake_;
    ++sleepers_;
    const auto is_woken = [&] { return wake_ups_ != 0 || is_replaced(); };
    if (queues_.empty() || polling_ || spinning_) {
      wake_.wait(lock, is_woken);
    } else {
      polling_ = true;
      const auto pause = std::chrono::duration_cast<microseconds>(self.idle.waited() / 16);
      wake_.wait_for(lock, std::clamp(pause, shortest_poll, longest_poll), is_woken);
      polling_ = polling_ && is_replaced();
    }
    if (is_replaced()) {
      return false;
    }
    if (is_woken()) {
      --wake_ups_;
      self.idle.reset();
    } else {
      --sleepers_;
      ++awake_;
    }
    return true;
  }

  [[nodiscard]] static bool all_finished(const job_list& jobs) noexcept {
    return all_where(jobs, [](const job_ptr& job) { return job->finished(); });
  }

  /// The watchdog ends the jobs of a GPU that has failed.
  [[nodiscard, gnu::cold]] static bool finish_unless_stalled(const job_list& jobs) noexcept {
    std::size_t left = 0;
    for (auto moved_at = steady_clock::now(); !all_finished(jobs); usleep(500)) {
      std::size_t left_now = 0;
      for (const job_ptr& job : jobs) {
        left_now += job->slices_left();
      }
      if (std::exchange(left, left_now) != left_now) {
        moved_at = steady_clock::now();
      } else if (steady_clock::now() - moved_at >= exit_timeout) {
        return false;
      }
    }
    return true;
  }

  /// The watchdog. It lives from the first long wait until no job is pending.
  [[gnu::cold, gnu::noinline]] void watch_for_faults() {
    while (true) {
      abandon_faulted_jobs();
      usleep(microseconds{fault_check_interval}.count());
      const std::lock_guard lock{mutex_};
      if (queues_.empty()) {
        watching_ = false;
        return;
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  job_queues queues_;
  awake_workers places_;
  steady_clock::time_point emptied_at_;
  unsigned named_threads_ = 0;
  cpu_mask named_cpus_;
  unsigned cpu_count_ = 0;  ///< 0 until counted.
  unsigned wanted_ = 0;
  unsigned threads_ = 0;   ///< Of the current generation.
  unsigned wake_ups_ = 0;  ///< Signalled, and not yet taken by a sleeper.
  int niceness_ = 0;       ///< Of the thread that started the workers.
  bool outdated_ = false;
  bool polling_ = false;  ///< A worker sleeps with a timeout.
  bool watching_ = false;

  // Written under the lock.
  std::atomic<unsigned> generation_{0};
  std::atomic<unsigned> version_{0};
  std::atomic<unsigned> sleepers_{0};
  std::atomic<unsigned> awake_{0};
  std::atomic<bool> any_jobs_{false};
  std::atomic<bool> back_to_back_{false};
  std::atomic<bool> one_cpu_{false};

  std::atomic<unsigned> helpers_{0};   ///< Callers that are working on a job.
  std::atomic<bool> spinning_{false};  ///< A worker spins on the streams' counters.

  std::mutex fault_check_mutex_;
  bool shut_down_ = false;
};

}  // namespace GPUFERRY_NAMESPACE::detail
