#include "compression/values.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t worthwhile = 8 * mib + 1001;

/// Copies with permission to compress, and gives the route. The simulator's traffic is the copy's.
gf::route copy_between(place to, place from, gf::path way, const bytes& contents) {
  CAPTURE(to, from, way);
  const gf::stream stream{gf::device{0}};
  const gpu_values<bf16> src{contents, from};
  const gpu_values<bf16> dst{bytes(contents.size()), to, 1};
  const gf::copy_options options{.path = way, .compression = gf::compression::lossless};
  gf::route taken = explain_and_reset_traffic(
      [&] { return gf::explain(dst.span(), src.span(), stream, options); });
  gf::copy(dst.span(), src.span(), stream, options);
  stream.synchronize();
  if (simulated() && taken.path != gf::path::local) {
    std::size_t links = 0;
    for (const auto& [link, size] : traffic::observed().links) {
      if (link.first != link.second) {
        CHECK((ratio(size, contents.size()) < 0.9) == taken.compressed);
        ++links;
      }
    }
    CHECK(links == (taken.path == gf::path::peer ? 1 : 2));
  }
  dst.check(contents);
  return taken;
}

TEST_CASE("a staged copy is compressed, also within one GPU") {
  const bytes contents = mixture<bf16>(worthwhile);
  const gf::route taken = copy_between({kind::pool, second_gpu()}, {kind::foreign_device},
                                       gf::path::host_staged, contents);
  CHECK(taken.compressed);
  CHECK(taken.path == gf::path::host_staged);
  CHECK(mentions(taken.reason, "Kernels compress"));
}

TEST_CASE("the automatic route is compressed unless it is an NVLink") {
  NEED(simulated() && gpu_count() > 1, "several simulated GPUs");
  const gf::route taken = copy_between({kind::device, 1}, {kind::device}, gf::path::automatic,
                                       mixture<bf16>(worthwhile));
  CHECK(taken.compressed == !on_machine("nvlink2"));
  CHECK((taken.path == gf::path::peer) == direct(0, 1));
  CHECK(mentions(taken.reason, taken.compressed ? "compress" : "NVLink is as quick"));
}

TEST_CASE("a relay over PCIe is compressed") {
  NEED_MACHINE("pcie10");
  gf::add_helper(gf::device{2});
  const gf::route taken =
      copy_between({kind::device, 1}, {kind::device}, gf::path::relay, mixture<bf16>(worthwhile));
  CHECK(taken.compressed);
  CHECK(taken.via.size() == 1);
}

TEST_CASE("a link that loses kernels' accesses is not used compressed") {
  NEED_MACHINE("pcie10");
  IN_FRESH_PROCESS();
  sim()->break_link(0, 1, gpuferry_sim::link_fault::kernel_accesses);
  CHECK_FALSE(copy_between({kind::device, 1}, {kind::device}, gf::path::automatic,
                           weights<bf16>(worthwhile))
                  .compressed);
}

TEST_CASE("compressed staging works in little memory, in a graph, and with noise") {
  NEED(!simulated() || on_machine("no_p2p") || on_machine("single"), "no_p2p or single");
  const graphs_released_at_end released;
  const scoped_budget small{6 * mib};
  const gf::stream stream{gf::device{second_gpu()}};
  const gf::copy_options options{.path = gf::path::host_staged,
                                 .compression = gf::compression::lossless};
  const bytes contents = noise<float>(worthwhile / 2);
  const gpu_values<float> src{contents};
  const gpu_values<float> dst{bytes(contents.size()), {kind::device, second_gpu()}};
  CHECK(gf::explain(dst.span(), src.span(), stream, options).compressed);
  gf::trim();
  graph{stream, [&] { gf::copy(dst.span(), src.span(), stream, options); }}.run();
  dst.check(contents);
}

TEST_CASE("explain says why a copy is not compressed") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<float> a(worthwhile, gf::device{0});
  gf::device_buffer<float> b(worthwhile, gf::device{0});
  gf::pinned_host_buffer<float> pinned(worthwhile);
  gf::copy_options staged = lossless;
  staged.path = gf::path::host_staged;
  const auto declines = [](const gf::route& taken, const char* why) {
    CAPTURE(taken);
    CHECK_FALSE(taken.compressed);
    CHECK(mentions(taken.reason, why));
  };
  declines(gf::explain(b, a, stream, lossless), "does not cross a link");
  declines(gf::explain(pinned, a, stream, lossless), "only in a compressed buffer");
  declines(gf::explain(b.as<int>(), a.as<int>(), stream, staged), "not bfloat16");
  declines(gf::explain(b.first(tile), a.first(tile), stream, staged), "so small");
  declines(gf::explain_batch(b, a, {{0, 9, 5}, {9, 0, 5}}, stream, staged), "only a flat copy");
  CHECK_FALSE(mentions(gf::explain(b, a, stream).reason, "compress"));
  {
    const scoped_settings none{[](gf::settings& chosen) { chosen.scratch_budget = 0; }};
    gf::trim();
    declines(gf::explain(b, a, stream, staged), "no staging or scratch");
  }
  staged.kernels = gf::kernels::never;
  declines(gf::explain(b, a, stream, staged), "kernels are ruled out");
}

}  // namespace
}  // namespace gpuferry_test
