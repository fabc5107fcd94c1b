#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>
#include <exception>
#include <type_traits>
#include <vector>

#include <gpuferry/batch.hpp>
#include <gpuferry/copy.hpp>
#include <gpuferry/mpi/prepared_exchange.hpp>
#include <gpuferry/mpi/request.hpp>
#include <gpuferry/mpi/types.hpp>
#include <gpuferry/operand.hpp>
#include <gpuferry/stream.hpp>
#include <gpuferry/strided.hpp>

/// GPU memory between the ranks of any MPI, CUDA-aware or not.
namespace GPUFERRY_NAMESPACE::mpi {

/// What `all_reduce` takes: integers, `float`, `double`, `__half` and `__nv_bfloat16`.
template <class T>
concept reducible = detail::has_reduce_type<T>;

/// Sends any operand of `copy` between the ranks of an MPI communicator. A message may come from or
/// go to a strided view, and holds its elements in row-major order.
///
/// An operation starts after the work that is on its stream at the call. When a blocking call or a
/// wait returns, the memory is ready for any stream. No stream ever waits for MPI, so later work
/// must leave the memory alone until then. Threads may call it as far as MPI's thread level allows.
///
/// Calls throw `invalid_argument` for a bad rank, tag or operand, or a stream that is capturing;
/// `mpi::error` if MPI or the other rank fails; and `cuda_error` if CUDA does.
class communicator {
 public:
  /// Collective over `comm`. Its messages are apart from the caller's, who may free `comm`.
  explicit communicator(MPI_Comm comm, const options& chosen = {})
      : group_{detail::mpi_impl::open_group(comm, chosen)} {}

  communicator(communicator&&) noexcept = default;
  communicator& operator=(communicator&&) noexcept = default;

  [[nodiscard]] int rank() const { return detail::mpi_impl::rank_in(group_.get()); }
  [[nodiscard]] int size() const { return detail::mpi_impl::count_ranks(group_.get()); }

  // NOLINTBEGIN(modernize-use-nodiscard): most callers have no use for a status.

  /// Sends `src` to rank `to`, which may be MPI_PROC_NULL. It may wait for the receive, as MPI_Send
  /// does.
  /// @param how With `compression::lossless`, floating-point data for a GPU of another machine is
  /// compressed. The first such message loads the codec on both ranks, which waits for their GPUs.
  template <detail::flat_or_strided Src>
  status send(Src&& src, int to, int tag, stream_ref stream, const copy_options& how = {}) const {
    const addressed sent{detail::mpi_impl::typed<Src>(src), to, tag};
    return complete(nullptr, &sent, stream, how);
  }

  /// Receives into `dst` from rank `from`; takes MPI_ANY_SOURCE, MPI_ANY_TAG and MPI_PROC_NULL. A
  /// shorter message fills the front. One that is longer, or of another element size, is dropped
  /// and throws `invalid_argument`.
  template <detail::flat_or_strided Dst>
  status recv(Dst&& dst, int from, int tag, stream_ref stream) const {
    require_writable<Dst>();
    const addressed received{detail::mpi_impl::typed<Dst>(dst), from, tag};
    return complete(&received, nullptr, stream, {});
  }

  /// Sends `src` and receives `dst` at once, and returns the status of the receive.
  template <detail::flat_or_strided Dst, detail::flat_or_strided Src>
  status sendrecv(Dst&& dst, Src&& src, const partners& with, stream_ref stream,
                  const copy_options& how = {}) const {
    require_writable<Dst>();
    const addressed received{detail::mpi_impl::typed<Dst>(dst), with.from, with.tag};
    const addressed sent{detail::mpi_impl::typed<Src>(src), with.to, with.tag};
    return complete(&received, &sent, stream, how);
  }

  // NOLINTEND(modernize-use-nodiscard)

  /// `send` without waiting. A buffer may be destroyed meanwhile, unless it only borrows a memory
  /// resource; other memory must stay.
  template <detail::flat_or_strided Src>
  request isend(Src&& src, int to, int tag, stream_ref stream, const copy_options& how = {}) const {
    return detail::access::make<request>(
        detail::mpi_impl::start_send(group_.get(), {detail::mpi_impl::lasting<Src>(src), to, tag},
                                     detail::handle_of(stream), how));
  }

  /// `recv` without waiting.
  template <detail::flat_or_strided Dst>
  request irecv(Dst&& dst, int from, int tag, stream_ref stream) const {
    require_writable<Dst>();
    return detail::access::make<request>(detail::mpi_impl::start_receive(
        group_.get(), {detail::mpi_impl::lasting<Dst>(dst), from, tag}, detail::handle_of(stream)));
  }

  // Collectives throw on every rank, with no operand changed, if one has bad input or they
  // disagree on the call, the size, the element or the root.

  /// Gives every rank the root's data.
  template <copy_operand Data>
  void broadcast(Data&& data, int root, stream_ref stream) const {
    join<Data, Data>(data, data, {collective::broadcast, element_size<Data>, root}, stream);
  }

  /// Fills `dst` with every rank's `src`, in rank order. `src` may be this rank's part of `dst`.
  template <copy_operand Dst, copy_operand Src>
  void all_gather(Dst&& dst, Src&& src, stream_ref stream) const {
    join<Dst, Src>(dst, src, {collective::all_gather, element_size<Dst>}, stream);
  }

  /// Combines the ranks' `src` element by element. Every rank gets the same bits. Integer sums
  /// wrap, each floating-point addition rounds in the element's own type, and NaN wins min and max.
  template <copy_operand Dst, copy_operand Src>
  void all_reduce(Dst&& dst, Src&& src, reduction how, stream_ref stream) const {
    using T = detail::element_t<Dst>;
    static_assert(reducible<T>,
                  "gpuferry: all_reduce takes integers, float, double, __half and __nv_bfloat16");
    join<Dst, Src>(dst, src,
                   {collective::all_reduce, sizeof(T), 0, detail::reduce_type_of<T>,
                    static_cast<detail::reduce_op>(how)},
                   stream);
  }

  /// The same in place.
  template <copy_operand Data>
  void all_reduce(Data&& data, reduction how, stream_ref stream) const {
    all_reduce(data, data, how, stream);
  }

  /// Sends part `j` of `src` to rank `j`, where it becomes part `rank()` of `dst`. All parts are
  /// equal.
  template <copy_operand Dst, copy_operand Src>
  void all_to_all(Dst&& dst, Src&& src, stream_ref stream) const {
    join<Dst, Src>(dst, src, {collective::all_to_all, element_size<Dst>}, stream);
  }

  /// The same with `src_counts[j]` elements to rank `j`, and `dst_counts[j]` from it. The parts lie
  /// end to end in rank order.
  template <copy_operand Dst, copy_operand Src>
  void all_to_all(Dst&& dst, Src&& src, detail::list_of<std::size_t> dst_counts,
                  detail::list_of<std::size_t> src_counts, stream_ref stream) const {
    join<Dst, Src>(dst, src,
                   {.what = collective::all_to_all,
                    .element_size = element_size<Dst>,
                    .counts = {{dst_counts, src_counts}}},
                   stream);
  }

  /// Collective. Checks that each face which one rank sends has one of its element type and shape
  /// that receives it; a flat face matches any shape of its size. Each step is then one packing
  /// launch, one message for each neighbour and one unpacking launch. The memory must stay while
  /// steps are run. It loads the copy kernels, which may wait for the GPU.
  [[nodiscard]] prepared_exchange prepare_exchange(const faces& own) const {
    const auto contents = [](const auto& list) {
      std::vector<addressed> all;
      all.reserve(list.size());
      for (const auto& each : list) {
        all.push_back(detail::access::contents(each));
      }
      return all;
    };
    return detail::access::make<prepared_exchange>(detail::mpi_impl::prepare_exchange(
        group_.get(), {contents(own.sends), contents(own.receives)}));
  }

  /// The transport by which this memory would go to or come from a GPU of the other rank. It does
  /// not communicate, so it learns of a shared GPU, or a mapping that fails, only from the first
  /// transfer that meets it.
  template <copy_operand R>
  [[nodiscard]] route explain(R&& memory, int other, const copy_options& how = {}) const {
    return detail::mpi_impl::explain_message(group_.get(), detail::refer_to<R>(memory), other,
                                             detail::float_format_of<detail::element_t<R>>, how);
  }

  /// The same for a collective with this destination on every rank. It loads what a reduction
  /// needs, so it also serves as a warm-up.
  template <copy_operand R>
  [[nodiscard]] route explain(R&& dst, collective what) const {
    return detail::mpi_impl::explain_collective(group_.get(), what, detail::refer_to<R>(dst));
  }

 private:
  using addressed = detail::mpi_impl::addressed_memory;

  static_assert(static_cast<int>(reduction::min) == static_cast<int>(detail::reduce_op::min) &&
                static_cast<int>(reduction::max) == static_cast<int>(detail::reduce_op::max));

  template <class R>
  static constexpr std::size_t element_size = sizeof(detail::strided_element_t<R>);

  template <class Dst>
  static constexpr void require_writable() noexcept {
    static_assert(!std::is_const_v<detail::strided_element_t<Dst>>,
                  "gpuferry: the destination of a receive must not be const");
  }

  [[nodiscard]] status complete(const addressed* dst, const addressed* src, stream_ref stream,
                                const copy_options& how) const {
    return detail::mpi_impl::send_and_receive(group_.get(), dst, src, detail::handle_of(stream),
                                              how);
  }

  template <class Dst, class Src>
  void join(std::remove_reference_t<Dst>& dst, std::remove_reference_t<Src>& src,
            detail::mpi_impl::collective_args call, stream_ref stream) const {
    if constexpr (reducible<detail::element_t<Dst>>) {
      call.kind = detail::mpi_impl::kind_of(detail::reduce_type_of<detail::element_t<Dst>>);
    }
    try {
      call.operands = detail::endpoints_of<Dst, Src>(dst, src);
    } catch (const std::exception&) {
      call.failure = std::current_exception();
    }
    detail::mpi_impl::join_collective(group_.get(), call, detail::handle_of(stream));
  }

  detail::opaque_ptr<detail::mpi_impl::group_ref> group_;
};

}  // namespace GPUFERRY_NAMESPACE::mpi
