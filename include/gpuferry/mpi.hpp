#pragma once

/// \file
/// Messages, collectives and halo exchanges on GPU memory, over any MPI, CUDA-aware or not.
///
/// Link `gpuferry::mpi`. `gpuferry.hpp` does not include this header. All calls are members of
/// `communicator`, whose description has the rules that they share. The rest of this description is
/// about how the data travels.
///
/// **Transports.** The first rule that applies decides, and `communicator::explain` and
/// `status::transport` report the result.
///
/// 1. `host`: the operand is in host memory, and MPI is given the pointer.
/// 2. `cuda_aware`: the options have `force_cuda_aware`; or MPI is CUDA-aware, both ranks have
///    memory from `cudaMalloc` or a `device_buffer(n, device)`, and MPI has proved faster.
/// 3. `host_staged`: the message is small, and takes one download and one upload.
/// 4. `host_staged`: the ranks share a GPU without MPS, and the message is not large. Their
///    contexts are time-sliced, and a copy within a GPU runs as a kernel, which must wait for a
///    context switch. The host is then the faster way.
/// 5. `ipc`: both ranks have device memory on one machine, and the CUDA IPC mapping works. Mappings
///    between two GPUs are verified with test data, and obey `GPUFERRY_P2P`.
/// 6. `host_staged`: any other message goes in chunks, with downloads and uploads overlapped.
///
/// Within a machine, a staged message goes through pinned memory that the ranks share, so no CPU
/// copies it. Otherwise MPI carries it from one rank's staging buffer to the other's. The driver
/// does very small uploads with a kernel too, so where ranks outnumber GPUs they are issued as 2D
/// copies, which need no context switch. A message of one byte cannot avoid the switch.
///
/// **CUDA-aware MPI.** An MPI counts as CUDA-aware if `MPIX_Query_cuda_support` says so, and Open
/// MPI's CUDA support is not switched off. That says nothing of its speed, so the library times it.
/// For each other rank and each range of sizes, the first few messages take the library's transport
/// and the next few are given to MPI. The faster one then keeps that range for the life of the
/// communicator. An MPI that is far slower with a large message is not tried with larger ones.
/// Until a range is settled, a `send` waits for its receive, and `explain` reports the library's
/// transport. Very small messages are not timed: MPI gets their device pointers between machines,
/// and not within one. Unless `force_cuda_aware` is set, MPI is never given:
///
/// - pool, virtual or managed memory, because MPIs are slow with it and some abort;
/// - a large message from a `device_buffer(n, device)` within a machine, because the receiver maps
///   that buffer;
/// - a message between GPUs of one machine whose link is missing, broken or switched off, or cannot
///   be verified because `options::ipc` is false.
///
/// While a request is pending, a CUDA-aware MPI needs a current context in your own MPI calls too,
/// so call `cudaSetDevice`. Call it before `MPI_Init`, or Open MPI's ob1 will not use CUDA IPC.
///
/// **Device memory.** For a large `ipc` message from a `device_buffer(n, device)`, the receiver
/// maps the buffer itself, and caches its recent mappings. Any other memory passes through a 48 MiB
/// bounce buffer on the sender's GPU, which `held_memory` counts as `ipc`. Such memory is never
/// mapped, so you may free it as soon as the send has completed.
///
/// If the sender destroys a mapped buffer, it is freed only after the receiver has unmapped it.
/// That happens at the same points as for an `ipc::imported_memory`. Unmapping waits for the GPU as
/// `cudaFree` does, so the receiver's MPI calls do it only if they are blocking anyway and the
/// sender has run out of memory. While a receiver has much memory waiting to be unmapped, its
/// messages go through bounce buffers.
///
/// **Shared memory.** Each rank makes a System V segment of 18 MiB with its first communicator, and
/// uses it for all of them. Linux removes it when the ranks exit, however they end. Pinned segments
/// count as staging memory, and together take at most half of `GPUFERRY_PINNED_BUDGET`. A segment
/// that `trim` has unpinned is pinned again by the message that needs it. A receiver that cannot
/// pin a segment uploads from it as from pageable memory. MPI carries the data instead if:
///
/// - the sender cannot pin its segment, as with a budget under twice the segment's size;
/// - the segment is full of messages that have not been received yet;
/// - a large message is received into host memory;
/// - either rank has `force_cuda_aware`, or any rank of the machine is in another IPC namespace.
///
/// **Other staging memory** is bounded whatever the size and number of requests, because only a few
/// sends to each rank, and a few receives from it, hold staging buffers at a time. A transfer takes
/// at most 16 MiB, which counts towards `GPUFERRY_PINNED_BUDGET`. When that budget is used up, the
/// transfer goes through a single pageable chunk instead.
///
/// **Strided views** are the exception to that bound. A view that is not contiguous in row-major
/// order is packed into a buffer for as long as its message lasts: one of its size from the
/// stream's pool, or a pinned one of up to twice that. The first such message on a GPU loads the
/// copy kernels. Unpinning waits for the GPU, so the pinned buffers are kept for reuse even beyond
/// `GPUFERRY_PINNED_CACHE`: for each GPU and power of two of size, as many as were in use at once.
/// The next `pinned_host_buffer(n)` or `trim()` frees the excess.
///
/// **Collectives.** The ranks first check that they agree on the call, and settle on one method:
///
/// - A small collective is MPI's own, on a host copy; `all_to_all` with counts never is. For ranks
///   that share a GPU without MPS, that extends to larger `all_gather` and `all_reduce` calls.
/// - An `all_reduce` is computed on the host if any rank has host operands, cannot load the
///   reduction kernel, or has `GPUFERRY_KERNELS=never`.
/// - A `broadcast` or `all_gather` that fits one MPI message is MPI's own if every rank has host
///   memory or `force_cuda_aware`, or if the ranks span machines and a CUDA-aware MPI can take
///   their memory.
/// - Any other `all_to_all` is one message between each two ranks, by their best transport.
/// - The rest use a ring algorithm. Each hop takes its best transport, and the GPUs do the
///   arithmetic.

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

/// The element types of `all_reduce`: integers, `float`, `double`, `__half` and `__nv_bfloat16`.
template <class T>
concept reducible = detail::has_reduce_type<T>;

/// Sends and reduces host or GPU memory between the ranks of an MPI communicator.
///
/// **Operands** are those of `copy`, and counts are 64-bit. One rank may pass device memory where
/// another passes host memory. A message may also come from or go to a strided view. It holds the
/// view's elements in row-major order, so the other side may have any shape, or be flat.
/// Collectives take only flat operands.
///
/// **Streams.** An operation starts after the work already queued on its stream. When a blocking
/// call or a `wait` returns, any stream may use the memory. A stream never waits for MPI, so work
/// that you queue after `isend` or `irecv` is not ordered after it: leave the memory alone until
/// the request has completed.
///
/// **Matching.** Messages match as MPI's do: by rank and tag, in order. They never match your own
/// `MPI_Send` or `MPI_Recv`, because the communicator works on duplicates of yours. A send can be
/// matched as soon as it is called, so `MPI_ANY_SOURCE` may pick a rank whose stream is still busy
/// with earlier work. A message that nobody receives is dropped once all the ranks have destroyed
/// the communicator.
///
/// **Blocks.** Messages and collectives block until this rank's part has completed, except for
/// `isend` and `irecv`. If another rank is out of memory, a blocking call may also unmap that
/// rank's destroyed buffers, which waits as `cudaFree` does. Several threads may call at once as
/// far as MPI's thread level allows.
///
/// **Throws**
///
/// - `invalid_argument` for a bad rank, tag or operand, or a stream that is capturing a graph.
///   Nothing is sent or received.
/// - On every rank of a collective, with no operand changed, if one rank has bad arguments or they
///   disagree on the call, size, element type, counts, reduction or root.
/// - `cuda_error` on a rank where CUDA fails, and `mpi::error` on every rank whose data would have
///   been wrong.
/// - `mpi::error` if MPI is not initialised, or has been finalised.
/// - `mpi::error` if an MPI call fails, or `std::bad_alloc` if the host runs out of memory, on that
///   rank only. The others may be left waiting for it, so call `MPI_Abort`.
///
/// The communicator stays usable after the first three. It may be destroyed after `MPI_Finalize`.
class communicator {
 public:
  /// Makes a communicator over the ranks of `comm`, all of which must call this after `MPI_Init`.
  ///
  /// You may free `comm` afterwards. All ranks must be built with one version of gpuferry.
  ///
  /// To spare the first messages that work, it pins this rank's shared memory, some staging memory
  /// and, on a machine with few ranks, the other ranks' shared memory. If the process has no CUDA
  /// context yet, the first call on GPU memory does that instead.
  ///
  /// **Blocks** for the other ranks. It also unpins the shared memory of a rank that has exited, or
  /// has called `trim` while it had no communicator, unless one of this rank's communicators still
  /// uses it. That waits as `cudaFree` does.
  ///
  /// **Throws** `invalid_argument` for `MPI_COMM_NULL`, an intercommunicator, or options that have
  /// both `force_cuda_aware` and `cuda_aware = false`.
  explicit communicator(MPI_Comm comm, const options& chosen = {})
      : group_{detail::mpi_impl::open_group(comm, chosen)} {}

  communicator(communicator&&) noexcept = default;
  communicator& operator=(communicator&&) noexcept = default;

  /// This process's rank.
  [[nodiscard]] int rank() const { return detail::mpi_impl::rank_in(group_.get()); }
  /// The number of ranks.
  [[nodiscard]] int size() const { return detail::mpi_impl::count_ranks(group_.get()); }

  // NOLINTBEGIN(modernize-use-nodiscard): most callers have no use for a status.

  /// Sends `src` to rank `to`, which may be `MPI_PROC_NULL`.
  ///
  /// Like `MPI_Send`, it may block until the receive is posted. `how.path` must be `automatic`,
  /// since the communicator chooses the transport.
  ///
  /// **Compression.** With `compression::lossless` in `how`, a large floating-point message, flat
  /// or strided, is compressed if it goes from a GPU to a GPU of another machine, unless a
  /// CUDA-aware MPI is given the pointer. The receive needs no option, and `status::compressed`
  /// tells the outcome. The first such message loads the compression kernels on both ranks, which
  /// waits for their GPUs; `explain` loads this rank's ahead of time.
  template <detail::flat_or_strided Src>
  status send(Src&& src, int to, int tag, stream_ref stream, const copy_options& how = {}) const {
    const addressed sent{detail::mpi_impl::typed<Src>(src), to, tag};
    return complete(nullptr, &sent, stream, how);
  }

  /// Receives a message from rank `from` into `dst`.
  ///
  /// It takes `MPI_ANY_SOURCE`, `MPI_ANY_TAG` and `MPI_PROC_NULL`. A shorter message fills the
  /// first elements, and `status::count` says how many.
  ///
  /// **Throws** `invalid_argument` if the message is longer than `dst`, or its element size
  /// differs; `std::byte` matches any element. The message is then dropped and `dst` is untouched.
  /// The sender throws too, unless it has already finished.
  template <detail::flat_or_strided Dst>
  status recv(Dst&& dst, int from, int tag, stream_ref stream) const {
    require_writable<Dst>();
    const addressed received{detail::mpi_impl::typed<Dst>(dst), from, tag};
    return complete(&received, nullptr, stream, {});
  }

  /// Sends `src` and receives `dst` at the same time, and returns the status of the receive.
  ///
  /// The rules are those of `send` and `recv`. The two operands must not overlap.
  template <detail::flat_or_strided Dst, detail::flat_or_strided Src>
  status sendrecv(Dst&& dst, Src&& src, const partners& with, stream_ref stream,
                  const copy_options& how = {}) const {
    require_writable<Dst>();
    const addressed received{detail::mpi_impl::typed<Dst>(dst), with.from, with.tag};
    const addressed sent{detail::mpi_impl::typed<Src>(src), with.to, with.tag};
    return complete(&received, &sent, stream, how);
  }

  // NOLINTEND(modernize-use-nodiscard)

  /// Starts a `send`, and returns a request for it.
  ///
  /// Leave the contents of `src` alone until the request has completed. A gpuferry buffer may be
  /// destroyed meanwhile, unless it comes from a memory resource that it only borrows. Any other
  /// memory must stay valid, so a temporary container is refused.
  ///
  /// **Blocks** only on the first use of a rank or of an IPC mapping, or when no pinned memory is
  /// left. For a strided view of device memory, it may also block as `device_buffer(n, stream)`
  /// does.
  template <detail::flat_or_strided Src>
  request isend(Src&& src, int to, int tag, stream_ref stream, const copy_options& how = {}) const {
    return detail::access::make<request>(
        detail::mpi_impl::start_send(group_.get(), {detail::mpi_impl::lasting<Src>(src), to, tag},
                                     detail::handle_of(stream), how));
  }

  /// Starts a `recv`, and returns a request for it.
  ///
  /// Do not read or write `dst` until the request has completed. The rules for lifetime and
  /// blocking are those of `isend`.
  template <detail::flat_or_strided Dst>
  request irecv(Dst&& dst, int from, int tag, stream_ref stream) const {
    require_writable<Dst>();
    return detail::access::make<request>(detail::mpi_impl::start_receive(
        group_.get(), {detail::mpi_impl::lasting<Dst>(dst), from, tag}, detail::handle_of(stream)));
  }

  /// Copies `data` from rank `root` to every other rank. Collective.
  template <copy_operand Data>
  void broadcast(Data&& data, int root, stream_ref stream) const {
    join<Data, Data>(data, data, {collective::broadcast, element_size<Data>, root}, stream);
  }

  /// Fills `dst` with every rank's `src`, in rank order. Collective.
  ///
  /// `src` may be this rank's own part of `dst`, and must not overlap it otherwise.
  template <copy_operand Dst, copy_operand Src>
  void all_gather(Dst&& dst, Src&& src, stream_ref stream) const {
    join<Dst, Src>(dst, src, {collective::all_gather, element_size<Dst>}, stream);
  }

  /// Combines the ranks' `src` element by element into every rank's `dst`. Collective.
  ///
  /// `dst` may be the same memory as `src`, and must not overlap it otherwise.
  ///
  /// **Arithmetic.** Every rank gets bitwise identical results. Integer sums wrap. Each
  /// floating-point addition rounds in the element's own type, in an order that depends on the size
  /// and the number of ranks, so convert `__half` to `float` first if the error matters. In `min`
  /// and `max`, NaN propagates and -0 is less than +0.
  ///
  /// **Blocks.** The first large `all_reduce` on a GPU loads its kernel. That waits for all the
  /// work queued on the GPU, and requests make no progress meanwhile. If that work might itself be
  /// waiting for a message, load the kernel beforehand with `explain(dst, collective::all_reduce)`.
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

  /// Combines the ranks' `data` element by element, in place. Collective.
  template <copy_operand Data>
  void all_reduce(Data&& data, reduction how, stream_ref stream) const {
    all_reduce(data, data, how, stream);
  }

  /// Sends part `j` of `src` to rank `j`, where it becomes part `rank()` of `dst`. Collective.
  ///
  /// Both operands are cut into `size()` equal parts. They must not overlap.
  template <copy_operand Dst, copy_operand Src>
  void all_to_all(Dst&& dst, Src&& src, stream_ref stream) const {
    join<Dst, Src>(dst, src, {collective::all_to_all, element_size<Dst>}, stream);
  }

  /// Sends `src_counts[j]` elements to rank `j`, and receives `dst_counts[j]` from it. Collective.
  ///
  /// The parts lie end to end in rank order. Each list is in host memory, has one count for each
  /// rank, and adds up to the size of its operand.
  template <copy_operand Dst, copy_operand Src>
  void all_to_all(Dst&& dst, Src&& src, detail::list_of<std::size_t> dst_counts,
                  detail::list_of<std::size_t> src_counts, stream_ref stream) const {
    join<Dst, Src>(dst, src,
                   {.what = collective::all_to_all,
                    .element_size = element_size<Dst>,
                    .counts = {{dst_counts, src_counts}}},
                   stream);
  }

  /// Prepares a halo exchange of this rank's faces, to be run at every step. Collective.
  ///
  /// The faces' memory must stay valid while steps are run.
  ///
  /// **Blocks** for the other ranks. It also loads the copy kernels, which may wait for the GPU.
  ///
  /// **Throws** on every rank unless each face has a partner of its element type and extents on the
  /// rank that it names. A flat face, a row or a column matches any shape of its size. Faces that
  /// are received must not overlap each other.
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

  /// Says how `memory` would travel to or from a GPU of rank `other`, and why.
  ///
  /// It does not communicate, and assumes that the other rank's memory is like this one's. It knows
  /// that two ranks share a GPU, or that an IPC mapping fails, only after a transfer has found that
  /// out.
  template <copy_operand R>
  [[nodiscard]] route explain(R&& memory, int other, const copy_options& how = {}) const {
    return detail::mpi_impl::explain_message(group_.get(), detail::refer_to<R>(memory), other,
                                             detail::float_format_of<detail::element_t<R>>, how);
  }

  /// Says how a collective with a destination like `dst` on every rank would run, and why.
  ///
  /// It reports the slowest hop that it knows of, and how many hops leave a machine. It does not
  /// communicate. It loads the kernel that an `all_reduce` needs, so it also serves as a warm-up.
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
