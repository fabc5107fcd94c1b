#pragma once

#include "support/gate.hpp"

namespace gpuferry_test {

/// Destroys a pool buffer under the caller's own work on its raw stream, and has it reclaimed.
inline void check_trim_waits_for_untracked_work(cudaStream_t own) {
  const scoped_device current{0};
  gf::device_buffer<byte> buffer(100, own);
  must(cudaStreamSynchronize(own));
  gate stalled{own};
  must(cudaMemsetAsync(buffer.data(), 0, buffer.size(), own));
  buffer = {};
  stalled.open_soon();
  gf::trim();
  CHECK(cudaStreamQuery(own) == cudaSuccess);
  CHECK(gf::held_memory().awaiting_release == 0);
}

}  // namespace gpuferry_test
