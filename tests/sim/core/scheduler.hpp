#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/callback_threads.hpp"
#include "core/chance.hpp"
#include "core/monitor.hpp"
#include "core/work.hpp"

namespace gpuferry_sim {

/// Holds submitted work and runs it late, in a seeded order. A thread that waits runs only what it
/// waits for; a background thread runs the rest once it is due. Every member needs the simulator's
/// lock, and those that wait release it meanwhile.
class scheduler {
 public:
  static constexpr std::size_t queue_depth = 1020;

  scheduler(std::mutex& lock, chance& dice, link_model& links, callback_threads& callbacks);

  /// Appends to a stream, behind `after` and whatever the rules of default streams add.
  operation_ptr submit(const stream_ptr& lane, command what, std::vector<operation_ptr> after = {});
  /// Waits until the stream's queue has room.
  void make_room(const stream& lane);
  /// Holds back all work submitted to the device from now on until `barrier` is done.
  void fence(int device, operation_ptr barrier) { devices_[device].barrier = std::move(barrier); }

  /// The newest unfinished operation of each of a device's streams.
  [[nodiscard]] std::vector<operation_ptr> pending_on(int device) const;
  /// What synchronising the stream must wait for.
  [[nodiscard]] std::vector<operation_ptr> pending_on(const stream& lane) const;

  /// Returns when each target is done or dropped.
  void wait_for(std::span<const operation_ptr> targets);
  void wait_for(const operation_ptr& target) { wait_for({&target, 1}); }
  void wait_for_device(int device);
  /// Returns when no bytes are being moved, which stays so until the lock is next released.
  void wait_for_running_copies();
  /// Whether the targets are done. Now and then it runs one operation towards that.
  bool poll(std::span<const operation_ptr> targets);

  /// Cancels a device's work. Only stream callbacks still run, and are told `reason`.
  void drop(int device, CUresult reason);
  /// Runs nothing from now on, and fails every wait.
  void stop();

 private:
  using clock = std::chrono::steady_clock;

  struct device_order {
    operation_ptr last, last_legacy, barrier;
    double finish = 0, blocking_finish = 0;
  };
  /// A waiter needs the operations of `lane` up to `sequence`.
  struct need {
    stream_ptr lane;
    std::uint64_t sequence;
  };
  struct choice {
    operation_ptr best;
    bool polling = false;  ///< A value wait has yet to pass, and nothing will announce it.
  };

  std::vector<need> needs_of(std::span<const operation_ptr> targets);
  [[nodiscard]] choice choose(const std::vector<need>& needs) const;
  void consider(const operation_ptr& head, choice& so_far) const;
  void note_finish(const operation& work);
  void run(const operation_ptr& work);
  void complete(operation& work);
  void wake_background();
  void run_in_background();

  std::mutex& mutex_;
  chance& chance_;
  link_model& links_;
  callback_threads& callbacks_;
  condition progress_, background_wake_;

  std::vector<stream_ptr> busy_;
  per_device<device_order> devices_;
  std::uint64_t submitted_ = 0, searches_ = 0, polls_ = 0;
  int running_copies_ = 0, running_host_calls_ = 0;
  bool background_started_ = false, background_parked_ = false, stopped_ = false;
};

}  // namespace gpuferry_sim
