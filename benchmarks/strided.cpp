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

/// 262,144 rows of 4 B, at a pitch of 2,048 on the GPU and packed on the host. On one GPU, either
/// side or both have that pitch. A benchmark's size is that of all the rows.
void add_column(registry& all) {
  constexpr std::size_t width = 4;
  constexpr std::size_t pitch = 2048;
  struct column {
    const char* name;
    trip way;
    std::size_t dst_pitch;
    std::size_t src_pitch;
  };
  for (const column& each :
       {column{"up", trip::up, pitch, width}, column{"down", trip::down, width, pitch},
        column{"scatter", trip::local, pitch, width}, column{"gather", trip::local, width, pitch},
        column{"local", trip::local, pitch, pitch}}) {
    const trip way = each.way;
    const slots rows =
        slots{width, 262'144, each.dst_pitch, each.src_pitch}.limited_to(all.max_size());
    all.add_comparison(std::string{"strided/column/"} + each.name, {rows.count * width},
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
