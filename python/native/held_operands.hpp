#pragma once

// Python objects that queued copies and graphs still use.

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include <gpuferry/detail/host/threads.hpp>

#include "streams.hpp"

namespace gpuferry_python {

/// References that can be passed on without the GIL. Only `held_operands` drops them.
using references = std::vector<PyObject*>;

/// A thread drops them when their copies are over, so the caller does not pay for freeing their
/// memory. If none can be started, later calls do.
class held_operands {
 public:
  /// Never destroyed: the library finishes its copies after the interpreter has ended.
  static held_operands& all() { return *instance(); }

  // Call these without the GIL.

  /// Holds them until the work now on the stream is over, which writes `written` in pageable
  /// memory.
  void hold(references& objects, const stream_name& stream, gf::detail::address_range written,
            bool is_default_choice) {
    gf::event done = stream_of(stream).record();
    const std::lock_guard lock{mutex_};
    auto queue = std::ranges::find(queues_, stream, &stream_queue::stream);
    queue = queue != queues_.end() ? queue : queues_.insert(queue, {stream});
    queue->is_default_choice |= is_default_choice;
    queue->written.include(written);
    note_writes();
    queue->copies.push_back({std::make_shared<gf::event>(std::move(done)), std::move(objects)});
    wake();
  }

  /// Holds them until the graph that the stream is capturing and its executables are destroyed.
  void hold_for_graph(references& objects, const stream_name& stream) {
    const CUgraph graph = gf::detail::capture_of(stream_of(stream).get()).graph;
    const std::lock_guard lock{mutex_};
    graph_entry& added = graphs_.emplace_back();
    added.objects = std::move(objects);
    added.holds.add(graph);
    wake();
  }

  [[nodiscard]] bool any_queued() {
    const std::lock_guard lock{mutex_};
    collect();
    return !queues_.empty();
  }

  /// Whether any queued copy may still be going to write pageable memory. It takes no lock.
  [[nodiscard]] bool may_write() const noexcept { return may_write_; }

  /// Whether a copy that is queued on the stream may still be going to write there.
  [[nodiscard]] bool may_write(const stream_name& stream, const gf::detail::address_range& range) {
    const std::lock_guard lock{mutex_};
    const auto queue = std::ranges::find(queues_, stream, &stream_queue::stream);
    return queue != queues_.end() && queue->written.overlaps(range);
  }

  // Call these with the GIL.

  /// Waits for the copies that were given no stream. Their streams may have been destroyed.
  void wait_for_default_choices() {
    std::optional<std::vector<std::weak_ptr<gf::event>>> last;
    poll_interruptibly([&] {
      const std::lock_guard lock{mutex_};
      if (!last) {
        last.emplace();
        for (const stream_queue& queue : queues_) {
          if (queue.is_default_choice) {
            last->emplace_back(queue.copies.back().done);
          }
        }
      }
      collect();
      return std::ranges::all_of(*last, &std::weak_ptr<gf::event>::expired);
    });
  }

  /// For objects that are slow to free.
  void drop_later(const references& objects) {
    without_gil([&] {
      const std::lock_guard lock{mutex_};
      finish(objects);
      wake();
    });
    drop_if_no_thread();
  }

  void drop_finished() {
    if (gf::detail::may_clean_up()) {
      without_gil([&] { static_cast<void>(any_queued()); });
    }
    drop_collected();
  }

  void drop_if_no_thread() {
    if (!running_) {
      drop_finished();
    }
  }

  /// Ends the thread, which must not ask for the GIL once the interpreter is exiting.
  void stop() {
    without_gil([&] {
      std::unique_lock lock{mutex_};
      stopping_ = true;
      changed_.notify_all();
      changed_.wait(lock, [&] { return !running_; });
    });
  }

 private:
  struct queued_copy {
    std::shared_ptr<gf::event> done;
    references objects;
  };

  struct stream_queue {
    stream_name stream;
    std::deque<queued_copy> copies{};
    gf::detail::address_range written{};
    bool is_default_choice = false;
  };

  struct graph_entry {
    gf::detail::graph_holds holds;
    references objects;
  };

  /// A child of fork() starts afresh, since the thread may have held the mutex.
  static held_operands*& instance() {
    static held_operands* current = [] {
      pthread_atfork(nullptr, nullptr, [] { instance() = new held_operands; });
      return new held_operands;
    }();
    return current;
  }

  /// After a failure the library has let go of the memory, and the stream's next call reports it.
  static bool is_over(const gf::event& done) {
    try {
      return done.ready();
    } catch (const gf::error&) {
      return true;
    }
  }

  void finish(const references& objects) {
    const std::lock_guard lock{finished_mutex_};
    finished_.insert(finished_.end(), objects.begin(), objects.end());
  }

  void note_writes() {
    may_write_ = std::ranges::any_of(
        queues_, [](const stream_queue& queue) { return queue.written.begin < queue.written.end; });
  }

  void collect() {
    for (stream_queue& queue : queues_) {
      for (; !queue.copies.empty() && is_over(*queue.copies.front().done);
           queue.copies.pop_front()) {
        finish(queue.copies.front().objects);
      }
    }
    queues_.remove_if([](const stream_queue& queue) { return queue.copies.empty(); });
    note_writes();
    graphs_.remove_if([&](const graph_entry& graph) {
      return !graph.holds.any() && (finish(graph.objects), true);
    });
  }

  PyObject* next_finished(bool take) {
    const std::lock_guard lock{finished_mutex_};
    PyObject* const next = finished_.empty() ? nullptr : finished_.back();
    finished_.resize(finished_.size() - (take && next != nullptr ? 1 : 0));
    return next;
  }

  /// Dropping an object may run any code, so no lock is held. The thread lets go of the GIL now and
  /// then, since unmapping a model's memory takes long.
  void drop_collected(bool sharing_gil = false) {
    using namespace std::chrono_literals;
    auto since = std::chrono::steady_clock::now();
    while (PyObject* const next = next_finished(true)) {
      Py_DECREF(next);
      if (sharing_gil && std::chrono::steady_clock::now() - since > 500us) {
        without_gil([] {});
        since = std::chrono::steady_clock::now();
      }
    }
  }

  void wake() {
    if (!running_ && !stopping_) {
      running_ = gf::detail::start_thread(
          "gpuferry-python", [](void* self, unsigned) { static_cast<held_operands*>(self)->run(); },
          this);
    } else if (asleep_) {
      changed_.notify_all();
    }
  }

  void run() {
    using namespace std::chrono_literals;
    for (std::unique_lock lock{mutex_}; !stopping_;) {
      asleep_ = queues_.empty() && next_finished(false) == nullptr;
      if (asleep_ && graphs_.empty()) {
        changed_.wait(lock);
      } else {
        changed_.wait_for(lock, asleep_ ? 250ms : 2ms);
      }
      if (std::exchange(asleep_, false) && !queues_.empty()) {
        continue;  // A loop of short copies wakes it only once in each period.
      }
      collect();
      if (next_finished(false) != nullptr) {
        lock.unlock();
        const PyGILState_STATE state = PyGILState_Ensure();
        drop_collected(true);
        PyGILState_Release(state);
        lock.lock();
      }
    }
    const std::lock_guard lock{mutex_};
    running_ = false;
    changed_.notify_all();
  }

  std::mutex mutex_;  ///< Held during calls to CUDA, so never taken with the GIL.
  std::condition_variable changed_;
  std::list<stream_queue> queues_;
  std::list<graph_entry> graphs_;
  std::atomic<bool> running_{false};
  std::atomic<bool> may_write_{false};
  bool asleep_ = false;
  bool stopping_ = false;

  std::mutex finished_mutex_;
  references finished_;
};

}  // namespace gpuferry_python
