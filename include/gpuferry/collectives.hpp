#pragma once

/// \file
/// Collectives over the GPUs of one process.
///
/// Each takes a range with one stream for each GPU. Element `i` of each range of operands must be
/// in the memory of the GPU of `streams[i]`. A collective starts after earlier work on all the
/// streams, and ends before later work on any. The call returns without waiting.
///
/// It uses direct links and relays over NVLink, and stages through the host for pairs of GPUs that
/// have neither. It counts each GPU's copy engines, and opens no route that would only wait for
/// one.
///
/// **Graphs.** All the streams must be in the same capture. A collective among several GPUs refuses
/// memory that `cudaMallocAsync` allocated during the capture.
///
/// **Throws**
///
/// - `invalid_argument`, with nothing queued, if two streams are on one GPU or not in the same
///   capture, an operand is on the wrong GPU or is a temporary container, the sizes do not add up,
///   or operands overlap.
/// - `cuda_error` if CUDA reports a failure.

#include <gpuferry/version.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpuferry/operand.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

/// A range of streams, or of anything that converts to `stream_ref`.
template <class R>
concept stream_range = std::ranges::input_range<const R> &&
    std::is_convertible_v<std::ranges::range_reference_t<const R>, stream_ref>;

namespace detail {

template <class Side>
struct side_of {
  using element = element_t<Side>;

  static std::vector<memory_ref> refer(std::remove_reference_t<Side>& root) {
    return {refer_to<Side>(root)};
  }
};

template <operand_range Side>
struct side_of<Side> {
  using element = element_t<std::ranges::range_reference_t<Side>>;

  static std::vector<memory_ref> refer(std::remove_reference_t<Side>& range) {
    std::vector<memory_ref> all;
    for (auto&& each : range) {
      // What a temporary container holds is temporary too.
      using given =
          std::conditional_t<temporary_container<Side>, std::remove_reference_t<decltype(each)>,
                             std::ranges::range_reference_t<Side>>;
      all.push_back(refer_to<given>(each));
    }
    return all;
  }
};

template <null_stream Null, class Streams>
[[nodiscard]] std::vector<stream_handle> handles_of(const Streams& streams) {
  std::vector<stream_handle> handles;
  for (const auto& stream : streams) {
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): the range need not know its size.
    handles.push_back(detail::handle_of(detail::to_stream_ref<Null>(stream)));
  }
  return handles;
}

template <class Dst, class Src, null_stream Null, class Streams>
[[nodiscard]] collective_call collect(std::remove_reference_t<Dst>& dst,
                                      std::remove_reference_t<Src>& src, const Streams& streams) {
  using T = typename side_of<Dst>::element;
  require_copyable<T, typename side_of<Src>::element>();
  return {side_of<Dst>::refer(dst), side_of<Src>::refer(src), handles_of<Null>(streams), sizeof(T)};
}

[[nodiscard]] inline route explain_collective(void (*run)(const collective_call&),
                                              collective_call call) {
  return explained(nullptr, {}, [&](const request& explaining) {
    call.result = explaining.result;
    run(call);
  });
}

}  // namespace detail

/// Copies `src`, which is on one of the GPUs and may be one of `dsts`, to each of `dsts`.
template <operand_range Dsts, copy_operand Src, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void broadcast(Dsts&& dsts, Src&& src, const Streams& streams) {
  detail::run_broadcast(detail::collect<Dsts, Src, Null>(dsts, src, streams));
}

/// Splits `src` by the sizes of `dsts`, which may differ, and copies each part to its destination.
template <operand_range Dsts, copy_operand Src, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void scatter(Dsts&& dsts, Src&& src, const Streams& streams) {
  detail::run_scatter(detail::collect<Dsts, Src, Null>(dsts, src, streams));
}

/// Concatenates `srcs`, whose sizes may differ, in `dst`, which is on one of the GPUs.
template <copy_operand Dst, operand_range Srcs, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void gather(Dst&& dst, Srcs&& srcs, const Streams& streams) {
  detail::run_gather(detail::collect<Dst, Srcs, Null>(dst, srcs, streams));
}

/// Concatenates `srcs` in each of `dsts`. A source may be its own part of its GPU's destination.
template <operand_range Dsts, operand_range Srcs, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void all_gather(Dsts&& dsts, Srcs&& srcs, const Streams& streams) {
  detail::run_all_gather(detail::collect<Dsts, Srcs, Null>(dsts, srcs, streams));
}

/// Sends part `j` of `srcs[i]` to part `i` of `dsts[j]`, all parts being equal.
template <operand_range Dsts, operand_range Srcs, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void all_to_all(Dsts&& dsts, Srcs&& srcs, const Streams& streams) {
  detail::run_all_to_all(detail::collect<Dsts, Srcs, Null>(dsts, srcs, streams));
}

/// The same with `counts[i * n + j]` elements from GPU `i` to GPU `j` of `n`, packed in order on
/// both sides. `counts` must be in host memory.
template <operand_range Dsts, operand_range Srcs, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void all_to_all(Dsts&& dsts, Srcs&& srcs, std::span<const std::size_t> counts,
                const Streams& streams) {
  detail::collective_call call = detail::collect<Dsts, Srcs, Null>(dsts, srcs, streams);
  call.counts = counts;
  detail::run_all_to_all(call);
}

/// Returns the route that `broadcast` would take, as `explain` does for `copy`.
///
/// Its `path` is the one between GPUs that carries the most bytes, and its `reason` says how many
/// take each path.
template <operand_range Dsts, copy_operand Src, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
route explain_broadcast(Dsts&& dsts, Src&& src, const Streams& streams) {
  return detail::explain_collective(detail::run_broadcast,
                                    detail::collect<Dsts, Src, Null>(dsts, src, streams));
}

/// The same for `scatter`.
template <operand_range Dsts, copy_operand Src, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
route explain_scatter(Dsts&& dsts, Src&& src, const Streams& streams) {
  return detail::explain_collective(detail::run_scatter,
                                    detail::collect<Dsts, Src, Null>(dsts, src, streams));
}

/// The same for `gather`.
template <copy_operand Dst, operand_range Srcs, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
route explain_gather(Dst&& dst, Srcs&& srcs, const Streams& streams) {
  return detail::explain_collective(detail::run_gather,
                                    detail::collect<Dst, Srcs, Null>(dst, srcs, streams));
}

/// The same for `all_gather`.
template <operand_range Dsts, operand_range Srcs, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
route explain_all_gather(Dsts&& dsts, Srcs&& srcs, const Streams& streams) {
  return detail::explain_collective(detail::run_all_gather,
                                    detail::collect<Dsts, Srcs, Null>(dsts, srcs, streams));
}

/// The same for `all_to_all`.
template <operand_range Dsts, operand_range Srcs, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
route explain_all_to_all(Dsts&& dsts, Srcs&& srcs, const Streams& streams) {
  return detail::explain_collective(detail::run_all_to_all,
                                    detail::collect<Dsts, Srcs, Null>(dsts, srcs, streams));
}

/// The same for `all_to_all` with counts.
template <operand_range Dsts, operand_range Srcs, stream_range Streams,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
route explain_all_to_all(Dsts&& dsts, Srcs&& srcs, std::span<const std::size_t> counts,
                         const Streams& streams) {
  detail::collective_call call = detail::collect<Dsts, Srcs, Null>(dsts, srcs, streams);
  call.counts = counts;
  return detail::explain_collective(detail::run_all_to_all, std::move(call));
}

GPUFERRY_DETAIL_HINT(broadcast, pass_a_range_with_one_stream_for_each_gpu, ...);
GPUFERRY_DETAIL_HINT(scatter, pass_a_range_with_one_stream_for_each_gpu, ...);
GPUFERRY_DETAIL_HINT(gather, pass_a_range_with_one_stream_for_each_gpu, ...);
GPUFERRY_DETAIL_HINT(all_gather, pass_a_range_with_one_stream_for_each_gpu, ...);
GPUFERRY_DETAIL_HINT(all_to_all, pass_a_range_with_one_stream_for_each_gpu, ...);

}  // namespace GPUFERRY_NAMESPACE
