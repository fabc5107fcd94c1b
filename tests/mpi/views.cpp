// Messages from and to strided views.

#include <numeric>

#include "mpi/ranks.hpp"
#include "scatter/view_pair.hpp"
#include "support/gate.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("views go between ranks in row-major order, in any memory", "[data][views]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const kind what : {kind::device, kind::managed, kind::pinned, kind::pageable}) {
      for (const view_pair& views :
           {view_pair{4, {6, 5, 2}, {{2, 0, 1}, 1, 1}, {.padding = 3}},
            view_pair{16, {150, 140}, {}, {{1, 0}}}, view_pair{3, {9, 4}, {.padding = 1}, {}}}) {
        for (const bool blocking : {true, false}) {
          CAPTURE(here(what), views, blocking);
          view_transfer attempt{here(what), here(what), views};
          attempt.src.write(pattern(attempt.source.size(), static_cast<unsigned>(rank())));
          attempt.source = pattern(attempt.source.size(), static_cast<unsigned>(previous_rank()));
          views.with_views(attempt.dst.data(), attempt.src.data(), [&](auto dst, auto src) {
            if (blocking) {
              ranks.sendrecv(dst, src, {.to = next_rank(), .from = previous_rank()}, stream);
              return;
            }
            const std::array both{ranks.irecv(dst, previous_rank(), 0, stream),
                                  ranks.isend(src, next_rank(), 0, stream.get())};
            gf::mpi::wait_all(both);
          });
          CHECK_BYTES(attempt.dst.read(), attempt.after());
        }
      }
    }
  });
}

TEST_CASE("isend of a view of host memory does not wait for the stream", "[data][views]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    std::vector<int> cells(8, -1), found(4);
    gate stalled{stream};
    const gf::mpi::request sent =
        ranks.isend(strided_view<int, 1>{cells.data(), {4}, {2}}, next_rank(), 0, stream);
    std::iota(cells.begin(), cells.end(), 0);
    stalled.open();
    ranks.recv(found, previous_rank(), 0, stream);
    sent.wait();
    CHECK(found == std::vector{0, 2, 4, 6});
  });
}

TEST_CASE("a short message fills the front of a view", "[data][views]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const int count : {0, 1, 6, 17, 24}) {
      gf::device_buffer<int> cells(100, stream);
      gf::fill(cells, -1, stream);
      const auto box =
          gf::pitched(cells, {.width = 5, .height = 4, .depth = 5}).box({1, 1, 1}, {3, 2, 4});
      std::vector<int> sent(static_cast<std::size_t>(count)), expected(100, -1), found(100);
      std::iota(sent.begin(), sent.end(), 0);
      for (std::size_t nth = 0; nth < sent.size(); ++nth)
        expected[26 + nth % 3 + nth / 3 % 2 * 5 + nth / 6 * 20] = sent[nth];
      CHECK(ranks.sendrecv(box, sent, {.to = next_rank(), .from = previous_rank()}, stream).count ==
            sent.size());
      gf::copy(found, cells, stream);
      CHECK(found == expected);
    }
  });
}

TEST_CASE("faces of one array may be swapped, unless they share an element", "[errors][views]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    std::vector<int> values(40, rank());
    gf::device_buffer<int> cells(values.size(), stream);
    gf::copy(cells, values, stream);
    const auto columns = [&](std::size_t x) {
      return gf::pitched(cells, {.width = 4, .height = 10}).box({.x = x}, {2, 10});
    };
    const gf::mpi::partners ring{.to = next_rank(), .from = previous_rank()};
    CHECK_ERROR(gf::invalid_argument, ranks.sendrecv(columns(0), columns(1), ring, stream),
                "overlap");
    CHECK_ERROR(
        gf::invalid_argument,
        ranks.recv(strided_view<int, 1>{cells.data(), {2}, {0}}, previous_rank(), 0, stream),
        "overlap");
    ranks.sendrecv(columns(0), columns(2), ring, stream);
    gf::copy(values, cells, stream);
    for (std::size_t at = 0; at < values.size(); ++at)
      CHECK(values[at] == (at % 4 < 2 ? previous_rank() : rank()));
  });
}

TEST_CASE("a rank that cannot pack its view tells the other", "[errors][views]") {
  NEED_SIMULATOR();
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    gf::device_buffer<int> cells(mib, own_gpu());
    const auto column = gf::pitched(cells, {.width = 1, .height = mib / 2, .pitch_bytes = 8});
    trim_together();
    if (rank() == 0) {
      sim()->limit_device_memory(own_gpu().id(), 0);
      CHECK_ERROR(gf::out_of_memory, ranks.send(column, 1, 0, stream), "memory");
      sim()->limit_device_memory(own_gpu().id(), gpuferry_sim::unlimited);
    } else if (rank() == 1) {
      CHECK_ERROR(gf::mpi::error, ranks.recv(column, 0, 0, stream), "rank 0");
    }
  });
}

}  // namespace
}  // namespace gpuferry_test
