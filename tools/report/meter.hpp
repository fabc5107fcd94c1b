#pragma once

#include <gpuferry/gpuferry.hpp>

#include <cstddef>
#include <span>
#include <vector>

#include "findings.hpp"

namespace machine_report {

/// Times and verifies copies between any two ends. Each end sends random data of its own, and each
/// destination is cleared first, so neither a lost nor a misdirected copy can pass.
class meter {
 public:
  explicit meter(std::size_t copy_bytes);

  /// Fills in the routes and figures of a leg and its reverse.
  void measure(leg& there, leg& back);

 private:
  struct station {
    gpuferry::stream sending;    ///< Carries what leaves this GPU.
    gpuferry::stream uploading;  ///< Carries what comes from the host.
    gpuferry::device_buffer<unsigned char> source;
    gpuferry::device_buffer<unsigned char> sink;
  };

  struct trial {
    std::size_t bytes;
    int copies;  ///< Between the two events of one sample.
    std::size_t samples;
  };

  /// The median seconds for one copy on each of `ways` at once. Marks any that arrives wrong.
  double seconds_for(std::span<leg* const> ways, const trial& plan);
  void find_route(leg& way);
  void clear(const leg& way, std::size_t bytes);
  void send(const leg& way, std::size_t bytes);
  bool arrived(const leg& way, std::size_t bytes);

  template <class Action>
  auto with_operands(const leg& way, std::size_t bytes, Action action);
  gpuferry::host_span<unsigned char> data_of(int end, std::size_t bytes);
  gpuferry::stream& stream_of(const leg& way);
  station& at(int id) { return stations_[static_cast<std::size_t>(id)]; }

  std::size_t copy_bytes_;
  gpuferry::pinned_host_buffer<unsigned char> random_;
  gpuferry::pinned_host_buffer<unsigned char> host_sink_;
  gpuferry::pinned_host_buffer<unsigned char> read_back_;
  std::vector<station> stations_;
};

}  // namespace machine_report
