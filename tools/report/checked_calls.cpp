#include "checked_calls.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>

namespace machine_report {
namespace {

namespace gf = gpuferry;

using span_list = std::vector<gf::device_span<unsigned char>>;

constexpr std::size_t piece_bytes = 4096, max_pieces = 1024;

std::vector<std::size_t> shuffled(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937{std::random_device{}()});
  return order;
}

/// A square matrix, by rows or by columns.
struct square {
  float* first;
  std::size_t side;
  bool by_columns;

  [[nodiscard]] float* data_handle() const { return first; }
  [[nodiscard]] static constexpr std::size_t rank() { return 2; }
  [[nodiscard]] std::size_t extent(std::size_t /*axis*/) const { return side; }
  [[nodiscard]] std::size_t stride(std::size_t axis) const {
    return (axis == 0) == by_columns ? 1 : side;
  }
};

auto rows_of(test_bed::bytes memory, std::size_t offset, const moved_rows& move) {
  return gf::pitched(memory.subspan(offset),
                     {.width = move.width, .height = move.height, .pitch_bytes = move.pitch});
}

/// The first bytes of each GPU's source or sink.
span_list first_of_each(test_bed& bed, test_bed::bytes (test_bed::*side)(int), std::size_t size) {
  span_list all;
  for (int gpu = 0; gpu < gf::device_count(); ++gpu)
    all.emplace_back((bed.*side)(gpu).data(), size);
  return all;
}

std::size_t part_size(const test_bed& bed) { return bed.size() / bed.streams().size() / 256 * 256; }
std::size_t whole_size(const test_bed& bed) { return part_size(bed) * bed.streams().size(); }
std::size_t part_offset(const test_bed& bed, int gpu) {
  return part_size(bed) * static_cast<std::size_t>(gpu);
}

template <class Move>
std::vector<moved_rows> for_each_gpu(Move move) {
  std::vector<moved_rows> moves;
  moves.reserve(static_cast<std::size_t>(gf::device_count()));
  for (int gpu = 0; gpu < gf::device_count(); ++gpu) moves.push_back(move(gpu));
  return moves;
}

template <class Move>
std::vector<moved_rows> for_each_two_gpus(Move move) {
  std::vector<moved_rows> moves;
  for (int from = 0; from < gf::device_count(); ++from) {
    std::ranges::copy(for_each_gpu([&](int to) { return move(from, to); }),
                      std::back_inserter(moves));
  }
  return moves;
}

}  // namespace

checked_call flat_call(test_bed& bed, int from, int to, std::size_t size, gf::path way) {
  const test_bed::bytes dst = bed.sink(to).last(size), src = bed.source(from).first(size);
  const gf::stream& stream = bed.stream_for(from, to);
  static_cast<void>(gf::explain(dst, src, stream, {.path = way}));
  return {{{from, to, 0, bed.size() - size, size}},
          [=, &stream] { gf::copy(dst, src, stream, {.path = way}); }};
}

checked_call compressed_call(test_bed& bed, int from, int to, gf::path way) {
  const std::size_t count = bed.size() / sizeof(float);
  const std::span dst{reinterpret_cast<float*>(bed.sink(to).data()), count};
  const std::span src{reinterpret_cast<const float*>(bed.source(from).data()), count};
  const gf::stream& stream = bed.stream_for(from, to);
  const gf::copy_options options{.path = way, .compression = gf::compression::lossless};
  if (!gf::explain(dst, src, stream, options).compressed)
    throw gf::invalid_argument{"this copy is not compressed"};
  return {{{from, to, 0, 0, src.size_bytes()}},
          [=, &stream] { gf::copy(dst, src, stream, options); }};
}

checked_call captured_call(test_bed& bed, int from, int to) {
  checked_call call = flat_call(bed, from, to, bed.size(), gf::path::automatic);
  cudaStream_t stream = bed.stream_for(from, to).get();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
  try {
    call.run();
  } catch (...) {
    cudaStreamEndCapture(stream, &graph);
    throw;
  }
  if (cudaStreamEndCapture(stream, &graph) != cudaSuccess ||
      cudaGraphInstantiate(&ready, graph, 0) != cudaSuccess) {
    throw std::runtime_error{std::string{"the graph could not be made: "} +
                             cudaGetErrorString(cudaGetLastError())};
  }
  cudaGraphDestroy(graph);
  call.run = [stream, kept = std::shared_ptr<CUgraphExec_st>{ready, cudaGraphExecDestroy}] {
    cudaGraphLaunch(kept.get(), stream);
  };
  return call;
}

checked_call batch_call(test_bed& bed, int from, int to) {
  checked_call call;
  std::vector<gf::piece> pieces;
  for (const std::size_t place : shuffled(std::min(max_pieces, bed.size() / piece_bytes))) {
    const moved_rows& move = call.moves.emplace_back(moved_rows{
        from, to, pieces.size() * piece_bytes, place * piece_bytes, piece_bytes - place % 3});
    pieces.push_back({move.dst_offset, move.src_offset, move.width});
  }
  call.run = [=, &bed] {
    gf::copy_batch(bed.sink(to), bed.source(from), pieces, bed.stream_for(from, to));
  };
  return call;
}

checked_call blocks_call(test_bed& bed, int from, int to) {
  constexpr std::size_t layers = 8;
  const std::size_t count = std::min(max_pieces, bed.size() / piece_bytes) / layers,
                    layer_bytes = count * piece_bytes;
  const std::vector<std::size_t> dst_ids = shuffled(count), src_ids = shuffled(count);
  checked_call call;
  for (std::size_t nth = 0; nth < layers * count; ++nth) {
    const std::size_t layer = nth / count * layer_bytes;
    call.moves.push_back({from, to, layer + src_ids[nth % count] * piece_bytes,
                          layer + dst_ids[nth % count] * piece_bytes, piece_bytes});
  }
  call.run = [=, &bed] {
    const auto blocks_of = [&](test_bed::bytes memory) {
      return gf::blocks(memory.first(layers * layer_bytes),
                        {.size = piece_bytes, .layers = layers});
    };
    gf::copy_blocks(blocks_of(bed.sink(to)), blocks_of(bed.source(from)), dst_ids, src_ids,
                    bed.stream_for(from, to));
  };
  return call;
}

checked_call rows_call(test_bed& bed, int from, int to, std::size_t width) {
  const std::size_t pitch = width + 1024;
  const moved_rows move{from, to, 0, 0, width, bed.size() / pitch, pitch};
  return {{move}, [=, &bed] {
            gf::copy(rows_of(bed.sink(to), 0, move), rows_of(bed.source(from), 0, move),
                     bed.stream_for(from, to));
          }};
}

checked_call transpose_call(test_bed& bed, int from, int to) {
  const std::size_t side = std::min<std::size_t>(
      static_cast<std::size_t>(std::sqrt(static_cast<double>(bed.size()) / sizeof(float))), 2000);
  const square dst{reinterpret_cast<float*>(bed.sink(to).data()), side, true};
  const square src{reinterpret_cast<float*>(bed.source(from).data()), side, false};
  return {{{from, to, 0, 0, side * sizeof(float), side, side * sizeof(float), true}},
          [=, &bed] { gf::copy(dst, src, bed.stream_for(from, to)); }};
}

checked_call broadcast_call(test_bed& bed, int root) {
  return {for_each_gpu([&](int to) {
            return moved_rows{root, to, 0, 0, bed.size()};
          }),
          [root, &bed] {
            gf::broadcast(first_of_each(bed, &test_bed::sink, bed.size()), bed.source(root),
                          bed.streams());
          }};
}

checked_call scatter_call(test_bed& bed, int root) {
  return {for_each_gpu([&](int to) {
            return moved_rows{root, to, part_offset(bed, to), 0, part_size(bed)};
          }),
          [root, &bed] {
            gf::scatter(first_of_each(bed, &test_bed::sink, part_size(bed)),
                        bed.source(root).first(whole_size(bed)), bed.streams());
          }};
}

checked_call gather_call(test_bed& bed, int root) {
  return {for_each_gpu([&](int from) {
            return moved_rows{from, root, 0, part_offset(bed, from), part_size(bed)};
          }),
          [root, &bed] {
            gf::gather(bed.sink(root).first(whole_size(bed)),
                       first_of_each(bed, &test_bed::source, part_size(bed)), bed.streams());
          }};
}

checked_call all_gather_call(test_bed& bed) {
  return {for_each_two_gpus([&](int from, int to) {
            return moved_rows{from, to, 0, part_offset(bed, from), part_size(bed)};
          }),
          [&bed] {
            gf::all_gather(first_of_each(bed, &test_bed::sink, whole_size(bed)),
                           first_of_each(bed, &test_bed::source, part_size(bed)), bed.streams());
          }};
}

checked_call all_to_all_call(test_bed& bed) {
  return {
      for_each_two_gpus([&](int from, int to) {
        return moved_rows{from, to, part_offset(bed, to), part_offset(bed, from), part_size(bed)};
      }),
      [&bed] {
        gf::all_to_all(first_of_each(bed, &test_bed::sink, whole_size(bed)),
                       first_of_each(bed, &test_bed::source, whole_size(bed)), bed.streams());
      }};
}

checked_call exchange_call(test_bed& bed, std::size_t height, bool repeats_gpus) {
  constexpr std::size_t pitch = 256;
  const int count = gf::device_count();
  checked_call call;
  std::vector<gf::copy_pair> faces;
  for (int from = 0; from < count; ++from) {
    for (const moved_rows& move :
         {moved_rows{from, (from + 1) % count, 64, pitch, 64, height - 2, pitch},
          moved_rows{from, (from + count - 1) % count, pitch, 0, pitch, 1, pitch}}) {
      call.moves.push_back(move);
      faces.emplace_back(rows_of(bed.sink(move.to), move.dst_offset, move),
                         rows_of(bed.source(from), move.src_offset, move));
    }
  }
  const auto more = std::make_shared<std::vector<gf::stream>>();
  for (int gpu = 0; repeats_gpus && gpu < count; ++gpu) more->emplace_back(gf::device{gpu});
  std::vector<gf::stream_ref> streams{more->begin(), more->end()};
  streams.insert(streams.end(), bed.streams().begin(), bed.streams().end());
  call.run = [faces, streams, more] { gf::exchange(faces, streams); };
  return call;
}

}  // namespace machine_report
