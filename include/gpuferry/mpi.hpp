#pragma once

#include <gpuferry/version.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>

#include <gpuferry/copy.hpp>
#include <gpuferry/detail/mpi/explain.hpp>
#include <gpuferry/detail/mpi/messages.hpp>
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
      : group_{detail::mpi_impl::create_group(comm, chosen)} {}

  communicator(communicator&&) noexcept = default;
  communicator& operator=(communicator&&) noexcept = default;

  [[nodiscard]] int rank() const { return existing()->rank; }
  [[nodiscard]] int size() const { return existing()->size; }

  // NOLINTBEGIN(modernize-use-nodiscard): most callers have no use for a status.

  /// Sends `src` to rank `to`, which may be MPI_PROC_NULL. It may wait for the receive, as MPI_Send
  /// does.
  /// @param how With `compression::lossless`, floating-point data for a GPU of another machine is
  /// compressed. The first such message loads the codec on both ranks, which waits for their GPUs.
  template <detail::flat_or_strided Src>
  status send(Src&& src, int to, int tag, stream_ref stream, const copy_options& how = {}) const {
    return complete(prepare_send<Src>(src, to, tag, stream, how));
  }

  /// Receives into `dst` from rank `from`; takes MPI_ANY_SOURCE, MPI_ANY_TAG and MPI_PROC_NULL. A
  /// shorter message fills the front. One that is longer, or of another element size, is dropped
  /// and throws `invalid_argument`.
  template <detail::flat_or_strided Dst>
  status recv(Dst&& dst, int from, int tag, stream_ref stream) const {
    return complete(prepare_receive<Dst>(dst, from, tag, stream));
  }

  /// Sends `src` and receives `dst` at once, and returns the status of the receive.
  template <detail::flat_or_strided Dst, detail::flat_or_strided Src>
  status sendrecv(Dst&& dst, Src&& src, const partners& with, stream_ref stream,
                  const copy_options& how = {}) const {
    if (with.to != MPI_PROC_NULL && with.from != MPI_PROC_NULL &&
        detail::views_overlap(typed<Dst>(dst).view, element_size<Dst>, typed<Src>(src).view,
                              element_size<Src>)) {
      detail::throw_invalid_argument(
          "gpuferry: the source and the destination of sendrecv overlap");
    }
    const auto receive = prepare_receive<Dst>(dst, with.from, with.tag, stream);
    const auto sent = prepare_send<Src>(src, with.to, with.tag, stream, how);
    detail::mpi_impl::run({receive.get(), sent.get()});
    const status received = detail::mpi_impl::status_or_throw(receive.get());
    detail::mpi_impl::status_or_throw(sent.get());
    return received;
  }

  // NOLINTEND(modernize-use-nodiscard)

  /// `send` without waiting. A buffer may be destroyed meanwhile, unless it only borrows a memory
  /// resource; other memory must stay.
  template <detail::flat_or_strided Src>
  request isend(Src&& src, int to, int tag, stream_ref stream, const copy_options& how = {}) const {
    require_lasting<Src>(src);
    return detail::access::make<request>(
        detail::mpi_impl::launch(prepare_send<Src>(src, to, tag, stream, how)));
  }

  /// `recv` without waiting.
  template <detail::flat_or_strided Dst>
  request irecv(Dst&& dst, int from, int tag, stream_ref stream) const {
    require_lasting<Dst>(dst);
    return detail::access::make<request>(
        detail::mpi_impl::launch(prepare_receive<Dst>(dst, from, tag, stream)));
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

  /// The transport by which this memory would go to or come from a GPU of the other rank. It does
  /// not communicate, so it learns of a shared GPU, or a mapping that fails, only from the first
  /// transfer that meets it.
  template <copy_operand R>
  [[nodiscard]] route explain(R&& memory, int other, const copy_options& how = {}) const {
    return detail::mpi_impl::explain_message(*running(), detail::refer_to<R>(memory), other,
                                             detail::float_format_of<detail::element_t<R>>, how);
  }

  /// The same for a collective with this destination on every rank. It loads what a reduction
  /// needs, so it also serves as a warm-up.
  template <copy_operand R>
  [[nodiscard]] route explain(R&& dst, collective what) const {
    return detail::mpi_impl::explain_collective(*running(), what, detail::refer_to<R>(dst));
  }

 private:
  using group_ptr = std::shared_ptr<detail::mpi_impl::group>;

  static_assert(static_cast<int>(reduction::min) == static_cast<int>(detail::reduce_op::min) &&
                static_cast<int>(reduction::max) == static_cast<int>(detail::reduce_op::max));

  template <class R>
  static constexpr std::size_t element_size = sizeof(detail::strided_element_t<R>);

  template <class R>
  static detail::mpi_impl::typed_memory typed(std::remove_reference_t<R>& memory) {
    return {detail::refer_to_strided<R>(memory), element_size<R>,
            std::is_same_v<const detail::strided_element_t<R>, const std::byte>,
            detail::float_format_of<detail::strided_element_t<R>>};
  }

  template <class R>
  static void require_lasting(std::remove_reference_t<R>& memory) {
    static_assert(!detail::temporary_container<R>, "gpuferry: a temporary would dangle");
    if (typed<R>(memory).view.memory.temporary) {
      detail::throw_invalid_argument("gpuferry: a temporary would dangle in a request; name it");
    }
  }

  template <class Src>
  [[nodiscard]] detail::mpi_impl::operation_ptr prepare_send(std::remove_reference_t<Src>& src,
                                                             int to, int tag, stream_ref stream,
                                                             const copy_options& how) const {
    return detail::mpi_impl::prepare_send(running(), typed<Src>(src), to, tag,
                                          detail::handle_of(stream), how);
  }

  template <class Dst>
  [[nodiscard]] detail::mpi_impl::operation_ptr prepare_receive(std::remove_reference_t<Dst>& dst,
                                                                int from, int tag,
                                                                stream_ref stream) const {
    static_assert(!std::is_const_v<detail::strided_element_t<Dst>>,
                  "gpuferry: the destination of a receive must not be const");
    return detail::mpi_impl::prepare_receive(running(), typed<Dst>(dst), from, tag,
                                             detail::handle_of(stream));
  }

  static status complete(const detail::mpi_impl::operation_ptr& prepared) {
    detail::mpi_impl::run({prepared.get()});
    return detail::mpi_impl::status_or_throw(prepared.get());
  }

  template <class Dst, class Src>
  void join(std::remove_reference_t<Dst>& dst, std::remove_reference_t<Src>& src,
            const detail::mpi_impl::collective_args& call, stream_ref stream) const {
    detail::mpi_impl::participant self{running(), call, detail::handle_of(stream)};
    self.attempt([&] { self.take(detail::endpoints_of<Dst, Src>(dst, src)); });
    detail::mpi_impl::run_collective(self);
  }

  [[nodiscard]] const group_ptr& existing() const {
    if (!group_) {
      detail::throw_invalid_argument("gpuferry: the communicator has been moved from");
    }
    return group_;
  }

  [[nodiscard]] const group_ptr& running() const {
    detail::mpi_impl::require_not_finalized();
    return existing();
  }

  group_ptr group_;
};

}  // namespace GPUFERRY_NAMESPACE::mpi
