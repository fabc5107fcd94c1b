#pragma once

/// \file
/// Contiguous copies: `copy` queues one, and `explain` says how it would run.
///
/// The rules here also hold for batches and strided copies between the same kinds of memory.
///
/// **Pageable memory.** A large pageable copy is pipelined: worker threads copy chunks between your
/// memory and a pinned staging buffer while the GPU transfers other chunks. Small blocking copies
/// go to the driver. Setting up the pipeline takes milliseconds, so the driver also takes a
/// process's first large blocking, contiguous copies, until they add up to enough to repay that. An
/// `explain` of a large copy sets it up at once, and so does any copy that needs staging, such as
/// an asynchronous one. (Python's very large copies, and those behind queued work, are
/// asynchronous.) Where the GPU uses the host's page tables, as on GH200, the driver needs no help
/// and takes nearly all pageable copies.
///
/// **Unexpected waits.** A call that normally returns at once may still block in four cases:
///
/// - On first use. The library verifies and times each pair of GPUs (see `topology.hpp`), starts
///   worker threads, loads NVML and allocates staging buffers when it first needs them. None of
///   these waits for your queued work, and `explain` does them ahead of time. Loading the copy
///   kernels does wait for your queued work; `load_kernels` does that ahead of time.
/// - When the stream's queue is full, as described below.
/// - When it creates an auxiliary stream, since CUDA blocks an occasional stream creation for as
///   long as any stream is stalled. Pageable and pinned copies create none. A copy between GPUs
///   through the host or a relay, or on a stream of an unrelated GPU, creates one for each hop that
///   your stream cannot take. Later copies reuse them.
/// - When other streams hold all the staging memory that `settings::pinned_budget` allows. As the
///   budget runs low, copies get smaller staging buffers. With none left, a copy waits for its own
///   stream, never for the others, and takes a slower path.
///
/// **A full queue.** CUDA holds about a thousand pending operations for a stream, and the call that
/// would add another blocks until there is room. Stalled streams share that limit. A loop of copies
/// behind a busy stream reaches it, even with `pageable::async`, and `explain` cannot foresee that.
///
/// | Copy | Queue entries |
/// | --- | --- |
/// | Pinned or device memory, or anything that one kernel moves | One |
/// | Pageable, or `priority::background` | Two for each chunk; a small copy is one chunk |
/// | Staged between GPUs | Up to three for each chunk |
/// | A strided copy by the copy engine | One for each 2D copy |
/// | A batch by the copy engine | Up to one for each piece; large pieces share entries |
///
/// So a single copy can fill the queue too: a staged one between GPUs from a little over 1 GiB, and
/// a pageable or background one from about 4 GiB. Behind a long backlog, pageable copies use fewer
/// chunks. The remedy for many small copies is `copy_batch`, which takes about as many entries as
/// one copy of its total size.
///
/// **Graphs.** Copies can be captured, and each launch copies the data that is then in the source.
///
/// - The buffers and staging memory that a graph uses stay allocated until the graph and its
///   executables are destroyed. That staging counts towards `settings::pinned_budget`. Executables
///   of one graph share it, and take turns if they run together.
/// - Pageable memory must outlive the graph. Host functions in the graph read a pageable source in
///   stream order. With `pageable::snapshot` the driver reads it instead, at any time from the
///   launch on, which is quicker for a small source.
/// - Many small pieces or rows of pageable memory are packed or unpacked by host functions, in
///   either direction and with `snapshot` too, so they do not need a node each.
/// - Memory from your own `cudaMallocAsync` during the capture can be copied. A `device_span` of it
///   needs a stream of its GPU. Until the graph runs, CUDA cannot tell such memory from a freed
///   pointer, so a freed pointer is not reported in a capture.
///
/// These cannot be captured. They throw, and leave the capture valid:
///
/// - a copy of a temporary container;
/// - a copy with `path::peer` forced, or with a path forced on pageable memory that `explain` would
///   not choose;
/// - a batch whose list of pieces or ids is pinned or managed, unless its operands are `block_span`
///   views;
/// - a `copy_blocks` that has to bring its ids from the GPU to the host;
/// - a `fill` of host memory.

#include <gpuferry/version.hpp>

#include <type_traits>
#include <utility>

#include <gpuferry/compressed_span.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/options.hpp>
#include <gpuferry/route.hpp>
#include <gpuferry/stream.hpp>

namespace GPUFERRY_NAMESPACE {

namespace detail {

template <class R>
inline constexpr bool is_container_lvalue = false;
template <template <class...> class Container, class... Parameters>
inline constexpr bool is_container_lvalue<Container<Parameters...>&> = true;

/// A span, or a class that extends one.
template <class R, class Span>
concept extends = std::is_base_of_v<Span, std::decay_t<R>>;

/// Two containers, or two spans, of one type: calls that `std::copy` and `thrust::copy` would also
/// accept.
template <class Dst, class Src>
concept same_operand_type = (std::is_same_v<std::decay_t<Dst>, std::decay_t<Src>> &&
                             is_container_lvalue<Dst>) ||
                            (extends<Dst, view_t<Dst>> && extends<Src, view_t<Dst>>);

template <class S>
concept other_stream =
    !std::is_same_v<std::decay_t<S>, stream_ref> && std::is_convertible_v<S, stream_ref>;

inline void submit_flat(const endpoints& both, float_format type, const request& call) {
  if (const auto compressing = access::contents(call.options.compression)) [[unlikely]] {
    compressing(both, type, call);
  } else {
    copy_flat(both, call);
  }
}

template <class Dst, class Src>
void submit_flat(std::remove_reference_t<Dst>& dst, std::remove_reference_t<Src>& src,
                 const request& call) {
  submit_flat(equal_endpoints<Dst, Src>(dst, src), float_format_of<element_t<Dst>>, call);
}

}  // namespace detail

/// Copies `src` to `dst` in stream order: after the stream's earlier work, and before its later
/// work.
///
/// That order holds even when the copy uses auxiliary streams or threads. The operands must have
/// the same element type and size, and must not overlap. The stream may belong to any device. An
/// empty copy does nothing.
///
/// **Blocks.** When the call returns depends on the memory. `explain(...).blocks_caller` answers
/// for one particular copy.
///
/// - Pinned, managed or device memory, with a GPU on at least one side: at once.
/// - Pageable to device: when the source has been read, which is after the stream's earlier work.
///   See `pageable` for the alternatives.
/// - Device to pageable, and host to host (pinned included): when the data has arrived.
/// - Either of the last two with `pageable::async`: at once.
/// - From or to a temporary container: when the copy has finished with the container, whatever the
///   options.
/// - Between GPUs without peer access, where the driver stages the copy (some small copies, or
///   `path::uva` forced): when the driver's call returns, which may block.
/// - Under graph capture: at once.
///
/// **Lifetime.** A gpuferry buffer may be destroyed while its copies are in flight. Other memory
/// must stay valid until the copy has completed on the stream, except pageable memory that the call
/// has finished with.
///
/// **Name lookup.** Write `gpuferry::copy` with its namespace. For two buffers, gpuferry spans or
/// vectors, an unqualified call does find this function, and not `std::copy` or `thrust::copy`. It
/// does not compile for two arrays, other libraries' views or objects of your own class, if both
/// have the same type.
///
/// **Throws**
///
/// - `invalid_argument` if the sizes differ, the operands overlap, a `device_span` points to host
///   memory, or a forced path cannot be taken. Nothing has been queued then.
/// - `out_of_memory` if a graph capture needs staging memory and none is left.
/// - `cuda_error` if CUDA reports a failure, which may stem from earlier work.
template <copy_operand Dst, copy_operand Src>
void copy(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options) {
  const detail::stream_handle handle = detail::handle_of(stream);
  detail::submit_flat<Dst, Src>(dst, src, {&handle, options});
}

/// The same with the default options.
template <copy_operand Dst, copy_operand Src>
requires(!detail::same_operand_type<Dst, Src>) void copy(Dst&& dst, Src&& src, stream_ref stream) {
  gpuferry::copy(std::forward<Dst>(dst), std::forward<Src>(src), stream, {});
}

/// The same for two containers of one type. This overload and the next ones are more specialised
/// than `std::copy`, so that an unqualified call never picks that.
template <template <class...> class C, class... P>
requires copy_operand<C<P...>>
void copy(C<P...>& dst, const C<P...>& src, stream_ref stream) {
  gpuferry::copy(dst, src, stream, {});
}

/// The same for a temporary source of the destination's type.
template <template <class...> class C, class... P>
requires copy_operand<C<P...>>
void copy(C<P...>& dst, const C<P...>&& src, stream_ref stream) {
  gpuferry::copy(dst, std::forward<const C<P...>>(src), stream, {});
}

/// The same for two device spans of one type.
template <class T>
void copy(device_span<T> dst, device_span<T> src, stream_ref stream) {
  gpuferry::copy(dst, src, stream, {});
}

/// The same for two host spans of one type.
template <class T>
void copy(host_span<T> dst, host_span<T> src, stream_ref stream) {
  gpuferry::copy(dst, src, stream, {});
}

/// The same for two containers of one type, on anything that converts to `stream_ref`.
template <template <class...> class C, class... P, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
requires copy_operand<C<P...>>
void copy(C<P...>& dst, const C<P...>& src, Stream&& stream) {
  gpuferry::copy(dst, src, detail::to_stream_ref<Null>(stream), {});
}

/// The same for a temporary source, on anything that converts to `stream_ref`.
template <template <class...> class C, class... P, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
requires copy_operand<C<P...>>
void copy(C<P...>& dst, const C<P...>&& src, Stream&& stream) {
  gpuferry::copy(dst, std::forward<const C<P...>>(src), detail::to_stream_ref<Null>(stream), {});
}

/// The same for two device spans, on anything that converts to `stream_ref`.
template <class T, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void copy(device_span<T> dst, device_span<T> src, Stream&& stream) {
  gpuferry::copy(dst, src, detail::to_stream_ref<Null>(stream), {});
}

/// The same for two host spans, on anything that converts to `stream_ref`.
template <class T, detail::other_stream Stream,
          detail::null_stream Null = GPUFERRY_DETAIL_NULL_STREAM>
void copy(host_span<T> dst, host_span<T> src, Stream&& stream) {
  gpuferry::copy(dst, src, detail::to_stream_ref<Null>(stream), {});
}

/// Returns the route that `copy` would take with these arguments, and copies nothing.
///
/// It does the set-up that the copy would (peer access, staging buffers, worker threads), so it
/// also serves as a warm-up.
///
/// **Throws** what `copy` would throw before it queues anything.
template <copy_operand Dst, copy_operand Src>
route explain(Dst&& dst, Src&& src, stream_ref stream, const copy_options& options = {}) {
  const detail::stream_handle handle = detail::handle_of(stream);
  return detail::explained(&handle, options, [&](const detail::request& call) {
    detail::submit_flat<Dst, Src>(dst, src, call);
  });
}

/// The same without a stream, on the assumption that no graph is being captured.
template <copy_operand Dst, copy_operand Src>
route explain(Dst&& dst, Src&& src, const copy_options& options = {}) {
  return detail::explained(nullptr, options, [&](const detail::request& call) {
    detail::submit_flat<Dst, Src>(dst, src, call);
  });
}

GPUFERRY_DETAIL_HINT(copy, pass_dst_then_src_then_a_stream_and_no_count, ...);
GPUFERRY_DETAIL_HINT(copy, pass_dst_then_src_then_a_stream_and_no_count, detail::hint::anything,
                     detail::hint::anything, const copy_options&);
GPUFERRY_DETAIL_HINT(copy, pass_dst_then_src_then_a_stream_and_no_count, detail::hint::anything,
                     detail::hint::anything, detail::hint::anything, const copy_options&);
GPUFERRY_DETAIL_HINT(explain, pass_dst_then_src_then_a_stream_and_no_count, ...);

namespace detail::adl_barrier {
using gpuferry::copy;  // Spans live here, and argument-dependent lookup must find it for them.
}  // namespace detail::adl_barrier

}  // namespace GPUFERRY_NAMESPACE
