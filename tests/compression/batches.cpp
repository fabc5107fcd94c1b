#include "compression/values.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("a batch mixes compressed pairs of any type and direction with plain ones") {
  const gf::stream stream{gf::device{0}};
  const bytes small = mixture<float>(3000);
  const bytes big = mixture<bf16>(many);
  const gpu_values<float> floats{small};
  const gpu_values<float> twin{bytes(small.size()), {kind::device, second_gpu()}};
  const gpu_values<bf16> dst{bytes(big.size())};
  const auto stored = compressed<bf16>(big, stream);
  const auto stored_floats = compressed<float>(small, stream);
  gf::compressed_host_buffer<float> parked(3000);
  std::vector<float> plain(3000);
  const std::vector<gf::copy_pair> pairs{{parked, floats.span()},
                                         {plain, floats.span()},
                                         {dst.span(), stored},
                                         {twin.span(), stored_floats}};
  CHECK(gf::explain_batch(pairs, stream).compressed);
  gf::copy_batch(pairs, stream);
  stream.synchronize();
  dst.check(big);
  twin.check(small);
  check_holds(parked, small, stream);
  CHECK_BYTES((std::span{reinterpret_cast<const byte*>(plain.data()), small.size()}), small);
}

TEST_CASE("a batch takes many parts in any order, as one call, prepared or captured") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  for (const auto& [parts, each] :
       {std::pair{100UL, 3 * tile}, std::pair{70UL, 64 * tile}, std::pair{7UL, 700 * tile}}) {
    CAPTURE(parts, each);
    const bytes contents = mixture<bf16>(parts * each);
    const gpu_values<bf16> src{contents};
    gpu_values<bf16> dst{bytes(contents.size())};
    gf::compressed_host_buffer<bf16> parked(parts * each);
    std::vector<gf::copy_pair> down;
    std::vector<gf::copy_pair> up;
    for (std::size_t part = 0; part < parts; ++part) {
      const std::size_t shuffled = part * 3 % parts * each;
      down.emplace_back(parked.subspan(part * each, each), src.span().subspan(shuffled, each));
      up.emplace_back(dst.span().subspan(shuffled, each), parked.subspan(part * each, each));
    }
    std::reverse(up.begin(), up.end());
    const gf::prepared_batch prepared = gf::prepare_batch(down);
    parked.shrink_to_fit();
    gf::copy(prepared, stream);
    gf::copy_batch(up, stream);
    stream.synchronize();
    dst.check(contents);

    dst.write(bytes(contents.size()));
    const graph captured{stream, [&] { gf::copy_batch(up, stream); }};
    parked = {};
    captured.run();
    dst.check(contents);
    CHECK_ERROR(gf::invalid_argument, gf::copy(prepared, stream), "destroyed");
  }
}

}  // namespace
}  // namespace gpuferry_test
