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
#include <gpuferry/detail/memory/pinned_memory.hpp>
#include <gpuferry/detail/memory/timeline.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Where a block came from, which decides how it is freed.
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

struct allocation;

/// Frees a block that did not come from the heap itself, once its last use is over. It may block,
/// as a free does.
class deallocator {
 public:
  virtual ~deallocator() = default;

  /// False if that must be tried again later.
  [[nodiscard]] virtual bool deallocate(allocation& block) noexcept = 0;

  /// Says that the block will only be retired after its buffer's destructor has returned.
  virtual void outlive_owner() noexcept {}

  /// Offered first, as the buffer is destroyed and its uses may still be queued. `last` is a stream
  /// that the buffer's owner has named, and so is known to exist; or null.
  [[nodiscard]] virtual bool deallocate_in_stream_order(allocation& /*block*/,
                                                        const resolved_stream* /*last*/) noexcept {
    return false;
  }
};

/// The other processes that may have a block open.
class ipc_export {
 public:
  virtual ~ipc_export() = default;

  virtual void withdraw() noexcept = 0;
  virtual void request_close() noexcept = 0;
  [[nodiscard]] virtual bool any() const noexcept = 0;
};

/// A block of memory that the library must free or unpin, and the work that still uses it.
struct allocation : std::enable_shared_from_this<allocation> {
  allocation(origin from, std::size_t size, const cuda_context& made_in) noexcept
      : kind{from}, bytes{size}, context{&made_in} {}

  const origin kind;
  const std::size_t bytes;
  const cuda_context* const context;
  std::byte* data = nullptr;
  std::atomic<bool> ended{false};  ///< Its buffer or registration is gone.

  use_list uses;
  graph_holds graphs;
  std::atomic<int> holds{0};  ///< Operations that will use it later, and are on no stream yet.
  std::unique_ptr<ipc_export> exported_to;  ///< Set under `release_mutex`.

  std::unique_ptr<deallocator> custom_deallocator;  ///< For a resource's memory and for IPC.
  memory_source source = memory_source::this_process;
  bool managed = false;
  bool stands_in_for_pool = false;  ///< Plain memory in place of a pool's, on a GPU that has none.
  bool capturable = true;  ///< False if its resource may be gone before a graph would let go of it.

  int extra_registrations = 0;  ///< Of the same range; -1 once all have ended. The index guards it.
  std::atomic<int> deferred_ends{0};    ///< Its registrations that have ended in a host callback.
  std::unique_ptr<pinned_pages> pages;  ///< `origin::pinned` only.

  owned_event allocated;  ///< For stream-ordered memory: where the memory comes to exist.
  const stream_timeline* allocated_on = nullptr;
  std::atomic<bool> awaited{false};  ///< Whether other streams still have to wait for that.

  /// For a block made in a graph capture on an owned stream: that stream, and the capture's id.
  std::shared_ptr<stream_timeline> captured_on;
  cuuint64_t capture_id = 0;

  /// The raw stream that the block was made on. The caller's kernels there may use the block,
  /// and nothing can be recorded behind them at its destruction, when the stream may be gone.
  std::optional<stream_key> untracked_stream;
  unsigned passed_over = 0;  ///< How often another stream has allocated since the block retired.

  std::size_t retired_at = 0;  ///< Its position in the `retired_list`, which guards this.
  std::mutex release_mutex;    ///< Held by the one thread that is releasing the block.
  bool released = false;

  [[nodiscard]] bool on_host() const noexcept {
    return kind == origin::pinned || kind == origin::registered;
  }

  /// Whether something other than queued work keeps a retired block from being released.
  [[nodiscard]] bool held() const noexcept {
    return !end_export() || graphs.any() || open_elsewhere();
  }

  /// Lets no more processes open a retired block. False while an operation may still ask them to.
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

  /// Call before queuing work that uses the block.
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

[[nodiscard, gnu::noinline]] inline std::shared_ptr<allocation> make_allocation(
    origin kind, std::size_t bytes, const cuda_context& context) {
  return std::make_shared<allocation>(kind, bytes, context);
}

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

/// Notes the work now on the stream as a use of the blocks, any of which may be null.
template <class Blocks>
void track(const resolved_stream& stream, const Blocks& blocks) try {
  use_recorder recorder{stream};
  for (const auto& block : blocks) {
    if (block == nullptr || stream.capturing) {
      continue;
    }
    if (block->kind == origin::registered) [[unlikely]] {
      // It must be able to wait at its end, even if the stream is capturing then, so record now.
      record_use(resolved_stream{stream.handle, stream.context}, block->uses);
    } else {
      recorder.add_to(block->uses);
    }
  }
} catch (const std::exception&) {
  stream.synchronize();  // Work that cannot be tracked has to be over.
}

template <class Blocks>
[[gnu::cold, gnu::noinline]] void track_after_failure(const resolved_stream& stream,
                                                      const Blocks& blocks) {
  track(stream, blocks);
}

/// Runs `enqueue` and makes its work keep the blocks alive, also when it throws halfway.
template <class Blocks, class Enqueue>
void enqueue_using(const resolved_stream& stream, const Blocks& blocks, Enqueue enqueue) {
  for (const auto& block : blocks) {
    if (block != nullptr) {
      block->prepare_use(stream);
    }
  }
  try {
    enqueue();
  } catch (...) {
    track_after_failure(stream, blocks);
    throw;
  }
  track(stream, blocks);
}

inline void remove_duplicates(std::vector<allocation*>& blocks) {
  std::sort(blocks.begin(), blocks.end(),
            [](allocation* a, allocation* b) { return address_of(a) < address_of(b); });
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
}

}  // namespace GPUFERRY_NAMESPACE::detail
