#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/exec/stream_fork.hpp>
#include <gpuferry/detail/ops/flow.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Repeats the first `width` (1, 2 or 4) bytes of `value` over `bytes` at `dst`.
inline void set_words(std::byte* dst, std::size_t bytes, const std::byte* value, std::size_t width,
                      const resolved_stream& stream) {
  const context_guard guard{*stream.context};
  const auto set = [&](const auto& call, auto word) {
    std::memcpy(&word, value, sizeof word);
    call(device_address(dst), word, bytes / sizeof word, stream.handle);
  };
  if (width == 4) {
    set(driver().set_32, std::uint32_t{});
  } else if (width == 2) {
    set(driver().set_16, std::uint16_t{});
  } else {
    set(driver().set_8, std::uint8_t{});
  }
}

/// Repeats `pattern` over device memory. The pattern travels in the calls themselves, so it need
/// not outlive them, and they can be captured.
inline void fill_pattern(std::byte* dst, std::size_t bytes, std::span<const std::byte> pattern,
                         const resolved_stream& stream) {
  std::size_t width = 4;
  while (width > 1 && (pattern.size() | address_of(dst)) % width != 0) {
    width /= 2;
  }
  if (std::memcmp(pattern.data(), pattern.data() + width, pattern.size() - width) == 0) {
    set_words(dst, bytes, pattern.data(), width, stream);
    return;
  }
  for (std::size_t offset = 0; offset < pattern.size(); offset += width) {
    set_words(dst + offset, width, pattern.data() + offset, width, stream);
  }
  for (std::size_t done = pattern.size(); done < bytes; done *= 2) {
    copy_unified(dst + done, dst, std::min(done, bytes - done), stream);
  }
}

/// Repeats `pattern`, which may lie in the memory itself, over host memory.
inline void fill_on_host(std::byte* dst, std::size_t bytes,
                         std::span<const std::byte> pattern) noexcept {
  std::memmove(dst, pattern.data(), pattern.size());
  for (std::size_t done = pattern.size(); done < bytes; done *= 2) {
    std::memcpy(dst + done, dst, std::min(done, bytes - done));
  }
}

/// The operation that repeats a pattern over a described operand.
class fill_operation {
 public:
  fill_operation(const operand& dst, std::span<const std::byte> pattern, const call_context& call)
      : dst_{dst}, pattern_{pattern}, stream_{*call.stream}, state_{call.state} {
    if (dst.on_host() && stream_.capturing) {
      throw_invalid_argument("a graph cannot fill host memory; fill device memory, and copy that");
    }
    if (!dst.on_host() && dst.temporary) {
      throw_invalid_argument(
          "a temporary container would be freed before it is filled; name the container");
    }
  }

  void plan() noexcept { on_other_gpu_ = dst_.on_device() && dst_.device != stream_.device(); }

  [[nodiscard]] bool acquire() {
    if (on_other_gpu_) {
      ring_ = state_.staging.acquire_aux_streams(stream_);
    }
    return true;
  }

  void enqueue() {
    if (dst_.on_host()) {
      stream_.synchronize();
      return fill_on_host(dst_.data, dst_.bytes, pattern_);
    }
    enqueue_using(stream_, std::array{dst_.owner}, [&] {
      if (ring_) {
        ring_.begin_use(stream_);
      }
      on_device(on_other_gpu_ ? state_.contexts.primary(dst_.device) : *stream_.context, stream_,
                ring_, [&](const resolved_stream& stream) {
                  fill_pattern(dst_.data, dst_.bytes, pattern_, stream);
                });
    });
  }

 private:
  const operand& dst_;
  std::span<const std::byte> pattern_;
  const resolved_stream& stream_;
  process_state& state_;
  bool on_other_gpu_ = false;
  staging_pool::lease ring_;
};

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY void fill_bytes(const memory_ref& given,
                                                        std::span<const std::byte> pattern,
                                                        const stream_handle& stream) {
  if (given.bytes == 0) {
    return;
  }
  with_stream(request{&stream, {}}, {"fill", given.bytes, "bytes"}, [&](const call_context& call) {
    const operand dst = describe(given, "destination", call.stream, call.state);
    fill_operation operation{dst, pattern, call};
    run(operation);
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail
