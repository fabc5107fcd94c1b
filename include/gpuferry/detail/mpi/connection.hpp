#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <gpuferry/detail/mpi/offer_matcher.hpp>
#include <gpuferry/detail/mpi/shared_staging.hpp>

namespace GPUFERRY_NAMESPACE::detail::mpi_impl {

/// A group's MPI communicators. They outlive it until every rank has dropped its group and the
/// messages that nobody received are gone, since MPI would give those to a later communicator.
class connection {
 public:
  /// Collective over `original`.
  explicit connection(MPI_Comm original)
      : offers{owned_comm::duplicate(original)}, traffic{owned_comm::duplicate(original)} {}

  const owned_comm offers;   ///< Offers alone, under their messages' tags.
  const owned_comm traffic;  ///< Everything else.
  offer_matcher matcher{offers.get()};
  std::vector<segment_name> segments{static_cast<std::size_t>(offers.size())};

  void send_offer(message& carrier, const offer& contents, const envelope& to) {
    carrier.send(&contents, sizeof contents, {offers.get(), to.rank, to.tag});
    ++sent_[static_cast<std::size_t>(to.rank)];
  }

  /// Takes over the wait for the reply to a send that has been given up, which may come only when
  /// the receiver drains.
  void await_reply(const address& from) {
    const std::lock_guard lock{mutex_};
    forget_replies();
    auto& [carrier, contents] = awaited_.emplace_front();
    carrier.receive(&contents, sizeof contents, from);
  }

  /// Starts to tell each rank how many offers it has been sent. Later calls do nothing.
  void close() {
    if (!std::exchange(closing_, true)) {
      totals_.assign(sent_.begin(), sent_.end());
      check_mpi(MPI_Ireduce_scatter_block(totals_.data(), &expected_, 1, MPI_INT64_T, MPI_SUM,
                                          offers.get(), counting_.request()),
                "MPI_Ireduce_scatter_block");
    }
  }

  [[nodiscard]] bool is_closed_everywhere() { return closing_ && counting_.done(); }

  /// Drops what has arrived of the messages that nobody received, and says whether that was all.
  [[nodiscard]] bool drain() {
    auto* const left = is_closed_everywhere() ? matcher.unmatched_of(expected_) : nullptr;
    while (left != nullptr && !left->empty() && discard(left->front())) {
      left->pop_front();
    }
    if (left == nullptr || !left->empty()) {
      return false;
    }
    const std::lock_guard lock{mutex_};
    forget_replies();
    return awaited_.empty();
  }

 private:
  void forget_replies() {
    awaited_.remove_if([](std::pair<message, reply>& each) { return each.first.done(); });
  }

  /// Its sender has finished, so one message follows: a small one's data, or a large one's failed
  /// start.
  bool discard(const offer_matcher::arrival& sent) {
    std::vector<std::byte> room(limits::small_message);
    int found = 0;
    int bytes = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status{};
    check_mpi(
        MPI_Improbe(sent.source, sent.contents.channel, traffic.get(), &found, &handle, &status),
        "MPI_Improbe");
    if (found == 0) {
      return false;
    }
    check_mpi(MPI_Get_count(&status, MPI_BYTE, &bytes), "MPI_Get_count");
    check_mpi(MPI_Mrecv(room.data(), bytes, MPI_BYTE, &handle, MPI_STATUS_IGNORE), "MPI_Mrecv");
    if (!sent.contents.small) {
      check_mpi(
          MPI_Send(nullptr, 0, MPI_BYTE, sent.source, sent.contents.channel + 1, traffic.get()),
          "MPI_Send");
    } else if (bytes != 0 && sent.contents.shared_blocks != 0) {
      if (const auto senders =
              shared_segment::open(segments[static_cast<std::size_t>(sent.source)])) {
        senders->release(sent.contents.shared_blocks, sent.contents.blocks());
      }
    }
    return true;
  }

  std::vector<std::atomic<std::int64_t>> sent_ =
      std::vector<std::atomic<std::int64_t>>(segments.size());
  std::vector<std::int64_t> totals_;
  std::int64_t expected_ = 0;
  message counting_;
  std::mutex mutex_;  ///< Guards the next.
  std::list<std::pair<message, reply>> awaited_;
  bool closing_ = false;
};

/// The connections of this process. One on which MPI fails stays for good.
class connection_list {
 public:
  void add(std::shared_ptr<connection> made) {
    const std::lock_guard lock{mutex_};
    all_.push_back(std::move(made));
  }

  /// Closes one that has been added, if given, and frees those that have drained.
  void sweep(const connection* dropped = nullptr) noexcept {
    const std::lock_guard lock{mutex_};
    std::erase_if(all_, [&](const std::shared_ptr<connection>& each) {
      return attempt(false, [&] {
        if (each.get() == dropped) {
          each->close();
        }
        return each->drain();
      });
    });
  }

  /// For MPI_Finalize, which must find no collective under way. Call it until it returns true.
  [[nodiscard]] bool close_all() noexcept {
    const std::lock_guard lock{mutex_};
    bool all_closed = true;
    for (const std::shared_ptr<connection>& each : all_) {
      const auto close = [&] {
        each->close();
        return each->is_closed_everywhere();
      };
      all_closed = attempt(true, close) && all_closed;
    }
    return all_closed;
  }

 private:
  template <class Work>
  static bool attempt(bool on_failure, Work work) noexcept try {
    return work();
  } catch (const std::exception&) {
    return on_failure;
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<connection>> all_;
};

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline connection_list& connections() {
  static auto* const all = new connection_list;
  return *all;
}
}  // namespace shared_v1

}  // namespace GPUFERRY_NAMESPACE::detail::mpi_impl
