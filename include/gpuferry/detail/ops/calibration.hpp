#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <gpuferry/detail/api/basic_buffer.hpp>
#include <gpuferry/detail/process.hpp>

namespace GPUFERRY_NAMESPACE::detail {

/// Times every path between each two of some GPUs, and stores the results for the planner.
class calibrator {
 public:
  calibrator(std::span<const int> devices, std::size_t largest_copy,
             const progress_callback& progress)
      : largest_copy_{largest_copy}, progress_{&progress} {
    for (const int id : devices) {
      participant& added = gpus_.emplace_back();
      added.device = id;
      added.stream = open_stream(id, stream_priority::normal);
      added.memory = storage{allocate_on_device(largest_copy, id)};
    }
  }

  /// The direct links come first, because their rates decide which relay is tried.
  void run() {
    peer_table& peers = process().peers;
    const auto earlier = peers.calibration();
    auto table = earlier ? *earlier : pair_matrix<measurements>{count_gpus()};
    for (const bool direct_links : {true, false}) {
      for (const participant& from : gpus_) {
        for (const participant& to : gpus_) {
          if (&from != &to) {
            measure(from, to, direct_links, table(from.device, to.device).samples);
          }
        }
      }
      peers.set_calibration(table);
    }
  }

 private:
  using samples = std::vector<measurements::sample>;

  struct participant {
    int device = 0;
    stream_owner stream;
    storage memory;

    [[nodiscard]] memory_ref first(std::size_t bytes) const {
      return {memory.data(), bytes, memory.alloc(), true};
    }
  };

  void measure(const participant& from, const participant& to, bool direct_links, samples& found) {
    if (direct_links) {
      found.clear();
      time(path::peer, from, to, found);
    } else {
      time(path::host_staged, from, to, found);
      if (!query_link(from.device, to.device).enabled) {
        time(path::uva, from, to, found);
      }
      time(path::relay, from, to, found);
    }
    progress_->call(progress_->self, ++done_, 2 * gpus_.size() * (gpus_.size() - 1));
  }

  /// Adds the best of a few runs at each size, unless the path cannot be taken.
  void time(path forced, const participant& from, const participant& to, samples& found) const try {
    constexpr std::size_t smallest = 16 * kib;
    constexpr std::size_t step = 8;
    constexpr int runs = 3;
    const stream_handle& stream = from.stream.stream;
    for (std::size_t bytes = largest_copy_;; bytes /= step) {
      double best = 0;
      for (int attempt = 0; attempt < runs; ++attempt) {
        const event_owner start = record_event(stream);
        copy_flat({to.first(bytes), from.first(bytes)}, {&stream, {forced}});
        const double seconds = milliseconds_between(start, record_event(stream)) / 1e3;
        best = attempt == 0 ? seconds : std::min(best, seconds);
      }
      found.push_back({forced, bytes, std::max(best, 1e-9)});
      if (bytes / step < smallest) {
        return;
      }
    }
  } catch (const invalid_argument&) {  // NOLINT(bugprone-empty-catch)
    // This pair does not have that path.
  }

  std::size_t largest_copy_;
  const progress_callback* progress_;
  std::vector<participant> gpus_;
  std::size_t done_ = 0;
};

GPUFERRY_DETAIL_ENTRY void calibrate_pairs(std::span<const int> devices, std::size_t largest_copy,
                                           const progress_callback& progress) {
  if (largest_copy == 0) {
    throw_invalid_argument("gpuferry: calibrate needs a largest_copy of at least 1 byte");
  }
  calibrator{devices, largest_copy, progress}.run();
}

}  // namespace GPUFERRY_NAMESPACE::detail
