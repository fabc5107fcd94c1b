#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <utility>

#include <gpuferry/detail/exec/copy_layout.hpp>
#include <gpuferry/detail/host/recycling_allocator.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// A worker's unit of work: a share of a chunk, or less if the host's runs are so short that their
/// number sets the time.
[[nodiscard]] inline std::size_t slice_for(const chunk_plan& chunking,
                                           std::size_t host_run) noexcept {
  const std::size_t share = std::clamp(chunking.chunk / tuning::slices_per_chunk,
                                       tuning::smallest_slice, tuning::largest_slice);
  return std::min(share, std::min(share, host_run) * tuning::pieces_per_slice);
}

/// A copy by the CPU that may run at once. It borrows the layout until it has finished.
class window_job final : public host_job {
 public:
  window_job(const copy_layout& layout, const layout_window& part, std::size_t host_run) noexcept
      : host_job{chunk_plan::whole(part.bytes), slice_for(chunk_plan::whole(part.bytes), host_run)},
        layout_{&layout},
        part_{part} {}

 private:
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
        job = make_recycled<window_job>(*layout, part, bytes / layout->stats().pieces);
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
