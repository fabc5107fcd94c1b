#pragma once

#include <gpuferry/gpuferry.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "findings.hpp"

namespace machine_report {

/// Rows that go from one end's source to another's sink. An end is a GPU, or `host`.
struct moved_rows {
  int from = 0;
  int to = 0;
  std::size_t src_offset = 0;
  std::size_t dst_offset = 0;
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t pitch = 0;    ///< Of both sides, if there are several rows.
  bool transposes = false;  ///< The rows are a square of floats, and arrive as columns.
};

/// One call of the library, and what it should move.
struct checked_call {
  std::vector<moved_rows> moves;
  std::function<void()> run;
};

struct outcome {
  bool intact = false;
  double rate = 0;        ///< In bytes a second.
  double plain_rate = 0;  ///< Of one call to CUDA for each move, with no transposing.
};

/// A source of random data, a sink and a stream for each GPU, and pinned memory for the host's. All
/// checks go through plain CUDA.
class test_bed {
 public:
  using bytes = std::span<unsigned char>;

  test_bed(std::size_t size, bool from_pools);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bytes source(int end);
  [[nodiscard]] bytes sink(int end);
  [[nodiscard]] const std::vector<gpuferry::stream>& streams() const { return streams_; }
  [[nodiscard]] const gpuferry::stream& stream_for(int from, int to) const;

  /// Checks all of each sink that the call writes to, so a stray write fails too. Then times it.
  [[nodiscard]] outcome try_call(const checked_call& call);

 private:
  [[nodiscard]] bytes data_of(int end);
  [[nodiscard]] bool holds_result(int end, const std::vector<moved_rows>& moves);
  [[nodiscard]] double median_seconds(const std::function<void()>& run) const;
  void copy_plainly(const moved_rows& move);
  void synchronize() const;

  std::size_t size_;
  std::vector<gpuferry::stream> streams_;
  std::vector<gpuferry::device_buffer<unsigned char>> sources_, sinks_;
  gpuferry::pinned_host_buffer<unsigned char> random_, host_sink_, read_back_;
  std::vector<unsigned char> expected_;
};

}  // namespace machine_report
