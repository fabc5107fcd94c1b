// Random copies within one buffer, against a model that marks every byte.

#include <numeric>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <gpuferry/detail/plan/block_overlap.hpp>
#include <gpuferry/detail/plan/box_overlap.hpp>

#include "scatter/scatter_transfer.hpp"

namespace gpuferry_test {
namespace {

/// The pieces that write a byte which is also written or read, and the pieces that they meet.
std::set<std::size_t> pieces_in_conflict(const shape& what, std::size_t size) {
  std::vector<int> writes(size);
  std::vector<int> reads(size);
  for (const gf::piece& each : what.pieces) {
    for (std::size_t at = 0; at < each.count; ++at) {
      ++writes[each.dst_offset + at];
      ++reads[each.src_offset + at];
    }
  }
  std::set<std::size_t> found;
  for (std::size_t index = 0; index < what.pieces.size(); ++index) {
    const gf::piece& each = what.pieces[index];
    for (std::size_t at = 0; at < each.count; ++at) {
      const std::size_t to = each.dst_offset + at;
      if (writes[to] + reads[to] > 1 || writes[each.src_offset + at] > 0) found.insert(index);
    }
  }
  return found;
}

std::set<std::size_t> pieces_named_in(const std::string& message) {
  const std::string word = "piece ";
  std::set<std::size_t> named;
  for (auto at = message.find(word); at != std::string::npos; at = message.find(word, at)) {
    at += word.size();
    if (message[at] >= '0' && message[at] <= '9') named.insert(std::stoul(message.substr(at)));
  }
  return named;
}

class overlap_trials {
 public:
  explicit overlap_trials(std::size_t size)
      : model_{pattern(size, 1)}, memory_{{kind::device}, model_} {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// The call must be refused exactly if the model finds a conflict.
  void run(form how, const shape& what) {
    const std::set<std::size_t> conflicts = pieces_in_conflict(what, model_.size());
    const gf::copy_options options{.kernels = kernel_choices[below(kernel_choices.size())]};
    CAPTURE(how, what, conflicts, accepted_ + refused_);
    memory_.write(model_);
    bytes expected = model_;
    try {
      scatter_call{how, memory_, memory_, what, options}.queue(stream_);
      ++accepted_;
      REQUIRE(conflicts.empty());
      what.apply(expected, model_);
    } catch (const gf::invalid_argument& error) {
      ++refused_;
      CAPTURE(error.what());
      REQUIRE_FALSE(conflicts.empty());
      const std::set<std::size_t> named = pieces_named_in(error.what());
      REQUIRE((what.box || !named.empty()));
      REQUIRE(std::includes(conflicts.begin(), conflicts.end(), named.begin(), named.end()));
    }
    stream_.synchronize();
    REQUIRE(first_difference(memory_.read(), expected) == nowhere);
  }

  void check_both_outcomes_were_common() const {
    CHECK(std::min(accepted_, refused_) > (accepted_ + refused_) / 10);
  }

 private:
  std::mt19937_64 random_{1};
  gf::stream stream_{gf::device{0}};
  bytes model_;
  region memory_;
  int accepted_ = 0;
  int refused_ = 0;
};

TEST_CASE("pieces are refused exactly when they overlap", "[overlap]") {
  // Long and short lists, and equal and unequal sizes, may well be checked by different means.
  const std::size_t most = GENERATE(std::size_t{5}, std::size_t{80});
  const bool equal_blocks = GENERATE(false, true);
  const std::size_t size = 4 * most * most;
  overlap_trials trials{size + 8};
  for (int round = 0; round < 300; ++round) {
    shape what;
    const std::size_t unit = equal_blocks ? 4 : 1;
    for (std::size_t left = 1 + trials.below(most); left > 0; --left) {
      what.pieces.push_back({trials.below(size / unit) * unit, trials.below(size / unit) * unit,
                             equal_blocks ? unit : trials.below(8)});
    }
    trials.run(round % 3 == 0 ? form::pairs : form::pieces, what);
  }
  trials.check_both_outcomes_were_common();
}

TEST_CASE("boxes of one array are refused exactly when they share an element", "[overlap]") {
  overlap_trials trials{1000};
  for (int round = 0; round < 1000; ++round) {
    const std::size_t pitch = 6 + trials.below(3);
    const std::size_t slice_pitch = 6 * pitch + trials.below(3);
    box_copy box{1 + trials.below(5), 1 + trials.below(5), 1 + trials.below(3), {}, {}};
    for (box_layout* each : {&box.dst, &box.src}) {
      const std::size_t x = trials.below(7 - box.width);
      const std::size_t y = trials.below(7 - box.height);
      const std::size_t z = trials.below(5 - box.depth);
      *each = {x + y * pitch + z * slice_pitch, pitch, slice_pitch};
    }
    trials.run(form::strided, rows_of(box));
  }
  trials.check_both_outcomes_were_common();
}

TEST_CASE("boxes of different pitches are refused exactly when they share a byte", "[overlap]") {
  overlap_trials trials{1000};
  for (int round = 0; round < 1000; ++round) {
    box_copy box{1 + trials.below(3), 1 + trials.below(4), 1 + trials.below(2), {}, {}};
    for (box_layout* each : {&box.dst, &box.src}) {
      const std::size_t pitch = box.width + trials.below(9);
      *each = {trials.below(30), pitch, pitch * box.height + trials.below(9)};
    }
    trials.run(form::strided, rows_of(box));
  }
  trials.check_both_outcomes_were_common();
}

TEST_CASE("boxes with any strides in any order share a byte exactly when they are said to",
          "[overlap]") {
  using gf::detail::box;
  std::mt19937_64 random{1};
  std::array<std::byte, 2000> memory{};
  int sharing = 0;
  constexpr int rounds = 20'000;
  for (int round = 0; round < rounds; ++round) {
    box shape{&memory[900 + random() % 100], &memory[900 + random() % 100], 1 + random() % 3};
    shape.rank = 1 + random() % 3;
    const auto any_stride = [&] { return static_cast<std::ptrdiff_t>(random() % 90) - 30; };
    for (box::axis& each : std::span{shape.storage}.first(shape.rank))
      each = {1 + random() % 4, any_stride(), any_stride()};
    std::array<int, memory.size()> sides{};
    for (std::size_t row = 0; row < shape.rows(); ++row) {
      shape.for_each_in({row * shape.row_bytes, shape.row_bytes}, [&](const auto& one) {
        for (std::size_t at = 0; at < one.width; ++at) {
          sides.at(static_cast<std::size_t>(one.dst - memory.data()) + at) |= 1;
          sides.at(static_cast<std::size_t>(one.src - memory.data()) + at) |= 2;
        }
      });
    }
    const bool expected = std::find(sides.begin(), sides.end(), 3) != sides.end();
    sharing += expected ? 1 : 0;
    CAPTURE(round);
    REQUIRE(intersect(shape, box::dst_side, shape, box::src_side) == expected);
  }
  CHECK(std::min(sharing, rounds - sharing) > rounds / 10);
}

TEST_CASE("layers of any lengths share a byte exactly when they are said to", "[overlap]") {
  using gf::detail::blocks_ref;
  std::mt19937_64 random{1};
  std::array<std::byte, 400> memory{};
  constexpr int rounds = 20'000;
  int refused = 0;
  int mixed = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::size_t size = 1 + random() % 4, stride = size + random() % 30;
    const std::size_t layers = 2 + random() % 5;
    std::array<int, memory.size()> writes{}, reads{};
    const auto any_layers = [&](auto& uses) {
      std::vector<gf::detail::memory_ref> operands;
      while (operands.size() < layers) {
        const std::size_t start = random() % 200, length = random() % 120;
        operands.push_back({&memory[start], length});
        for (std::size_t block = 0; block + size <= length; block += stride) {
          for (std::size_t at = 0; at < size; ++at) ++uses[start + block + at];
        }
      }
      return blocks_ref::of(operands, 1, size, stride, 0, 0);
    };
    const blocks_ref dst = any_layers(writes), src = any_layers(reads);
    CAPTURE(round);
    if (*std::max_element(writes.begin(), writes.end()) > 1) {
      ++refused;
      REQUIRE_THROWS_AS(require_distinct_layers(dst), gf::invalid_argument);
      continue;
    }
    require_distinct_layers(dst);
    const bool shares = std::inner_product(writes.begin(), writes.end(), reads.begin(), 0) != 0;
    mixed += shares ? 1 : 0;
    if (const auto found = sharing_of(dst, src); found != gf::detail::block_sharing::same) {
      REQUIRE((found == gf::detail::block_sharing::mixed) == shares);
    }
  }
  CHECK(std::min({refused, mixed, rounds - refused - mixed}) > rounds / 10);
}

TEST_CASE("a block of a trillion elements transposed into its own array is judged", "[overlap]") {
  constexpr std::size_t side = std::size_t{1} << 20;
  constexpr std::ptrdiff_t pitch = 8 * side;
  const auto shares = [](std::size_t offset) {
    auto* const first = reinterpret_cast<std::byte*>(std::uintptr_t{4096});
    gf::detail::box shape{first + offset, first, 4};
    shape.storage[shape.rank++] = {side, 4, pitch};
    shape.storage[shape.rank++] = {side, pitch, 4};
    return intersect(shape, gf::detail::box::dst_side, shape, gf::detail::box::src_side);
  };
  CHECK_FALSE(shares(4 * side));
  CHECK(shares(4 * side - 1));
}

}  // namespace
}  // namespace gpuferry_test
