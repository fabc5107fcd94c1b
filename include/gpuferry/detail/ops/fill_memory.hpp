#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <gpuferry/detail/api/entry_points.hpp>
#include <gpuferry/detail/exec/box_layout.hpp>
#include <gpuferry/detail/exec/worker_pipeline.hpp>
#include <gpuferry/detail/ops/flow.hpp>
#include <gpuferry/detail/ops/kernel_use.hpp>
#include <gpuferry/detail/plan/box_overlap.hpp>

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

/// Copies a box's first row to all its others: with one kernel, or else by doubling along each
/// axis.
[[gnu::noinline]] inline void repeat_first_row(const box& shape, launch_context& launch) {
  const context_guard guard{*launch.stream.context};
  if (launch.options.kernels != nullptr) {
    box repeated = shape;
    for (box::axis& each : std::span{repeated.storage}.first(repeated.rank)) {
      each.src_stride = 0;
    }
    box_launcher launcher{launch};
    launcher.add(repeated, {shape.row_bytes, shape.bytes() - shape.row_bytes});
    return launcher.flush();
  }
  for (std::size_t depth = 0; depth < shape.rank; ++depth) {
    const box::axis& along = shape.storage[depth];
    for (std::size_t done = 1; done < along.extent; done *= 2) {
      box step = shape;
      step.rank = depth + 1;
      step.storage[depth].extent = std::min(done, along.extent - done);
      step.dst += times(done, along.dst_stride);
      copy_box_by_driver(step, {0, step.bytes()}, launch);
    }
  }
}

/// The operation that repeats a pattern over the rows of a box, both of whose sides are the
/// described operand.
class fill_operation {
 public:
  fill_operation(const operand& dst, const box& shape, std::span<const std::byte> pattern,
                 const call_context& call)
      : dst_{dst},
        shape_{shape},
        pattern_{pattern},
        stream_{*call.stream},
        state_{call.state},
        work_{call.work} {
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
    uses_kernel_ = shape_.rank != 0 && !dst_.on_host() && state_.kernel_use != kernels::never &&
                   find_kernel_obstacle(dst_, dst_, {&gpu(), &gpu(), false}, state_) == nullptr;
    return true;
  }

  void enqueue() {
    if (dst_.on_host()) {
      wait_for_turn(stream_, state_.workers);
      fill_on_host(shape_.dst, shape_.row_bytes, pattern_);
      for (std::size_t row = 1, rows = shape_.rows(); row < rows; ++row) {
        std::memcpy(shape_.dst + shape_.offset_of_row(row).dst_stride, shape_.dst,
                    shape_.row_bytes);
      }
      return;
    }
    enqueue_using(stream_, std::array{dst_.owner}, [&] {
      if (on_other_gpu_) {
        work_.use([&] {
          on_device(gpu(), stream_, work_, [&](const resolved_stream& other) { fill_on(other); });
        });
      } else {
        fill_on(stream_);
      }
    });
  }

 private:
  void fill_on(const resolved_stream& stream) const {
    fill_pattern(shape_.dst, shape_.row_bytes, pattern_, stream);
    if (shape_.rank != 0) {
      launch_context launch{{.kernels = uses_kernel_ ? &state_.kernels : nullptr,
                             .limits = {.max_sms = state_.max_sms}},
                            stream,
                            stream.context,
                            stream.context};
      repeat_first_row(shape_, launch);
    }
  }

  [[nodiscard]] const cuda_context& gpu() const {
    return on_other_gpu_ ? state_.contexts.primary(dst_.device) : *stream_.context;
  }

  const operand& dst_;
  const box& shape_;
  std::span<const std::byte> pattern_;
  const resolved_stream& stream_;
  process_state& state_;
  workspace& work_;
  bool on_other_gpu_ = false;
  bool uses_kernel_ = false;
};

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY void fill_bytes(const memory_ref& given,
                                                        std::span<const std::byte> pattern,
                                                        const stream_handle& stream) {
  if (given.bytes == 0) {
    return;
  }
  with_stream(request{&stream, {}}, {"fill", given.bytes, "bytes"}, [&](const call_context& call) {
    const operand dst = describe(given, "destination", call.stream, call.state);
    const box one_row{dst.data, dst.data, dst.bytes};
    fill_operation operation{dst, one_row, pattern, call};
    run(operation);
  });
}

[[gnu::noinline]] GPUFERRY_DETAIL_ENTRY void fill_strided(const strided_ref& given,
                                                          std::span<const std::byte> pattern,
                                                          const stream_handle& stream) {
  const strided_copy view = strided_copy::of({given, given, pattern.size()});
  if (view.bytes == 0) {
    return;
  }
  with_stream(request{&stream, {}}, {"fill", view.bytes, "bytes"}, [&](const call_context& call) {
    const operand dst =
        describe_scattered(view.footprints.dst, "destination", call.stream, call.state);
    require_distinct_rows(view.shape);
    fill_operation operation{dst, view.shape, pattern, call};
    run(operation);
  });
}

}  // namespace GPUFERRY_NAMESPACE::detail
