// 2D copies between pitched views, whose making is timed with the call.
#include <vector>

#include "suites.hpp"
#include "support/scattered.hpp"

namespace bench {
namespace {

template <class Memory>
auto rows_of(Memory memory, const slots& rows, std::size_t pitch) {
  return gf::pitched(memory, {.width = rows.width, .height = rows.count, .pitch_bytes = pitch});
}

explained pitched_copy(const scattered_copy& job, gf::copy_options how) {
  const slots rows = job.shape();
  return job.with_operands([&](auto dst, auto src) {
    const gf::route route = gf::explain(rows_of(dst, rows, rows.dst_pitch),
                                        rows_of(src, rows, rows.src_pitch), job.stream(), how);
    return explained{job.library([dst, src, rows, how, &stream = job.stream()] {
                       gf::copy(rows_of(dst, rows, rows.dst_pitch),
                                rows_of(src, rows, rows.src_pitch), stream, how);
                     }),
                     route.engine};
  });
}

/// 262,144 rows of 4 B, at a pitch of 2,048 on the GPU and packed on the host. A benchmark's size
/// is that of all the rows.
void add_column(registry& all) {
  constexpr std::size_t width = 4;
  constexpr std::size_t device_pitch = 2048;
  for (const trip way : {trip::up, trip::down, trip::local}) {
    const slots rows = slots{.width = width,
                             .count = 262'144,
                             .dst_pitch = way == trip::down ? width : device_pitch,
                             .src_pitch = way == trip::up ? width : device_pitch}
                           .limited_to(all.max_size());
    all.add_comparison("strided/column/" + to_string(way), {rows.count * width},
                       [=](workspace& work, std::size_t) {
                         const scattered_copy job{work, way, rows, order::rows};
                         return against(job, pitched_copy, {job.driver_2d()});
                       });
  }
}

}  // namespace

void add_strided(registry& all) {
  add_column(all);
  add_sweep(all, "strided/sweep", order::rows, pitched_copy);
}

}  // namespace bench
