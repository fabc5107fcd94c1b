#pragma once

// Which calls the library makes quicker, and by about how much. Taking a call and profiling it both
// ask here, so they agree.

#include <algorithm>
#include <cstddef>

#include "copy_call.hpp"

namespace gpuferry_run {

namespace tuning = detail::tuning;

// Below all of these, a call goes to the driver before anything is looked up.
inline constexpr std::size_t peer_copy_from = 1 * detail::mib;
inline constexpr std::size_t rows_from = tuning::packed_rows_from;
inline constexpr std::size_t batch_pieces_from = 64;
inline constexpr std::size_t pinned_allocation_from = 4 * detail::mib;

/// What makes a copy quicker.
enum class gain { none, staging, kernel, peer_access };

[[nodiscard]] inline detail::copy_direction direction_of(const place& dst,
                                                         const place& src) noexcept {
  if (dst.kind != memory::device) {
    return detail::copy_direction::down;
  }
  return src.kind != memory::device ? detail::copy_direction::up : detail::copy_direction::on_gpu;
}

[[nodiscard]] inline bool crosses_gpus(const place& dst, const place& src) noexcept {
  return dst.kind == memory::device && src.kind == memory::device && dst.device != src.device;
}

/// For a copy that involves one GPU.
[[nodiscard]] inline int gpu_of(const place& dst, const place& src) noexcept {
  return (dst.kind == memory::device ? dst : src).device;
}

[[nodiscard]] inline bool could_gain(const copy_call& call) noexcept {
  return call.bytes() >= peer_copy_from || call.rows() >= rows_from;
}

[[nodiscard]] inline gain gain_of(const copy_call& call, const place& dst, const place& src) {
  if (!could_gain(call) || call.bytes() == 0 || !call.dst.is_as_stated(dst) ||
      !call.src.is_as_stated(src) || (dst.kind != memory::device && src.kind != memory::device)) {
    return gain::none;
  }
  if (crosses_gpus(dst, src)) {
    return call.bytes() >= peer_copy_from ? gain::peer_access : gain::none;
  }
  if (call.dst_context != nullptr) {
    return gain::none;
  }
  const detail::box shape = call.shape();
  detail::layout_stats stats = detail::stats_of(shape);
  stats.driver_copies = 1;
  const detail::copy_direction direction = direction_of(dst, src);
  const memory other = dst.kind == memory::device ? src.kind : dst.kind;
  if (other == memory::pageable) {
    detail::operand source{{nullptr, call.bytes()}};
    source.kind = src.kind == memory::device ? detail::memory_kind::device : source.kind;
    return detail::workers_are_quicker(source, shape.rank != 0 ? &stats : nullptr, false)
               ? gain::staging
               : gain::none;
  }
  const bool host_is_contiguous =
      other == memory::device ||
      (direction == detail::copy_direction::up ? stats.src_contiguous : stats.dst_contiguous);
  const bool is_narrow = detail::kernel_beats_2d_copies(
      stats, call.bytes(), other == memory::device ? detail::copy_direction::up : direction,
      host_is_contiguous);
  return (other == memory::pinned || other == memory::device) && is_narrow ? gain::kernel
                                                                           : gain::none;
}

/// For a batch whose pieces are all between such places.
[[nodiscard]] inline gain gain_of(const batch_call& call, const place& dst, const place& src) {
  const auto suits = [](const place& side) {
    return side.kind == memory::device || side.kind == memory::pinned;
  };
  return call.count >= batch_pieces_from && suits(dst) && suits(src) && !crosses_gpus(dst, src) &&
                 (dst.kind == memory::device || src.kind == memory::device) && call.is_plain() &&
                 call.bytes() / call.count < tuning::kernel_against_batch_call.piece_bytes / 2
             ? gain::kernel
             : gain::none;
}

/// What setting up staging is weighed against: the driver takes about as long for a row of pageable
/// memory as for this many bytes.
[[nodiscard]] inline std::size_t weight_of(const copy_call& call) noexcept {
  constexpr std::size_t bytes_like_a_row = 64;
  return std::max(call.bytes(), call.rows() * bytes_like_a_row);
}

/// Estimates of times in seconds. The constants are from `./run bench` on an H200.
namespace estimate {

/// The share of a link's nominal rate that a pinned copy gets.
inline constexpr double link_efficiency = 0.87;

/// The library's time to move pageable memory, given the link's nominal rate.
[[nodiscard]] inline double staged_copy(const copy_call& call, double link_rate,
                                        unsigned cpus) noexcept {
  constexpr double to_start = 150e-6;
  constexpr double share_of_pinned_rate = 0.9;
  constexpr double rate_for_each_cpu = 5e9;
  constexpr double for_each_row = 0.5e-9;
  const double rate =
      std::min(link_rate * link_efficiency * share_of_pinned_rate, cpus * rate_for_each_cpu);
  return to_start + static_cast<double>(call.bytes()) / rate +
         static_cast<double>(call.rows()) * for_each_row;
}

[[nodiscard]] inline double pinned_allocation(std::size_t bytes) noexcept {
  constexpr double to_start = 0.6e-3;
  constexpr double rate = 14e9;
  return to_start + static_cast<double>(bytes) / rate;
}

[[nodiscard]] inline double for_direction(detail::copy_direction direction, double up, double down,
                                          double on_gpu) noexcept {
  if (direction == detail::copy_direction::on_gpu) {
    return on_gpu;
  }
  return direction == detail::copy_direction::up ? up : down;
}

/// What a kernel saves. The copy may run after the call, so its time is modelled too.
[[nodiscard]] inline double saved_on_rows(const copy_call& call,
                                          detail::copy_direction direction) noexcept {
  const double for_each = for_direction(direction, 3.6e-9, 1.15e-9, 0.12e-9);
  constexpr double rate = 50e9;
  return static_cast<double>(call.rows()) * for_each -
         (direction == detail::copy_direction::on_gpu ? 0
                                                      : static_cast<double>(call.bytes()) / rate);
}

[[nodiscard]] inline double saved_on_batch(const batch_call& call,
                                           detail::copy_direction direction) noexcept {
  return static_cast<double>(call.count) * for_direction(direction, 1.2e-6, 0.4e-6, 3.6e-6);
}

/// What a direct link of this nominal rate saves over the driver's way through the host.
[[nodiscard]] inline double saved_by_peer_access(std::size_t bytes, double link_rate) noexcept {
  constexpr double through_host = 12e9;
  return static_cast<double>(bytes) * (1 / through_host - 1 / (link_rate * link_efficiency));
}

}  // namespace estimate

}  // namespace gpuferry_run
