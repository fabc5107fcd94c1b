#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <gpuferry/detail/host/host_job.hpp>

namespace GPUFERRY_NAMESPACE::detail {

using job_ptr = std::shared_ptr<host_job>;

/// The pending jobs, in a queue for each pair of counters. Only the first of a queue can run, so
/// workers poll one job for a stream however many it has. The worker pool's lock guards every call.
class job_queues {
 public:
  [[nodiscard]] std::size_t size() const noexcept { return queues_.size(); }
  [[nodiscard]] bool empty() const noexcept { return queues_.empty(); }

  void reserve(std::size_t queues) { queues_.reserve(queues); }

  /// True if the job is the first of its queue.
  bool push(const job_ptr& job) {
    for (queue& each : queues_) {
      if (each.first->shares_counters_with(*job)) {
        std::exchange(each.last, job.get())->next_in_queue = job;
        return false;
      }
    }
    queues_.push_back({job, job.get()});
    return true;
  }

  /// True if any queue has lost its first job.
  [[gnu::noinline]] bool drop_finished() noexcept {
    bool dropped = false;
    erase_where(queues_, [&](queue& each) {
      while (each.first && each.first->finished()) {
        each.first = std::exchange(each.first->next_in_queue, nullptr);
        dropped = true;
      }
      return !each.first;
    });
    return dropped;
  }

  /// Appends each queue's first job, those of the highest priority first.
  [[gnu::noinline]] void list_first(std::vector<job_ptr>& into) const {
    for (const priority level : {priority::urgent, priority::normal, priority::background}) {
      for (const queue& each : queues_) {
        if (each.first->priority == level) {
          into.push_back(each.first);
        }
      }
    }
  }

  /// The unfinished job that matches and was made first, or null.
  template <class Predicate>
  [[nodiscard]] job_ptr oldest_where(Predicate matches) const {
    const job_ptr* oldest = nullptr;
    for (const queue& each : queues_) {
      const job_ptr* job = &each.first;
      while (*job && ((*job)->finished() || !matches(**job))) {
        job = &(*job)->next_in_queue;
      }
      if (*job && (oldest == nullptr || (*job)->born() < (*oldest)->born())) {
        oldest = job;
      }
    }
    return oldest != nullptr ? *oldest : nullptr;
  }

  [[nodiscard, gnu::cold, gnu::noinline]] std::vector<job_ptr> all() const {
    std::vector<job_ptr> jobs;
    for (const queue& each : queues_) {
      for (const job_ptr* job = &each.first; *job; job = &(*job)->next_in_queue) {
        jobs.push_back(*job);
      }
    }
    return jobs;
  }

 private:
  struct queue {
    job_ptr first;
    host_job* last;
  };

  std::vector<queue> queues_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
