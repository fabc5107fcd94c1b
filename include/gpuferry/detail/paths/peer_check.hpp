#pragma once

#include <unistd.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <memory>

#include <gpuferry/detail/memory/heap.hpp>
#include <gpuferry/detail/paths/test_sample.hpp>
#include <gpuferry/detail/paths/tile_writer.hpp>

namespace gpuferry::detail {

/// Sends test data both ways between two GPUs, once driven from each side. It runs on its
/// own streams and frees nothing, so it never waits for the caller's work.
class peer_check {
 public:
  enum class result { pending, intact, corrupt, failed };

  /// With no kernels, it checks the copy engines.
  peer_check(heap& memory, const std::array<const cuda_context*, 2>& gpus, origin kind,
             const std::array<const kernel_module*, 2>& kernels) noexcept
      : memory_{&memory}, gpus_{gpus}, kind_{kind}, kernels_{kernels} {}

  /// Gets what the check needs. What it got is kept, so failing again and again costs no memory.
  [[nodiscard, gnu::cold, gnu::noinline]] bool reserve() try {
    for (std::size_t i = 0; i < 2; ++i) {
      reserve(sides_[i], *gpus_[i]);
    }
    return true;
  } catch (const error&) {
    return false;
  }

  /// Queues the check, after a successful `reserve` and when no result is pending.
  [[gnu::cold, gnu::noinline]] void start() {
    failed_ = false;
    try {
      for (std::size_t i = 0; i < 2; ++i) {
        upload_sample(sides_[i], i);
      }
      meet();
      for (std::size_t engine = 0; engine < 2; ++engine) {
        for (std::size_t from = 0; from < 2; ++from) {
          send_sample(from, engine);
        }
      }
      meet();
      for (side& gpu : sides_) {
        download(gpu.mirror->data, gpu.scratch->data, scratch_bytes, gpu.stream());
      }
    } catch (const error&) {
      failed_ = true;
    }
  }

  peer_check(const peer_check&) = delete;
  peer_check& operator=(const peer_check&) = delete;

  /// Only once the result is no longer pending.
  [[gnu::cold, gnu::noinline]] ~peer_check() {
    for (const side& gpu : sides_) {
      for (const allocation* block : {gpu.scratch, gpu.mirror}) {
        if (block != nullptr) {
          memory_->retire(*block);
        }
      }
    }
  }

  [[gnu::cold, gnu::noinline]] result wait(std::chrono::milliseconds timeout) {
    const auto deadline = steady_clock::now() + timeout;
    while (!is_over(sides_[0]) || !is_over(sides_[1])) {
      if (steady_clock::now() >= deadline) {
        return result::pending;
      }
      usleep(50);
    }
    if (failed_) {
      return result::failed;
    }
    for (std::size_t from = 0; from < 2; ++from) {
      for (std::size_t engine = 0; engine < 2; ++engine) {
        if (std::memcmp(sides_[from].mirror->data, sides_[1 - from].mirror->data + arrival(engine),
                        sample_bytes) != 0) {
          return result::corrupt;
        }
      }
    }
    return result::intact;
  }

 private:
  // A side's scratch holds its own sample, then the other's as each engine delivered it. The odd
  // length gives the copies a tail that is not a whole packet.
  static constexpr std::size_t region_bytes = 128 * kib;
  static constexpr std::size_t sample_bytes = region_bytes - 3;
  static constexpr std::size_t scratch_bytes = 3 * region_bytes;

  static constexpr std::size_t arrival(std::size_t engine) noexcept {
    return (1 + engine) * region_bytes;
  }

  struct side {
    std::shared_ptr<stream_timeline> timeline;
    owned_event reached;
    allocation* scratch = nullptr;
    allocation* mirror = nullptr;  ///< The scratch's pinned twin.

    [[nodiscard]] resolved_stream stream() const noexcept { return resolved_stream::of(*timeline); }
  };

  void reserve(side& gpu, const cuda_context& context) {
    if (!gpu.timeline) {
      gpu.timeline = std::make_shared<stream_timeline>(context);
    }
    if (!gpu.reached) {
      gpu.reached = make_event(context);
    }
    if (gpu.mirror == nullptr) {
      gpu.mirror = memory_->allocate_pinned(scratch_bytes, context, may_free::no);
    }
    if (gpu.scratch == nullptr) {
      gpu.scratch = kind_ == origin::pool
                        ? memory_->allocate_pooled(scratch_bytes, gpu.stream(), may_free::no)
                        : memory_->allocate_device(scratch_bytes, context, may_free::no);
    }
  }

  static void upload_sample(const side& gpu, std::size_t seed) {
    std::memset(gpu.mirror->data, 0, scratch_bytes);
    write_sample({gpu.mirror->data, sample_bytes}, seed + 1);
    upload(gpu.scratch->data, gpu.mirror->data, scratch_bytes, gpu.stream());
  }

  void send_sample(std::size_t from, std::size_t engine) const {
    std::byte* const dst = sides_[1 - from].scratch->data + arrival(engine);
    const std::byte* const src = sides_[from].scratch->data;
    const resolved_stream stream = sides_[engine].stream();
    if (kernels_[engine] == nullptr) {
      return copy_peer(dst, *gpus_[1 - from], src, *gpus_[from], sample_bytes, stream);
    }
    const tiling cuts = tiling::of({.pieces = 1, .word = 16}, sample_bytes);
    kernel::inline_arguments job{0, cuts.group_log2, {}};
    cuts.cut({dst, src, sample_bytes}, [&](const kernel::tile& t) { job.tiles[job.count++] = t; });
    kernels_[engine]->launch(job, stream.handle);
  }

  /// Makes each side's stream wait for all that is on the other's.
  void meet() {
    for (side& gpu : sides_) {
      gpu.stream().record(gpu.reached);
    }
    sides_[0].stream().wait(sides_[1].reached);
    sides_[1].stream().wait(sides_[0].reached);
  }

  /// Two failed queries in a row mean a dead context, in which nothing runs any more.
  bool is_over(const side& gpu) noexcept {
    const resolved_stream stream = gpu.stream();
    if (stream.context->alive()) {
      for (int attempt = 0; attempt < 2; ++attempt) {
        const CUresult state = stream.query();
        if (state == CUDA_SUCCESS || state == CUDA_ERROR_NOT_READY) {
          return state == CUDA_SUCCESS;
        }
      }
    }
    failed_ = true;
    return true;
  }

  heap* memory_;
  std::array<const cuda_context*, 2> gpus_;
  origin kind_;
  std::array<const kernel_module*, 2> kernels_;
  std::array<side, 2> sides_;
  bool failed_ = false;
};

}  // namespace gpuferry::detail
