#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include <gpuferry/detail/memory/queue.hpp>

namespace gpuferry::detail {

/// Private streams on which memory goes back to its resource, behind waits for its last uses. They
/// are few and kept, because a resource may keep a free list for each stream that it has met.
class return_streams {
 public:
  /// An idle one if there can be one, so that one block's wait does not delay another's return.
  [[nodiscard, gnu::noinline]] queue pick(const context& home) {
    const context_guard guard{home};
    const relaxed_capture relaxed;
    const std::lock_guard lock{mutex_};
    std::vector<CUstream> busy;
    for (const owned_stream& stream : streams_) {
      if (&stream.home() == &home) {
        if (driver().query_stream.attempt(stream.get()) != CUDA_ERROR_NOT_READY) {
          return {stream.get(), &home};
        }
        busy.push_back(stream.get());
      }
    }
    if (busy.size() == most_in_a_context) {
      return {busy[turn_++ % busy.size()], &home};
    }
    return {streams_.emplace_back(make_stream(home)).get(), &home};
  }

 private:
  static constexpr std::size_t most_in_a_context = 8;

  std::mutex mutex_;
  std::vector<owned_stream> streams_;
  std::size_t turn_ = 0;
};

}  // namespace gpuferry::detail
