#include "core/scheduler.hpp"

#include <algorithm>
#include <thread>

#include "core/kernels.hpp"
#include "core/status.hpp"

namespace gpuferry_sim {
namespace {

using std::chrono::microseconds;

// Work that nobody waits for is due after the least delay plus a microsecond for each rank it
// lacks.
constexpr std::uint64_t ranks = 1000;
constexpr microseconds least_delay{200};
constexpr std::size_t largest_copy_under_lock = std::size_t{64} << 10;

/// The pauses between looks at a value wait.
class back_off {
 public:
  microseconds next() { return pause_ = std::clamp(pause_ * 2, shortest, longest); }

 private:
  static constexpr microseconds shortest{10}, longest{1000};
  microseconds pause_{0};
};

bool all_settled(std::span<const operation_ptr> targets) {
  return std::all_of(targets.begin(), targets.end(), [](auto& work) { return work->settled(); });
}

/// A kernel's duration is known only once it has run, and moves everything that waited for it.
void absorb_delays(operation& work) {
  double start = work.start;
  for (const operation_ptr& earlier : std::span{work.after}.first(work.timed_after)) {
    start = std::max(start, earlier->finish);
  }
  work.finish += start - work.start;
  work.start = start;
}

}  // namespace

scheduler::scheduler(std::mutex& lock, chance& dice, link_model& links, callback_threads& callbacks)
    : mutex_{lock},
      chance_{dice},
      links_{links},
      callbacks_{callbacks},
      progress_{lock},
      background_wake_{lock} {}

operation_ptr scheduler::submit(const stream_ptr& lane, command what,
                                std::vector<operation_ptr> after) {
  device_order& device = devices_[lane->device];
  double start = links_.now();
  after.reserve(after.size() + 4);
  after.push_back(lane->last);
  after.push_back(device.barrier);
  if (lane->kind == stream_kind::blocking) after.push_back(device.last_legacy);
  if (lane->kind == stream_kind::legacy) {
    for (operation_ptr& earlier : pending_on(*lane)) after.push_back(std::move(earlier));
    start = std::max(start, device.blocking_finish);
  }
  for (const operation_ptr& earlier : after) {
    if (earlier) start = std::max(start, earlier->finish);
  }
  std::erase_if(after, [](const operation_ptr& earlier) { return !earlier || earlier->done(); });
  // A shared queue changes the order but not the clock, so modelled figures hold for every seed.
  const std::size_t timed_after = after.size();
  if (chance_.behaves(behaviour::shared_queue) && device.last && !device.last->done()) {
    after.push_back(device.last);
  }

  // A stream keeps its rank for a while, so that it runs far ahead of the others or far behind.
  if (!lane->last || chance_.one_in(6)) lane->rank = chance_.below(ranks);

  auto work = std::make_shared<operation>();
  work->entries_before = lane->entries;
  work->start = start;
  work->timed_after = timed_after;
  work->finish = modelled_finish(what, start, links_);
  work->what = std::move(what);
  work->lane = lane.get();
  work->after = std::move(after);
  work->sequence = ++submitted_;
  work->rank = lane->rank;
  work->due = clock::now() + least_delay + microseconds{ranks - lane->rank};

  if (lane->queue.empty()) busy_.push_back(lane);
  lane->queue.push_back(work);
  lane->last = device.last = work;
  if (lane->kind == stream_kind::legacy) device.last_legacy = work;
  note_finish(*work);
  wake_background();
  return work;
}

void scheduler::make_room(const stream& lane) {
  while (!lane.queue.empty() && lane.entries - lane.queue.front()->entries_before >= queue_depth &&
         !lane.queue.front()->settled()) {
    wait_for(operation_ptr{lane.queue.front()});
  }
}

std::vector<operation_ptr> scheduler::pending_on(int device) const {
  std::vector<operation_ptr> pending;
  for (const stream_ptr& lane : busy_) {
    if (lane->device == device) pending.push_back(lane->last);
  }
  return pending;
}

std::vector<operation_ptr> scheduler::pending_on(const stream& lane) const {
  std::vector<operation_ptr> pending;
  if (lane.last) pending.push_back(lane.last);
  if (lane.kind != stream_kind::legacy) return pending;
  for (const stream_ptr& other : busy_) {
    if (other->device == lane.device && other->kind == stream_kind::blocking) {
      pending.push_back(other->last);
    }
  }
  return pending;
}

void scheduler::wait_for(std::span<const operation_ptr> targets) {
  const std::vector<need> needs = needs_of(targets);
  for (back_off pauses; !all_settled(targets);) {
    require(!stopped_, CUDA_ERROR_DEINITIALIZED);
    if (const choice next = choose(needs); next.best) {
      run(next.best);
      pauses = {};
    } else if (next.polling) {
      progress_.wait_until(clock::now() + pauses.next());
    } else {
      progress_.wait();
    }
  }
  for (const operation_ptr& target : targets) links_.advance_to(target->finish);
}

void scheduler::wait_for_device(int device) {
  const double finish = devices_[device].finish;
  wait_for(pending_on(device));
  links_.advance_to(finish);
}

bool scheduler::poll(std::span<const operation_ptr> targets) {
  const bool by_clock = links_.largest_written.has_value();
  const auto unfinished = [&](const operation_ptr& work) { return work->finish > links_.now(); };
  if (by_clock && std::any_of(targets.begin(), targets.end(), unfinished)) return false;
  if (by_clock || all_settled(targets)) {
    wait_for(targets);
    return true;
  }
  if (++polls_ % 4 == 0) {
    if (const choice next = choose(needs_of(targets)); next.best) run(next.best);
  }
  return false;
}

void scheduler::drop(int device, CUresult reason) {
  wait_for_running_copies();
  for (const stream_ptr& lane : std::vector{busy_}) {
    if (lane->device != device) continue;
    for (const operation_ptr& work : lane->queue) {
      if (work->dropped == CUDA_SUCCESS) work->dropped = reason;
    }
    while (!lane->queue.empty() && lane->queue.front()->progress == operation::phase::queued) {
      run(operation_ptr{lane->queue.front()});
    }
  }
  progress_.notify_all();
}

void scheduler::stop() {
  stopped_ = true;
  callbacks_.stop();
  progress_.notify_all();
  wait_for_running_copies();
}

void scheduler::wait_for_running_copies() {
  while (running_copies_ > 0) progress_.wait();
}

std::vector<scheduler::need> scheduler::needs_of(std::span<const operation_ptr> targets) {
  std::vector<need> needs;
  std::vector<operation*> unexplored;
  const auto reach = [&, search = ++searches_](const operation_ptr& work) {
    if (!work->done() && std::exchange(work->visited, search) != search) {
      unexplored.push_back(work.get());
    }
  };
  std::for_each(targets.begin(), targets.end(), reach);
  while (!unexplored.empty()) {
    const operation& work = *unexplored.back();
    unexplored.pop_back();
    const auto known = std::find_if(needs.begin(), needs.end(),
                                    [&](const need& n) { return n.lane.get() == work.lane; });
    if (known != needs.end()) {
      known->sequence = std::max(known->sequence, work.sequence);
    } else {
      const auto lane = std::find_if(busy_.begin(), busy_.end(),
                                     [&](const stream_ptr& s) { return s.get() == work.lane; });
      needs.push_back({*lane, work.sequence});
    }
    std::for_each(work.after.begin(), work.after.end(), reach);
  }
  return needs;
}

scheduler::choice scheduler::choose(const std::vector<need>& needs) const {
  choice result;
  for (const auto& [lane, sequence] : needs) {
    if (!lane->queue.empty() && lane->queue.front()->sequence <= sequence) {
      consider(lane->queue.front(), result);
    }
  }
  return result;
}

void scheduler::consider(const operation_ptr& head, choice& so_far) const {
  if (head->progress != operation::phase::queued) return;
  if (head->dropped == CUDA_SUCCESS) {
    for (const operation_ptr& earlier : head->after) {
      if (!earlier->done()) return;
    }
    if (const auto* wait = std::get_if<value_wait>(&head->what);
        wait != nullptr && !satisfied(*wait)) {
      so_far.polling = true;
      return;
    }
    if (std::holds_alternative<host_call>(head->what) && running_host_calls_ > 0 &&
        chance_.behaves(behaviour::serial_host_functions)) {
      return;
    }
  }
  if (!so_far.best || head->rank > so_far.best->rank) so_far.best = head;
}

void scheduler::note_finish(const operation& work) {
  device_order& device = devices_[work.lane->device];
  device.finish = std::max(device.finish, work.finish);
  if (work.lane->kind == stream_kind::blocking) {
    device.blocking_finish = std::max(device.blocking_finish, work.finish);
  }
}

void scheduler::run(const operation_ptr& work) {
  absorb_delays(*work);
  work->progress = operation::phase::running;
  const bool dropped = work->dropped != CUDA_SUCCESS;
  if (const auto* call = std::get_if<host_call>(&work->what);
      call != nullptr && (!dropped || call->fires_after_fault)) {
    ++running_host_calls_;
    callbacks_.post([call, status = work->dropped] { call->function(status); },
                    [this, work] {
                      --running_host_calls_;
                      complete(*work);
                    });
    return;
  }
  if (const auto* launch = std::get_if<kernel_command>(&work->what);
      launch != nullptr && !dropped) {
    work->finish = run_kernel(*launch, work->start);
  } else if (!dropped) {
    const std::size_t size = begin_running(work->what, work->lane->device, links_);
    if (size > largest_copy_under_lock) {
      ++running_copies_;
      {
        const unlocked released{mutex_};
        move_bytes(work->what, size);
      }
      --running_copies_;
    } else {
      move_bytes(work->what, size);
    }
  } else if (const auto* change = std::get_if<lifetime_change>(&work->what)) {
    change->memory->usable = change->begins;  // Pool memory outlives a context.
  }
  complete(*work);
}

void scheduler::complete(operation& work) {
  note_finish(work);
  work.progress = operation::phase::done;
  work.what = marker{};
  work.after.clear();
  stream* const lane = std::exchange(work.lane, nullptr);
  lane->queue.pop_front();
  if (lane->queue.empty()) {
    std::erase_if(busy_, [&](const stream_ptr& other) { return other.get() == lane; });
  }
  progress_.notify_all();
  if (!busy_.empty()) wake_background();
}

void scheduler::wake_background() {
  if (!background_started_) {
    std::thread{[this] { run_in_background(); }}.detach();
    background_started_ = true;
  } else if (std::exchange(background_parked_, false)) {
    background_wake_.notify_one();
  }
}

void scheduler::run_in_background() {
  this_thread.inside_simulator = true;
  const std::lock_guard lock{mutex_};
  for (back_off pauses;;) {
    const clock::time_point now = clock::now();
    clock::time_point wake = clock::time_point::max();
    choice next;
    if (!stopped_) {
      for (const stream_ptr& lane : busy_) {
        const operation_ptr& head = lane->queue.front();
        if (head->due <= now) {
          consider(head, next);
        } else {
          wake = std::min(wake, head->due);
        }
      }
    }
    if (next.best) {
      run(next.best);
      pauses = {};
      continue;
    }
    if (next.polling) wake = std::min(wake, now + pauses.next());
    if (wake != clock::time_point::max()) {
      background_wake_.wait_until(wake);
    } else {
      background_parked_ = true;
      background_wake_.wait();
    }
  }
}

}  // namespace gpuferry_sim
