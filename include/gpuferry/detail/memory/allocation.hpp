#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>

#include <gpuferry/detail/cuda/capture.hpp>
#include <gpuferry/detail/memory/pinned_pages.hpp>
#include <gpuferry/detail/memory/queue.hpp>
#include <gpuferry/detail/memory/use_list.hpp>

namespace gpuferry::detail {

enum class origin { device, pool, pinned, registered };

/// A block of memory that the library answers for, and who is still using it.
struct allocation {
  allocation(origin from, std::size_t size, const context& made_in) noexcept
      : kind{from}, bytes{size}, home{&made_in} {}

  const origin kind;
  const std::size_t bytes;
  const context* const home;
  std::byte* data = nullptr;

  use_list uses;
  graph_holds graphs;

  std::unique_ptr<pinned_pages> pages;  ///< `origin::pinned` only.

  owned_event allocated;  ///< `origin::pool` only: where the memory comes to exist.
  const timeline* allocated_on = nullptr;
  std::atomic<bool> awaited{false};  ///< Whether other streams still have to wait for that.

  /// The raw stream that a pool block was made on. The caller's kernels there may use the block,
  /// and nothing can be recorded behind them at its destruction, when the stream may be gone.
  std::optional<stream_key> unseen_work_on;
  unsigned passed_over = 0;  ///< How often another stream has allocated since the block retired.

  std::mutex release_mutex;  ///< Held by the one thread that is releasing the block.
  bool released = false;

  [[nodiscard]] bool on_host() const noexcept {
    return kind == origin::pinned || kind == origin::registered;
  }

  /// Call before queuing work that uses the block.
  void admit(const queue& stream) {
    if (stream.capturing || awaited.load(std::memory_order_acquire)) [[unlikely]] {
      admit_slowly(stream);
    }
  }

 private:
  [[gnu::noinline]] void admit_slowly(const queue& stream) {
    // A registration's memory is the caller's, so no graph can extend its life.
    if (stream.capturing && kind != origin::registered) {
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

/// Notes that all the work now on a stream, which is not capturing, may use these lists' memory.
/// Either list may be null.
inline void note_use(const queue& stream, use_list* first, use_list* second = nullptr) {
  if (first == nullptr && second == nullptr) {
    return;
  }
  const auto add_to_both = [&](timeline& line) {
    const ticket position = line.issue(stream.handle);
    for (use_list* list : {first, second}) {
      if (list != nullptr) {
        list->add(line, position);
      }
    }
  };
  if (stream.owner != nullptr) {
    add_to_both(*stream.owner);
    return;
  }
  const stream_key key = stream.key();
  std::shared_ptr<timeline> line;
  for (use_list* list : {first, second}) {
    if (!line && list != nullptr) {
      line = list->timeline_of(key);
    }
  }
  add_to_both(line ? *line : *(line = std::make_shared<timeline>(key)));
}

/// As `note_use`, but an owned stream counts until the memory is retired, so that kernels queued
/// later are covered too.
inline void note_lasting_use(const queue& stream, use_list& uses) {
  if (stream.owner != nullptr) {
    uses.add(*stream.owner, open_ended);
  } else if (!stream.capturing) {
    note_use(stream, &uses);
  }
}

/// The block's list, or null if it needs no more. A registration must be able to wait at its end,
/// even if the stream is capturing by then, so its use is recorded at once.
inline use_list* lazily_tracked(const queue& stream, allocation* block) {
  if (block != nullptr && block->kind == origin::registered) [[unlikely]] {
    note_use(queue{stream.handle, stream.home}, &block->uses);
    return nullptr;
  }
  return block != nullptr ? &block->uses : nullptr;
}

/// Runs `enqueue` and makes its work keep both blocks (either may be null) alive, also when it
/// throws halfway.
template <class Enqueue>
void enqueue_using(const queue& stream, allocation* first, allocation* second, Enqueue enqueue) {
  const auto track = [&] {
    if (stream.capturing) {
      return;
    }
    try {
      note_use(stream, lazily_tracked(stream, first), lazily_tracked(stream, second));
    } catch (const std::exception&) {
      stream.synchronize();  // Work that cannot be tracked has to be over.
    }
  };
  for (allocation* block : {first, second}) {
    if (block != nullptr) {
      block->admit(stream);
    }
  }
  try {
    enqueue();
  } catch (...) {
    track();
    throw;
  }
  track();
}

}  // namespace gpuferry::detail
