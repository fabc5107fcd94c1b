// The library, compiled once. Build this file with your program, and define GPUFERRY_COMPILED for
// the files that include gpuferry; the CMake target gpuferry::compiled does both.
#ifndef GPUFERRY_COMPILED
#define GPUFERRY_COMPILED
#endif

#include <gpuferry/detail/entry/batch.hpp>
#include <gpuferry/detail/entry/calibrate.hpp>
#include <gpuferry/detail/entry/collectives.hpp>
#include <gpuferry/detail/entry/copy.hpp>
#include <gpuferry/detail/entry/counters.hpp>
#include <gpuferry/detail/entry/device.hpp>
#include <gpuferry/detail/entry/device_buffer.hpp>
#include <gpuferry/detail/entry/event.hpp>
#include <gpuferry/detail/entry/fill.hpp>
#include <gpuferry/detail/entry/host_registration.hpp>
#include <gpuferry/detail/entry/pinned_allocator.hpp>
#include <gpuferry/detail/entry/pinned_host_buffer.hpp>
#include <gpuferry/detail/entry/prepared_batch.hpp>
#include <gpuferry/detail/entry/resources.hpp>
#include <gpuferry/detail/entry/storage.hpp>
#include <gpuferry/detail/entry/stream.hpp>
#include <gpuferry/detail/entry/strided.hpp>
#include <gpuferry/detail/entry/topology.hpp>
#include <gpuferry/detail/entry/topology_text.hpp>
