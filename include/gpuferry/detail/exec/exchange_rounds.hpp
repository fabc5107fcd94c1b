#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <gpuferry/detail/exec/box_launcher.hpp>
#include <gpuferry/detail/exec/pipeline.hpp>
#include <gpuferry/detail/exec/stream_group.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// The executor of a small exchange, in which calls cost more than bytes. In each round, every GPU
/// makes one launch on the caller's own stream: it moves what has a direct route, packs a share of
/// the rest, and unpacks what was packed for it in the round before. The stripes are between GPUs,
/// and each has slots for all of its bytes.
class exchange_rounds {
 public:
  exchange_rounds(std::span<const stripe_pipeline> stripes, stream_group& streams,
                  const launch_options& options) noexcept
      : stripes_{stripes}, streams_{&streams}, options_{&options} {
    for (const resolved_stream& stream : streams.all()) {
      std::size_t to_host = 0;
      for (const stripe_pipeline& each : stripes) {
        has_second_hops_ = has_second_hops_ || each.slots != nullptr;
        to_host += each.from == stream.context && crosses_host(each) ? each.chunking.total : 0;
      }
      shares_ = std::clamp(to_host / tuning::exchange_round, shares_, tuning::max_exchange_rounds);
    }
  }

  /// The streams have joined the leader before, and do so again after, even if it throws.
  [[gnu::noinline]] void enqueue() {
    for (std::size_t round = 0; round < shares_ + (has_second_hops_ ? 1 : 0); ++round) {
      streams_->release();
      try {
        for (const resolved_stream& stream : streams_->all()) {
          enqueue_round(round, stream);
        }
      } catch (...) {
        streams_->join();
        throw;
      }
      streams_->join();
    }
  }

 private:
  [[nodiscard]] static bool crosses_host(const stripe_pipeline& stripe) noexcept {
    return stripe.slots != nullptr && stripe.via == nullptr;
  }

  /// Only a stripe through the host is shared out, so that the links up and down work at once.
  [[nodiscard]] layout_window share_of(const stripe_pipeline& stripe,
                                       std::size_t round) const noexcept {
    const std::size_t total = stripe.chunking.total;
    const std::size_t share =
        crosses_host(stripe) ? round_up(ceil_div(total, shares_), tuning::stripe_alignment) : total;
    const std::size_t start = std::min(round * share, total);
    return {start, std::min(share, total - start)};
  }

  void enqueue_round(std::size_t round, const resolved_stream& stream) const {
    launch_context launch{*options_, stream, stream.context, stream.context};
    box_launcher launcher{launch};
    const auto add = [&](const stripe_pipeline& stripe, const layout_window& part) {
      if (part.bytes != 0 && !stripe.layout->add_boxes(part, launcher)) {
        stripe.layout->enqueue(part, launch);
      }
    };
    for (const stripe_pipeline& each : stripes_) {
      if (each.from == stream.context) {
        layout_window part = share_of(each, round);
        part.dst = each.slots != nullptr ? each.slots + part.offset : nullptr;
        add(each, part);
      }
      if (each.to == stream.context && each.slots != nullptr && round != 0) {
        layout_window part = share_of(each, round - 1);
        part.src = each.slots + part.offset;
        add(each, part);
      }
    }
    launcher.flush();
  }

  std::span<const stripe_pipeline> stripes_;
  stream_group* streams_;
  const launch_options* options_;
  std::size_t shares_ = 1;
  bool has_second_hops_ = false;
};

}  // namespace GPUFERRY_NAMESPACE::detail
