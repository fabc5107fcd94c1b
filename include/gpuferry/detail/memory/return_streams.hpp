#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include <gpuferry/detail/memory/queue.hpp>

namespace gpuferry::detail {

/// Private streams on which memory goes back to its resource, behind waits for its last uses. They
/// are few and kept, because a resource may keep a free list for each stream that it has met.
class deallocation_streams {
 public:
  /// An idle one if there can be one, so that one block's wait does not delay another's return.
  [[nodiscard, gnu::noinline]] resolved_stream pick(const cuda_context& context) {
    const context_guard guard{context};
    const relaxed_capture relaxed;
    const std::lock_guard lock{mutex_};
    std::vector<CUstream> busy;
    for (const owned_stream& stream : streams_) {
      if (&stream.context() == &context) {
        if (driver().query_stream.attempt(stream.get()) != CUDA_ERROR_NOT_READY) {
          return {stream.get(), &context};
        }
        busy.push_back(stream.get());
      }
    }
    if (busy.size() == max_per_context) {
      return {busy[turn_++ % busy.size()], &context};
    }
    return {streams_.emplace_back(make_stream(context)).get(), &context};
  }

 private:
  static constexpr std::size_t max_per_context = 8;

  std::mutex mutex_;
  std::vector<owned_stream> streams_;
  std::size_t turn_ = 0;
};

}  // namespace gpuferry::detail
