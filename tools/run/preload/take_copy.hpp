#pragma once

// Gives a program's copy to the library, so that it returns and orders as the driver's would.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <span>
#include <vector>

#include "gains.hpp"
#include "kernel_loading.hpp"
#include "peer_access.hpp"

namespace gpuferry_run {

inline void copy_by_library(const copy_call& call, const gf::copy_options& options) {
  has_resources = true;
  std::byte* const dst = detail::as_pointer(call.dst.address);
  const std::byte* const src = detail::as_pointer(call.src.address);
  if (call.rows() == 1) {
    return gf::copy(std::span{dst, call.width}, std::span{src, call.width}, call.stream, options);
  }
  gf::copy(
      gf::untyped_view{
          dst, 1, {call.depth, call.height, call.width}, {call.dst.plane, call.dst.pitch, 1}},
      gf::const_untyped_view{
          src, 1, {call.depth, call.height, call.width}, {call.src.plane, call.src.pitch, 1}},
      call.stream, options);
}

/// Only an event shows what a blocking stream would wait for: a query of the legacy stream would
/// spoil the capture of any other.
[[nodiscard]] inline bool has_nothing_ahead(const detail::resolved_stream& stream) {
  const bool is_empty = stream.query() == CUDA_SUCCESS;
  if (!is_empty || !stream.follows_legacy_stream()) {
    return is_empty;
  }
  constexpr std::chrono::microseconds to_pass{50};
  const detail::owned_event reached = detail::make_event(*stream.context);
  stream.record(reached);
  for (detail::spinner waiting; !detail::has_passed(reached) && waiting.pause(to_pass);) {
  }
  return detail::has_passed(reached);
}

/// For a call that blocks: whether the driver is known to wait for the stream first. It may not for
/// a small asynchronous upload of pageable memory.
[[nodiscard]] inline bool driver_waits(const copy_call& call, bool reads_pageable) noexcept {
  constexpr std::size_t upload_that_waits_from = 16 * detail::mib;
  return call.is_synchronous || !reads_pageable || call.bytes() >= upload_that_waits_from;
}

[[nodiscard]] inline bool take_pageable(const copy_call& call, bool up,
                                        const detail::resolved_stream& stream) {
  if (stream.context->uses_host_page_tables || !detail::repays_setup(weight_of(call)) ||
      detail::process().workers.lack_cpus() ||
      (!driver_waits(call, up) && !has_nothing_ahead(stream))) {
    return false;
  }
  const bool has_kernels = kernel_loading::are_loaded(*stream.context);
  copy_by_library(call, {.path = gf::path::host_staged,
                         .pageable = gf::pageable::blocking,
                         .kernels = has_kernels ? gf::kernels::automatic : gf::kernels::never});
  // The driver leaves the stream empty after a download. Waiting for that could also wait for work
  // that another thread has queued since, so this only gives the stream's last step its moment.
  constexpr std::chrono::microseconds moment{200};
  for (detail::spinner waiting;
       !up && stream.query() == CUDA_ERROR_NOT_READY && waiting.pause(moment);) {
  }
  return true;
}

[[nodiscard]] inline bool take_rows(const copy_call& call, detail::copy_direction direction,
                                    const detail::resolved_stream& stream) {
  if (!kernel_loading::instance().ask_for(*stream.context,
                                          estimate::saved_on_rows(call, direction))) {
    return false;
  }
  copy_by_library(call, {.path = gf::path::uva});  // No worker may outlast the call.
  if (call.is_synchronous && direction != detail::copy_direction::on_gpu) {
    stream.synchronize();
  }
  return true;
}

inline void order(const detail::resolved_stream& earlier, const detail::resolved_stream& later) {
  const detail::owned_event reached = detail::make_event(*earlier.context);
  earlier.record(reached);
  later.wait(reached);
}

struct link_found {
  detail::link_status status;
  bool loses_data;  ///< The driver would use it, and it is not known to work.
};

/// Enables and verifies the link between two operands, if that has not been done.
[[nodiscard]] inline link_found prepare_link(CUdeviceptr dst, CUdeviceptr src) {
  detail::process_state& state = detail::process();
  const detail::operand to =
      detail::describe({detail::as_pointer(dst), 1}, "destination", nullptr, state);
  const detail::operand from =
      detail::describe({detail::as_pointer(src), 1}, "source", nullptr, state);
  const detail::link_status status = detail::link_between(to, from, gf::path::automatic, state);
  return {status, peer_access::is_doubtful(status) &&
                      (detail::is_mapped_in(state.contexts.primary(from.device), to.data) ||
                       detail::is_mapped_in(state.contexts.primary(to.device), from.data))};
}

/// Whether large copies are quicker through the host. The first one times the link.
[[nodiscard]] inline bool is_slow(int from, int to, std::size_t bytes) {
  detail::process_state& state = detail::process();
  return detail::link_is_slow(detail::rates_for(from, to, bytes, state),
                              state.peers.map()->host_sharers(from, to), 1024 * detail::mib);
}

/// On the legacy stream, and in the synchronous peer call, a copy between GPUs is a barrier on
/// both. The driver keeps those, and finds the link enabled. Over a link that is broken, or yet
/// to be checked, they follow and hold up each GPU's legacy stream.
[[nodiscard]] inline bool take_between_gpus(const copy_call& call, const place& dst,
                                            const place& src,
                                            const detail::resolved_stream& stream) {
  detail::context_table& contexts = detail::process().contexts;
  const std::array gpus{&contexts.primary(dst.device), &contexts.primary(src.device),
                        stream.context};
  if (call.dst_context != nullptr &&
      (call.dst_context != gpus[0]->handle || call.src_context != gpus[1]->handle)) {
    return false;
  }
  if (peer_access::instance().leaves_alone(*gpus[0], *gpus[1])) {
    return false;
  }
  const peer_access::checking guard;
  const link_found link = prepare_link(call.dst.address, call.src.address);
  if (detail::is_direct(link.status) && is_slow(src.device, dst.device, call.bytes())) {
    peer_access::instance().leave_alone(*gpus[0], *gpus[1]);
    return false;
  }
  const bool is_barrier =
      call.stream == CU_STREAM_LEGACY || (call.is_synchronous && call.dst_context != nullptr);
  if (!link.loses_data && (is_barrier || call.bytes() < peer_copy_from || call.rows() != 1)) {
    return false;
  }
  const auto held = std::span{gpus}.first(is_barrier ? gpus.size() : 0);
  for (const detail::cuda_context* gpu : held) {
    order({CU_STREAM_LEGACY, gpu}, stream);
  }
  copy_by_library(call, {.kernels = gf::kernels::never});
  for (const detail::cuda_context* gpu : held) {
    order(stream, {CU_STREAM_LEGACY, gpu});
  }
  return true;
}

/// False if the driver is to have the call.
[[nodiscard, gnu::noinline]] inline bool take(const copy_call& call) noexcept {
  return with_engine([&] {
    const place dst = call.dst.look_up();
    const place src = call.src.look_up();
    const bool is_at_risk = peer_access::is_in_doubt() && crosses_gpus(dst, src) &&
                            call.bytes() != 0 && call.dst.is_as_stated(dst) &&
                            call.src.is_as_stated(src);
    const gain wanted = is_at_risk ? gain::peer_access : gain_of(call, dst, src);
    if (wanted == gain::none || !dst.is_ordinary() || !src.is_ordinary()) {
      return false;
    }
    const detail::resolved_stream stream{call.stream, context_of_plain(call.stream)};
    if (stream.context == nullptr) {
      return false;
    }
    if (wanted == gain::peer_access) {
      return take_between_gpus(call, dst, src, stream);
    }
    const detail::copy_direction direction = direction_of(dst, src);
    if (gpu_of(dst, src) != stream.device()) {
      return false;
    }
    return wanted == gain::staging
               ? take_pageable(call, direction == detail::copy_direction::up, stream)
               : take_rows(call, direction, stream);
  });
}

/// Whether one side of each piece of a batch is in memory like `first`'s, and not empty.
[[nodiscard]] inline bool are_all_like(const place& first, const CUdeviceptr* addresses,
                                       const batch_call& call) {
  place known = first;
  for (std::size_t index = 0; index < call.count; ++index) {
    if (!known.allocation.overlaps({addresses[index], addresses[index] + 1})) {
      known = place::of(addresses[index]);
    }
    if (call.sizes[index] == 0 || known.kind != first.kind || known.context != first.context ||
        (known.kind == memory::device && known.device != first.device)) {
      return false;
    }
  }
  return first.is_ordinary();
}

[[nodiscard, gnu::noinline]] inline bool take(const batch_call& call) noexcept {
  return call.has_pieces() && call.is_plain() && with_engine([&] {
           const place dst = place::of(call.dsts[0]);
           const place src = place::of(call.srcs[0]);
           const bool is_at_risk = peer_access::is_in_doubt() && crosses_gpus(dst, src);
           if (!is_at_risk && gain_of(call, dst, src) == gain::none) {
             return false;
           }
           const detail::cuda_context* const gpu = context_of_plain(call.stream);
           if (gpu == nullptr) {
             return false;
           }
           gf::copy_options options{.path = gf::path::uva};
           if (is_at_risk) {
             const peer_access::checking guard;
             if (!prepare_link(call.dsts[0], call.srcs[0]).loses_data) {
               return false;
             }
             options = {.path = gf::path::host_staged, .kernels = gf::kernels::never};
           } else if (gpu_of(dst, src) != gpu->device ||
                      !kernel_loading::instance().ask_for(
                          *gpu, estimate::saved_on_batch(call, direction_of(dst, src)))) {
             return false;
           }
           if (!are_all_like(dst, call.dsts, call) || !are_all_like(src, call.srcs, call)) {
             return false;
           }
           std::vector<gf::copy_pair> pairs;
           pairs.reserve(call.count);
           for (std::size_t index = 0; index < call.count; ++index) {
             pairs.emplace_back(std::span{detail::as_pointer(call.dsts[index]), call.sizes[index]},
                                std::span{detail::as_pointer(call.srcs[index]), call.sizes[index]});
           }
           has_resources = true;
           gf::copy_batch(pairs, call.stream, options);
           return true;
         });
}

}  // namespace gpuferry_run
