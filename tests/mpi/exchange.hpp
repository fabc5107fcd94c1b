#pragma once

// Every call of a communicator, on any memory, behind one type.

#include <array>
#include <exception>
#include <optional>
#include <ostream>

#include "mpi/ranks.hpp"

namespace gpuferry_test {

/// Messages go from each rank to the next, and the last rank is the root.
enum class call {
  send_recv,
  isend_irecv,
  sendrecv,
  broadcast,
  all_gather,
  all_gather_in_place,
  all_reduce,
  all_reduce_in_place,
  all_to_all,
};

inline constexpr std::array every_call{
    call::send_recv,  call::isend_irecv,         call::sendrecv,
    call::broadcast,  call::all_gather,          call::all_gather_in_place,
    call::all_reduce, call::all_reduce_in_place, call::all_to_all};

inline constexpr std::size_t small_size = 64'000;
/// Enough for a mapping and for a ring, also where ranks take turns on a real GPU.
inline const std::size_t large_size =
    (simulated() ? limits::mapped_from : limits::time_sliced_bounce_from) + 1001;
inline const std::array both_sizes{small_size, large_size};

using buffer = gf::device_buffer<byte>;
using gf::mpi::request;

struct exchange_case {
  call what;
  std::size_t size;  ///< What each rank gives.
  kind src = kind::device;
  kind dst = kind::device;

  friend std::ostream& operator<<(std::ostream& out, const exchange_case& shown) {
    constexpr std::array names{"send and recv", "isend and irecv",     "sendrecv",
                               "broadcast",     "all_gather",          "all_gather in place",
                               "all_reduce",    "all_reduce in place", "all_to_all"};
    return out << names[static_cast<std::size_t>(shown.what)] << " of " << shown.size << " from "
               << here(shown.src) << " to " << here(shown.dst);
  }
};

/// One rank's operands for a call. Each is a part of its memory at an odd offset, between bytes
/// that must not change. All ranks must make the same number of these.
class exchange {
 public:
  explicit exchange(const exchange_case& chosen)
      : case_{chosen},
        src{here(chosen.src), framed(given_by(rank()))},
        dst{here(chosen.dst), dst_before()} {}

 private:
  static constexpr std::size_t margin = 3;
  static inline int made = 0;

  exchange_case case_;
  int seed_ = 8 * made++;

 public:
  region src;
  region dst;

  /// Makes all of this rank's calls, even if one throws.
  void run(const communicator& ranks, gf::stream_ref stream) {
    const std::size_t size = case_.size;
    const operand out = dst.part(margin, dst.size() - 2 * margin);
    const operand in = case_.what == call::all_gather_in_place
                           ? dst.part(own_part(), size)
                           : src.part(margin, src.size() - 2 * margin);
    std::visit([&](auto& to, auto& from) { run(ranks, to, from, stream); }, out, in);
  }

  void check() const {
    CHECK_BYTES(dst.read(), framed(result()));
    CHECK_BYTES(src.read(), framed(given_by(rank())));
  }

  /// Whether the bytes around the result are intact, as they must be even after a failure.
  [[nodiscard]] bool kept_in_bounds() const {
    const bytes now = dst.read();
    return now == framed({now.begin() + margin, now.end() - margin});
  }

 private:
  static bytes framed(const bytes& data) {
    bytes whole(data.size() + 2 * margin, 0xEE);
    std::copy(data.begin(), data.end(), whole.begin() + margin);
    return whole;
  }

  [[nodiscard]] bool gathers() const {
    return case_.what == call::all_gather || case_.what == call::all_gather_in_place;
  }

  [[nodiscard]] bool transposes() const { return case_.what == call::all_to_all; }
  [[nodiscard]] std::size_t parts() const {
    return static_cast<std::size_t>(gathers() || transposes() ? rank_count() : 1);
  }

  [[nodiscard]] std::size_t own_part() const {
    return margin + (gathers() ? static_cast<std::size_t>(rank()) * case_.size : 0);
  }

  [[nodiscard]] bytes given_by(int giver) const {
    return pattern(case_.size * (transposes() ? parts() : 1),
                   static_cast<std::uint64_t>(seed_) + static_cast<unsigned>(giver));
  }

  [[nodiscard]] bytes dst_before() const {
    bytes whole(case_.size * parts() + 2 * margin, 0xEE);
    if (case_.what == call::all_gather_in_place || case_.what == call::all_reduce_in_place ||
        (case_.what == call::broadcast && is_last_rank())) {
      const bytes own = given_by(rank());
      std::copy(own.begin(), own.end(), &whole[own_part()]);
    }
    return whole;
  }

  [[nodiscard]] bytes result() const {
    if (case_.what < call::broadcast) return given_by(previous_rank());
    if (case_.what == call::broadcast) return given_by(rank_count() - 1);
    const auto for_this_rank = [&](int giver) {
      const bytes whole = given_by(giver);
      const byte* const first =
          whole.data() + (transposes() ? static_cast<std::size_t>(rank()) * case_.size : 0);
      return bytes(first, first + case_.size);
    };
    bytes all = for_this_rank(0);
    for (int giver = 1; giver < rank_count(); ++giver) {
      const bytes part = for_this_rank(giver);
      if (gathers() || transposes()) {
        all.insert(all.end(), part.begin(), part.end());
      } else {
        std::transform(part.data(), part.data() + part.size(), all.data(), all.data(),
                       std::plus<byte>{});
      }
    }
    return all;
  }

  template <class To, class From>
  void run(const communicator& ranks, To& to, From& from, gf::stream_ref stream) {
    constexpr int tag = 5;
    const auto send = [&] {
      check_status(ranks.send(from, next_rank(), tag, stream), next_rank(), tag);
    };
    const auto recv = [&] {
      check_status(ranks.recv(to, previous_rank(), tag, stream), previous_rank(), tag);
    };
    switch (case_.what) {
      case call::send_recv:
        return rank() == 0 ? both(send, recv) : both(recv, send);
      case call::isend_irecv: {
        const std::array requests{ranks.isend(from, next_rank(), tag, stream),
                                  ranks.irecv(to, previous_rank(), tag, stream)};
        gf::mpi::wait_all(requests);
        return check_status(requests[1].wait(), previous_rank(), tag);
      }
      case call::sendrecv:
        return check_status(ranks.sendrecv(to, from, {next_rank(), previous_rank(), tag}, stream),
                            previous_rank(), tag);
      case call::broadcast:
        return ranks.broadcast(to, rank_count() - 1, stream);
      case call::all_gather:
      case call::all_gather_in_place:
        return ranks.all_gather(to, from, stream);
      case call::all_reduce:
        return ranks.all_reduce(to, from, reduction::sum, stream);
      case call::all_reduce_in_place:
        return ranks.all_reduce(to, reduction::sum, stream);
      case call::all_to_all:
        return ranks.all_to_all(to, from, stream);
    }
  }

  static void both(const std::function<void()>& first, const std::function<void()>& second) {
    std::exception_ptr failure;
    try {
      first();
    } catch (const gf::error&) {
      failure = std::current_exception();
    }
    second();
    if (failure) std::rethrow_exception(failure);
  }

  void check_status(const gf::mpi::status& status, int other, int tag) const {
    CHECK(status.rank == other);
    CHECK(status.tag == tag);
    CHECK(status.count == case_.size);
  }
};

inline void check_exchange(const exchange_case& chosen, const communicator& ranks,
                           gf::stream_ref stream) {
  CAPTURE(chosen);
  exchange work{chosen};
  work.run(ranks, stream);
  work.check();
}

/// After an error, nothing of it may be left to spoil a message or a collective.
inline void check_usable(const communicator& ranks, gf::stream_ref stream) {
  check_exchange({call::sendrecv, 100}, ranks, stream);
  check_exchange({call::all_reduce, 100}, ranks, stream);
}

/// A buffer on this rank's GPU that holds `pattern(size, seed)`.
inline buffer filled(std::size_t size, int seed) {
  buffer made(size, own_gpu());
  if (size > 0) {
    write_device(made.data(), pattern(size, static_cast<std::uint64_t>(seed)), own_gpu().id());
  }
  return made;
}

inline bool holds(const buffer& memory, std::size_t size, int seed) {
  return size == 0 || read_device(memory.data(), size, memory.device().id()) ==
                          pattern(size, static_cast<std::uint64_t>(seed));
}

}  // namespace gpuferry_test
