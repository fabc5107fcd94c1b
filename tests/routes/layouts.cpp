#include <gpuferry/detail/exec/box_layout.hpp>
#include <gpuferry/detail/ops/flow.hpp>
#include <gpuferry/detail/ops/striped_transfer.hpp>
#include <gpuferry/detail/plan/stripes.hpp>

#include "routed_copy.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("the pipeline carries a strided layout over relays and stripes", "[routes]") {
  namespace detail = gf::detail;
  NEED_CUBE();
  add_helpers();
  constexpr std::size_t width = 1000;
  constexpr std::size_t rows = 6001;
  constexpr std::size_t dst_pitch = 1024;
  constexpr std::size_t src_pitch = 1200;
  const bytes source = pattern(rows * src_pitch, 1);
  bytes expected = pattern(rows * dst_pitch, 2);
  const region src{{kind::foreign_device, 0}, source};
  const region dst{{kind::foreign_device, 2}, expected};
  for (std::size_t row = 0; row < rows; ++row) {
    std::copy_n(&source[row * src_pitch], width, &expected[row * dst_pitch]);
  }

  const auto side = [](const region& memory) {
    return detail::operand{{reinterpret_cast<std::byte*>(memory.data()), rows * width},
                           detail::memory_kind::device,
                           memory.where().device};
  };
  detail::described_copy whole{side(dst), side(src)};
  whole.layout = std::make_shared<detail::box_layout>(
      detail::box{whole.dst.data, whole.src.data, width, 1, {{{rows, dst_pitch, src_pitch}}}});

  const gf::stream stream{gf::device{0}};
  const detail::stream_scope caller{detail::handle_of(stream)};
  const detail::planner make = GENERATE(&detail::plan_relay, &detail::plan_stripes);
  detail::striped_transfer stripes{
      {&whole, 1}, make, detail::hops::any_links, &*caller, detail::process()};
  detail::plan_and_acquire(stripes);
  REQUIRE(stripes.bytes_by(gf::path::relay) > 0);
  CHECK(stripes.rounds() > 1);
  stripes.enqueue(*caller, {});
  caller->synchronize();
  CHECK_BYTES(dst.read(), expected);
}

}  // namespace
}  // namespace gpuferry_test
