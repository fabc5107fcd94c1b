#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <gpuferry/detail/mpi/receiving.hpp>
#include <gpuferry/detail/mpi/sending.hpp>

/// The caller's sends and receives: checking, starting and finishing them.
namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

inline void require_fit_for_message(const copy_options& options) {
  require_valid(options);
  if (options.path != path::automatic) {
    throw_unavailable_path(options.path, "the communicator chooses a message's transport");
  }
}

/// Null stands for an exchange with MPI_PROC_NULL.
using operation_ptr = std::shared_ptr<operation>;

[[nodiscard, gnu::noinline]] inline operation_ptr prepare_send(const std::shared_ptr<group>& ranks,
                                                               const addressed_memory& given,
                                                               const stream_handle& stream,
                                                               const copy_options& options) try {
  const auto& [src, to, tag] = given;
  require_fit_for_message(options);
  if (to == MPI_PROC_NULL) {
    return nullptr;
  }
  ranks->require_rank(to, "destination");
  ranks->require_tag(tag);
  auto made = std::make_shared<sending>(ranks, envelope{to, tag}, element_type::of(src));
  made->take(src.view, src.element_size, true, stream);
  if (options.compression != compression::none) {
    made->permit_compression(src.format, options);
  }
  return made;
} catch (const error&) {
  rethrow_from("send of %zu bytes", given.memory.bytes());
}

[[nodiscard, gnu::noinline]] inline operation_ptr prepare_receive(
    const std::shared_ptr<group>& ranks, const addressed_memory& given,
    const stream_handle& stream) try {
  const auto& [dst, from, tag] = given;
  if (from == MPI_PROC_NULL) {
    return nullptr;
  }
  if (from != MPI_ANY_SOURCE) {
    ranks->require_rank(from, "source");
  }
  if (tag != MPI_ANY_TAG) {
    ranks->require_tag(tag);
  }
  auto made = std::make_shared<receiving>(ranks, envelope{from, tag}, element_type::of(dst));
  made->take(dst.view, dst.element_size, false, stream);
  return made;
} catch (const error&) {
  rethrow_from("receive of %zu bytes", given.memory.bytes());
}

/// Says whether all have finished.
[[nodiscard]] inline bool advance_all(std::span<const operation_ptr> operations) noexcept {
  bool all = true;
  for (const operation_ptr& each : operations) {
    all = (each == nullptr || each->advance()) && all;
  }
  return all;
}

/// Notes that the caller has seen them finish, and keeps the first failure unless it has one.
inline void collect(std::span<const operation_ptr> finished, std::exception_ptr& failure) noexcept {
  for (const operation_ptr& each : finished) {
    if (each != nullptr) {
      each->note_waited();
      failure = failure ? failure : each->failure();
    }
  }
}

/// Runs prepared operations to their ends.
inline void run(std::span<const operation_ptr> operations) {
  for (const operation_ptr& each : operations) {
    if (each != nullptr) {
      each->post();
    }
  }
  advance_until([&] { return advance_all(operations); });
}

/// Leaves a task to later calls and to the progress thread. `post()` gives MPI its first requests.
template <class Post>
void launch(const std::shared_ptr<task>& started, Post post) {
  stop_progress_at_exit();
  pending().add(started);
  post();
  if (started->advance()) {
    pending().remove(*started);
  }
}

/// The status of a finished operation, or its exception.
inline mpi::status status_or_throw(const operation* finished) {
  if (finished == nullptr) {
    return {MPI_PROC_NULL, MPI_ANY_TAG};
  }
  finished->note_waited();
  if (!finished->failure()) {
    return finished->status();
  }
  try {
    std::rethrow_exception(finished->failure());
  } catch (const error&) {
    abandon_faulted_copies();
    rethrow_from("a message with rank %d", finished->status().rank);
  }
}

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
