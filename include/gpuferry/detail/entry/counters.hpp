#pragma once

#include <gpuferry/counters.hpp>
#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/process.hpp>

namespace gpuferry {

GPUFERRY_DETAIL_ENTRY byte_counts bytes_copied() {
  const detail::byte_counters& counters = detail::process().counters;
  return {.local = counters.total(path::local),
          .peer = counters.total(path::peer),
          .uva = counters.total(path::uva),
          .host_staged = counters.total(path::host_staged),
          .relay = counters.total(path::relay),
          .multipath = counters.total(path::multipath),
          .captured = counters.total(detail::byte_counters::captured)};
}

}  // namespace gpuferry
