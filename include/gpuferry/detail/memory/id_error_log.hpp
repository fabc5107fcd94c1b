#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/lifetime/allocation.hpp>
#include <gpuferry/detail/pinned/pinned_pages.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Block ids that were out of range, until the next call on their stream reports them, or else the
/// process exits.
///
/// Kernels write to a table in pinned memory of their GPU, where each stream has a slot of its
/// own. A graph's kernels do not know their stream, so they have one slot, which any stream
/// reports.
class id_error_log {
 public:
  /// Keeps its table. The kernel that gets it must count as a use of `table`.
  struct slot {
    std::shared_ptr<allocation> table;
    kernel::id_error* address;
  };

  /// `gpu` is a primary context.
  [[nodiscard, gnu::noinline]] slot slot_for(const resolved_stream& stream, const cuda_context& gpu,
                                             worker_pool& workers) {
    const kernel::u64 id = stream.capturing ? 0 : key_of(stream).id;
    std::unique_lock lock{mutex_};
    table* found = find_table(gpu, id, stream.capturing);
    if (found == nullptr) {
      lock.unlock();
      std::shared_ptr<allocation> made = std::make_shared<table_memory>(gpu, workers);
      lock.lock();
      start_using();
      found = &tables_.emplace_back(table{std::move(made), {}});
    }
    if (!stream.capturing && found->index_of(id) == 0) {
      found->streams.push_back(id);
    }
    return {found->memory, found->slots() + (stream.capturing ? 0 : found->index_of(id))};
  }

  /// For an id that the host has read from the GPU.
  [[gnu::cold]] void add(const resolved_stream& stream, const kernel::id_error& found) {
    const kernel::u64 id = key_of(stream).id;
    const std::lock_guard lock{mutex_};
    if (!any_where(from_host_, [&](const host_entry& each) { return each.stream == id; })) {
      from_host_.push_back({id, found});
    }
    start_using();
  }

  [[nodiscard]] bool is_in_use() const noexcept { return in_use_.load(std::memory_order_relaxed); }

  /// Throws `invalid_argument` once if the stream, or a graph, is known to have met such an id.
  void report(const resolved_stream& stream) {
    if (is_in_use()) [[unlikely]] {
      report_any(stream);
    }
  }

  /// Frees the tables that have nothing to report, and that no kernel will write. Blocks behind
  /// queued work.
  [[gnu::cold, gnu::noinline]] void trim() {
    std::unique_lock lock{mutex_};
    std::vector<table> known = tables_;
    lock.unlock();
    for (const table& each : known) {
      each.memory->uses.wait();
    }
    lock.lock();
    erase_where(tables_, [&](const table& each) {
      return any_where(known, [&](const table& kept) { return kept.memory == each.memory; }) &&
             each.is_idle(2);
    });
    lock.unlock();  // `known` frees them.
  }

 private:
  static constexpr std::size_t slots_in_table = 256;

  /// The log frees it, and the heap never sees it.
  struct table_memory final : allocation {
    table_memory(const cuda_context& gpu, worker_pool& workers)
        : allocation{origin::pinned, slots_in_table * sizeof(kernel::id_error), gpu},
          pages{bytes, gpu, numa_node_of(gpu.device), workers} {
      data = pages.data();
      std::fill_n(reinterpret_cast<kernel::id_error*>(data), slots_in_table, kernel::id_error{});
    }

    [[nodiscard]] bool release(intrusion /*allowed*/) override { return true; }

    pinned_pages pages;
  };

  struct host_entry {
    kernel::u64 stream;
    kernel::id_error found;
  };

  /// Slot 0 is the graphs', and the rest belong to `streams` in order.
  struct table {
    std::shared_ptr<allocation> memory;
    std::vector<kernel::u64> streams;

    [[nodiscard]] kernel::id_error* slots() const noexcept {
      return reinterpret_cast<kernel::id_error*>(memory->data);
    }

    /// 0 if the stream has no slot here.
    [[nodiscard]] std::size_t index_of(kernel::u64 id) const noexcept {
      const auto at = find_where(streams, [&](kernel::u64 each) { return each == id; });
      return at == streams.end() ? 0 : 1 + static_cast<std::size_t>(at - streams.begin());
    }

    /// Whether it has nothing to report, and no kernel will write it.
    [[nodiscard]] bool is_idle(long known_owners) const {
      return memory.use_count() == known_owners && !memory->graphs.any() &&
             memory->uses.all_finished() &&
             (!memory->context->alive() ||
              all_where(std::span{slots(), slots_in_table},
                        [](const kernel::id_error& each) { return each.detail == 0; }));
    }
  };

  /// The table that has the stream's slot, or else room for it.
  [[nodiscard]] table* find_table(const cuda_context& gpu, kernel::u64 id, bool for_graph) {
    table* with_room = nullptr;
    for (table& each : tables_) {
      if (each.memory->context != &gpu) {
        continue;
      }
      if (for_graph || each.index_of(id) != 0) {
        return &each;
      }
      if (each.streams.size() + 1 == slots_in_table && each.is_idle(1)) {
        each.streams.clear();
      }
      with_room = each.streams.size() + 1 < slots_in_table ? &each : with_room;
    }
    return with_room;
  }

  /// It needs the lock.
  [[gnu::cold]] void start_using() noexcept {
    if (!in_use_.exchange(true)) {
      only_instance = this;
      static_cast<void>(std::atexit(report_at_exit));
    }
  }

  /// Takes an error of the streams for which `chosen(id)` holds, or a graph's. Empty if none is.
  template <class Predicate>
  [[nodiscard]] std::string take(Predicate chosen) {
    const std::lock_guard lock{mutex_};
    for (const table& each : tables_) {
      const std::size_t slots = each.memory->context->alive() ? each.streams.size() + 1 : 0;
      for (std::size_t index = 0; index < slots; ++index) {
        if (kernel::id_error& at = each.slots()[index];
            (index == 0 || chosen(each.streams[index - 1])) &&
            std::atomic_ref{at.detail}.load() != 0) {
          return describe({std::atomic_ref{at.id}.load(), std::atomic_ref{at.detail}.exchange(0)},
                          index == 0);
        }
      }
    }
    const auto found =
        find_where(from_host_, [&](const host_entry& e) { return chosen(e.stream); });
    if (found == from_host_.end()) {
      return {};
    }
    std::string message = describe(found->found, false);
    from_host_.erase(found);
    return message;
  }

  [[nodiscard, gnu::cold]] static std::string describe(const kernel::id_error& found,
                                                       bool of_graph) {
    return format(
        "an earlier copy_blocks%s met the %s id %llu, which %s, in pair %llu of its ids on the "
        "GPU; "
        "it moved nothing for such pairs",
        of_graph ? " in a graph" : "",
        (found.detail & kernel::id_error::of_source) != 0 ? "source" : "destination", found.id,
        (found.detail & kernel::id_error::overlaps) != 0 ? "overlaps another pair's source"
                                                         : "is out of range",
        found.pair());
  }

  [[gnu::noinline]] void report_any(const resolved_stream& stream) {
    if (stream.capturing) {  // An exception would cost the caller the capture.
      return;
    }
    const kernel::u64 own = key_of(stream).id;
    if (const std::string message = take([&](kernel::u64 id) { return id == own; });
        !message.empty()) {
      throw invalid_argument{message};
    }
  }

  [[gnu::cold]] static void report_at_exit() {
    while (phase() != process_phase::forked) {
      const std::string message = only_instance->take([](kernel::u64) { return true; });
      if (message.empty()) {
        return;
      }
      say_at_exit(message.c_str());
    }
  }

  inline static id_error_log* only_instance = nullptr;  ///< For `report_at_exit`.

  std::atomic<bool> in_use_{false};
  std::mutex mutex_;
  std::vector<table> tables_;
  std::vector<host_entry> from_host_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
