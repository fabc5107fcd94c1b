#pragma once

/// \file
/// Includes the whole C++ API except `dlpack.hpp`, `ipc.hpp` and `mpi.hpp`.
///
/// Everything in `gpuferry::detail` is private, and headers in subfolders are not to be included
/// directly. The following holds for every call.
///
/// **Threads.** Every function may be called from any thread.
///
/// **CUDA's state.** Calls do not change the current device, what `cudaGetLastError` returns, or
/// other code's memory pools and host registrations. They create no context on a GPU that the
/// program has not used, and never invalidate a graph capture on another thread. Peer access that
/// works stays enabled for the pairs of GPUs that you have copied between.
///
/// **Host callbacks.** CUDA allows no work in a host callback, such as one from
/// `cudaLaunchHostFunc`. Calls that queue work or allocate throw there. Destructors may run there,
/// and a thread of the library finishes their work afterwards. See `host_registration` and
/// `memory_resource` for the two exceptions.
///
/// **Resetting a device.** CUDA lets no thread use a context while `cuCtxDestroy` or
/// `cudaDeviceReset` runs, and the library queries events in the contexts that you have copied in.
/// So no other thread may be inside the library then. Call `trim()` first, because the library's
/// own thread also makes such queries while it holds idle memory; otherwise that thread waits for a
/// reset that it finds under way. The library notices a reset by itself. Buffers and streams from
/// before it throw when used, and are safe to destroy.
///
/// Where pinned memory comes from `cudaHostAlloc` (under confidential computing and WSL), a reset
/// unmaps it. There, first call gpuferry's `synchronize` on each stream with an asynchronous
/// pageable copy, even after a GPU fault, and do not read a pinned buffer afterwards.
///
/// **Exit.** At exit the library finishes pending asynchronous pageable copies. The locals of
/// `main` are gone by then, so synchronize before leaving `main` if a copy uses one. The library
/// waits for copies into a shared mapping for as long as the GPU is healthy, and for the others
/// until nothing has moved for 10 s. If it gives up on one, it prints why.
///
/// **Fork.** In a child of `fork()`, every call throws and destructors do nothing. Pinned memory
/// does not slow a fork. The child shares the live pinned buffers with its parent, as it does
/// memory from `cudaMallocHost`.

#include <gpuferry/version.hpp>

#include <gpuferry/batch.hpp>
#include <gpuferry/blocks.hpp>
#include <gpuferry/calibrate.hpp>
#include <gpuferry/collectives.hpp>
#include <gpuferry/compressed_host_buffer.hpp>
#include <gpuferry/compressed_span.hpp>
#include <gpuferry/copy.hpp>
#include <gpuferry/counters.hpp>
#include <gpuferry/device.hpp>
#include <gpuferry/device_buffer.hpp>
#include <gpuferry/element.hpp>
#include <gpuferry/error.hpp>
#include <gpuferry/event.hpp>
#include <gpuferry/exchange.hpp>
#include <gpuferry/fill.hpp>
#include <gpuferry/host_registration.hpp>
#include <gpuferry/link_kind.hpp>
#include <gpuferry/memory_resource.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/pinned_allocator.hpp>
#include <gpuferry/pinned_host_buffer.hpp>
#include <gpuferry/pitched_span.hpp>
#include <gpuferry/prepared_batch.hpp>
#include <gpuferry/resources.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/settings.hpp>
#include <gpuferry/span.hpp>
#include <gpuferry/stream.hpp>
#include <gpuferry/strided.hpp>
#include <gpuferry/topology.hpp>
#include <gpuferry/topology_text.hpp>
#include <gpuferry/untyped_view.hpp>
