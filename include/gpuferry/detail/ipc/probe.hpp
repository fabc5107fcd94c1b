#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <gpuferry/detail/ipc/sharing.hpp>
#include <gpuferry/detail/paths/direct.hpp>
#include <gpuferry/detail/paths/test_sample.hpp>

/// A probe is a block that an exporter keeps for importers to test their link on: a sample to read,
/// then slots to write. All work here is on private streams, so it never waits for the caller's.
namespace gpuferry::detail::probe {

inline constexpr std::size_t bytes = 2 * mib;  ///< A whole block of CUDA's, shared with nothing.
inline constexpr std::size_t region_bytes = 128 * kib;
inline constexpr std::size_t slot_bytes = 8 * kib;
inline constexpr std::size_t slots = (bytes - region_bytes) / slot_bytes;
inline constexpr std::size_t tail = 3;  ///< Left out, so that copies end within a packet.
inline constexpr std::chrono::seconds timeout{5};

/// Pinned memory and a stream for one piece of work.
class bench {
 public:
  bench(std::size_t size, const cuda_context& context)
      : timeline_{std::make_shared<stream_timeline>(context)},
        pinned_{process().memory.allocate_pinned(size, context, may_free::no)} {}

  [[nodiscard]] std::span<std::byte> pinned() const noexcept {
    return {pinned_->data, pinned_->bytes};
  }

  /// Runs `enqueue(stream)`, which may use the blocks, to its end. Throws if that takes too long.
  template <class Enqueue>
  void run(allocation* first, allocation* second, Enqueue enqueue) const {
    const resolved_stream stream = resolved_stream::of(*timeline_);
    enqueue_using(stream, std::array{pinned_.get(), first, second}, [&] { enqueue(stream); });
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    while (!is_complete(stream.query(), "cuStreamQuery")) {
      if (std::chrono::steady_clock::now() >= deadline) {
        throw_cuda(cudaErrorTimeout, "moving the test data of an IPC mapping");
      }
      usleep(50);
    }
  }

 private:
  std::shared_ptr<stream_timeline> timeline_;
  owned_block pinned_;
};

/// The exporter's part. The sample follows from the probe's token.
inline void prepare(allocation& block, token lease) {
  const bench work{region_bytes, *block.context};
  write_sample(work.pinned(), lease);
  work.run(&block, nullptr, [&](const resolved_stream& stream) {
    upload(block.data, work.pinned().data(), region_bytes, stream);
  });
}

/// The importer's part: whether its copy engine reads and writes the mapped probe correctly.
[[nodiscard]] inline bool carries_data(allocation& mapped, token lease) {
  constexpr std::size_t written_at = region_bytes;
  constexpr std::size_t read_back_at = written_at + slot_bytes;
  constexpr std::size_t size = read_back_at + slot_bytes;
  constexpr int attempts = 4;  // Another importer may pick the same slot at the same time.

  const bench work{size, *mapped.context};
  const owned_block scratch{process().memory.allocate_device(size, *mapped.context, may_free::no)};
  const std::span<std::byte> mirror = work.pinned();
  std::vector<std::byte> expected(region_bytes - tail);
  write_sample(expected, lease);

  for (int attempt = 0; attempt < attempts; ++attempt) {
    const token seed = random_token();
    std::byte* const slot = mapped.data + region_bytes + seed / 2 % slots * slot_bytes;
    const std::span<std::byte> written = mirror.subspan(written_at, slot_bytes - tail);
    std::fill(mirror.begin(), mirror.end(), std::byte{0});
    write_sample(written, seed);
    work.run(&mapped, scratch.get(), [&](const resolved_stream& stream) {
      upload(scratch->data, mirror.data(), size, stream);
      copy_unified(scratch->data, mapped.data, expected.size(), stream);
      copy_unified(slot, scratch->data + written_at, written.size(), stream);
      copy_unified(scratch->data + read_back_at, slot, written.size(), stream);
      download(mirror.data(), scratch->data, size, stream);
    });
    if (std::equal(expected.begin(), expected.end(), mirror.data()) &&
        std::equal(written.begin(), written.end(), &mirror[read_back_at])) {
      return true;
    }
  }
  return false;
}

}  // namespace gpuferry::detail::probe
