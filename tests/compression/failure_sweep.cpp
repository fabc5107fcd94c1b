#include "compression/values.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("failing each call in a compressed buffer's life gives an error or the right bytes",
          "[sweep]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  constexpr std::size_t count = 20 * tile;
  const bytes contents = mixture<bf16>(count);
  const gpu_values<bf16> src{contents, {kind::foreign_device}};
  gpu_values<bf16> dst{contents, {kind::foreign_device, 1}};
  sweep([&](injected_failure failure) {
    const gf::stream stream{gf::device{0}};
    dst.write(bytes(contents.size()));
    const bool returned = failure.survives([&] {
      gf::compressed_host_buffer<bf16> parked(count);
      gf::copy(parked, src.span(), stream);
      parked.shrink_to_fit();
      gf::copy(dst.span(), parked, stream.get());
    });
    stream.synchronize();
    if (returned) dst.check(contents);
  });
}

TEST_CASE("failing each call of a compressed pipeline gives an error or the right bytes",
          "[sweep]") {
  NEED_MACHINE("no_p2p");
  IN_FRESH_PROCESS();
  constexpr std::size_t count = 4 * mib;
  const bytes contents = weights<float>(count);
  const bytes blank(contents.size());
  const gpu_values<float> src{contents, {kind::foreign_device}};
  gpu_values<float> dst{blank, {kind::foreign_device, 1}};
  sweep([&](injected_failure failure) {
    const gf::stream stream{gf::device{0}};
    dst.write(blank);
    const bool returned =
        failure.survives([&] { gf::copy(dst.span(), src.span(), stream, lossless); });
    stream.synchronize();
    if (returned) dst.check(contents);
  });
}

}  // namespace
}  // namespace gpuferry_test
