#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>

#include <gpuferry/detail/cuda/memcpy.hpp>
#include <gpuferry/detail/pinned/pinned_pages.hpp>

namespace GPUFERRY_NAMESPACE::detail {

[[nodiscard, gnu::noinline]] inline std::byte* allocate_plain(std::size_t bytes,
                                                              const cuda_context& context) {
  const context_guard guard{context};
  const relaxed_capture relaxed;
  CUdeviceptr address = 0;
  driver().allocate(&address, bytes);
  return as_pointer(address);
}

/// The counters by which the workers and a stream keep step. They go on rising when their chunk is
/// lent again, since a job that was stopped may still raise them.
struct counter_pair {
  counter stream_side;
  counter host_side;
  std::uint32_t next_base = 0;  ///< Only the thread that has the chunk uses it.

  /// Reserves values for the next job.
  [[nodiscard]] handshake next_handshake(std::size_t chunks, std::size_t lead) noexcept {
    const handshake steps{&stream_side, &host_side, next_base, lead};
    next_base = steps.stream_value(chunks);
    return steps;
  }

  /// About how many steps the workers have still to do for the jobs queued so far.
  [[nodiscard]] std::size_t backlog() const noexcept {
    const std::uint32_t behind = next_base - host_side.load(std::memory_order_relaxed);
    return behind > 1 ? behind - 1 : 0;
  }
};

enum class slab_kind { pinned, device };

/// One allocation of a `chunk_pool`, and which of its chunks are lent. A pinned one ends with
/// counters for each chunk. The destructor blocks behind queued work.
class slab {
 public:
  static constexpr std::size_t chunk_bytes = 64 * kib;
  static constexpr std::size_t max_bytes = 64 * mib;

  /// `bytes` is a power of two between those.
  [[gnu::cold, gnu::noinline]] slab(slab_kind kind, std::size_t bytes, const cuda_context& primary,
                                    worker_pool& workers)
      : bytes_{bytes}, context_{&primary} {
    if (kind == slab_kind::device) {
      data_ = allocate_plain(bytes, primary);
      return;
    }
    data_ = pages_.emplace(footprint(kind, bytes), primary, numa_node_of(primary.device), workers)
                .data();
    for (std::size_t offset = 0; offset < bytes; offset += chunk_bytes) {
      new (counters_at(offset)) counter_pair;
    }
  }

  slab(const slab&) = delete;
  slab& operator=(const slab&) = delete;

  [[gnu::cold, gnu::noinline]] ~slab() {
    if (!pages_ && data_ != nullptr && context_->alive()) {
      const context_guard guard{*context_};
      const relaxed_capture relaxed;
      driver().free.attempt(device_address(data_));
    }
  }

  [[nodiscard]] static std::size_t footprint(slab_kind kind, std::size_t bytes) noexcept {
    return kind == slab_kind::device
               ? bytes
               : round_up(bytes + bytes / chunk_bytes * sizeof(counter_pair), page_size());
  }

  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
  [[nodiscard]] const cuda_context& context() const noexcept { return *context_; }
  [[nodiscard]] const pinned_pages& pages() const noexcept { return *pages_; }

  [[nodiscard]] counter_pair* counters_at(std::size_t offset) const noexcept {
    return reinterpret_cast<counter_pair*>(data_ + bytes_) + offset / chunk_bytes;
  }

  /// Says that its device memory has been freed in another way.
  void disown() noexcept { data_ = nullptr; }

  // The pool's lock guards the rest.

  /// The offset of so many free bytes, a power of two, aligned to their size.
  [[nodiscard, gnu::noinline]] std::optional<std::size_t> find_free(
      std::size_t wanted) const noexcept {
    for (std::size_t offset = 0; wanted <= bytes_ - lent_bytes_ && offset < bytes_;
         offset += wanted) {
      std::uint64_t lent = 0;
      for (std::size_t at = offset; at < offset + wanted; at += word_bytes) {
        lent |= lent_[at / word_bytes] & mask_of(at, wanted);
      }
      if (lent == 0) {
        return offset;
      }
    }
    return std::nullopt;
  }

  /// Marks free chunks as lent, or lent ones as free.
  [[gnu::noinline]] void flip(std::size_t offset, std::size_t size, bool lends) noexcept {
    for (std::size_t at = offset; at < offset + size; at += word_bytes) {
      lent_[at / word_bytes] ^= mask_of(at, size);
    }
    lent_bytes_ = lends ? lent_bytes_ + size : lent_bytes_ - size;
  }

  [[nodiscard]] std::size_t lent_bytes() const noexcept { return lent_bytes_; }

  std::size_t made_for = 0;  ///< The size of the run that it was allocated for.
  bool recently_lent = true;
  bool relays = false;  ///< Its latest run was for a relay.

 private:
  static constexpr std::size_t word_bytes = 64 * chunk_bytes;

  [[nodiscard]] static std::uint64_t mask_of(std::size_t offset, std::size_t size) noexcept {
    return size >= word_bytes ? ~std::uint64_t{0}
                              : ((std::uint64_t{1} << size / chunk_bytes) - 1)
                                    << offset % word_bytes / chunk_bytes;
  }

  std::optional<pinned_pages> pages_;
  std::byte* data_ = nullptr;
  std::size_t bytes_;
  const cuda_context* context_;
  std::array<std::uint64_t, max_bytes / word_bytes> lent_{};
  std::size_t lent_bytes_ = 0;
};

}  // namespace GPUFERRY_NAMESPACE::detail
