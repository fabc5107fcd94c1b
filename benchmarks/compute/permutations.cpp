// Transposes, channels-last images, and the faces of a grid.

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "compute/baseline_kernels.hpp"
#include "compute/suites.hpp"
#include "scatter/strided_view.hpp"
#include "support/contenders.hpp"

namespace bench {
namespace {

using triple = std::array<std::size_t, 3>;

constexpr std::size_t pixels = std::size_t{512} * 512;

/// Swaps the last two axes of a dense array: `src` is batches x rows x columns.
struct swapped_axes {
  triple extents;
  std::size_t element;

  [[nodiscard]] std::size_t count() const { return extents[0] * extents[1] * extents[2]; }
  [[nodiscard]] std::size_t bytes() const { return count() * element; }
  [[nodiscard]] triple dst_strides() const { return {extents[1] * extents[2], 1, extents[1]}; }

  void copy(std::byte* dst, const std::byte* src, gf::stream& stream) const {
    const auto as = [&]<class T>(T) {
      gf::copy(gpuferry_test::strided_view<T, 3>{reinterpret_cast<T*>(dst), extents, dst_strides()},
               std::span{reinterpret_cast<const T*>(src), count()}, stream);
    };
    element == 1   ? as(std::uint8_t{})
    : element == 2 ? as(std::uint16_t{})
    : element == 4 ? as(std::uint32_t{})
                   : as(std::uint64_t{});
  }

  /// Checks every 61st element, and then spoils them all for whoever comes next.
  void verify(const region& dst, const test_data& data) const {
    std::vector<std::byte> found(bytes());
    check(cudaMemcpy(found.data(), dst.data, bytes(), cudaMemcpyDefault));
    const gpuferry_test::strided_view<std::byte, 3> places{nullptr, extents, dst_strides()};
    for (std::size_t index = 0; index < count(); index += 61) {
      if (std::memcmp(&found[places.offset_of(index) * element],
                      &data.first(bytes())[index * element], element) != 0) {
        throw std::runtime_error{"element " + std::to_string(index) + " is wrong"};
      }
    }
    test_data::poison(dst);
  }
};

contender permuting(const char* name, action call, const swapped_axes& shape, region dst,
                    workspace& work) {
  return {.name = name,
          .call = std::move(call),
          .wait = plain_wait(work.stream().get()),
          .verify = [=, &work] { shape.verify(dst, work.data()); }};
}

/// On the GPU, beside a flat copy and what `baseline(dst, src, stream)` does.
template <class Baseline>
comparison on_gpu_plan(workspace& work, const swapped_axes& shape, const Baseline& baseline) {
  require_capacity(work, shape.bytes());
  const region dst = work.device_sink_region(shape.bytes());
  std::byte* const src = work.device_source().data();
  gf::stream& stream = work.stream();
  return {
      {permuting(
           "library", [=, &stream] { shape.copy(dst.data, src, stream); }, shape, dst, work),
       permuting(
           "baseline", [=, &stream] { baseline(dst.data, src, stream.get()); }, shape, dst, work),
       baseline_copy(dst, src, stream.get(), "flat")},
      25};
}

comparison images_plan(workspace& work, std::size_t element, bool to_last) {
  const swapped_axes shape{{64, to_last ? 3 : pixels, to_last ? pixels : 3}, element};
  const images job{
      work.device_sink().data(), work.device_source().data(), 64, pixels, element, to_last};
  const auto storage = std::make_shared<device_bytes>(mib, work.device(side::near));
  comparison plan = on_gpu_plan(work, shape, [=](void*, void*, cudaStream_t stream) {
    cub_copy_channels({storage->data(), storage->size()}, job, stream);
  });
  plan.contenders.insert(
      plan.contenders.begin() + 2,
      permuting(
          "for_each", [=, &work] { cub_copy_elements(job, work.stream().get()); }, shape,
          work.device_sink_region(shape.bytes()), work));
  return plan;
}

/// Between pageable memory and the GPU, beside the library's flat copy.
comparison pageable_plan(workspace& work, const swapped_axes& shape, direction way) {
  require_capacity(work, shape.bytes());
  const bool up = way == direction::up;
  const auto sink = [&](std::size_t lane) {
    return up ? work.device_sink_region(shape.bytes())
              : region{work.pageable_sink(shape.bytes(), lane).data(), shape.bytes()};
  };
  const std::span<const std::byte> src{
      up ? work.data().first(shape.bytes()).data() : work.device_source().data(), shape.bytes()};
  gf::stream& stream = work.stream();
  const region dst = sink(0), flat = sink(1);
  contender library = permuting(
      "library", [=, &stream] { shape.copy(dst.data, src.data(), stream); }, shape, dst, work);
  library.wait = [&stream] { stream.synchronize(); };
  contender baseline = library_copy(std::span{flat.data, flat.size}, src, flat, stream);
  baseline.name = "baseline";
  return {{library, baseline}, 25};
}

/// A periodic grid of `inner` cells each way, with a halo of one.
comparison faces_plan(workspace& work, std::size_t inner) {
  const std::size_t side = inner + 2;
  require_capacity(work, side * side * side * sizeof(float));
  const auto cells = work.device_sink().first(side * side * side * sizeof(float)).as<float>();
  const auto grid = gf::pitched(cells, {.width = side, .height = side, .depth = side});
  std::vector<gf::copy_pair> faces;
  for (const auto& [to, from] :
       {std::pair{std::size_t{0}, inner}, std::pair{inner + 1, std::size_t{1}}}) {
    faces.emplace_back(grid.box({to, 1, 1}, {1, inner, inner}),
                       grid.box({from, 1, 1}, {1, inner, inner}));
    faces.emplace_back(grid.box({1, to, 1}, {inner, 1, inner}),
                       grid.box({1, from, 1}, {inner, 1, inner}));
    faces.emplace_back(grid.box({1, 1, to}, {inner, inner, 1}),
                       grid.box({1, 1, from}, {inner, inner, 1}));
  }
  const region memory = work.device_sink_region(cells.size_bytes());
  work.data().write_to(memory);
  const action verify = [=, &work] {
    std::vector<std::uint32_t> found(cells.size());
    check(cudaMemcpy(found.data(), memory.data, memory.size, cudaMemcpyDefault));
    const triple steps{1, side, side * side};
    for (std::size_t at = 0; at < 3 * inner * inner; ++at) {
      const std::size_t across = steps[at % 3];
      const std::size_t line =
          (at / 3 % inner + 1) * steps[(at + 1) % 3] + (at / 3 / inner + 1) * steps[(at + 2) % 3];
      if (found[line] != found[line + inner * across] ||
          found[line + (inner + 1) * across] != found[line + across]) {
        throw std::runtime_error{"a halo is wrong"};
      }
    }
    work.data().write_to(memory);
  };
  gf::stream& stream = work.stream();
  const auto prepared = std::make_shared<gf::prepared_batch>(gf::prepare_batch(faces));
  const auto with = [&](const char* name, action call) {
    return contender{
        .name = name, .call = std::move(call), .wait = plain_wait(stream.get()), .verify = verify};
  };
  return {{with("library", [=, &stream] { gf::copy(*prepared, stream); }),
           with("baseline",
                [=, &stream] {
                  launch_six_faces(cells.data(), static_cast<unsigned>(side), stream.get());
                }),
           with("exchange", [=, &stream] { gf::exchange(*prepared, {stream}); }),
           with("unprepared", [=, &stream] { gf::copy_batch(faces, stream); })},
          500};
}

}  // namespace

void add_permutations(registry& all) {
  constexpr std::size_t width = 8192;
  all.add_comparison("permute/transpose", {1, 2, 4, 8}, [](workspace& work, std::size_t element) {
    return on_gpu_plan(work, {{1, width, width}, element},
                       [=](void* dst, void* src, cudaStream_t stream) {
                         launch_tiled_transpose(dst, src, width, element, stream);
                       });
  });
  for (const bool to_last : {false, true}) {
    all.add_comparison(
        to_last ? "permute/images/to_nhwc" : "permute/images/to_nchw", {1, 4},
        [=](workspace& work, std::size_t element) { return images_plan(work, element, to_last); });
  }
  for (const direction way : {direction::up, direction::down}) {
    for (const auto& [name, shape] : {std::pair{"transpose", swapped_axes{{1, 4096, 4096}, 4}},
                                      std::pair{"to_nchw", swapped_axes{{64, pixels, 3}, 1}},
                                      std::pair{"to_nhwc", swapped_axes{{16, 3, pixels}, 4}}}) {
      all.add_comparison("permute/pageable/" + to_string(way) + "/" + name, {shape.bytes()},
                         [=, shape = shape](workspace& work, std::size_t) {
                           return pageable_plan(work, shape, way);
                         });
    }
  }
  all.add_comparison("permute/faces", {256}, faces_plan);
}

}  // namespace bench
