// The functions of gpuferry_mpi.h.
#include <gpuferry/mpi.hpp>  // First, as it leaves MPI's C++ bindings out.

#include <gpuferry/gpuferry_mpi.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "c_handles.hpp"

namespace impl = gpuferry::detail::mpi_impl;

struct gpuferry_mpi_comm : gpuferry_c::handle<gpuferry_mpi_comm> {
  static constexpr const char* maker = "gpuferry_mpi_create";
  gpuferry_mpi_comm() = default;
  gpuferry::detail::opaque_ptr<impl::group_ref> own;
};

struct gpuferry_mpi_request : gpuferry_c::handle<gpuferry_mpi_request> {
  static constexpr const char* maker = "gpuferry_mpi_isend or gpuferry_mpi_irecv";
  gpuferry_mpi_request() = default;
  gpuferry::detail::opaque_ptr<impl::request_ref> own;
};

struct gpuferry_mpi_exchange : gpuferry_c::handle<gpuferry_mpi_exchange> {
  static constexpr const char* maker = "gpuferry_mpi_prepare_exchange";
  gpuferry_mpi_exchange() = default;
  gpuferry::detail::opaque_ptr<impl::halo_exchange> own;
};

namespace {

using namespace gpuferry_c;  // NOLINT(google-build-using-namespace)
using gf::detail::reduce_type;
using gf::mpi::collective;

static_assert(GPUFERRY_MPI_FLOAT64 == static_cast<int>(reduce_type::f64) + 1 &&
              GPUFERRY_MPI_MAX == static_cast<int>(gf::detail::reduce_op::max));

/// A `gpuferry_mpi_type`.
struct element {
  explicit element(int type)
      : is_byte{at_most(type, GPUFERRY_MPI_FLOAT64, "gpuferry_mpi_type") == GPUFERRY_MPI_BYTE},
        number{is_byte ? reduce_type::u8 : static_cast<reduce_type>(type - 1)} {}

  bool is_byte;
  reduce_type number;
  std::size_t size = size_of(number);
  impl::number_kind kind = is_byte ? impl::number_kind::any : impl::kind_of(number);

  [[nodiscard]] gf::detail::memory_ref at(const void* data, std::size_t count) const {
    if (data == MPI_IN_PLACE) {
      throw_invalid_argument(
          "gpuferry: MPI_IN_PLACE is not taken; pass the memory itself as both operands");
    }
    return memory_at(data, checked(count, max_bytes / size, "a count") * size);
  }

  [[nodiscard]] impl::typed_memory of(gf::detail::strided_ref view) const {
    return {std::move(view), size, is_byte, gf::detail::float_format::none, kind};
  }
};

impl::addressed_memory message(const void* data, std::size_t count, int type, int rank, int tag) {
  const element each{type};
  return {each.of({each.at(data, count), true}), rank, tag};
}

const impl::group_ref* group_of(const gpuferry_mpi_comm* comm) {
  return gpuferry_mpi_comm::checked(comm, "comm").own.get();
}

gf::detail::stream_handle handle_from(cudaStream_t stream) {
  return gf::detail::handle_of(stream_from(stream));
}

/// Sets `*made` to a new handle that holds `make()`, or to null if that throws.
template <class Handle, class Make>
gpuferry_status create(Handle** made, const char* name, Make make) {
  return guarded([&] {
    required(made, name) = nullptr;
    auto owned = std::make_unique<Handle>();
    owned->own = make();
    *made = owned.release();
  });
}

/// Writes what `call()` gives, if it gives anything. A bad `status` is refused before the call.
template <class Call>
gpuferry_status with_status(gpuferry_mpi_status* status, Call call) {
  return guarded([&] {
    if (status != nullptr) {
      known_size(status, "status");
    }
    if (const std::optional<gf::mpi::status> found = call(); found && status != nullptr) {
      write(status, "status", {0, found->count, found->rank, found->tag});
    }
  });
}

std::optional<gf::mpi::status> advance(gpuferry_mpi_request** request, bool to_end, int& finished) {
  gpuferry_mpi_request* const given = required(request, "request");
  const impl::request_ref* const started =
      given != nullptr ? gpuferry_mpi_request::checked(given, "request").own.get() : nullptr;
  finished = impl::advance_request(started, to_end) ? 1 : 0;
  if (finished == 0) {
    return std::nullopt;
  }
  const std::unique_ptr<gpuferry_mpi_request> owned{std::exchange(*request, nullptr)};
  return impl::status_of(started);
}

/// `describe(call, element, ranks)` fills the operands in. The other ranks hear of what it throws.
template <class Describe>
gpuferry_status join(const gpuferry_mpi_comm* comm, collective what, int type, cudaStream_t stream,
                     Describe describe) {
  return guarded([&] {
    const impl::group_ref* const ranks = group_of(comm);
    impl::collective_args call{what, 1};
    impl::attempt(call.failure, [&] {
      const element each{type};
      call.element_size = each.size;
      call.type = each.number;
      call.kind = each.kind;
      describe(call, each, static_cast<std::size_t>(impl::count_ranks(ranks)));
    });
    impl::join_collective(ranks, call, handle_from(stream));
  });
}

std::size_t sum_of(std::span<const std::size_t> counts) {
  std::size_t total = 0;
  for (const std::size_t each : counts) {
    total += checked(each, max_bytes - total, "a count");
  }
  return total;
}

std::vector<impl::addressed_memory> faces_from(const gpuferry_mpi_face* given, std::size_t count,
                                               const element& each, const char* name) {
  std::vector<impl::addressed_memory> faces;
  for (const gpuferry_mpi_face& face :
       readable(given, checked(count, max_entries, "a count"), name)) {
    if (std::ranges::max(face.extents) != 0 && face.extents[2] == 0 && face.strides[2] == 0) {
      throw_invalid_argument(
          "%s[%zu] lacks an extent; give 1 for each of the three axes that it does not have", name,
          faces.size());
    }
    faces.push_back(
        {each.of(gf::detail::strided_ref::of<std::size_t, std::ptrdiff_t>(
             memory_at(face.first, 0), face.extents, face.strides, each.size, each.size)),
         face.rank, face.tag});
  }
  return faces;
}

}  // namespace

gpuferry_status gpuferry_mpi_create(gpuferry_mpi_comm** comm, MPI_Comm over, int flags) {
  return create(comm, "comm", [&] {
    at_most(flags, 2 * GPUFERRY_MPI_NO_PROGRESS_THREAD - 1, "combination of gpuferry_mpi_flags");
    return impl::open_group(over,
                            {.ipc = (flags & GPUFERRY_MPI_NO_IPC) == 0,
                             .cuda_aware = (flags & GPUFERRY_MPI_NO_CUDA_AWARE) == 0,
                             .force_cuda_aware = (flags & GPUFERRY_MPI_FORCE_CUDA_AWARE) != 0,
                             .progress_thread = (flags & GPUFERRY_MPI_NO_PROGRESS_THREAD) == 0});
  });
}

gpuferry_status gpuferry_mpi_create_fortran(gpuferry_mpi_comm** comm, MPI_Fint over, int flags) {
  return gpuferry_mpi_create(comm, impl::from_fortran(over), flags);
}

gpuferry_status gpuferry_mpi_free(gpuferry_mpi_comm* comm) {
  return guarded([&] { gpuferry_mpi_comm::free(comm, "comm"); });
}

gpuferry_status gpuferry_mpi_send(const gpuferry_mpi_comm* comm, const void* src, size_t count,
                                  int type, int to, int tag, cudaStream_t stream) {
  return guarded([&] {
    const impl::addressed_memory sent = message(src, count, type, to, tag);
    impl::send_and_receive(group_of(comm), nullptr, &sent, handle_from(stream), {});
  });
}

gpuferry_status gpuferry_mpi_recv(const gpuferry_mpi_comm* comm, void* dst, size_t count, int type,
                                  int from, int tag, cudaStream_t stream,
                                  gpuferry_mpi_status* status) {
  return with_status(status, [&] {
    const impl::addressed_memory room = message(dst, count, type, from, tag);
    return impl::send_and_receive(group_of(comm), &room, nullptr, handle_from(stream), {});
  });
}

gpuferry_status gpuferry_mpi_sendrecv(const gpuferry_mpi_comm* comm, void* dst, size_t dst_count,
                                      int from, const void* src, size_t src_count, int to, int type,
                                      int tag, cudaStream_t stream, gpuferry_mpi_status* status) {
  return with_status(status, [&] {
    const impl::addressed_memory room = message(dst, dst_count, type, from, tag);
    const impl::addressed_memory sent = message(src, src_count, type, to, tag);
    return impl::send_and_receive(group_of(comm), &room, &sent, handle_from(stream), {});
  });
}

gpuferry_status gpuferry_mpi_isend(const gpuferry_mpi_comm* comm, const void* src, size_t count,
                                   int type, int to, int tag, cudaStream_t stream,
                                   gpuferry_mpi_request** request) {
  return create(request, "request", [&] {
    return impl::start_send(group_of(comm), message(src, count, type, to, tag), handle_from(stream),
                            {});
  });
}

gpuferry_status gpuferry_mpi_irecv(const gpuferry_mpi_comm* comm, void* dst, size_t count, int type,
                                   int from, int tag, cudaStream_t stream,
                                   gpuferry_mpi_request** request) {
  return create(request, "request", [&] {
    return impl::start_receive(group_of(comm), message(dst, count, type, from, tag),
                               handle_from(stream));
  });
}

gpuferry_status gpuferry_mpi_wait(gpuferry_mpi_request** request, gpuferry_mpi_status* status) {
  int finished = 0;
  return with_status(status, [&] { return advance(request, true, finished); });
}

gpuferry_status gpuferry_mpi_test(gpuferry_mpi_request** request, int* finished,
                                  gpuferry_mpi_status* status) {
  return with_status(status,
                     [&] { return advance(request, false, required(finished, "finished")); });
}

gpuferry_status gpuferry_mpi_broadcast(const gpuferry_mpi_comm* comm, void* data, size_t count,
                                       int type, int root, cudaStream_t stream) {
  return join(comm, collective::broadcast, type, stream,
              [&](auto& call, const element& each, size_t) {
                call.root = root;
                call.operands = {each.at(data, count), each.at(data, count)};
              });
}

gpuferry_status gpuferry_mpi_all_gather(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, cudaStream_t stream) {
  return join(comm, collective::all_gather, type, stream,
              [&](auto& call, const element& each, size_t ranks) {
                call.operands = {each.at(dst, checked(count, max_bytes / ranks, "count") * ranks),
                                 each.at(src, count)};
              });
}

gpuferry_status gpuferry_mpi_all_reduce(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, int reduction,
                                        cudaStream_t stream) {
  return join(comm, collective::all_reduce, type, stream,
              [&](auto& call, const element& each, size_t) {
                if (each.is_byte) {
                  throw_invalid_argument(
                      "GPUFERRY_MPI_BYTE cannot be reduced; name the type of the numbers");
                }
                call.how = static_cast<gf::detail::reduce_op>(
                    at_most(reduction, GPUFERRY_MPI_MAX, "gpuferry_mpi_reduction"));
                call.operands = {each.at(dst, count), each.at(src, count)};
              });
}

gpuferry_status gpuferry_mpi_all_to_all(const gpuferry_mpi_comm* comm, void* dst, const void* src,
                                        size_t count, int type, cudaStream_t stream) {
  return join(comm, collective::all_to_all, type, stream,
              [&](auto& call, const element& each, size_t ranks) {
                const std::size_t total = checked(count, max_bytes / ranks, "count") * ranks;
                call.operands = {each.at(dst, total), each.at(src, total)};
              });
}

gpuferry_status gpuferry_mpi_all_to_all_counts(const gpuferry_mpi_comm* comm, void* dst,
                                               const void* src, const size_t* dst_counts,
                                               const size_t* src_counts, int type,
                                               cudaStream_t stream) {
  return join(comm, collective::all_to_all, type, stream,
              [&](auto& call, const element& each, size_t ranks) {
                call.counts = {{readable(dst_counts, ranks, "dst_counts"),
                                readable(src_counts, ranks, "src_counts")}};
                call.operands = {each.at(dst, sum_of(call.counts->received)),
                                 each.at(src, sum_of(call.counts->sent))};
              });
}

gpuferry_status gpuferry_mpi_prepare_exchange(const gpuferry_mpi_comm* comm,
                                              const gpuferry_mpi_face* sends, size_t send_count,
                                              const gpuferry_mpi_face* receives,
                                              size_t receive_count, int type,
                                              gpuferry_mpi_exchange** exchange) {
  return create(exchange, "exchange", [&] {
    std::vector<impl::addressed_memory> sent;
    std::vector<impl::addressed_memory> received;
    std::exception_ptr failure;
    impl::attempt(failure, [&] {
      sent = faces_from(sends, send_count, element{type}, "sends");
      received = faces_from(receives, receive_count, element{type}, "receives");
    });
    return impl::prepare_exchange(group_of(comm), {sent, received, failure});
  });
}

gpuferry_status gpuferry_mpi_start_exchange(gpuferry_mpi_exchange* exchange, cudaStream_t stream) {
  return guarded([&] {
    impl::start_exchange(gpuferry_mpi_exchange::checked(exchange, "exchange").own.get(),
                         handle_from(stream));
  });
}

gpuferry_status gpuferry_mpi_wait_exchange(gpuferry_mpi_exchange* exchange) {
  return guarded([&] {
    impl::advance_exchange(gpuferry_mpi_exchange::checked(exchange, "exchange").own.get(), true);
  });
}

gpuferry_status gpuferry_mpi_free_exchange(gpuferry_mpi_exchange* exchange) {
  return guarded([&] { gpuferry_mpi_exchange::free(exchange, "exchange"); });
}
