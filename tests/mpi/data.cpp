// The right bytes arrive, for every call, size, kind of memory and type.

#include "mpi/exchange.hpp"
#include "reduce/reference.hpp"
#include "support/stream_order.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("every call works at the sizes where its method changes", "[data]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    const std::size_t small_whole = limits::small_message * static_cast<std::size_t>(rank_count());
    for (const call what : every_call) {
      const std::size_t small = what >= call::all_reduce ? small_whole : limits::small_message;
      for (const std::size_t size : {std::size_t{0}, std::size_t{1}, small, small + 1, small + 8,
                                     limits::mapped_from - 1, limits::mapped_from}) {
        check_exchange({what, size}, ranks, stream);
      }
    }
  });
}

TEST_CASE("every call takes every kind of memory, alike on the ranks or not", "[data]") {
  constexpr int kinds = static_cast<int>(kind::pageable) + 1;
  const auto nth_kind = [](int nth) { return static_cast<kind>(nth % kinds); };
  in_each_mode([&](const communicator& ranks, const gf::stream& stream) {
    for (const call what : every_call) {
      const std::size_t large = what >= call::all_reduce ? large_size : limits::small_message + 999;
      for (int nth = 0; nth < kinds; ++nth) {
        const int shift = 1 + static_cast<int>(what) % (kinds - 1);
        const kind own = nth_kind(nth + rank() * shift);
        for (const std::size_t size : {std::size_t{999}, large}) {
          check_exchange({what, size, nth_kind(nth), nth_kind(nth)}, ranks, stream);
          check_exchange({what, size, nth % 2 == 0 ? own : nth_kind(nth + shift), own}, ranks,
                         stream);
        }
      }
    }
  });
}

TEST_CASE("calls work with no pinned memory, with little, and on any stream", "[data]") {
  const gf::stream other_gpus{gf::device{gpu_of(rank() + 1)}};
  in_each_mode([&](const communicator& ranks, const gf::stream& stream) {
    const auto check_all = [&](gf::stream_ref on) {
      for (const call what : {call::sendrecv, call::broadcast, call::all_reduce}) {
        check_exchange({what, small_size}, ranks, on);
        check_exchange({what, large_size, kind::pool}, ranks, on);
      }
    };
    check_all(other_gpus);
    check_all(gf::default_stream(own_gpu()));
    for (const std::size_t budget : {std::size_t{0}, 700 * kib}) {
      CAPTURE(budget);
      const scoped_budget tight{budget};
      check_all(stream.get());
    }
  });
}

TEST_CASE("large transfers go round their windows and staging more than once", "[large]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    check_exchange({call::sendrecv, limits::bounce_buffer + 5, kind::pool}, ranks, stream);
    check_exchange({call::broadcast, 10 * mib + 1}, ranks, stream);
    check_exchange({call::all_gather, 3 * mib + 1}, ranks, stream);
    // The host does this arithmetic, in rounds.
    check_exchange({call::all_reduce, 2 * limits::small_collective + 1, kind::device,
                    rank() == 0 ? kind::pageable : kind::device},
                   ranks, stream);
  });
  check_exchange({call::all_reduce_in_place,
                  limits::bounce_buffer * static_cast<std::size_t>(rank_count()) + 1},
                 communicator{world()}, gf::stream{own_gpu()});
}

TEST_CASE("every call starts after the work on its stream", "[order]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const call what : every_call) {
      for (const std::size_t size : {small_size, large_size}) {
        for (const kind memory : {kind::device, kind::pinned}) {
          const exchange_case chosen{what, size, memory, memory};
          CAPTURE(chosen);
          // The operands get their contents only behind the gate, which would spoil an early
          // result.
          exchange work{chosen};
          region src{here(kind::pinned), work.src.read()};
          region dst{here(kind::pinned), work.dst.read()};
          work.src.write(bytes(src.size()));
          work.dst.write(bytes(dst.size()));
          own_work earlier;
          std::optional<gate> stalled;
          if ((rank() + static_cast<int>(what)) % 2 == 0) stalled.emplace(stream).open_soon();
          earlier.copy(work.src, src, stream);
          earlier.copy(work.dst, dst, stream);
          work.run(ranks, stream);
          stream.synchronize();
          work.check();
        }
      }
    }
  });
}

/// The first element that no order of combining gives, or their count. With up to three ranks, the
/// rotations are all the orders that can differ.
std::size_t first_unexplained(const number_type& type, reduce_op how,
                              const std::vector<bytes>& given, const bytes& result) {
  const std::size_t size = size_of(type.name);
  const bool order_matters = how == reduce_op::sum && !is_integer(type.name);
  std::vector<bytes> orders(given.begin(), order_matters ? given.end() : given.begin() + 1);
  for (std::size_t first = 0; first < orders.size(); ++first) {
    for (std::size_t nth = 1; nth < given.size(); ++nth) {
      orders[first] =
          type.combined(how, std::move(orders[first]), given[(first + nth) % given.size()]);
    }
  }
  std::size_t at = 0;
  const auto explains = [&](const bytes& order) {
    return std::memcmp(&order[at], &result[at], size) == 0;
  };
  while (at < result.size() && std::any_of(orders.begin(), orders.end(), explains)) at += size;
  return at / size;
}

/// Checks that every rank gets the bits of some order of combining, and all the same order.
template <class T>
void check_reductions(const communicator& ranks, const gf::stream& stream, std::size_t count) {
  const number_type& type = type_of(gf::detail::reduce_type_of<T>);
  const auto given_by = [&](int giver) {
    bytes data = pattern(count * sizeof(T), static_cast<std::uint64_t>(giver));
    const bytes edges = type.edges();
    const std::size_t values = edges.size() / sizeof(T);
    for (std::size_t at = 0; at < values * values; ++at) {
      const std::size_t chosen = (giver == 0 ? at : at / values) % values;
      std::memcpy(&data[at * sizeof(T)], &edges[chosen * sizeof(T)], sizeof(T));
    }
    return data;
  };
  std::vector<bytes> given;
  given.reserve(static_cast<std::size_t>(rank_count()));
  for (int giver = 0; giver < rank_count(); ++giver) given.push_back(given_by(giver));
  gf::device_buffer<T> src(count, own_gpu());
  gf::device_buffer<T> dst(count, own_gpu());
  write_device(src.data(), given_by(rank()), own_gpu().id());

  for (const reduce_op how : combiners) {
    INFO(to_string(how) << " of " << count << ' ' << to_string(type.name));
    if ((static_cast<int>(how) + static_cast<int>(type.name)) % 2 == 0) {
      ranks.all_reduce(dst, src, static_cast<reduction>(how), stream);
    } else {
      gf::copy(dst, src, stream);
      ranks.all_reduce(dst, static_cast<reduction>(how), stream);
    }
    const bytes result = read_device(dst.data(), dst.size_bytes(), own_gpu().id());
    bytes first_ranks = result;
    MPI_Bcast(first_ranks.data(), static_cast<int>(result.size()), MPI_BYTE, 0, world());
    CHECK_BYTES(result, first_ranks);

    CHECK(first_unexplained(type, how, given, result) == count);
  }
}

template <class... T>
void check_every_reduction(const communicator& ranks, const gf::stream& stream) {
  const std::size_t part = simulated() ? limits::small_message : limits::time_sliced_ipc_from;
  const std::size_t ring_bytes = part * static_cast<std::size_t>(rank_count());
  (check_reductions<T>(ranks, stream, 1001), ...);
  (check_reductions<T>(ranks, stream, ring_bytes / sizeof(T) + 7), ...);
}

TEST_CASE("all_reduce gives all ranks the same, right bits for every type", "[data]") {
  NEED(rank_count() <= 3, "at most 3 ranks");
  check_every_reduction<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                        std::uint32_t, std::int64_t, std::uint64_t, __half, __nv_bfloat16, float,
                        double>(communicator{world()}, gf::stream{own_gpu()});
}

TEST_CASE("counts above 2^31 arrive", "[.huge]") {
  constexpr std::size_t count = (std::size_t{1} << 31) + 4097;
  const gf::stream stream{own_gpu()};
  gf::device_buffer<byte> data(count, own_gpu());

  // Stamps lie across every boundary of a chunk of 64 MiB, and at the very end.
  constexpr std::size_t stamp_size = 64;
  std::vector<std::size_t> stamps{0, count - stamp_size};
  for (std::size_t at = 64 * mib; at < count; at += 64 * mib) stamps.push_back(at - stamp_size / 2);
  std::size_t round = 0;
  const auto check_arrival = [&](const std::function<void()>& transfer) {
    ++round;
    for (const std::size_t at : stamps) {
      if (rank() == 0)
        write_device(data.data() + at, pattern(stamp_size, at + round), own_gpu().id());
    }
    transfer();
    for (const std::size_t at : stamps) {
      CAPTURE(round, at);
      CHECK_BYTES(read_device(data.data() + at, stamp_size, own_gpu().id()),
                  pattern(stamp_size, at + round));
    }
  };

  in_each_mode([&](const communicator& ranks, const gf::stream&) {
    check_arrival([&] {
      if (rank() != 0) CHECK(ranks.recv(data, previous_rank(), 0, stream).count == count);
      if (!is_last_rank()) CHECK(ranks.send(data, next_rank(), 0, stream).count == count);
    });
  });
  const communicator ranks{world()};
  check_arrival([&] { ranks.broadcast(data, 0, stream); });
  if (simulated()) return;  // It takes too long over this much arithmetic.
  if (rank() != 0) gf::fill(data, byte{0}, stream);
  check_arrival([&] { ranks.all_reduce(data, reduction::max, stream); });
}

}  // namespace
}  // namespace gpuferry_test
