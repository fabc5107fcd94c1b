// The library beside plain CUDA, between every two kinds of allocation.

#include "support/all.hpp"
#include "support/allocators.hpp"

namespace gpuferry_test {
namespace {

/// Runs `plain` and then `library` on fresh contents of `dst`, and compares what they leave there.
void compare_with_plain(const char* what, std::span<byte> dst, const gf::stream& stream,
                        const std::function<void()>& plain, const std::function<void()>& library) {
  INFO(what);
  const bytes before = pattern(dst.size(), 2);
  const auto result_of = [&](const std::function<void()>& call) {
    write_device(dst.data(), before, 0);
    call();
    stream.synchronize();
    return read_device(dst.data(), dst.size(), 0);
  };
  const bytes expected = result_of(plain);
  CHECK(first_difference(expected, before) != nowhere);
  CHECK_BYTES(result_of([&] { CHECK_NOTHROW(library()); }), expected);
}

void compare_copies(std::span<byte> dst, std::span<byte> src, const gf::stream& stream) {
  const auto plain_copy = [&](std::size_t to, std::size_t from, std::size_t count) {
    must(cudaMemcpyAsync(&dst[to], &src[from], count, cudaMemcpyDefault, stream.get()));
  };
  write_device(src.data(), pattern(src.size(), 1), 0);

  const std::size_t count = dst.size() - 10;
  for (const gf::copy_options& options : {gf::copy_options{}, async_form}) {
    compare_with_plain(
        "copy", dst, stream, [&] { plain_copy(3, 7, count); },
        [&] { gf::copy(dst.subspan(3, count), src.subspan(7, count), stream, options); });
  }
  if (dst.size() > mib) return;

  std::vector<gf::piece> pieces(80);
  for (std::size_t i = 0; i < 80; ++i) pieces[i] = {i * 200, (79 - i) * 160 + 1, 50 + i};
  const gf::pitched_layout to{.width = 24, .height = 100, .pitch_bytes = 128};
  const gf::pitched_layout from{.width = 24, .height = 100, .pitch_bytes = 96};
  for (const gf::kernels kernels : {gf::kernels::never, gf::kernels::prefer}) {
    compare_with_plain(
        "batch", dst, stream,
        [&] {
          for (const gf::piece& each : pieces) {
            plain_copy(each.dst_offset, each.src_offset, each.count);
          }
        },
        [&] { gf::copy_batch(dst, src, pieces, stream, {.kernels = kernels}); });
    compare_with_plain(
        "strided copy", dst, stream,
        [&] {
          must(cudaMemcpy2DAsync(dst.data(), to.pitch_bytes, src.data(), from.pitch_bytes, to.width,
                                 to.height, cudaMemcpyDefault, stream.get()));
        },
        [&] {
          gf::copy(gf::pitched(dst, to), gf::pitched(src, from), stream, {.kernels = kernels});
        });
  }
}

TEST_CASE("whatever plain CUDA copies or fills, the library does too", "[allocators]") {
  NEED(!under_shim(), "contexts of its own");
  NEED(!simulated() || gpu_count() <= 2, "only one GPU, so a small machine serves");
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  constexpr std::size_t size = 2 * granule;
  constexpr std::size_t small = 16 * kib;
  const std::vector<named_memory> sources = allocate_in_every_way(size, stream);
  for (const named_memory& to : allocate_in_every_way(size, stream)) {
    // The small window lies across two mappings of virtual memory.
    const auto window = [](const named_memory& memory) {
      return std::span{memory.data.get() + granule - small / 2, small};
    };
    for (const named_memory& from : sources) {
      CAPTURE(to.name, from.name);
      compare_copies(window(to), window(from), stream);
      if (to.name == "pageable" || from.name == "pageable") {  // Large enough for the workers.
        compare_copies({to.data.get(), size}, {from.data.get(), size}, stream);
      }
    }
    CAPTURE(to.name);
    const std::span<byte> dst = window(to);
    const bytes sevens(small - 2, 7);
    compare_with_plain(
        "fill", dst, stream, [&] { write_device(&dst[1], sevens, 0); },
        [&] { gf::fill(dst.subspan(1, sevens.size()), 7, stream); });
  }
}

}  // namespace
}  // namespace gpuferry_test
