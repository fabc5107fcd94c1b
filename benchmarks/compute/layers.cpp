// Layers of blocks, and a million small ones.

#include <algorithm>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "compute/baseline_kernels.hpp"
#include "compute/suites.hpp"
#include "support/contenders.hpp"

namespace bench {
namespace {

/// `count` distinct ids below `limit`, in no order.
std::vector<int> shuffled_ids(std::size_t count, std::size_t limit) {
  std::vector<int> ids(limit);
  std::iota(ids.begin(), ids.end(), 0);
  std::shuffle(ids.begin(), ids.end(), std::mt19937_64{limit});
  ids.resize(count);
  return ids;
}

template <class T>
std::shared_ptr<gf::device_buffer<T>> uploaded(const std::vector<T>& values, gf::stream& stream) {
  auto buffer = std::make_shared<gf::device_buffer<T>>(values.size(), stream.device());
  gf::copy(*buffer, values, stream);
  stream.synchronize();
  return buffer;
}

/// 128 blocks of 64 layers, between a tensor for each layer on the GPU and a block-first pinned
/// pool.
comparison cache_plan(workspace& work, std::size_t block, direction way, bool ids_on_gpu) {
  constexpr std::size_t layers = 64, pairs = 128;
  const bool up = way == direction::up;
  const std::size_t bytes = layers * pairs * block;
  require_capacity(work, 2 * bytes);
  const std::size_t gpu_blocks = up ? pairs : 2 * pairs;
  std::vector<gf::device_span<std::byte>> tensors;
  tensors.reserve(layers);
  for (std::size_t layer = 0; layer < layers; ++layer) {
    tensors.push_back((up ? work.device_sink() : work.device_source())
                          .subspan(layer * gpu_blocks * block, gpu_blocks * block));
  }
  const auto cache = gf::blocks(tensors, {.size = block});
  const auto pool = gf::blocks(
      up ? work.pinned_source().first(2 * bytes) : work.pinned_sink().first(bytes),
      {.size = block, .stride = layers * block, .layers = layers, .layer_stride = block});
  const std::vector to = shuffled_ids(pairs, pairs), from = shuffled_ids(pairs, 2 * pairs);
  auto expected = std::make_shared<placement>(
      placement{block, block, std::vector<std::size_t>(layers * pairs)});
  for (std::size_t index = 0; index < layers * pairs; ++index) {
    const std::size_t layer = index % layers;
    const auto dst = static_cast<std::size_t>(to[index / layers]),
               src = static_cast<std::size_t>(from[index / layers]);
    expected->sources[up ? layer * pairs + dst : dst * layers + layer] =
        (up ? src * layers + layer : layer * gpu_blocks + src) * block;
  }
  gf::stream& stream = work.stream();
  const auto &dst = up ? cache : pool, &src = up ? pool : cache;
  const auto to_gpu = uploaded(to, stream), from_gpu = uploaded(from, stream);
  const gf::route route = ids_on_gpu ? gf::explain_blocks(dst, src, *to_gpu, *from_gpu, stream)
                                     : gf::explain_blocks(dst, src, to, from, stream);
  const contender library{.name = "library",
                          .call =
                              [=, &stream] {
                                ids_on_gpu ? gf::copy_blocks(dst, src, *to_gpu, *from_gpu, stream)
                                           : gf::copy_blocks(dst, src, to, from, stream);
                              },
                          .wait = [&stream] { stream.synchronize(); },
                          .destinations = {up ? work.device_sink_region(bytes)
                                              : region{work.pinned_sink().data(), bytes}},
                          .scattered = expected};
  return {{library, baseline_pinned(work, way, bytes, stream.get())},
          9,
          route.engine == gf::engine::kernel ? "kernel" : "copy engine"};
}

/// The lists that CUB takes.
struct cub_lists {
  std::vector<void*> dsts, srcs;
  std::vector<unsigned> sizes;
};

/// A million blocks on one GPU: by ids there, or as pieces listed on the host. CUB's lists are
/// where the library's are.
comparison million_plan(workspace& work, std::size_t block, bool ids_on_gpu) {
  constexpr std::size_t count = 1'000'000;
  require_capacity(work, 2 * count * block);
  gf::stream& stream = work.stream();
  const auto dst = work.device_sink().first(count * block),
             src = work.device_source().first(2 * count * block);
  const std::vector to = shuffled_ids(count, count), from = shuffled_ids(count, 2 * count);
  auto expected =
      std::make_shared<placement>(placement{block, block, std::vector<std::size_t>(count)});
  auto pieces = std::make_shared<std::vector<gf::piece>>();
  auto lists = std::make_shared<cub_lists>(
      cub_lists{{}, {}, std::vector(count, static_cast<unsigned>(block))});
  for (std::size_t pair = 0; pair < count; ++pair) {
    const gf::piece& next =
        pieces->emplace_back(gf::piece{static_cast<std::size_t>(to[pair]) * block,
                                       static_cast<std::size_t>(from[pair]) * block, block});
    expected->sources[next.dst_offset / block] = next.src_offset;
    lists->dsts.push_back(dst.data() + next.dst_offset);
    lists->srcs.push_back(src.data() + next.src_offset);
  }
  contender library{.name = "library",
                    .call = [=, &stream] { gf::copy_batch(dst, src, *pieces, stream); },
                    .wait = [&stream] { stream.synchronize(); },
                    .destinations = {work.device_sink_region(dst.size())},
                    .scattered = expected};
  if (ids_on_gpu) {
    library.call = [=, &stream, to_gpu = uploaded(to, stream), from_gpu = uploaded(from, stream)] {
      gf::copy_blocks(gf::blocks(dst, {.size = block}), gf::blocks(src, {.size = block}), *to_gpu,
                      *from_gpu, stream);
    };
  }
  contender cub = library;
  cub.name = "baseline";
  cub.wait = plain_wait(stream.get());
  cub.call = [=, handle = stream.get(), dsts = uploaded(lists->dsts, stream),
              srcs = uploaded(lists->srcs, stream), sizes = uploaded(lists->sizes, stream),
              storage = std::make_shared<device_bytes>(64 * mib, stream.device())] {
    if (!ids_on_gpu) {
      plain_copy(dsts->data(), lists->dsts.data(), dsts->size_bytes(), handle);
      plain_copy(srcs->data(), lists->srcs.data(), srcs->size_bytes(), handle);
      plain_copy(sizes->data(), lists->sizes.data(), sizes->size_bytes(), handle);
    }
    cub_copy_batch({storage->data(), storage->size()}, dsts->data(), srcs->data(), sizes->data(),
                   count, handle);
  };
  return {{library, cub}, 15};
}

}  // namespace

void add_layers(registry& all) {
  for (const bool ids_on_gpu : {false, true}) {
    const std::string ids = ids_on_gpu ? "gpu_ids" : "host_ids";
    for (const direction way : {direction::up, direction::down}) {
      all.add_comparison("layers/cache/" + ids + "/" + to_string(way), {4 * kib, 32 * kib},
                         [=](workspace& work, std::size_t block) {
                           return cache_plan(work, block, way, ids_on_gpu);
                         });
    }
    all.add_comparison(
        ids_on_gpu ? "layers/million/gpu_ids" : "layers/million/host_pieces", {64},
        [=](workspace& work, std::size_t block) { return million_plan(work, block, ids_on_gpu); });
  }
}

}  // namespace bench
