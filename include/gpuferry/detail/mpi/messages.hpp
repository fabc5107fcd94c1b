#pragma once

#include <cstddef>
#include <exception>
#include <initializer_list>
#include <memory>
#include <type_traits>

#include <gpuferry/detail/mpi/progress.hpp>
#include <gpuferry/detail/mpi/receiving.hpp>
#include <gpuferry/detail/mpi/sending.hpp>

/// The caller's sends and receives: checking, starting and finishing them.
namespace gpuferry::detail::mpi_impl {

struct typed_memory {
  memory_ref memory;
  std::size_t element_size;  ///< 0 for untyped bytes, which match any type.
};

/// Null stands for an exchange with MPI_PROC_NULL.
using operation_ptr = std::shared_ptr<operation>;

[[nodiscard, gnu::noinline]] inline operation_ptr prepare_send(const std::shared_ptr<group>& ranks,
                                                               const typed_memory& src, int to,
                                                               int tag,
                                                               const stream_handle& stream) try {
  if (to == MPI_PROC_NULL) {
    return nullptr;
  }
  ranks->require_rank(to, "destination");
  ranks->require_tag(tag);
  auto made =
      std::make_shared<sending>(ranks, address{ranks->offers.get(), to, tag}, src.element_size);
  made->take(src.memory, "source", stream);
  return made;
} catch (const error&) {
  rethrow_from("send of %zu bytes", src.memory.bytes);
}

[[nodiscard, gnu::noinline]] inline operation_ptr prepare_receive(
    const std::shared_ptr<group>& ranks, const typed_memory& dst, int from, int tag,
    const stream_handle& stream) try {
  if (from == MPI_PROC_NULL) {
    return nullptr;
  }
  if (from != MPI_ANY_SOURCE) {
    ranks->require_rank(from, "source");
  }
  if (tag != MPI_ANY_TAG) {
    ranks->require_tag(tag);
  }
  auto made =
      std::make_shared<receiving>(ranks, address{ranks->offers.get(), from, tag}, dst.element_size);
  made->take(dst.memory, "destination", stream);
  return made;
} catch (const error&) {
  rethrow_from("receive of %zu bytes", dst.memory.bytes);
}

/// Runs prepared operations to their ends.
inline void run(std::initializer_list<operation*> operations) {
  for (operation* const each : operations) {
    if (each != nullptr) {
      each->post();
    }
  }
  advance_until([&] {
    bool all = true;
    for (operation* const each : operations) {
      all = (each == nullptr || each->advance()) && all;
    }
    return all;
  });
}

/// Starts a prepared operation, and leaves it to later calls.
inline operation_ptr launch(operation_ptr prepared) {
  if (prepared) {
    pending().add(prepared);
    prepared->post();
    if (prepared->advance()) {
      pending().remove(prepared);
    }
  }
  return prepared;
}

/// The status of a finished operation, or its exception.
inline mpi::status status_or_throw(const operation* finished) {
  if (finished == nullptr) {
    return {MPI_PROC_NULL, MPI_ANY_TAG};
  }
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

}  // namespace gpuferry::detail::mpi_impl
