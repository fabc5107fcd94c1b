// The one header through which the public headers reach the implementation. With GPUFERRY_COMPILED
// it gives only declarations, and src/gpuferry.cpp includes it once more for the definitions; that
// is why it has no include guard.

#include <gpuferry/detail/api/entry_points.hpp>

#if !defined(GPUFERRY_COMPILED) || defined(GPUFERRY_DETAIL_DEFINITIONS)
#include <gpuferry/detail/ops/allocate.hpp>
#include <gpuferry/detail/ops/batch_copy.hpp>
#include <gpuferry/detail/ops/block_copy.hpp>
#include <gpuferry/detail/ops/calibration.hpp>
#include <gpuferry/detail/ops/collective.hpp>
#include <gpuferry/detail/ops/compressed_copy.hpp>
#include <gpuferry/detail/ops/compressed_transfer.hpp>
#include <gpuferry/detail/ops/fill_memory.hpp>
#include <gpuferry/detail/ops/flat_copy.hpp>
#include <gpuferry/detail/ops/pair_exchange.hpp>
#include <gpuferry/detail/ops/prepared_copy.hpp>
#include <gpuferry/detail/ops/process_calls.hpp>
#include <gpuferry/detail/ops/stream_calls.hpp>
#include <gpuferry/detail/ops/strided_copy.hpp>
#include <gpuferry/detail/ops/topology_calls.hpp>
#endif
