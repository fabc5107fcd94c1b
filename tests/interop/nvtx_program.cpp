// Built with GPUFERRY_NVTX. Under nvtx_printer.cpp it must print nvtx_ranges.txt.
#include <array>
#include <gpuferry/gpuferry.hpp>

#include "sim/control.hpp"

namespace gf = gpuferry;

int main() {
  const std::array streams{gf::stream{gf::device{0}}, gf::stream{gf::device{1}}};
  std::array buffers{gf::device_buffer<int>(1024, gf::device{0}),
                     gf::device_buffer<int>(1024, gf::device{1})};
  auto& [a, b] = buffers;
  const gf::stream& stream = streams[0];
  gf::pinned_host_buffer<int> host(1024);

  gf::explain(a, host, stream);
  gf::copy(a, host, stream);
  gf::copy(b.first(10), a.first(10), stream);
  gf::copy(b, a, stream, {gf::path::host_staged});
  gf::copy_blocks(a, a, {0, 2}, {4, 6}, 3, stream);
  gf::copy(gf::pitched(a, {.width = 2, .height = 4, .pitch_bytes = 64}), host.first(8), stream);
  gf::broadcast(buffers, a, streams);

  gpuferry_sim::find()->fail({.call = "cuMemcpyPeerAsync"});
  try {
    gf::copy(b.first(1), a.first(1), stream);
  } catch (const gf::cuda_error&) {  // Its range is closed all the same.
    return 0;
  }
  return 1;
}
