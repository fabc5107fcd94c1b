#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <gpuferry/detail/base/tuning.hpp>
#include <gpuferry/detail/cuda/memcpy.hpp>
#include <gpuferry/detail/memory/heap.hpp>
#include <gpuferry/detail/topology/links.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// One timing of the link between two GPUs, and of their links to the host, each both ways. It uses
/// streams of its own and frees nothing, so it never waits for the caller's work.
class link_timing {
 public:
  using scratch = std::array<std::shared_ptr<allocation>, 2>;

  explicit link_timing(heap& memory, scratch on_gpus) noexcept
      : memory_{&memory}, scratch_{std::move(on_gpus)} {}
  link_timing(const link_timing&) = delete;
  link_timing& operator=(const link_timing&) = delete;

  [[gnu::cold, gnu::noinline]] ~link_timing() {
    if (host_) {
      memory_->retire(host_);
    }
  }

  [[nodiscard]] int device(std::size_t side) const noexcept { return gpu(side).device; }

  /// Queues the next GPU's copies once those before are over, and says whether all are. Neither GPU
  /// waits for the other, whose stream may share a hardware queue with the caller's stalled work.
  /// Throws if a GPU has failed.
  [[nodiscard, gnu::cold, gnu::noinline]] bool advance() {
    check(gpu(0).alive() && gpu(1).alive() ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED,
          "timing a link");
    if (started_ != 0 &&
        !is_complete(timelines_[started_ - 1]->stream().query(), "cuStreamQuery")) {
      return false;
    }
    if (started_ == 2) {
      return true;
    }
    if (!host_) {
      host_ = memory_->allocate_pinned(heap::pinned_for(tuning::large_timing_sample, gpu(0), true));
    }
    timelines_[started_] = make_timeline(gpu(started_));
    const resolved_stream stream = timelines_[started_]->stream();
    enqueue_using(stream, std::array{scratch_[0].get(), scratch_[1].get(), host_.get()},
                  [&] { enqueue_legs(started_, stream); });
    ++started_;
    return false;
  }

  /// Once it is over: the rates from each side to the other, or nothing if other work got in the
  /// way.
  [[nodiscard, gnu::cold, gnu::noinline]] std::optional<std::array<link_rates, 2>> result() const {
    std::array<std::array<double, legs>, 2> rates{};
    for (std::size_t side = 0; side < 2; ++side) {
      timelines_[side]->set_reached(timelines_[side]->end_epoch());
      for (std::size_t leg = 0; leg < legs; ++leg) {
        if ((rates[side][leg] = rate_of(side, leg)) == 0) {
          return std::nullopt;
        }
      }
    }
    return {{{{rates[0][peer], std::min(rates[0][down], rates[1][up])},
              {rates[1][peer], std::min(rates[1][down], rates[0][up])}}}};
  }

 private:
  enum : std::size_t { peer, down, up, legs };

  /// Of each leg: large and small in turn.
  static constexpr std::size_t copies = 5;
  /// A small copy that takes longer than this has waited for another stream's, or another process.
  static constexpr double longest_small_copy = 100e-6;

  [[nodiscard]] const cuda_context& gpu(std::size_t side) const noexcept {
    return *scratch_[side]->context;
  }

  void enqueue_legs(std::size_t side, const resolved_stream& stream) {
    const auto mark = [&] {
      stream.record(marks_[side].emplace_back(make_event(gpu(side), CU_EVENT_DEFAULT)));
    };
    std::byte* const own = scratch_[side]->data;

    mark();
    for (std::size_t nth = 0; nth < legs * copies; ++nth) {
      const std::size_t bytes =
          nth % copies % 2 == 0 ? tuning::large_timing_sample : tuning::small_timing_sample;
      if (nth / copies == peer) {
        copy_peer(scratch_[1 - side]->data, gpu(1 - side), own, gpu(side), bytes, stream);
      } else if (nth / copies == down) {
        download(host_->data, own, bytes, stream);
      } else {
        upload(own, host_->data, bytes, stream);
      }
      mark();
    }
  }

  /// From the quickest large copy, less the latency that the quickest small one shows.
  [[nodiscard]] double rate_of(std::size_t side, std::size_t leg) const {
    const context_guard guard{gpu(side)};
    std::array quickest{1e9, 1e9};
    for (std::size_t nth = 0; nth < copies; ++nth) {
      const owned_event* const before = &marks_[side][leg * copies + nth];
      float milliseconds = 0;
      driver().elapsed_time(&milliseconds, before[0].get(), before[1].get());
      quickest[nth % 2] = std::min(quickest[nth % 2], static_cast<double>(milliseconds) / 1e3);
    }
    const auto [large, small] = quickest;
    return small > longest_small_copy
               ? 0
               : tuning::large_timing_sample / std::max({large - small, large / 2, 1e-9});
  }

  heap* memory_;
  scratch scratch_;
  std::shared_ptr<allocation> host_;
  std::array<std::shared_ptr<stream_timeline>, 2> timelines_;
  std::array<std::vector<owned_event>, 2> marks_;
  std::size_t started_ = 0;  ///< How many sides have been queued.
};

/// The rates of the links that have been timed. One timing runs at a time, so that none disturbs
/// another.
class link_timer {
 public:
  link_timer(context_table& contexts, heap& memory) noexcept
      : contexts_{&contexts}, memory_{&memory} {}

  [[nodiscard, gnu::noinline]] link_rates known(int from, int to) {
    const std::lock_guard lock{mutex_};
    return rates_.gpus() != 0 ? rates_(from, to) : link_rates{};
  }

  /// The same, after timing the link if that is due. Peer access must work. A timing that takes too
  /// long is left to a later call, and one that fails is tried again, ever more rarely.
  [[nodiscard, gnu::cold, gnu::noinline]] link_rates measure(int from, int to) {
    if (const link_rates found = known(from, to); found.direct != 0) {
      return found;
    }
    const auto now = steady_clock::now();
    if (const std::unique_lock turn{turn_, std::try_to_lock}; turn && now >= not_before_) {
      const relaxed_capture relaxed;
      try {
        finish(now);
        if (!running_ && known(from, to).direct == 0 && now >= not_before_) {
          running_ = std::make_unique<link_timing>(
              *memory_, link_timing::scratch{scratch_on(from), scratch_on(to)});

          finish(now + longest_wait);
        }
      } catch (const error&) {
        put_off();
      } catch (...) {
        put_off();
        throw;
      }
    }
    return known(from, to);
  }

  [[gnu::cold, gnu::noinline]] void forget() {
    const std::lock_guard turn{turn_};
    running_ = nullptr;
    not_before_ = {};
    pause_ = first_pause;
    const std::lock_guard lock{mutex_};
    rates_ = {};
  }

  /// A timing that is still running is dropped with its memory, and repeated at the next large
  /// copy.
  [[gnu::cold, gnu::noinline]] void trim() {
    const std::lock_guard turn{turn_};
    running_ = nullptr;
    for (std::shared_ptr<allocation>& each : scratch_) {
      if (each) {
        memory_->retire(std::exchange(each, nullptr));
      }
    }
  }

 private:
  static constexpr std::chrono::milliseconds longest_wait{45};
  static constexpr std::chrono::seconds first_pause{1};

  /// What it holds does not matter, so all of a GPU's timings share it.
  std::shared_ptr<allocation> scratch_on(int device) {
    scratch_.resize(index_of(driver().device_count));
    std::shared_ptr<allocation>& kept = scratch_[index_of(device)];
    const cuda_context& gpu = contexts_->primary(device);
    if (kept && kept->context != &gpu) {  // The device has been reset.
      memory_->retire(std::exchange(kept, nullptr));
    }
    if (!kept) {
      kept = memory_->allocate_device(tuning::large_timing_sample, gpu);
    }
    return kept;
  }

  [[gnu::cold, gnu::noinline]] void finish(steady_clock::time_point deadline) {
    if (!running_) {
      return;
    }
    while (!running_->advance()) {  // On a busy host, a few yields would use up the time.
      if (steady_clock::now() >= deadline) {
        return;
      }
    }
    const auto found = running_->result();
    if (!found) {
      return put_off();
    }
    const int a = running_->device(0);
    const int b = running_->device(1);
    running_ = nullptr;
    const std::lock_guard lock{mutex_};
    if (rates_.gpus() == 0) {
      rates_ = pair_matrix<link_rates>{driver().device_count};
    }
    rates_(a, b) = (*found)[0];
    rates_(b, a) = (*found)[1];
  }

  void put_off() noexcept {
    running_ = nullptr;
    not_before_ = steady_clock::now() + pause_;
    pause_ *= 2;
  }

  context_table* contexts_;
  heap* memory_;

  std::mutex turn_;  ///< Guards the next four.
  std::unique_ptr<link_timing> running_;
  std::vector<std::shared_ptr<allocation>> scratch_;
  steady_clock::time_point not_before_;
  std::chrono::seconds pause_ = first_pause;

  std::mutex mutex_;
  pair_matrix<link_rates> rates_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
