#pragma once

#include <sched.h>

#include <atomic>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <gpuferry/detail/mpi/receiving.hpp>
#include <gpuferry/detail/mpi/sending.hpp>

/// The caller's sends and receives: checking, starting and finishing them.
namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// The non-blocking operations of every communicator. Whatever a rank waits for, all of them
/// advance, since the other side may need any one of them first.
class pending_operations {
 public:
  /// Call before the operation gives MPI anything, as this can throw.
  void add(std::shared_ptr<operation> started) {
    const std::lock_guard lock{mutex_};
    operations_.push_back(std::move(started));
    any_ = true;
  }

  /// For an operation that has finished within the call that added it.
  void remove(const std::shared_ptr<operation>& finished) noexcept {
    const std::lock_guard lock{mutex_};
    std::erase(operations_, finished);
    any_ = !operations_.empty();
  }

  [[nodiscard]] bool any() const noexcept { return any_; }

  void advance() noexcept try {
    if (!any_) {
      return;
    }
    const std::vector<std::shared_ptr<operation>> all = snapshot();
    bool any_finished = false;
    for (const auto& each : all) {
      any_finished = each->advance() || any_finished;
    }
    if (any_finished) {
      const std::lock_guard lock{mutex_};
      std::erase_if(operations_, [](const auto& each) { return each->finished(); });
      any_ = !operations_.empty();
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the caller comes again.
  }

 private:
  std::vector<std::shared_ptr<operation>> snapshot() {
    const std::lock_guard lock{mutex_};
    return operations_;
  }

  std::atomic<bool> any_{false};
  std::mutex mutex_;
  std::vector<std::shared_ptr<operation>> operations_;
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline pending_operations& pending() {
  static auto* const operations = new pending_operations;
  return *operations;
}
}  // namespace shared_v1

/// Spins as MPI does, but lets a rank that shares the core run. Calls `idle` now and then.
template <class Done, class Idle>
void spin_until(Done done, Idle idle) {
  constexpr unsigned polls_between_yields = 256;
  constexpr std::chrono::milliseconds idle_interval{1};
  steady_clock::time_point last_idle;
  for (unsigned polls = 1; !done(); ++polls) {
    pending().advance();
    if (polls % polls_between_yields != 0) {
      continue;
    }
    sched_yield();
    if (const auto now = steady_clock::now(); polls == polls_between_yields) {
      last_idle = now;
    } else if (now - last_idle >= idle_interval) {
      last_idle = now;
      idle();
    }
  }
}

/// How a blocking call waits. The rank that it waits for may be short of the very memory that this
/// one has mapped.
template <class Done>
void advance_until(Done done) {
  spin_until(done, [] { caches().close_requested_mappings(); });
}

/// Collective over `given`, once it has been found fit.
[[nodiscard, gnu::cold, gnu::noinline]] inline std::shared_ptr<group> create_group(
    MPI_Comm given, const mpi::options& chosen) {
  require_running();
  if (given == MPI_COMM_NULL) {
    throw_invalid_argument("gpuferry: a communicator cannot be made from MPI_COMM_NULL");
  }
  if (chosen.force_cuda_aware && !chosen.cuda_aware) {
    throw_invalid_argument(
        "gpuferry: the options have both force_cuda_aware and cuda_aware = false");
  }
  int joins_two_groups = 0;
  check_mpi(MPI_Comm_test_inter(given, &joins_two_groups), "MPI_Comm_test_inter");
  if (joins_two_groups != 0) {
    throw_invalid_argument(
        "gpuferry: intercommunicators are not supported; use MPI_Intercomm_merge");
  }
  // Making a group blocks in MPI, and another rank may need this one's operations to get here.
  message arrival;
  check_mpi(MPI_Ibarrier(given, arrival.request()), "MPI_Ibarrier");
  advance_until([&] { return arrival.done(); });
  return std::make_shared<group>(given, chosen);
}

/// One side of a message, flat or strided.
struct typed_memory {
  strided_ref view;
  std::size_t element_size;
  bool untyped;  ///< Its elements are bytes, which match any type.
  float_format format;

  [[nodiscard]] std::size_t bytes() const {
    return view.flat ? view.memory.bytes : view.bytes(element_size);
  }
  [[nodiscard]] std::size_t size_to_match() const noexcept { return untyped ? 0 : element_size; }
};

inline void require_fit_for_message(const copy_options& options) {
  require_valid(options);
  if (options.path != path::automatic) {
    throw_unavailable_path(options.path, "the communicator chooses a message's transport");
  }
}

/// Null stands for an exchange with MPI_PROC_NULL.
using operation_ptr = std::shared_ptr<operation>;

[[nodiscard, gnu::noinline]] inline operation_ptr prepare_send(const std::shared_ptr<group>& ranks,
                                                               const typed_memory& src, int to,
                                                               int tag, const stream_handle& stream,
                                                               const copy_options& options) try {
  require_fit_for_message(options);
  if (to == MPI_PROC_NULL) {
    return nullptr;
  }
  ranks->require_rank(to, "destination");
  ranks->require_tag(tag);
  auto made =
      std::make_shared<sending>(ranks, address{ranks->offers.get(), to, tag}, src.size_to_match());
  made->take(src.view, src.element_size, true, stream);
  if (options.compression != compression::none) {
    made->permit_compression(src.format, options);
  }
  return made;
} catch (const error&) {
  rethrow_from("send of %zu bytes", src.bytes());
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
  auto made = std::make_shared<receiving>(ranks, address{ranks->offers.get(), from, tag},
                                          dst.size_to_match());
  made->take(dst.view, dst.element_size, false, stream);
  return made;
} catch (const error&) {
  rethrow_from("receive of %zu bytes", dst.bytes());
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

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
