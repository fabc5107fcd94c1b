// Whether any cost grows faster than its job. Each case runs at a usual count of items and at ten
// times that, as "scaling/<case>/<count>x/<size of an item>" with the counter `count`.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "suites.hpp"
#include "support/contenders.hpp"

namespace bench {
namespace {

constexpr std::size_t small_buffer = 256;
constexpr std::size_t largest_pinned_buffer = 16 * kib;
constexpr std::size_t upload_per_stream = 64 * kib;
constexpr std::size_t checked_piece = 64;

using two_counts = std::array<std::size_t, 2>;

/// `usual` and ten times that, or fewer if that many of `footprint` bytes exceed the largest size.
two_counts tenfold(const registry& all, std::size_t usual, std::size_t footprint) {
  const std::size_t count = std::min(usual, all.max_size() / footprint / 10);
  return {count, 10 * count};
}

/// Each count starts and ends with the library holding no memory.
void add_scaling_case(registry& all, const std::string& name, std::size_t item_bytes,
                      const two_counts& counts,
                      comparison (*plan)(workspace& work, std::size_t count)) {
  for (const std::size_t count : counts) {
    all.add("scaling/" + name + "/" + std::to_string(count) + "x", {item_bytes},
            [plan, count, time = all.chosen().sample_time](benchmark::State& state, workspace& work,
                                                           std::size_t) {
              state.counters["count"] = static_cast<double>(count);
              gf::trim();
              compare(state, plan(work, count), work.data(), time);
              gf::trim();
            });
  }
}

// Allocation and release.

/// Throws if two of the buffers overlap, or if data does not survive a trip through a few of them.
void verify_buffers(workspace& work, std::vector<region> buffers, cudaStream_t stream) {
  std::sort(buffers.begin(), buffers.end(),
            [](const region& a, const region& b) { return a.data < b.data; });
  const auto overlap = [](const region& a, const region& b) { return a.data + a.size > b.data; };
  if (std::adjacent_find(buffers.begin(), buffers.end(), overlap) != buffers.end()) {
    throw std::runtime_error{"two buffers overlap"};
  }

  const std::size_t tried = std::min<std::size_t>(buffers.size(), 64);
  const std::byte* const source = work.device_source().data();
  const region sink = work.device_sink_region(tried * small_buffer);
  const auto buffer = [&](std::size_t i) { return buffers[i * buffers.size() / tried].data; };
  test_data::poison(sink);
  for (std::size_t i = 0; i < tried; ++i) {
    plain_copy(buffer(i), source + i * small_buffer, small_buffer, stream);
  }
  for (std::size_t i = 0; i < tried; ++i) {
    plain_copy(sink.data + i * small_buffer, buffer(i), small_buffer, stream);
  }
  check(cudaStreamSynchronize(stream));
  work.data().verify(sink);
}

template <class Buffer>
std::vector<region> regions_of(std::vector<Buffer>& buffers, int device) {
  std::vector<region> regions;
  regions.reserve(buffers.size());
  for (Buffer& each : buffers) regions.push_back({each.data(), each.size(), device});
  return regions;
}

/// "library" makes pool buffers, and "library_release" destroys them and allocates again.
std::array<contender, 2> library_pool_cycle(workspace& work, std::size_t count) {
  const auto buffers = std::make_shared<std::vector<device_bytes>>();
  buffers->reserve(count);
  gf::stream& stream = work.stream();
  const action wait = [&stream] { stream.synchronize(); };

  const auto allocate = [=, &stream] {
    for (std::size_t i = 0; i < count; ++i) buffers->emplace_back(small_buffer, stream);
  };
  const auto verify = [=, &work] {
    verify_buffers(work, regions_of(*buffers, 0), work.stream().get());
  };
  // The library may put the frees off for a few allocations. Those are timed too, or else one count
  // could include its frees and the other leave them out.
  const auto release = [=, &stream] {
    const std::size_t waiting_before = gf::held_memory().awaiting_release;
    buffers->clear();
    do {
      if (buffers->size() > count) throw std::runtime_error{"the buffers were never freed"};
      buffers->emplace_back(small_buffer, stream);
    } while (gf::held_memory().awaiting_release > waiting_before);
  };
  return {{{.name = "library", .call = allocate, .wait = wait, .verify = verify},
           {.name = "library_release",
            .call = release,
            .wait = wait,
            .verify = verify,
            .tear_down = [=] { buffers->clear(); }}}};
}

/// A pool on the near GPU that keeps all its memory, as the library's does.
std::shared_ptr<CUmemPoolHandle_st> make_plain_pool() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t handle = nullptr;
  check(cudaMemPoolCreate(&handle, &properties));
  std::shared_ptr<CUmemPoolHandle_st> pool{handle, cudaMemPoolDestroy};
  std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &unlimited));
  return pool;
}

/// "baseline" and "baseline_release": the same with cudaMallocFromPoolAsync and cudaFreeAsync.
std::array<contender, 2> plain_pool_cycle(workspace& work, std::size_t count) {
  const auto buffers = std::make_shared<std::vector<region>>();
  buffers->reserve(count);
  cudaStream_t stream = work.plain_stream();
  const action wait = plain_wait(stream);

  const auto allocate = [=, pool = make_plain_pool()](std::size_t how_many) {
    for (std::size_t i = 0; i < how_many; ++i) {
      void* memory = nullptr;
      check(cudaMallocFromPoolAsync(&memory, small_buffer, pool.get(), stream));
      buffers->push_back({static_cast<std::byte*>(memory), small_buffer, 0});
    }
  };
  const auto free_all = [=] {
    for (const region& each : *buffers) check(cudaFreeAsync(each.data, stream));
    buffers->clear();
  };
  const auto verify = [=, &work] { verify_buffers(work, *buffers, stream); };
  const auto release = [=] {
    free_all();
    allocate(1);
  };
  const auto tear_down = [=] {
    free_all();
    wait();
  };
  return {{{.name = "baseline", .call = [=] { allocate(count); }, .wait = wait, .verify = verify},
           {.name = "baseline_release",
            .call = release,
            .wait = wait,
            .verify = verify,
            .tear_down = tear_down}}};
}

/// Contenders are sampled in turn, so each release finds the buffers of the allocation before it.
comparison pool_plan(workspace& work, std::size_t count) {
  const auto [allocate, release] = library_pool_cycle(work, count);
  const auto [plain_allocate, plain_release] = plain_pool_cycle(work, count);
  return {.contenders = {allocate, release, plain_allocate, plain_release}, .min_samples = 3};
}

/// Pinned buffers of mixed sizes, every one of which is in the cache.
comparison pinned_cache_plan(workspace& work, std::size_t count) {
  std::mt19937_64 random{count};
  std::uniform_int_distribution<std::size_t> any_size{small_buffer, largest_pinned_buffer};
  std::vector<std::size_t> each_size(count);
  for (std::size_t& bytes : each_size) bytes = any_size(random);

  const auto buffers = std::make_shared<std::vector<pinned_bytes>>();
  const auto allocate = [=] {
    for (const std::size_t bytes : each_size) buffers->emplace_back(bytes);
  };
  // Shuffled, so that the order of the cache is no help in finding its pages.
  const action fill_cache = [=]() mutable {
    std::shuffle(buffers->begin(), buffers->end(), random);
    buffers->clear();
  };
  allocate();
  fill_cache();
  if (gf::held_memory().awaiting_release != 0) throw skipped{"the pinned cache is too small"};

  // An allocation waits only briefly for the GPU, so on a busy CPU a round may pin new memory.
  const auto is_served_from_cache = [=, all = gf::held_memory().pinned_cache] {
    fill_cache();
    const std::size_t before = gf::held_memory().pinned_cache;
    allocate();
    return gf::held_memory().pinned_cache + all <= before;
  };
  const auto verify = [=, &work] {
    for (int round = 1; !is_served_from_cache(); ++round) {
      if (round == 50) throw std::runtime_error{"the cache was not used"};
    }
    verify_buffers(work, regions_of(*buffers, region::host), work.plain_stream());
  };
  return {.contenders = {
              {.name = "library", .call = allocate, .verify = verify, .tear_down = fill_cache}}};
}

// Streams.

/// Each stream uploads its own part of one pageable array into one device buffer.
comparison streams_plan(workspace& work, std::size_t count) {
  const auto ours = std::make_shared<std::vector<gf::stream>>();
  const auto theirs = std::make_shared<std::vector<plain_stream_owner>>();
  for (std::size_t i = 0; i < count; ++i) ours->emplace_back(work.device(side::near));
  for (std::size_t i = 0; i < count; ++i) theirs->push_back(make_plain_stream());
  const auto source = work.data().first(count * upload_per_stream);
  const region sink = work.device_sink_region(source.size());

  const auto upload = [=, &buffer = work.device_sink()] {
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = i * upload_per_stream;
      gf::copy(buffer.subspan(at, upload_per_stream), source.subspan(at, upload_per_stream),
               (*ours)[i], {.pageable = gf::pageable::async});
    }
  };
  const auto wait = [=] {
    for (const gf::stream& each : *ours) each.synchronize();
  };
  const auto plain_upload = [=] {
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = i * upload_per_stream;
      plain_copy(sink.data + at, &source[at], upload_per_stream, (*theirs)[i].get());
    }
  };
  const auto plain_wait_all = [=] {
    for (const plain_stream_owner& each : *theirs) check(cudaStreamSynchronize(each.get()));
  };
  return {.contenders = {{.name = "library", .call = upload, .wait = wait, .destinations = {sink}},
                         {.name = "baseline",
                          .call = plain_upload,
                          .wait = plain_wait_all,
                          .destinations = {sink}}}};
}

// Scratch.

/// Pinned squares of bytes, each transposed on its way up: as one batch, and in a loop.
comparison transposed_pairs_plan(workspace& work, std::size_t bytes) {
  constexpr std::size_t edge = 512;
  const std::byte* const source = work.pinned_source().data();
  const region sink = work.device_sink_region(bytes);
  const auto each_pair = [=](const auto& visit) {
    for (std::size_t at = 0; at < bytes; at += edge * edge) {
      visit(gf::untyped_view{sink.data + at, 1, {edge, edge}, {1, edge}},
            gf::const_untyped_view{source + at, 1, {edge, edge}});
    }
  };
  gf::stream& stream = work.stream();
  const auto batch = [=, &stream] {
    std::vector<gf::copy_pair> pairs;
    each_pair([&](const auto& dst, const auto& src) { pairs.emplace_back(dst, src); });
    gf::copy_batch(pairs, stream);
  };
  const auto loop = [=, &stream] {
    each_pair([&](const auto& dst, const auto& src) { gf::copy(dst, src, stream); });
  };
  const auto verify = [=] {
    std::vector<std::byte> got(bytes);
    check(cudaMemcpy(got.data(), sink.data, bytes, cudaMemcpyDefault));
    for (std::size_t at = 0; at < bytes; ++at) {
      const std::size_t within = at % (edge * edge);
      if (got[at] != source[at - within + within % edge * edge + within / edge]) {
        throw std::runtime_error{"a transposed byte is wrong"};
      }
    }
    test_data::poison(sink);
  };
  const action wait = [&stream] { stream.synchronize(); };
  return {.contenders = {{.name = "library", .call = batch, .wait = wait, .verify = verify},
                         {.name = "baseline", .call = loop, .wait = wait, .verify = verify}}};
}

// The overlap check.

void require_refusal(const action& explain) {
  try {
    explain();
  } catch (const gf::invalid_argument&) {
    return;
  }
  throw std::runtime_error{"an overlap was accepted"};
}

/// `explain` of a copy within `array`, which must stay untouched, beside a flat copy of the `moved`
/// bytes. `explain_overlapping` must throw, which shows that the check is part of what is timed.
comparison overlap_plan(workspace& work, region array, std::size_t moved, const action& explain,
                        const action& explain_overlapping) {
  const auto verify = [explain_overlapping] { require_refusal(explain_overlapping); };
  const auto untouched = std::make_shared<placement>(placement{0, array.size, {}});
  return {.contenders = {{.name = "library",
                          .call = explain,
                          .destinations = {array},
                          .verify = verify,
                          .scattered = untouched},
                         baseline_copy(work.device_sink_region(moved), work.device_source().data(),
                                       work.plain_stream())}};
}

/// A square block of bytes, shaped like std::mdspan.
struct square_block {
  std::byte* first;
  std::size_t edge;
  std::array<std::size_t, 2> strides;

  [[nodiscard]] std::byte* data_handle() const { return first; }
  [[nodiscard]] static constexpr std::size_t rank() { return 2; }
  [[nodiscard]] std::size_t extent(std::size_t /*axis*/) const { return edge; }
  [[nodiscard]] std::size_t stride(std::size_t axis) const { return strides.at(axis); }
};

std::size_t edge_of(std::size_t elements) {
  return static_cast<std::size_t>(std::sqrt(static_cast<double>(elements)));
}

/// The left half of an array, transposed into the right half. Their rows interleave in memory.
comparison transpose_plan(workspace& work, std::size_t elements) {
  const std::size_t edge = edge_of(elements);
  const region array = work.device_sink_region(2 * elements);
  const auto explain_at = [&](std::size_t column) -> action {
    return [dst = square_block{array.data + column, edge, {1, 2 * edge}},
            src = square_block{array.data, edge, {2 * edge, 1}},
            &stream = work.stream()] { gf::explain(dst, src, stream); };
  };
  return overlap_plan(work, array, elements, explain_at(edge), explain_at(edge - 1));
}

/// Pieces from the even slots of a buffer to its odd slots, both in shuffled order.
comparison shuffled_pieces_plan(workspace& work, std::size_t count) {
  std::mt19937_64 random{count};
  std::vector<std::size_t> sources(count);
  for (std::size_t i = 0; i < count; ++i) sources[i] = 2 * i * checked_piece;
  std::shuffle(sources.begin(), sources.end(), random);
  std::vector<gf::piece> pieces;
  pieces.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    pieces.push_back({(2 * i + 1) * checked_piece, sources[i], checked_piece});
  }
  std::shuffle(pieces.begin(), pieces.end(), random);
  std::vector<gf::piece> overlapping = pieces;
  overlapping.back().src_offset = overlapping.front().dst_offset;

  const region array = work.device_sink_region(2 * count * checked_piece);
  const auto explain_of = [&](const std::vector<gf::piece>& list) -> action {
    return [list, buffer = work.device_sink().first(array.size), &stream = work.stream()] {
      gf::explain_batch(buffer, buffer, list, stream);
    };
  };
  return overlap_plan(work, array, count * checked_piece, explain_of(pieces),
                      explain_of(overlapping));
}

/// Layers of two blocks that interleave, each an operand of its own, from the even slots of a
/// buffer to its odd slots.
comparison interleaved_layers_plan(workspace& work, std::size_t count) {
  const std::size_t stride = 2 * count * checked_piece;
  const region array = work.device_sink_region(2 * stride);
  const auto layers_from = [&](std::size_t slot, std::size_t last_slot) {
    std::vector<gf::device_span<std::byte>> layers;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t start = (i + 1 == count ? last_slot : 2 * i + slot) * checked_piece;
      layers.push_back(work.device_sink().subspan(start, stride + checked_piece));
    }
    return gf::blocks(layers, {.size = checked_piece, .stride = stride});
  };
  const auto explain_with = [&](std::size_t last_slot) -> action {
    return
        [dst = layers_from(1, last_slot), src = layers_from(0, 2 * count - 2), ids = std::vector{0},
         &stream = work.stream()] { gf::explain_blocks(dst, src, ids, ids, stream); };
  };
  return overlap_plan(work, array, count * checked_piece, explain_with(2 * count - 1),
                      explain_with(1));
}

/// Columns of one array as strided pairs, of which the last writes the one before. Each call
/// throws.
comparison refused_columns_plan(workspace& work, std::size_t count) {
  constexpr std::size_t rows = 3;
  const region array = work.device_sink_region(rows * count);
  const auto pitch = static_cast<std::ptrdiff_t>(count);
  std::vector<gf::copy_pair> pairs;
  pairs.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    pairs.emplace_back(gf::untyped_view{array.data + std::min(i, count - 2), 1, {rows}, {pitch}},
                       gf::const_untyped_view{work.device_source().data(), 1, {rows}});
  }
  const action explain = [pairs, &stream = work.stream()] { gf::explain_batch(pairs, stream); };
  return overlap_plan(
      work, array, array.size, [explain] { require_refusal(explain); }, explain);
}

}  // namespace

void add_scaling(registry& all) {
  // Counting a page for each pool buffer keeps a run with small sizes short.
  add_scaling_case(all, "pool", small_buffer, tenfold(all, 10'000, 4 * kib), pool_plan);
  add_scaling_case(all, "pinned_cache", largest_pinned_buffer,
                   tenfold(all, 1'000, largest_pinned_buffer), pinned_cache_plan);
  add_scaling_case(all, "streams", upload_per_stream, tenfold(all, 100, upload_per_stream),
                   streams_plan);

  all.add_comparison("scaling/transposed_pairs", {std::min(250 * mib, all.max_size())},
                     transposed_pairs_plan);

  const std::size_t large = std::min<std::size_t>(16'384, edge_of(all.max_size() / 2));
  const std::size_t small = large * 81 / 256;  // The ratio is close to the square root of a tenth.
  add_scaling_case(all, "overlap/transpose", 1, {small * small, large * large}, transpose_plan);
  add_scaling_case(all, "overlap/pieces", checked_piece, tenfold(all, 100'000, 2 * checked_piece),
                   shuffled_pieces_plan);
  add_scaling_case(all, "overlap/layers", checked_piece, tenfold(all, 10'000, 4 * checked_piece),
                   interleaved_layers_plan);
  add_scaling_case(all, "overlap/refused_columns", 1, tenfold(all, 1'000, kib),
                   refused_columns_plan);
}

}  // namespace bench
