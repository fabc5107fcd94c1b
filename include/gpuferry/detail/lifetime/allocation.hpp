#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <gpuferry/detail/api/arguments.hpp>
#include <gpuferry/detail/lifetime/device_barrier.hpp>
#include <gpuferry/detail/lifetime/timeline.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Where an allocation came from. Each origin has a class of its own, which says how it is freed.
enum class origin {
  device,      ///< cuMemAlloc.
  pool,        ///< The library's stream-ordered pool.
  pinned,      ///< Host pages that the library mapped and pinned.
  registered,  ///< The caller's host memory, pinned by a `host_registration`.
  resource,    ///< The caller's memory resource.
  ipc_memory,  ///< A mapping of another process's memory.
  ipc_event,   ///< An interprocess event, which has no bytes but must outlive its uses as memory
               ///< does.
};

inline constexpr std::size_t origin_count = static_cast<std::size_t>(origin::ipc_event) + 1;

/// The other processes that may have an allocation open.
class ipc_export {
 public:
  virtual ~ipc_export() = default;

  virtual void withdraw() noexcept = 0;
  virtual void request_close() noexcept = 0;
  [[nodiscard]] virtual bool any() const noexcept = 0;
};

/// Memory that the library must free or unpin, and the work that still uses it.
struct allocation : std::enable_shared_from_this<allocation> {
  allocation(origin from, std::size_t size, const cuda_context& made_in) noexcept
      : kind{from}, bytes{size}, context{&made_in} {}

  virtual ~allocation() = default;

  /// Frees it, once its tracked uses are over. False if that must be tried again later.
  [[nodiscard]] virtual bool release(intrusion allowed) = 0;

  /// Offered first, as its buffer is destroyed and its uses may still be queued. `last` is a stream
  /// that the buffer's owner has named, and so is known to exist; or null.
  [[nodiscard]] virtual bool release_with_buffer(const resolved_stream* /*last*/) { return false; }

  /// Says that it will only be retired after its buffer's destructor has returned.
  virtual void outlive_buffer() noexcept {}

  /// Keeps the memory for good, even when this object goes.
  virtual void leak() noexcept {}

  const origin kind;
  const std::size_t bytes;
  const cuda_context* const context;
  std::byte* data = nullptr;
  memory_source source = memory_source::this_process;
  bool managed = false;
  bool capturable = true;  ///< False if its resource may be gone before a graph would let go of it.

  use_list uses;
  graph_holds graphs;
  std::atomic<int> holds{0};  ///< Operations that will use it later, and are on no stream yet.
  std::unique_ptr<ipc_export> exported_to;  ///< Set under `release_mutex`.

  // For memory that was allocated in stream order.
  owned_event allocated;  ///< Where it comes to exist.
  const stream_timeline* allocated_on = nullptr;
  std::atomic<bool> awaited{false};  ///< Whether other streams still have to wait for that.
  /// The raw stream that it was made on. The caller's kernels there may use it, and nothing can be
  /// recorded behind them at its destruction, when the stream may be gone.
  std::optional<stream_key> untracked_stream;

  /// Its buffer or registration is gone. Memory that the program never saw does not end.
  std::atomic<bool> ended{false};
  steady_clock::time_point retired_at;
  std::size_t place_in_list = 0;  ///< Of the `retired_list`, which guards this.
  std::mutex release_mutex;       ///< Held by the one thread that is releasing it.
  bool released = false;

  /// Plain memory in place of a pool's, on a GPU that has none.
  [[nodiscard]] bool stands_in_for_pool() const noexcept {
    return kind == origin::device && allocated;
  }

  /// Notes that it exists from here on in the stream's order.
  void mark_allocated(const resolved_stream& stream) {
    stream.record(allocated);
    allocated_on = stream.owner;
    awaited = true;
  }

  /// Waits for the caller's work on the raw stream that it was made on. True if that is over.
  [[nodiscard]] bool pass_untracked_stream(device_barriers& barriers, intrusion allowed) const {
    return !untracked_stream || (barriers.pass(*context, retired_at, allowed) &&
                                 (untracked_stream->context == nullptr ||
                                  barriers.pass(*untracked_stream->context, retired_at, allowed)));
  }

  [[nodiscard]] bool on_host() const noexcept {
    return kind == origin::pinned || kind == origin::registered;
  }

  /// Whether something other than queued work keeps a retired allocation from being released.
  [[nodiscard]] bool held() const noexcept {
    return !end_export() || graphs.any() || open_elsewhere();
  }

  /// Lets no more processes open a retired allocation. False while an operation may still ask them
  /// to.
  bool end_export() const noexcept {  // NOLINT(modernize-use-nodiscard)
    if (holds != 0) {
      return false;
    }
    if (exported_to) {
      exported_to->withdraw();
    }
    return true;
  }

  [[nodiscard]] bool open_elsewhere() const noexcept { return exported_to && exported_to->any(); }

  void require_capturable() const {
    if (!capturable) {
      throw_invalid_argument(
          "a graph could outlive the buffer's memory resource; pass the resource to the buffer as "
          "a std::shared_ptr");
    }
  }

  /// Call before queuing work that uses the allocation.
  void prepare_use(const resolved_stream& stream) {
    if (stream.capturing || awaited.load(std::memory_order_acquire)) [[unlikely]] {
      prepare_use_slowly(stream);
    }
  }

 private:
  [[gnu::noinline]] void prepare_use_slowly(const resolved_stream& stream) {
    // A registration's memory is the caller's, so no graph can extend its life.
    if (stream.capturing && kind != origin::registered) {
      require_capturable();
      graphs.add(capture_of(stream.handle).graph);
    }
    if (!awaited ||
        (!stream.capturing && stream.owner != nullptr && stream.owner == allocated_on)) {
      return;
    }
    if (has_passed(allocated)) {
      awaited = false;
    } else {
      stream.wait(allocated, stream.capturing ? CU_EVENT_WAIT_EXTERNAL : CU_EVENT_WAIT_DEFAULT);
    }
  }
};

/// The caller's host memory, pinned for one or more `host_registration`s, whose last unpins it.
struct registration final : allocation {
  registration(std::size_t size, const cuda_context& pinned_in) noexcept
      : allocation{origin::registered, size, pinned_in} {}

  [[nodiscard]] bool release(intrusion /*allowed*/) override { return unpin(data, *context); }

  int owners = 1;  ///< The index guards it.
};

/// Gives use lists one epoch for all the work now on a stream, which is not capturing.
class use_recorder {
 public:
  explicit use_recorder(const resolved_stream& stream) noexcept
      : stream_{&stream}, timeline_{stream.owner} {}

  void add_to(use_list& uses) {
    if (timeline_ == nullptr) {
      const stream_key key = key_of(*stream_);
      borrowed_ = uses.timeline_of(key);
      timeline_ = (borrowed_ ? borrowed_ : borrowed_ = make_timeline(key)).get();
    }
    if (position_ == 0) {
      position_ = timeline_->issue(stream_->handle);
    }
    uses.add(*timeline_, position_);
  }

 private:
  const resolved_stream* stream_;
  stream_timeline* timeline_;
  std::shared_ptr<stream_timeline> borrowed_;
  epoch position_ = 0;
};

[[gnu::noinline]] inline void record_use(const resolved_stream& stream, use_list& uses) {
  use_recorder{stream}.add_to(uses);
}

/// As `record_use`, but an owned stream counts until the memory is retired, so that kernels queued
/// later are covered too.
inline void record_open_ended_use(const resolved_stream& stream, use_list& uses) {
  if (stream.owner != nullptr) {
    uses.add(*stream.owner, open_ended);
  } else if (!stream.capturing) {
    record_use(stream, uses);
  }
}

/// Notes the work now on the stream as a use of the allocations, any of which may be null.
template <class Blocks>
void track(const resolved_stream& stream, const Blocks& allocs) try {
  use_recorder recorder{stream};
  for (const auto& alloc : allocs) {
    if (alloc == nullptr || stream.capturing) {
      continue;
    }
    if (alloc->kind == origin::registered) [[unlikely]] {
      // It must be able to wait at its end, even if the stream is capturing then, so record now.
      record_use(resolved_stream{stream.handle, stream.context}, alloc->uses);
    } else {
      recorder.add_to(alloc->uses);
    }
  }
} catch (const std::exception&) {
  stream.synchronize();  // Work that cannot be tracked has to be over.
}

template <class Blocks>
[[gnu::cold, gnu::noinline]] void track_after_failure(const resolved_stream& stream,
                                                      const Blocks& allocs) {
  track(stream, allocs);
}

/// Runs `enqueue` and makes its work keep the allocations alive, also when it throws halfway.
template <class Blocks, class Enqueue>
void enqueue_using(const resolved_stream& stream, const Blocks& allocs, Enqueue enqueue) {
  for (const auto& alloc : allocs) {
    if (alloc != nullptr) {
      alloc->prepare_use(stream);
    }
  }
  try {
    enqueue();
  } catch (...) {
    track_after_failure(stream, allocs);
    throw;
  }
  track(stream, allocs);
}

inline void remove_duplicates(std::vector<allocation*>& allocs) {
  std::sort(allocs.begin(), allocs.end(),
            [](allocation* a, allocation* b) { return address_of(a) < address_of(b); });
  allocs.erase(std::unique(allocs.begin(), allocs.end()), allocs.end());
}

}  // namespace GPUFERRY_NAMESPACE::detail
