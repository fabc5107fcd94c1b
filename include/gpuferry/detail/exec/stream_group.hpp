#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <gpuferry/detail/staging/workspace.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The streams of a collective, one for each GPU. The first leads: the others meet there.
class stream_group {
 public:
  /// With `takes_repeats`, a GPU's further streams meet the others too, but get no work.
  explicit stream_group(bool takes_repeats) noexcept : takes_repeats_{takes_repeats} {}

  /// Throws `invalid_argument` for a repeated GPU, or a stream in another capture.
  void add(const resolved_stream& next) {
    const auto earlier = position_of(next.device());
    if (earlier && !takes_repeats_) {
      throw_invalid_argument("device %d is repeated: streams %zu and %zu are both on it",
                             next.device(), *earlier, streams_.size());
    }
    streams_.push_back(next);
    if (!earlier) {
      std::swap(streams_[gpus_++], streams_.back());
    }
    if (capture_id(next) != capture_id(leader())) {
      throw_invalid_argument("streams 0 and %zu are not in the same graph capture",
                             streams_.size() - 1);
    }
  }

  /// The first of each GPU.
  [[nodiscard]] std::span<const resolved_stream> all() const noexcept {
    return std::span{streams_}.first(gpus_);
  }
  [[nodiscard]] std::size_t size() const noexcept { return gpus_; }
  [[nodiscard]] bool needs_barriers() const noexcept { return streams_.size() > 1; }
  [[nodiscard]] const resolved_stream& leader() const noexcept { return streams_.front(); }

  [[nodiscard]] std::optional<std::size_t> position_of(int device) const noexcept {
    for (std::size_t index = 0; index < size(); ++index) {
      if (streams_[index].device() == device) {
        return index;
      }
    }
    return std::nullopt;
  }

  /// Calls `work()` with the leader behind the earlier work of all, and puts all behind the leader
  /// afterwards, even if that throws. A state that the caller has leased lends its events, which
  /// saves making them.
  template <class Work>
  void between_barriers(stream_state* leased, Work work) {
    leased_ = leased;
    join();
    try {
      work();
    } catch (...) {
      release();
      throw;
    }
    release();
  }

  /// Makes the leader wait for the others. Even if it throws, none is left running ahead unless its
  /// GPU has failed.
  [[gnu::noinline]] void join() {
    std::exception_ptr failure;
    for (std::size_t index = 1; index < streams_.size(); ++index) {
      try {
        order(index, all().first(1));
      } catch (const error&) {
        failure = std::current_exception();
      }
    }
    if (failure) {
      std::rethrow_exception(failure);
    }
  }

  /// Makes the others wait for the leader.
  void release() {
    if (needs_barriers()) {
      order(0, std::span{streams_}.subspan(1));
    }
  }

 private:
  static std::optional<cuuint64_t> capture_id(const resolved_stream& stream) {
    const context_guard guard{*stream.context};
    return stream.capturing ? std::optional{capture_of(stream.handle).id} : std::nullopt;
  }

  /// If an event fails, the host waits in its place.
  [[gnu::noinline]] void order(std::size_t earlier, std::span<const resolved_stream> later) try {
    const cuda_context& context = *streams_[earlier].context;
    const owned_event made = leased_ == nullptr ? make_event(context) : owned_event{};
    const owned_event& reached = leased_ == nullptr ? made : leased_->events_on(context).start;
    streams_[earlier].record(reached);
    for (const resolved_stream& each : later) {
      each.wait(reached);
    }
  } catch (const error&) {
    if (leader().capturing) {
      throw;
    }
    streams_[earlier].synchronize();
  }

  std::vector<resolved_stream> streams_;
  std::size_t gpus_ = 0;
  bool takes_repeats_;
  stream_state* leased_ = nullptr;
};

}  // namespace GPUFERRY_NAMESPACE::detail
