#pragma once

#include <gpuferry/detail/process.hpp>

#include "support/all.hpp"

namespace gpuferry_test {

/// Faults a simulated GPU under an asynchronous pageable copy. `wait` must then throw, and not
/// before the workers have let go of that memory, since its caller would free it as it unwinds.
/// `mark` runs behind the copy and before the fault.
template <class Mark, class Wait>
void check_fault_is_reported(const gf::stream& stream, Mark mark, Wait wait) {
  const gf::device_buffer<byte> source(100 * kib, stream.device());
  bytes host(source.size());
  const auto in_workers_hands = [&] {
    return gf::detail::process().workers.will_write(
        gf::detail::address_range::of(host.data(), host.size()));
  };

  const gate stalled{stream};
  gf::copy(host, source, stream, async_form);
  mark();
  REQUIRE(in_workers_hands());
  sim()->raise_fault(stream.device().id());
  CHECK_ERROR(gf::cuda_error, wait());
  CHECK_FALSE(in_workers_hands());
}

}  // namespace gpuferry_test
