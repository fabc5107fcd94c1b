// The tutorial's program with gpuferry: each step makes two calls.
#include <gpuferry/gpuferry.hpp>

#include <numeric>
#include <vector>

#include "job.hpp"

namespace gf = gpuferry;

void process(const job& input) {
  const gf::device gpu{0};
  const gf::stream stream{gpu};
  gf::device_buffer<word> frame(frame_size, gpu);
  gf::device_buffer<word> rows(rows_per_step * row_size, gpu);
  std::vector<std::size_t> in_order(rows_per_step);
  std::iota(in_order.begin(), in_order.end(), 0);

  for (const step& each : input.steps) {
    gf::copy(frame, each.frame, stream);
    gf::copy_blocks(rows, input.table, in_order, each.ids, row_size, stream);
    run_model(frame.data(), rows.data(), stream.get());
  }
  stream.synchronize();
}
