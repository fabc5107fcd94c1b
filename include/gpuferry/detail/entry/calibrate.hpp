#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

#include <gpuferry/calibrate.hpp>
#include <gpuferry/copy.hpp>
#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/device_buffer.hpp>
#include <gpuferry/topology.hpp>

namespace gpuferry {

namespace detail {

class calibrator {
 public:
  explicit calibrator(const calibration_options& options) : options_{&options} {
    for (int id = 0; id < device_count(); ++id) {
      const auto& chosen = options.devices;
      if (const device gpu = existing_device(id);
          chosen.empty() || std::find(chosen.begin(), chosen.end(), gpu) != chosen.end()) {
        gpus_.push_back({stream{gpu}, device_buffer<std::byte>(options.largest_copy, gpu)});
      }
    }
  }

  /// The direct links come first, because their rates decide which relay is tried.
  void run() {
    peer_table& peers = process().peers;
    const auto earlier = peers.calibration();
    auto table = earlier ? *earlier : pair_matrix<measurements>{device_count()};
    for (const bool direct_links : {true, false}) {
      for (participant& from : gpus_) {
        for (participant& to : gpus_) {
          if (&from != &to) {
            measure(from, to, direct_links,
                    table(from.timed_stream.device().id(), to.timed_stream.device().id()).samples);
          }
        }
      }
      peers.set_calibration(table);
    }
  }

 private:
  using samples = std::vector<measurements::sample>;

  struct participant {
    stream timed_stream;
    device_buffer<std::byte> memory;
  };

  void measure(participant& from, participant& to, bool direct_links, samples& found) {
    if (direct_links) {
      found.clear();
      time(way::peer, path::peer, from, to, found);
    } else {
      time(way::host_staged, path::host_staged, from, to, found);
      if (!topology::get().link(from.timed_stream.device(), to.timed_stream.device()).enabled) {
        time(way::driver, path::uva, from, to, found);
      }
      time(way::relay, path::relay, from, to, found);
    }
    if (options_->progress) {
      options_->progress(++done_, 2 * gpus_.size() * (gpus_.size() - 1));
    }
  }

  /// Adds the best of a few runs at each size, unless the path cannot be taken.
  void time(way measured, path forced, participant& from, participant& to, samples& found) try {
    constexpr std::size_t smallest = 16 * kib;
    constexpr std::size_t step = 8;
    constexpr int runs = 3;
    for (std::size_t bytes = options_->largest_copy;; bytes /= step) {
      double best = 0;
      for (int run = 0; run < runs; ++run) {
        const event start = from.timed_stream.record();
        gpuferry::copy(to.memory.first(bytes), from.memory.first(bytes), from.timed_stream,
                       {forced});
        const double seconds =
            std::chrono::duration<double>{elapsed(start, from.timed_stream.record())}.count();
        best = run == 0 ? seconds : std::min(best, seconds);
      }
      found.push_back({measured, bytes, std::max(best, 1e-9)});
      if (bytes / step < smallest) {
        return;
      }
    }
  } catch (const invalid_argument&) {  // NOLINT(bugprone-empty-catch)
    // This pair does not have that path.
  }

  const calibration_options* options_;
  std::vector<participant> gpus_;
  std::size_t done_ = 0;
};

}  // namespace detail

GPUFERRY_DETAIL_ENTRY void calibrate(const calibration_options& options) {
  if (options.largest_copy == 0) {
    detail::throw_invalid_argument("gpuferry: calibrate needs a largest_copy of at least 1 byte");
  }
  detail::calibrator{options}.run();
}

}  // namespace gpuferry
