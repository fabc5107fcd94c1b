#pragma once

#include <gpuferry/collectives.hpp>
#include <gpuferry/detail/collective_layouts.hpp>
#include <gpuferry/detail/entry/linkage.hpp>

namespace gpuferry::detail {

GPUFERRY_DETAIL_ENTRY void run_broadcast(const collective_call& call) {
  run_collective("broadcast", lay_out_broadcast, call);
}

GPUFERRY_DETAIL_ENTRY void run_scatter(const collective_call& call) {
  run_collective("scatter", lay_out_scatter, call);
}

GPUFERRY_DETAIL_ENTRY void run_gather(const collective_call& call) {
  run_collective("gather", lay_out_gather, call);
}

GPUFERRY_DETAIL_ENTRY void run_all_gather(const collective_call& call) {
  run_collective("all_gather", lay_out_all_gather, call);
}

GPUFERRY_DETAIL_ENTRY void run_all_to_all(const collective_call& call) {
  run_collective("all_to_all", lay_out_all_to_all, call);
}

}  // namespace gpuferry::detail
