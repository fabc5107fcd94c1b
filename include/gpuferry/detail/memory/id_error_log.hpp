#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/base/light_std.hpp>
#include <gpuferry/detail/cuda/kernel_arguments.hpp>
#include <gpuferry/detail/memory/allocation.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Block ids that were out of range, until a stream's `synchronize` reports them.
///
/// Kernels write to a table in pinned memory, one for each GPU, in a slot that the stream's id
/// chooses. A graph's kernels do not know their stream, so they have one slot, which any stream
/// reports.
class id_error_log {
 public:
  /// Keeps its table. The kernel that gets it must count as a use of `table`.
  struct slot {
    std::shared_ptr<allocation> table;
    kernel::id_error* address;
    kernel::u32 tag;
  };

  /// `gpu` is a primary context.
  [[nodiscard, gnu::noinline]] slot slot_for(const resolved_stream& stream, const cuda_context& gpu,
                                             worker_pool& workers) {
    const kernel::u64 id = stream.capturing ? 0 : key_of(stream).id;
    std::shared_ptr<allocation> table = table_of(gpu, workers);
    kernel::id_error* const address =
        slots_of(*table) + (stream.capturing ? 0 : index_of_stream(id));
    return {std::move(table), address, static_cast<kernel::u32>(id & kernel::id_error::tag_mask)};
  }

  /// For an id that the host has read from the GPU.
  [[gnu::cold]] void add(const resolved_stream& stream, const kernel::id_error& found) {
    const kernel::u64 id = key_of(stream).id;
    const std::lock_guard lock{mutex_};
    if (!any_where(from_host_, [&](const host_entry& each) { return each.stream == id; })) {
      from_host_.push_back({id, found});
    }
    in_use_ = true;
  }

  /// Throws `invalid_argument` once if the stream, which has been waited for, has met such an id.
  void report(const resolved_stream& stream) {
    if (in_use_) [[unlikely]] {
      report_any(key_of(stream).id);
    }
  }

  /// Frees the tables that have nothing to report, and that no kernel will write. Blocks behind
  /// queued work.
  [[gnu::cold, gnu::noinline]] void trim() {
    std::unique_lock lock{mutex_};
    const std::vector<std::shared_ptr<allocation>> known = tables_;
    lock.unlock();
    for (const auto& table : known) {
      table->uses.wait();
      const std::lock_guard again{mutex_};
      if (table.use_count() == 2 && !table->graphs.any() && table->uses.all_finished() &&
          is_blank(*table)) {
        erase_where(tables_, [&](const auto& each) { return each == table; });
      }
    }
  }

 private:
  static constexpr std::size_t slots = 1024;

  struct host_entry {
    kernel::u64 stream;
    kernel::id_error found;
  };

  [[nodiscard]] static std::size_t index_of_stream(kernel::u64 id) noexcept {
    return 1 + id % (slots - 1);
  }

  [[nodiscard]] static kernel::id_error* slots_of(const allocation& table) noexcept {
    return reinterpret_cast<kernel::id_error*>(table.data);
  }

  [[nodiscard]] static bool is_blank(const allocation& table) noexcept {
    return !table.context->alive() ||
           all_where(std::span{slots_of(table), slots},
                     [](const kernel::id_error& each) { return each.detail == 0; });
  }

  std::shared_ptr<allocation> table_of(const cuda_context& gpu, worker_pool& workers) {
    const auto is_of_gpu = [&](const auto& each) { return each->context == &gpu; };
    std::unique_lock lock{mutex_};
    if (const auto known = find_where(tables_, is_of_gpu); known != tables_.end()) {
      return *known;
    }
    lock.unlock();
    std::shared_ptr<allocation> made =
        make_allocation(origin::pinned, slots * sizeof(kernel::id_error), gpu);
    made->pages =
        std::make_unique<pinned_pages>(made->bytes, gpu, numa_node_of(gpu.device), workers);
    made->data = made->pages->data();
    std::fill_n(slots_of(*made), slots, kernel::id_error{});
    lock.lock();
    in_use_ = true;
    return tables_.emplace_back(
        std::move(made));  // If another thread has added one too, both are read.
  }

  [[gnu::cold, gnu::noinline]] void report_any(kernel::u64 id) {
    const std::lock_guard lock{mutex_};
    kernel::id_error found{};
    bool of_graph = false;
    for (const auto& table : tables_) {
      for (const std::size_t index : {std::size_t{0}, index_of_stream(id)}) {
        kernel::id_error& at = slots_of(*table)[index];
        const kernel::u64 detail = table->context->alive() ? std::atomic_ref{at.detail}.load() : 0;
        if (detail != 0 && (index == 0 || ((detail ^ id) & kernel::id_error::tag_mask) == 0)) {
          found = {std::atomic_ref{at.id}.load(), std::atomic_ref{at.detail}.exchange(0)};
          of_graph = index == 0;
        }
      }
    }
    erase_where(from_host_, [&](const host_entry& each) {
      found = each.stream == id ? each.found : found;
      return each.stream == id;
    });
    if (found.detail != 0) {
      throw_invalid_argument(
          "copy_blocks%s met the %s id %llu, which is out of range, in pair %llu of its ids on the "
          "GPU; it moved nothing for such pairs",
          of_graph ? " in a graph" : "",
          (found.detail & kernel::id_error::of_source) != 0 ? "source" : "destination", found.id,
          found.pair());
    }
  }

  std::atomic<bool> in_use_{false};
  std::mutex mutex_;
  std::vector<std::shared_ptr<allocation>> tables_;
  std::vector<host_entry> from_host_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
