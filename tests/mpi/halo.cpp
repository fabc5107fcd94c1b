// Prepared exchanges.
#include <numeric>

#include "mpi/exchange.hpp"

namespace gpuferry_test {
namespace {

/// A square of cells with a frame of ghosts. Columns go round the ranks, and rows wrap within one.
class framed_square {
 public:
  framed_square(std::size_t side, kind where) : side_{side}, cells_{here(where), of(rank(), 0)} {}

  [[nodiscard]] gf::mpi::faces faces() {
    const auto column = [&](std::size_t x) { return view(pitch() + x, side_, pitch()); };
    const auto row = [&](std::size_t y) { return view(y * pitch() + 1, side_, 1); };
    return {.sends = {{column(side_), next_rank(), 1},
                      {row(1), rank(), 7},
                      {column(1), previous_rank(), 0},
                      {row(side_), MPI_PROC_NULL}},
            .receives = {{column(side_ + 1), next_rank(), 0},
                         {column(0), previous_rank(), 1},
                         {row(side_ + 1), rank(), 7},
                         {row(0), MPI_PROC_NULL}}};
  }

  void set(int step) { cells_.write(of(rank(), step)); }
  [[nodiscard]] bool is_untouched(int step) const { return cells_.read() == of(rank(), step); }

  void check(int step) const {
    bytes expected = of(rank(), step);
    const bytes left = of(previous_rank(), step), right = of(next_rank(), step);
    const auto take = [&](std::size_t to, const bytes& from, std::size_t at) {
      std::copy_n(&from[at * cell], cell, &expected[to * cell]);
    };
    for (std::size_t nth = 1; nth <= side_; ++nth) {
      take(nth * pitch(), left, nth * pitch() + side_);
      take(nth * pitch() + side_ + 1, right, nth * pitch() + 1);
      take((side_ + 1) * pitch() + nth, expected, pitch() + nth);
    }
    CHECK_BYTES(cells_.read(), expected);
  }

 private:
  [[nodiscard]] std::size_t pitch() const { return side_ + 2; }

  [[nodiscard]] bytes of(int owner, int step) const {
    return pattern(pitch() * pitch() * cell, static_cast<unsigned>(8 * step + owner));
  }

  [[nodiscard]] gf::untyped_view view(std::size_t first, std::size_t count, std::size_t stride) {
    return {cells_.data() + first * cell,
            4,
            {count, cell / 4},
            {static_cast<std::ptrdiff_t>(stride * cell), 4}};
  }

  std::size_t side_;
  std::size_t cell = side_ > 5 ? 64 * kib : 12;  ///< Large ones make messages that are mapped.
  region cells_;
};

TEST_CASE("a prepared exchange fills the ghosts at each step", "[messages][halo]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const auto& [side, where] : {std::pair{std::size_t{5}, kind::device},
                                      {6, kind::foreign_device},
                                      {5, kind::pageable},
                                      {1, rank() == 0 ? kind::pinned : kind::pool}}) {
      CAPTURE(side, here(where));
      framed_square grid{side, where};
      auto halo = ranks.prepare_exchange(grid.faces());
      for (int step = 0; step < 3; ++step) {
        grid.set(step);
        halo.start(stream);
        CHECK_ERROR(gf::invalid_argument, halo.start(stream), "started already");
        while (step == 1 && !halo.test()) std::this_thread::yield();
        halo.wait();
        grid.check(step);
      }
    }
  });
}

TEST_CASE("an exchange follows its stream, and keeps apart from other messages", "[order][halo]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    buffer out = filled(100, 0), in = filled(100, 0), other = filled(100, 0),
           plain = filled(100, 0);
    const buffer late = filled(100, 10 + rank());
    const auto to_next = [&](const buffer& sent, buffer& received) {
      return ranks.prepare_exchange({{{sent, next_rank()}}, {{received, previous_rank()}}});
    };
    auto first = to_next(out, in), second = to_next(late, other);
    const request any = ranks.irecv(plain, MPI_ANY_SOURCE, MPI_ANY_TAG, stream);
    gf::copy(out, late, stream);
    (rank() == 0 ? first : second).start(stream);
    (rank() == 0 ? second : first).start(stream);
    gf::fill(out, byte{}, stream);
    first.wait();
    second.wait();
    CHECK((holds(in, 100, 10 + previous_rank()) && holds(other, 100, 10 + previous_rank())));
    CHECK_FALSE(any.test());
    stream.synchronize();
  });
}

TEST_CASE("faces that do not match are refused on every rank", "[errors][halo]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    gf::device_buffer<float> out(24, own_gpu()), in(24, own_gpu());
    gf::device_buffer<int> integers(24, own_gpu());
    const auto shaped = [](auto& memory, std::size_t width) {
      return gf::pitched(memory, {.width = width, .height = 24 / width, .pitch_bytes = 4 * width});
    };
    const gf::mpi::face<true> right{shaped(in, 4), previous_rank()};
    const auto check_refused = [&](const std::vector<gf::mpi::face<true>>& wrong,
                                   const char* cause) {
      const gf::mpi::faces own{{{shaped(out, 4), next_rank()}},
                               is_last_rank() ? wrong : std::vector{right}};
      if (is_last_rank()) {
        CHECK_ERROR(gf::invalid_argument, ranks.prepare_exchange(own), cause);
      } else {
        CHECK_ERROR(gf::mpi::error, ranks.prepare_exchange(own), "failed on rank");
      }
    };
    check_refused({}, "sends 1 face to rank");
    check_refused({{in, rank()}}, "which receives");
    check_refused({{in, rank_count()}}, "source of a face");
    check_refused({{in, previous_rank(), 3}}, "receives one with tag 3");
    check_refused({{in.first(23), previous_rank()}}, "23 elements");
    check_refused({{shaped(in, 6), previous_rank()}}, "4 x 6");
    check_refused({{integers, previous_rank()}}, "signed integers");
    CHECK_ERROR(gf::invalid_argument,
                ranks.prepare_exchange({{{out, next_rank()}, {out, next_rank(), 1}},
                                        {{in, previous_rank()}, {in, previous_rank(), 1}}}),
                "with tag 1", "overlaps");
    CHECK_ERROR(gf::invalid_argument,
                is_last_rank() ? ranks.broadcast(in, 0, stream) : void(ranks.prepare_exchange({})),
                "broadcast and prepare_exchange");
    ranks.prepare_exchange({}).run(stream);
    check_usable(ranks, stream);
  });
}

TEST_CASE("a step that cannot start fails its neighbours, and the exchange goes on",
          "[errors][halo]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const std::size_t side : {5U, 6U}) {
      framed_square grid{side, kind::device};
      auto halo = ranks.prepare_exchange(grid.faces());
      if (rank() == 0) {
        static_cast<void>(graph{stream, [&] { halo.start(stream); }});
        CHECK_ERROR(gf::invalid_argument, halo.wait(), "capturing");
      } else {
        CHECK_ERROR(gf::mpi::error, halo.run(stream), "rank 0 failed");
      }
      CHECK(grid.is_untouched(0));
      halo.run(stream);
      grid.check(0);
    }
  });
}

TEST_CASE("an exchange that is dropped in a step leaves its neighbours their faces",
          "[lifetime][halo]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    for (const bool throws : {false, true}) {
      framed_square grid{6, kind::device};
      try {
        auto halo = ranks.prepare_exchange(grid.faces());
        halo.start(stream);
        if (throws && rank() == 0) throw std::runtime_error{"the solver diverged"};
      } catch (const std::runtime_error&) {
        CHECK(rank() == 0);
      }
      check_usable(ranks, stream);
      if (!throws || rank() != 0) grid.check(0);
    }
  });
}

/// Fails each CUDA call of rank 0 in turn, until there are none left.
void sweep_exchange(std::size_t side, bool prepares, const communicator& ranks,
                    const gf::stream& stream) {
  framed_square grid{side, kind::device};
  auto halo = ranks.prepare_exchange(grid.faces());
  halo.run(stream);  // Loading the kernels may fail only once.
  for (std::uint64_t nth = 1;; ++nth) {
    grid.set(0);
    sim()->fail({.nth = rank() == 0 ? nth : UINT64_MAX, .code = cudaErrorUnknown});
    bool threw = false;
    try {
      if (prepares) halo = ranks.prepare_exchange(grid.faces());
      halo.run(stream);
    } catch (const gf::error&) {
      threw = true;
    }
    sim()->clear_failure();
    const std::string failed_call{sim()->failed_call()};
    CAPTURE(side, nth, failed_call);
    stream.synchronize();
    if (!threw) grid.check(0);
    if (!on_any_rank(!failed_call.empty())) {
      CHECK((!threw && nth > 1));
      return;
    }
  }
}

TEST_CASE("whichever CUDA call of an exchange fails, each rank gets an exception or its faces",
          "[.sweep]") {
  NEED_SIMULATOR();
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    sweep_exchange(5, true, ranks, stream);
    sweep_exchange(6, false, ranks, stream);
  });
}

}  // namespace
}  // namespace gpuferry_test
