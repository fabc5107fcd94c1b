#include "test_bed.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <set>
#include <stdexcept>
#include <string>

#include "random_data.hpp"
#include "sim/control.hpp"

namespace machine_report {
namespace {

void require_success(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error{std::string{"plain CUDA failed: "} + cudaGetErrorString(status)};
}

double now() {
  if (const gpuferry_sim::control* const simulator = gpuferry_sim::find())
    return simulator->clock();
  return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

void apply(const moved_rows& move, unsigned char* dst, const unsigned char* src) {
  for (std::size_t row = 0; row < move.height; ++row) {
    if (!move.transposes) {
      std::memcpy(dst + row * move.pitch, src + row * move.pitch, move.width);
      continue;
    }
    for (std::size_t column = 0; column < move.height; ++column) {
      std::memcpy(dst + column * move.pitch + row * sizeof(float),
                  src + row * move.pitch + column * sizeof(float), sizeof(float));
    }
  }
}

}  // namespace

test_bed::test_bed(std::size_t size, bool from_pools)
    : size_{size},
      random_(size + data_stride * static_cast<std::size_t>(gpuferry::device_count())),
      host_sink_(size),
      read_back_(size),
      expected_(size) {
  randomise({random_.data(), random_.size()});
  for (int id = 0; id < gpuferry::device_count(); ++id) {
    const gpuferry::stream& own = streams_.emplace_back(gpuferry::device{id});
    for (auto* const buffers : {&sources_, &sinks_}) {
      from_pools ? buffers->emplace_back(size, own) : buffers->emplace_back(size, own.device());
    }
    require_success(
        cudaMemcpyAsync(source(id).data(), data_of(id).data(), size, cudaMemcpyDefault, own.get()));
  }
  synchronize();
}

test_bed::bytes test_bed::source(int end) {
  return end == host ? data_of(host) : bytes{sources_[static_cast<std::size_t>(end)].data(), size_};
}

test_bed::bytes test_bed::sink(int end) {
  return {end == host ? host_sink_.data() : sinks_[static_cast<std::size_t>(end)].data(), size_};
}

const gpuferry::stream& test_bed::stream_for(int from, int to) const {
  return streams_[static_cast<std::size_t>(from == host ? to : from)];
}

outcome test_bed::try_call(const checked_call& call) {
  std::set<int> written;
  double moved = 0;
  for (const moved_rows& move : call.moves) {
    written.insert(move.to);
    moved += static_cast<double>(move.width * move.height);
  }
  for (const int end : written) {
    if (end == host) {
      std::ranges::fill(sink(host), 0);
    } else {
      require_success(cudaSetDevice(end));
      require_success(cudaMemsetAsync(sink(end).data(), 0, size_, stream_for(end, end).get()));
    }
  }
  synchronize();
  call.run();
  synchronize();
  const bool intact =
      std::ranges::all_of(written, [&](int end) { return holds_result(end, call.moves); });
  return {intact, moved / median_seconds(call.run), moved / median_seconds([&] {
                                                      for (const moved_rows& move : call.moves)
                                                        copy_plainly(move);
                                                    })};
}

test_bed::bytes test_bed::data_of(int end) {
  return {random_.data() + data_stride * static_cast<std::size_t>(end - host), size_};
}

bool test_bed::holds_result(int end, const std::vector<moved_rows>& moves) {
  std::ranges::fill(expected_, 0);
  for (const moved_rows& move : moves) {
    if (move.to == end)
      apply(move, &expected_[move.dst_offset], &data_of(move.from)[move.src_offset]);
  }
  if (end != host) {
    require_success(cudaMemcpyAsync(read_back_.data(), sink(end).data(), size_, cudaMemcpyDefault,
                                    stream_for(end, end).get()));
    synchronize();
  }
  return std::memcmp((end == host ? host_sink_ : read_back_).data(), expected_.data(), size_) == 0;
}

double test_bed::median_seconds(const std::function<void()>& run) const {
  std::array<double, 3> samples{};
  for (double& seconds : samples) {
    const double start = now();
    run();
    synchronize();
    seconds = now() - start;
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

// Between GPUs, only the peer calls are sure to take pool memory that has no grant.
void test_bed::copy_plainly(const moved_rows& move) {
  const gpuferry::stream& stream = stream_for(move.from, move.to);
  unsigned char* const dst = &sink(move.to)[move.dst_offset];
  const unsigned char* const src = &source(move.from)[move.src_offset];
  const std::size_t total = move.width * move.height;
  if (move.height > 1 && !move.transposes) {
    require_success(cudaMemcpy2DAsync(dst, move.pitch, src, move.pitch, move.width, move.height,
                                      cudaMemcpyDefault, stream.get()));
  } else if (move.from != host && move.to != host) {
    require_success(cudaMemcpyPeerAsync(dst, move.to, src, move.from, total, stream.get()));
  } else {
    require_success(cudaMemcpyAsync(dst, src, total, cudaMemcpyDefault, stream.get()));
  }
}

void test_bed::synchronize() const {
  for (const gpuferry::stream& each : streams_) each.synchronize();
}

}  // namespace machine_report
