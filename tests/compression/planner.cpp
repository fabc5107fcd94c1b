#include <gpuferry/detail/exec/choose_compression.hpp>

#include "compression/values.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("chunks hold whole tiles, and their slots fit what there is") {
  namespace detail = gf::detail;
  const detail::kernel::tile_format format{detail::float_format::bf16};
  std::mt19937_64 random{std::random_device{}()};
  std::size_t wrong = 0;
  for (int trial = 0; trial < 100'000 && wrong == 0; ++trial) {
    const std::size_t tiles = 1 + random() % (std::size_t{1} << random() % 24);
    const std::size_t capacity = 128 + random() % (std::size_t{1} << random() % 18);
    const detail::chunk_plan cut = detail::chunking_of_tiles(
        trial % 2 == 0 ? detail::tuning::coded : detail::tuning::coded_between_gpus, format, tiles,
        capacity, trial % 3 == 0 ? gf::priority::background : gf::priority::normal);
    const bool right = cut.total == tiles * format.fixed_bytes() &&
                       cut.chunk % format.fixed_bytes() == 0 && cut.slots >= 2 &&
                       cut.slots <= detail::chunk_plan::max_slots &&
                       cut.slot_bytes() <= capacity * format.fixed_bytes();
    wrong = right ? 0 : tiles;
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace gpuferry_test
