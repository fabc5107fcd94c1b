#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <gpuferry/detail/exec/coded_layout.hpp>
#include <gpuferry/detail/exec/pipeline.hpp>

// The stages with which the chunk pipeline moves compressed values. The slots hold the fixed parts.
namespace GPUFERRY_NAMESPACE::detail {

/// How the kernels at one end of a pipeline run.
struct codec_limits {
  launch_limits each;
  /// The next kernel is then waiting when one ends, and takes over its SMs. On one stream it would
  /// lose them to the program's kernels, and wait for one of those to end.
  bool on_two_streams = false;

  [[nodiscard]] unsigned most_sms(const cuda_context& gpu) const noexcept {
    return std::min(each.max_sms == 0 ? gpu.sm_count : each.max_sms * (on_two_streams ? 2 : 1),
                    gpu.sm_count);
  }
};

/// One GPU's end of a pipeline: a kernel, and the copy engine if the tiles cross the host's link.
struct coded_end {
  const coded_layout* layout;
  const cuda_context* gpu;
  codec_limits limits;
  std::byte* scratch = nullptr;  ///< Slots between the two.
};

/// Slots between two GPUs. The most that their tiles can spill lies behind them all.
struct coded_slots {
  std::byte* fixed;
  std::byte* spill;
};

class coded_stage final : public pipeline_stage {
 public:
  enum class step { encode, decode, download, upload };

  /// Without `shared`, the pipeline's slots are the end's scratch, and the host's side is the
  /// layout's own.
  coded_stage(step what, const coded_end& end, const chunk_plan& chunking, stream_fork& fork,
              const coded_slots* shared = nullptr)
      : step_{what},
        end_{&end},
        chunking_{chunking},
        shared_{shared},
        events_{&fork.add(*end.gpu)} {
    latest_ = next_ = fork.resolve(*events_);
    if (runs_kernel() && end.limits.on_two_streams && chunking.count() > 2) {
      latest_ = fork.resolve(fork.add(*end.gpu));
    }
  }

  void keep_step_with(const coded_stage& other) noexcept { other_ = &other; }

  void wait_for(std::size_t chunk) override {
    next_.wait(other_->events_->slot_done[chunking_.slot_of(chunk)]);
  }

  void signal(std::size_t chunk) override {
    latest_.record(events_->slot_done[chunking_.slot_of(chunk)]);
  }

  /// Puts this stage's next chunk behind the latest of the other.
  void follow(const coded_stage& earlier) const {
    earlier.latest_.record(earlier.events_->finished);
    next_.wait(earlier.events_->finished);
  }

  void copy(const layout_window& part) override {
    std::swap(latest_, next_);
    std::byte* const slot = part.dst != nullptr ? part.dst : const_cast<std::byte*>(part.src);
    const std::size_t offset =
        shared_ != nullptr ? address_of(slot) - address_of(shared_->fixed) : 0;
    std::byte* const near =
        shared_ != nullptr && end_->scratch != nullptr ? end_->scratch + offset : slot;
    if (runs_kernel()) {
      return code(part, near, offset);
    }
    const context_guard guard{*end_->gpu};
    if (shared_ != nullptr) {
      cross_link(near, slot, part.bytes);
    } else {
      end_->layout->for_each_host_range(part,
                                        [&](std::byte* host, std::size_t at, std::size_t bytes) {
                                          cross_link(slot + at, host, bytes);
                                        });
    }
    if (end_->limits.each.priority == priority::background) {
      check(enqueue_barrier(latest_.handle, *end_->gpu), "cuStreamBatchMemOp");
    }
  }

 private:
  [[nodiscard]] bool runs_kernel() const noexcept {
    return step_ == step::encode || step_ == step::decode;
  }

  void code(const layout_window& part, std::byte* fixed, std::size_t slot_offset) const {
    const kernel::tile_format format = end_->layout->format();
    std::byte* const spill =
        shared_ != nullptr
            ? shared_->spill + slot_offset / format.fixed_bytes() * format.spill_pitch()
            : nullptr;
    end_->layout->code(step_ == step::encode ? kernel::coding::encode : kernel::coding::decode,
                       part, {fixed, spill}, latest_, end_->limits.each);
  }

  void cross_link(std::byte* on_gpu, std::byte* on_host, std::size_t bytes) const {
    step_ == step::download ? download(on_host, on_gpu, bytes, latest_)
                            : upload(on_gpu, on_host, bytes, latest_);
  }

  step step_;
  const coded_end* end_;
  chunk_plan chunking_;
  const coded_slots* shared_;
  const aux_stream* events_;
  const coded_stage* other_ = nullptr;
  resolved_stream latest_{nullptr, nullptr};  ///< The two take turns, and may be the same.
  resolved_stream next_{nullptr, nullptr};
};

/// Two stages on streams of their own as one, with each chunk passing through both.
class chained_stages final : public pipeline_stage {
 public:
  chained_stages(coded_stage& first, coded_stage& second) noexcept
      : first_{&first}, second_{&second} {}

  void wait_for(std::size_t chunk) override { first_->wait_for(chunk); }
  void signal(std::size_t chunk) override { second_->signal(chunk); }

  void copy(const layout_window& part) override {
    first_->copy(part);
    second_->follow(*first_);
    second_->copy(part);
  }

 private:
  coded_stage* first_;
  coded_stage* second_;
};

inline void enqueue_chunks(const chunk_pipeline& pipeline) {
  for (std::size_t index = 0; index < pipeline.chunking.count(); ++index) {
    pipeline.enqueue_chunk(index);
  }
}

/// Between a GPU and a compressed buffer.
[[gnu::noinline]] inline void enqueue_through_scratch(kernel::coding way, const coded_end& end,
                                                      const chunk_plan& chunking,
                                                      stream_state& state,
                                                      const resolved_stream& caller) {
  using step = coded_stage::step;
  const bool encodes = way == kernel::coding::encode;
  stream_fork fork{caller, state};
  coded_stage producer{encodes ? step::encode : step::upload, end, chunking, fork};
  coded_stage consumer{encodes ? step::download : step::decode, end, chunking, fork};
  producer.keep_step_with(consumer);
  consumer.keep_step_with(producer);
  enqueue_chunks({chunking, 0, end.scratch, &producer, &consumer});
  fork.join();
}

/// Between two GPUs. If their ends have scratch, the slots are on the host. Otherwise the kernels
/// reach them over the GPUs' links.
[[gnu::noinline]] inline void enqueue_between_gpus(const coded_end& from, const coded_end& to,
                                                   const coded_slots& slots,
                                                   const chunk_plan& chunking, stream_state& state,
                                                   const resolved_stream& caller) {
  using step = coded_stage::step;
  stream_fork fork{caller, state};
  coded_stage encoder{step::encode, from, chunking, fork, &slots};
  coded_stage decoder{step::decode, to, chunking, fork, &slots};
  encoder.keep_step_with(decoder);
  if (from.scratch == nullptr) {
    decoder.keep_step_with(encoder);
    enqueue_chunks({chunking, 0, slots.fixed, &encoder, &decoder});
  } else {
    coded_stage down{step::download, from, chunking, fork, &slots};
    coded_stage up{step::upload, to, chunking, fork, &slots};
    up.keep_step_with(down);
    chained_stages producer{encoder, down};
    chained_stages consumer{up, decoder};
    enqueue_chunks({chunking, 0, slots.fixed, &producer, &consumer});
  }
  fork.join();
}

}  // namespace GPUFERRY_NAMESPACE::detail
