#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <memory>

#include <gpuferry/detail/cuda/memcpy.hpp>
#include <gpuferry/detail/memory/heap.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Sends test data over a link and compares what arrives. It serves peer access, where both GPUs
/// are this process's, and IPC mappings, where one is. It uses streams of its own and frees
/// nothing, so it never waits for the caller's work.
///
/// Each GPU gets a scratch buffer of three regions: its own test data, then two for what arrives.
class link_check {
 public:
  enum class result { pending, intact, corrupt, failed };

  static constexpr std::size_t region_bytes = 128 * kib;
  /// Left out of each copy, so that it ends within a packet.
  static constexpr std::size_t tail = 3;
  static constexpr std::size_t sample_bytes = region_bytes - tail;

  explicit link_check(heap& memory) noexcept : memory_{&memory} {}
  link_check(const link_check&) = delete;
  link_check& operator=(const link_check&) = delete;

  [[gnu::cold, gnu::noinline]] ~link_check() {
    for (const side& gpu : sides_) {
      if (gpu.owns_scratch) {
        memory_->retire(gpu.scratch);
      }
      if (gpu.mirror) {
        memory_->retire(gpu.mirror);
      }
    }
  }

  /// Gets the stream and memory for GPU 0 or 1 of the check. What it got is kept, so failing again
  /// and again costs no memory. `scratch`, if set, is used in place of a new buffer of that `kind`.
  [[gnu::cold, gnu::noinline]] void reserve(std::size_t index, const cuda_context& context,
                                            origin kind, allocation* scratch = nullptr) {
    side& gpu = sides_[index];
    if (!gpu.timeline) {
      gpu.timeline = make_timeline(context);
    }
    if (!gpu.reached) {
      gpu.reached = make_event(context);
    }
    if (gpu.mirror == nullptr) {
      gpu.mirror = memory_->allocate_pinned(heap::pinned_for(scratch_bytes, context, false));
    }
    if (scratch != nullptr) {
      gpu.scratch = scratch->shared_from_this();
    } else if (gpu.scratch == nullptr) {
      gpu.scratch = kind == origin::pool ? memory_->allocate_pooled(scratch_bytes, stream(index))
                                         : memory_->allocate_device(scratch_bytes, context);
      gpu.owns_scratch = true;
    }
    gpus_ = std::max(gpus_, index + 1);
  }

  /// Uploads test data made from `seed + index` to each GPU, calls `enqueue_copies()`, and
  /// downloads what has arrived. `remote` is any other block that the copies use. No result may be
  /// pending.
  template <class EnqueueCopies>
  [[gnu::cold]] void start(std::uint64_t seed, allocation* remote, EnqueueCopies enqueue_copies) {
    failure_ = nullptr;
    query_error_ = CUDA_SUCCESS;
    try {
      upload_samples(seed);
      enqueue_copies();
      download_results();
    } catch (const error&) {
      failure_ = std::current_exception();
    }
    for (std::size_t index = 0; index < gpus_; ++index) {
      track(stream(index), std::array{sides_[0].scratch.get(), sides_[1].scratch.get(),
                                      sides_[index].mirror.get(), remote});
    }
  }

  [[nodiscard]] resolved_stream stream(std::size_t index) const noexcept {
    return sides_[index].timeline->stream();
  }

  /// A GPU's test data, in its own memory.
  [[nodiscard]] const std::byte* sample(std::size_t index) const noexcept {
    return sides_[index].scratch->data;
  }

  /// Says that the first `bytes` of the test data made from `seed` must arrive on a GPU, and
  /// returns where. Each GPU has room for two such copies.
  [[nodiscard]] std::byte* expect(std::size_t index, std::uint64_t seed,
                                  std::size_t bytes) noexcept {
    side& gpu = sides_[index];
    gpu.expected[gpu.arrivals++] = {seed, bytes};
    return gpu.scratch->data + gpu.arrivals * region_bytes;
  }

  [[gnu::cold, gnu::noinline]] result wait(std::chrono::milliseconds timeout) {
    const auto deadline = steady_clock::now() + timeout;
    while (!is_over(sides_[0]) || !is_over(sides_[1])) {
      if (steady_clock::now() >= deadline) {
        return result::pending;
      }
      usleep(50);
    }
    if (failure_ || query_error_ != CUDA_SUCCESS) {
      return result::failed;
    }
    return is_intact(sides_[0]) && is_intact(sides_[1]) ? result::intact : result::corrupt;
  }

  /// Waits, and says whether the data is intact. Throws if a CUDA call failed or the time ran out.
  bool wait_or_throw(std::chrono::milliseconds timeout) {
    const result outcome = wait(timeout);
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    check(outcome == result::pending ? CUDA_ERROR_TIMEOUT : query_error_,
          "moving a link's test data");
    return outcome == result::intact;
  }

 private:
  static constexpr std::size_t scratch_bytes = 3 * region_bytes;

  struct expectation {
    std::uint64_t seed;
    std::size_t bytes;
  };

  struct side {
    std::shared_ptr<stream_timeline> timeline;
    owned_event reached;
    std::shared_ptr<allocation> scratch;
    std::shared_ptr<allocation> mirror;  ///< The scratch buffer's copy in pinned memory.
    bool owns_scratch = false;
    std::array<expectation, 2> expected{};
    std::size_t arrivals = 0;
  };

  /// No byte of test data is 0 or 255, which is what a dead link leaves or returns.
  static std::byte next_byte(std::uint64_t& state) noexcept {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::byte>(1 + (state >> 57));
  }

  static bool is_intact(const side& gpu) noexcept {
    for (std::size_t arrival = 0; arrival < gpu.arrivals; ++arrival) {
      auto [state, bytes] = gpu.expected[arrival];
      const std::byte* const arrived = gpu.mirror->data + (1 + arrival) * region_bytes;
      for (std::size_t offset = 0; offset < bytes; ++offset) {
        if (arrived[offset] != next_byte(state)) {
          return false;
        }
      }
    }
    return true;
  }

  [[gnu::cold]] void upload_samples(std::uint64_t seed) {
    for (std::size_t index = 0; index < gpus_; ++index) {
      side& gpu = sides_[index];
      gpu.arrivals = 0;
      std::memset(gpu.mirror->data, 0, scratch_bytes);
      std::uint64_t state = seed + index;
      for (std::size_t offset = 0; offset < sample_bytes; ++offset) {
        gpu.mirror->data[offset] = next_byte(state);
      }
      upload(gpu.scratch->data, gpu.mirror->data, scratch_bytes, stream(index));
    }
    barrier();
  }

  [[gnu::cold]] void download_results() {
    barrier();
    for (std::size_t index = 0; index < gpus_; ++index) {
      download(sides_[index].mirror->data, sides_[index].scratch->data, scratch_bytes,
               stream(index));
    }
  }

  /// Makes each GPU's stream wait for all that is on the other's.
  [[gnu::cold]] void barrier() {
    if (gpus_ == 2) {
      stream(0).record(sides_[0].reached);
      stream(1).record(sides_[1].reached);
      stream(0).wait(sides_[1].reached);
      stream(1).wait(sides_[0].reached);
    }
  }

  /// Two failed queries in a row mean a dead context, in which nothing runs any more.
  [[gnu::cold]] bool is_over(const side& gpu) noexcept {
    if (!gpu.timeline) {
      return true;
    }
    const resolved_stream own = gpu.timeline->stream();
    CUresult state = CUDA_ERROR_CONTEXT_IS_DESTROYED;
    for (int attempt = 0; attempt < 2 && state != CUDA_SUCCESS && own.context->alive(); ++attempt) {
      if ((state = own.query()) == CUDA_ERROR_NOT_READY) {
        return false;
      }
    }
    query_error_ = state != CUDA_SUCCESS ? state : query_error_;
    gpu.timeline->set_reached(gpu.timeline->end_epoch());
    return true;
  }

  heap* memory_;
  std::array<side, 2> sides_;
  std::size_t gpus_ = 0;
  std::exception_ptr failure_;
  CUresult query_error_ = CUDA_SUCCESS;
};

}  // namespace GPUFERRY_NAMESPACE::detail
