#pragma once

#include <array>
#include <exception>
#include <memory>
#include <utility>

#include <gpuferry/detail/mpi/explain.hpp>
#include <gpuferry/detail/mpi/halo_exchange.hpp>

// The entry points of mpi_entry_points.hpp.
namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

struct group_ref {
  std::shared_ptr<group> ranks;
};

/// Tells an owner's destructor whether an exception that began after the owner is unwinding.
struct unwinding_check {
  int exceptions_at_start = std::uncaught_exceptions();

  [[nodiscard]] bool operator()() const noexcept {
    return std::uncaught_exceptions() > exceptions_at_start;
  }
};

struct request_ref {
  operation_ptr own;
  unwinding_check is_unwinding{};
};

class halo_exchange {
 public:
  std::shared_ptr<exchange_plan> plan;
  std::shared_ptr<exchange_step> step{};  ///< Until it has been waited for.
  unwinding_check is_unwinding{};
  bool is_given_up = false;
};

template <class State>
[[nodiscard]] State& existing(State* state, const char* noun) {
  if (state == nullptr) {
    throw_invalid_argument("gpuferry: the %s has been moved from", noun);
  }
  return *state;
}

[[nodiscard]] inline const std::shared_ptr<group>& running(const group_ref* ranks) {
  require_not_finalized();
  return existing(ranks, "communicator").ranks;
}

[[nodiscard]] inline bool can_be_finished(const task& started) noexcept {
  return !started.finished() && may_clean_up() && may_call_mpi();
}

inline bool advance_task(task& started, bool to_end) {
  if (!started.finished()) {
    require_not_finalized();
  }
  if (to_end) {
    spin_until([&] { return poll(started); }, serve_other_ranks);
  }
  return poll(started);
}

GPUFERRY_DETAIL_MPI_ENTRY opaque_ptr<group_ref> open_group(MPI_Comm given,
                                                           const mpi::options& chosen) {
  return opaque_ptr{new group_ref{create_group(given, chosen)}};
}

GPUFERRY_DETAIL_MPI_ENTRY void dispose(group_ref* ranks) noexcept { delete ranks; }

GPUFERRY_DETAIL_MPI_ENTRY int rank_in(const group_ref* ranks) {
  return existing(ranks, "communicator").ranks->rank;
}

GPUFERRY_DETAIL_MPI_ENTRY int count_ranks(const group_ref* ranks) {
  return existing(ranks, "communicator").ranks->size;
}

GPUFERRY_DETAIL_MPI_ENTRY mpi::status send_and_receive(const group_ref* ranks,
                                                       const addressed_memory* dst,
                                                       const addressed_memory* src,
                                                       const stream_handle& stream,
                                                       const copy_options& options) {
  const std::shared_ptr<group>& all = running(ranks);
  if (dst != nullptr && src != nullptr && dst->rank != MPI_PROC_NULL &&
      src->rank != MPI_PROC_NULL &&
      views_overlap(dst->memory.view, dst->memory.element_size, src->memory.view,
                    src->memory.element_size)) {
    throw_invalid_argument("gpuferry: the source and the destination of sendrecv overlap");
  }
  const std::array both{dst != nullptr ? prepare_receive(all, *dst, stream) : nullptr,
                        src != nullptr ? prepare_send(all, *src, stream, options) : nullptr};
  run(both);
  const mpi::status received = status_or_throw(both[0].get());
  const mpi::status sent = status_or_throw(both[1].get());
  return dst != nullptr ? received : sent;
}

[[nodiscard]] inline opaque_ptr<request_ref> start_request(operation_ptr prepared) {
  if (!prepared) {
    return {};
  }
  auto made = std::make_unique<request_ref>(request_ref{std::move(prepared)});
  launch(made->own, [&] { made->own->post(); });
  return opaque_ptr{made.release()};
}

GPUFERRY_DETAIL_MPI_ENTRY opaque_ptr<request_ref> start_send(const group_ref* ranks,
                                                             const addressed_memory& src,
                                                             const stream_handle& stream,
                                                             const copy_options& options) {
  return start_request(prepare_send(running(ranks), src, stream, options));
}

GPUFERRY_DETAIL_MPI_ENTRY opaque_ptr<request_ref> start_receive(const group_ref* ranks,
                                                                const addressed_memory& dst,
                                                                const stream_handle& stream) {
  return start_request(prepare_receive(running(ranks), dst, stream));
}

GPUFERRY_DETAIL_MPI_ENTRY bool advance_request(const request_ref* started, bool to_end) {
  return started == nullptr || advance_task(*started->own, to_end);
}

GPUFERRY_DETAIL_MPI_ENTRY mpi::status status_of(const request_ref* finished) {
  return status_or_throw(finished != nullptr ? finished->own.get() : nullptr);
}

GPUFERRY_DETAIL_MPI_ENTRY void dispose(request_ref* started) noexcept {
  const std::unique_ptr<request_ref> owned{started};
  if (operation& own = *started->own; can_be_finished(own)) {
    if (!own.abandon(started->is_unwinding())) {
      spin_until([&] { return poll(own); }, [] {});
    }
    pending().advance();
  }
}

GPUFERRY_DETAIL_MPI_ENTRY void join_collective(const group_ref* ranks, const collective_args& call,
                                               const stream_handle& stream) {
  participant self{running(ranks), call, stream};
  attempt(self.failure, [&] { self.take(); });
  run_collective(self);
}

GPUFERRY_DETAIL_MPI_ENTRY mpi::route explain_message(const group_ref* ranks,
                                                     const memory_ref& given, int other,
                                                     float_format type,
                                                     const copy_options& options) {
  return route_of_message(*running(ranks), given, other, type, options);
}

GPUFERRY_DETAIL_MPI_ENTRY mpi::route explain_collective(const group_ref* ranks,
                                                        mpi::collective what,
                                                        const memory_ref& given) {
  return route_of_collective(*running(ranks), what, given);
}

GPUFERRY_DETAIL_MPI_ENTRY opaque_ptr<halo_exchange> prepare_exchange(const group_ref* ranks,
                                                                     const exchange_args& faces) {
  return opaque_ptr{new halo_exchange{plan_exchange(running(ranks), faces)}};
}

GPUFERRY_DETAIL_MPI_ENTRY void start_exchange(halo_exchange* prepared, const stream_handle& stream,
                                              const std::exception_ptr& failure) {
  require_not_finalized();
  halo_exchange& own = existing(prepared, "exchange");
  if (own.step) {
    throw_invalid_argument("gpuferry: the exchange has been started already; wait for it first");
  }
  auto step = std::make_shared<exchange_step>(own.plan, stream, failure);
  launch(step, [&] { step->post(); });
  own.step = std::move(step);
}

GPUFERRY_DETAIL_MPI_ENTRY bool advance_exchange(halo_exchange* prepared, bool to_end) {
  halo_exchange& own = existing(prepared, "exchange");
  if (own.step && !advance_task(*own.step, to_end)) {
    return false;
  }
  if (const auto step = std::exchange(own.step, nullptr); step && step->failure()) {
    try {
      std::rethrow_exception(step->failure());
    } catch (const error&) {
      rethrow_from_wait("a step of a prepared exchange");
    }
  }
  return true;
}

GPUFERRY_DETAIL_MPI_ENTRY void give_up(halo_exchange& prepared) noexcept {
  prepared.is_given_up = true;
}

GPUFERRY_DETAIL_MPI_ENTRY void dispose(halo_exchange* prepared) noexcept {
  const std::unique_ptr<halo_exchange> owned{prepared};
  if (!prepared->step || !can_be_finished(*prepared->step)) {
    return;
  }
  if (prepared->is_given_up || prepared->is_unwinding()) {
    prepared->step->abandon();
  } else {
    spin_until([&] { return poll(*prepared->step); }, [] {});
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
