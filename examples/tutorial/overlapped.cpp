// The tutorial's last program: one step's copies run beside the kernel of the step before.
#include <gpuferry/gpuferry.hpp>

#include <array>
#include <numeric>
#include <vector>

#include "job.hpp"

namespace gf = gpuferry;

namespace {

struct slot {
  gf::stream stream{gf::device{0}};
  gf::device_buffer<word> frame{frame_size, stream.device()};
  gf::device_buffer<word> rows{rows_per_step * row_size, stream.device()};
};

}  // namespace

void process(const job& input) {
  std::array<slot, 2> slots;
  std::vector<std::size_t> in_order(rows_per_step);
  std::iota(in_order.begin(), in_order.end(), 0);

  std::size_t turn = 0;
  for (const step& each : input.steps) {
    auto& [stream, frame, rows] = slots[turn++ % 2];
    gf::copy(frame, each.frame, stream);
    gf::copy_blocks(rows, input.table, in_order, each.ids, row_size, stream);
    run_model(frame.data(), rows.data(), stream.get());
  }
  for (const slot& each : slots) each.stream.synchronize();
}
