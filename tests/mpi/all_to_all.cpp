// all_to_all with counts, and what it refuses. data.cpp and errors.cpp have it with equal parts.
#include "mpi/exchange.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("all_to_all takes any counts", "[messages]") {
  const auto count = [](int from, int to) {
    return std::array{std::size_t{5}, std::size_t{0}, large_size,
                      small_size}[static_cast<std::size_t>(2 * from + to) % 4];
  };
  std::vector<std::size_t> sent, received;
  bytes given, expected;
  for (int other = 0; other < rank_count(); ++other) {
    const auto add = [&](bytes& all, std::vector<std::size_t>& counts, int from, int to) {
      const bytes part =
          pattern(counts.emplace_back(count(from, to)), static_cast<unsigned>(8 * from + to));
      all.insert(all.end(), part.begin(), part.end());
    };
    add(given, sent, rank(), other);
    add(expected, received, other, rank());
  }
  in_each_mode([&](const communicator& ranks, const gf::stream& stream) {
    const region src{here(kind::foreign_device), given};
    region dst{here(kind::foreign_device), bytes(expected.size())};
    ranks.all_to_all(std::span{dst.data(), dst.size()}, std::span{src.data(), src.size()}, received,
                     sent, stream);
    CHECK_BYTES(dst.read(), expected);
  });
}

TEST_CASE("all_to_all refuses parts that do not fit, on every rank", "[errors]") {
  in_each_mode([](const communicator& ranks, const gf::stream& stream) {
    const auto size = static_cast<std::size_t>(rank_count());
    const buffer src = filled(2 * size, 1);
    buffer dst = filled(2 * size, 2);
    const std::vector<std::size_t> right(size, 2);
    const auto check_refused = [&](const std::vector<std::size_t>& wrong, const char* cause) {
      if (is_last_rank()) {
        CHECK_ERROR(gf::invalid_argument, ranks.all_to_all(dst, src, wrong, right, stream), cause);
      } else {
        CHECK_ERROR(gf::mpi::error, ranks.all_to_all(dst, src, right, right, stream),
                    "failed on rank");
      }
    };
    std::vector<std::size_t> uneven = right;
    ++uneven.front(), --uneven.back();
    check_refused(uneven, "rank 0 sends 2 elements");
    check_refused({2 * size}, "has 1 counts");
    check_refused(std::vector<std::size_t>(size, 1), "less than");
    check_refused(std::vector<std::size_t>(size, SIZE_MAX), "more than");
    CHECK_ERROR(gf::invalid_argument,
                is_last_rank() ? ranks.all_to_all(dst, src, stream)
                               : ranks.all_to_all(dst, src, right, right, stream),
                "all_to_all and all_to_all with counts");
    CHECK_ERROR(gf::invalid_argument,
                ranks.all_to_all(dst.first(size + 1), src.first(size + 1), stream), "equal parts");
    CHECK_ERROR(gf::invalid_argument, ranks.all_to_all(dst, dst, stream), "overlaps");
    const auto of_type = [&](auto zero) {
      std::vector<decltype(zero)> in(size), out(size);
      ranks.all_to_all(out, in, stream);
    };
    CHECK_ERROR(gf::invalid_argument, is_last_rank() ? of_type(0) : of_type(0.0F), "element type");
    CHECK(holds(dst, 2 * size, 2));
    check_usable(ranks, stream);
  });
}

}  // namespace
}  // namespace gpuferry_test
