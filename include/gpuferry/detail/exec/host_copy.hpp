#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <utility>

#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/host/recycling_allocator.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Which sides of a layout the CPU visits; the other, if any, is staging.
enum class host_sides { dst, src, both };

/// A worker's unit of work: a share of a chunk, or less if the host's runs are so short that their
/// number sets the time. The runs of a box cost less the more of them share a cache line.
[[nodiscard]] inline std::size_t slice_for(const chunk_plan& chunking, const copy_layout& layout,
                                           std::size_t bytes, host_sides visited) noexcept {
  const layout_stats& stats = layout.stats();
  const std::size_t share = std::clamp(chunking.chunk / tuning::slices_per_chunk,
                                       tuning::smallest_slice, tuning::largest_slice);
  const std::size_t run = visited == host_sides::both
                              ? bytes / stats.pieces
                              : stats.run_of(visited == host_sides::dst, bytes);
  const address_range& span = visited == host_sides::src ? layout.src_range() : layout.dst_range();
  const std::size_t bytes_like_a_run =
      stats.rows ? std::clamp((span.end - span.begin) / (bytes / run),
                              tuning::bytes_like_a_near_row, tuning::bytes_like_a_far_row)
                 : tuning::bytes_like_a_far_row;
  return std::min(share, std::min(share, run) * (tuning::smallest_slice / bytes_like_a_run));
}

/// A copy by the CPU that may run at once. It borrows the layout until it has finished.
class window_job final : public host_job {
 public:
  /// `bytes` are those of the whole layout.
  window_job(const copy_layout& layout, const layout_window& part, std::size_t bytes) noexcept
      : host_job{chunk_plan::whole(part.bytes),
                 slice_for(chunk_plan::whole(part.bytes), layout, bytes, visited_in(part))},
        layout_{&layout},
        part_{part} {}

 private:
  [[nodiscard]] static host_sides visited_in(const layout_window& part) noexcept {
    if (part.dst != nullptr) {
      return host_sides::src;
    }
    return part.src != nullptr ? host_sides::dst : host_sides::both;
  }

  void process(std::size_t offset, std::size_t /*slot_offset*/,
               std::size_t bytes) noexcept override {
    layout_->copy_on_host(part_.subwindow(offset, bytes), true);
  }

  const copy_layout* layout_;
  layout_window part_;
};

/// A layout of `bytes` whose windows the CPU copies, with the workers' help if they are large.
struct host_side {
  std::shared_ptr<const copy_layout> layout;
  std::size_t bytes;
  priority level;
  worker_pool* workers;

  /// It calls nothing in CUDA.
  [[gnu::noinline]] void copy_now(const layout_window& part) const noexcept {
    std::shared_ptr<window_job> job;
    try {
      if (part.bytes >= tuning::staged_download_from) {
        job = make_recycled<window_job>(*layout, part, bytes);
        job->priority = level;
        return workers->run_now(job);
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no worker has the job.
    }
    layout->copy_on_host(part, part.dst != nullptr && part.bytes >= tuning::uncached_from);
  }

  /// The same in stream order, as a host function, which a graph can hold.
  [[gnu::cold, gnu::noinline]] void enqueue_function(const layout_window& part,
                                                     const resolved_stream& stream) const {
    struct step {
      host_side side;
      layout_window part;
      bool runs_once;
    };
    const auto run = [](void* given) {
      const step* const own = static_cast<step*>(given);
      own->side.copy_now(own->part);
      if (own->runs_once) {
        delete own;
      }
    };
    const context_guard guard{*stream.context};
    auto owned = std::make_unique<step>(step{*this, part, !stream.capturing});
    step* const queued = owned.get();
    if (stream.capturing) {
      give_to_graph(std::exchange(owned, nullptr), capture_of(stream.handle).graph);
    }
    driver().launch_host_function(stream.handle, run, queued);
    static_cast<void>(owned.release());
  }
};

/// Reads the source into staging now, and enqueues the upload from there. When no more can be
/// borrowed it waits for the stream, and then has at least `reserve`, which is the stream's own.
[[gnu::noinline]] inline void upload_snapshot(const host_side& source, const chunk_run& reserve,
                                              launch_context& launch) {
  for (std::size_t done = 0; done < source.bytes;) {
    const std::size_t wanted = std::min(source.bytes - done, tuning::staged_piece);
    host_written piece{*launch.options.staging, wanted, *launch.stream.context, fill_kind::data};
    if (!piece) {
      launch.stream.wait_for_turn();
      piece = {*launch.options.staging, wanted, *launch.stream.context, fill_kind::data};
    }
    std::byte* const staging = piece ? piece.data() : reserve.data();
    const std::size_t bytes = std::min(wanted, piece ? piece.bytes() : reserve.bytes());
    source.copy_now({done, bytes, staging, nullptr});
    if (piece) {
      piece.begin_use(launch.stream);
    }
    source.layout->enqueue({done, bytes, nullptr, staging}, launch);
    done += bytes;
  }
}

/// Captures a copy between the host and a GPU whose host side host functions pack into staging, or
/// unpack from it.
[[gnu::cold, gnu::noinline]] inline void capture_staged(const host_side& host, std::size_t chunk,
                                                        const chunk_run& staging,
                                                        launch_context& launch) {
  const chunk_plan chunking{host.bytes, chunk};
  for (std::size_t index = 0; index < chunking.count(); ++index) {
    const layout_window in{chunking.offset_of(index), chunking.size_of(index), staging.data()};
    const layout_window out{in.offset, in.bytes, nullptr, staging.data()};
    if (launch.src_gpu == nullptr) {
      host.enqueue_function(in, launch.stream);
      host.layout->enqueue(out, launch);
    } else {
      host.layout->enqueue(in, launch);
      host.enqueue_function(out, launch.stream);
    }
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail
