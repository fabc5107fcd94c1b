#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include <gpuferry/detail/mpi/calls.hpp>
#include <gpuferry/detail/mpi/protocol.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// Matches the offers that arrive on a communicator with the caller's receives, by MPI's rules.
///
/// MPI_Irecv could do that, but MPICH over UCX never completes a wildcard receive whose message has
/// arrived before it, and over libfabric's tcp it stops at 64 messages that nobody has asked for.
class offer_matcher {
 public:
  struct arrival {
    offer contents;
    int source = 0;
    int tag = 0;
  };

  /// A receive, which may have wildcards.
  struct ticket {
    envelope wanted;
    std::optional<arrival> match;
  };

  explicit offer_matcher(MPI_Comm offers) noexcept : offers_{offers} {}

  [[nodiscard]] std::shared_ptr<ticket> post(const envelope& wanted) {
    auto made = std::make_shared<ticket>(ticket{wanted, {}});
    const std::lock_guard lock{mutex_};
    const auto first = std::ranges::find_if(
        unexpected_, [&](const arrival& each) { return matches(*made, each); });
    if (first == unexpected_.end()) {
      posted_.push_back(made);
    } else {
      made->match = *first;
      unexpected_.erase(first);
    }
    return made;
  }

  /// Takes offers from MPI until the receive has its own, or MPI has no more.
  [[nodiscard]] std::optional<arrival> poll(const ticket& receive) {
    const std::lock_guard lock{mutex_};
    while (!receive.match && take_next()) {
    }
    return receive.match;
  }

  /// Takes back a receive. False if an offer has matched it.
  [[nodiscard]] bool cancel(const std::shared_ptr<ticket>& receive) noexcept {
    const std::lock_guard lock{mutex_};
    return std::erase(posted_, receive) != 0;
  }

  /// Once there are no more receives: the offers that none has matched, or null until `total` have
  /// arrived since the start.
  [[nodiscard]] std::deque<arrival>* unmatched_of(std::int64_t total) {
    const std::lock_guard lock{mutex_};
    while (arrived_ < total && take_next()) {
    }
    return arrived_ == total ? &unexpected_ : nullptr;
  }

 private:
  [[nodiscard]] static bool matches(const ticket& receive, const arrival& sent) noexcept {
    const envelope& wanted = receive.wanted;
    return wanted.context == sent.contents.context &&
           (wanted.rank == MPI_ANY_SOURCE || wanted.rank == sent.source) &&
           (wanted.tag == MPI_ANY_TAG || wanted.tag == sent.tag);
  }

  bool take_next() {
    int found = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status{};
    check_mpi(MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, offers_, &found, &handle, &status),
              "MPI_Improbe");
    if (found == 0) {
      return false;
    }
    arrival next{{}, status.MPI_SOURCE, status.MPI_TAG};
    check_mpi(MPI_Mrecv(&next.contents, sizeof next.contents, MPI_BYTE, &handle, MPI_STATUS_IGNORE),
              "MPI_Mrecv");
    ++arrived_;
    const auto first =
        std::ranges::find_if(posted_, [&](const auto& each) { return matches(*each, next); });
    if (first == posted_.end()) {
      unexpected_.push_back(next);
    } else {
      (*first)->match = next;
      posted_.erase(first);
    }
    return true;
  }

  MPI_Comm offers_;
  std::mutex mutex_;
  std::int64_t arrived_ = 0;
  std::deque<std::shared_ptr<ticket>> posted_;
  std::deque<arrival> unexpected_;
};

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
