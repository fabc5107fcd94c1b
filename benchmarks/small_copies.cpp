// A run of 4 KiB copies between pinned memory and a GPU with one wait at the end, which shows what
// a call costs. A benchmark's size is that of the whole run.
#include <algorithm>
#include <memory>

#include "suites.hpp"
#include "support/contenders.hpp"

namespace bench {
namespace {

constexpr std::size_t piece = 4 * kib;
/// Well inside the thousand or so operations that a stream holds before a call blocks.
constexpr std::size_t run_length = 256;

/// Times `copy_piece(offset)` against cudaMemcpyAsync on the same memory and the same stream.
template <class CopyPiece>
comparison run_of_copies(region dst, const std::byte* src, cudaStream_t stream,
                         const CopyPiece& copy_piece) {
  const auto as_run = [&](const char* name, const auto& one) {
    return contender{.name = name,
                     .call =
                         [one, size = dst.size] {
                           for (std::size_t offset = 0; offset < size; offset += piece) one(offset);
                         },
                     .wait = plain_wait(stream),
                     .destinations = {dst}};
  };
  const auto plain_piece = [=](std::size_t offset) {
    plain_copy(dst.data + offset, src + offset, piece, stream);
  };
  return {.contenders = {as_run("library", copy_piece), as_run("baseline", plain_piece)}};
}

/// The library's buffers. `stream()` yields the stream `handle` in the form under test.
template <class GetStream>
comparison buffer_run(workspace& work, std::size_t bytes, direction way, cudaStream_t handle,
                      GetStream stream) {
  const auto between = [&](auto& dst, const auto& src, region written) {
    return run_of_copies(written, src.data(), handle, [&dst, &src, stream](std::size_t offset) {
      gf::copy(dst.subspan(offset, piece), src.subspan(offset, piece), stream());
    });
  };
  return way == direction::up
             ? between(work.device_sink(), work.pinned_source(), work.device_sink_region(bytes))
             : between(work.pinned_sink(), work.device_source(),
                       {work.pinned_sink().data(), bytes});
}

/// Memory that the library did not allocate and has to ask the driver about.
comparison foreign_run(workspace& work, std::size_t bytes, direction way) {
  const std::shared_ptr<std::byte> host = plain_pinned(bytes);
  const std::shared_ptr<std::byte> gpu = plain_device(bytes);
  const region host_region{host.get(), bytes};
  const region gpu_region{gpu.get(), bytes, 0};
  cudaStream_t stream = work.plain_stream();

  if (way == direction::up) {
    work.data().write_to(host_region);
    return run_of_copies(gpu_region, host.get(), stream, [=](std::size_t offset) {
      gf::copy(gf::device_span<std::byte>{gpu.get() + offset, piece},
               std::span<const std::byte>{host.get() + offset, piece}, stream);
    });
  }
  work.data().write_to(gpu_region);
  return run_of_copies(host_region, gpu.get(), stream, [=](std::size_t offset) {
    gf::copy(std::span<std::byte>{host.get() + offset, piece},
             gf::device_span<const std::byte>{gpu.get() + offset, piece}, stream);
  });
}

}  // namespace

void add_small_copies(registry& all) {
  const std::vector total{std::min(run_length * piece, all.max_size())};
  for (const direction way : {direction::up, direction::down}) {
    all.add_comparison("small_copies/buffers/" + to_string(way), total,
                       [way](workspace& work, std::size_t bytes) {
                         gf::stream& stream = work.stream();
                         return buffer_run(work, bytes, way, stream.get(),
                                           [&stream]() -> gf::stream& { return stream; });
                       });
    all.add_comparison("small_copies/raw_stream/" + to_string(way), total,
                       [way](workspace& work, std::size_t bytes) {
                         cudaStream_t raw = work.plain_stream();
                         return buffer_run(work, bytes, way, raw, [raw] { return raw; });
                       });
    all.add_comparison(
        "small_copies/foreign/" + to_string(way), total,
        [way](workspace& work, std::size_t bytes) { return foreign_run(work, bytes, way); });
  }
}

}  // namespace bench
