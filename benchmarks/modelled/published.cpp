#include "published.hpp"

#include <cuda_runtime_api.h>

#include <memory>
#include <string>

#include "control.hpp"
#include "must.hpp"
#include "published_figures.hpp"

namespace modelled {
namespace {

/// That of p2pBandwidthLatencyTest. The memory is left to the end of the process.
constexpr std::size_t published_size = 160'000'000;

void* memory_at(int end, int pinned_by) {
  static const auto pageable = std::make_unique_for_overwrite<std::array<char, published_size>>();
  void* made = pageable.get();
  if (end == host && pinned_by == host) return made;
  must(cudaSetDevice(end == host ? pinned_by : end));
  must(end == host ? cudaMallocHost(&made, published_size) : cudaMalloc(&made, published_size));
  return made;
}

double modelled_rate(const figure& real) {
  std::vector<std::array<int, 2>> ways{{real.from, real.to}};
  if (real.two_way) ways.push_back({real.to, real.from});
  std::vector<cudaStream_t> streams(ways.size());
  std::vector<std::array<void*, 2>> operands;
  for (const auto& [from, to] : ways) {
    const std::array both{memory_at(from, real.pinned_by), memory_at(to, real.pinned_by)};
    must(cudaSetDevice(from == host ? to : from));
    must(cudaStreamCreateWithFlags(&streams[operands.size()], cudaStreamNonBlocking));
    // A pair that is not capable refuses, as it did in the real test.
    if (real.peer_access && cudaDeviceEnablePeerAccess(to, 0) != cudaSuccess) cudaGetLastError();
    operands.push_back(both);
  }
  constexpr std::size_t repeats = 5;
  const double start = gpuferry_sim::find()->clock();
  for (std::size_t nth = 0; nth < repeats * ways.size(); ++nth) {
    const auto [src, dst] = operands[nth % ways.size()];
    must(cudaMemcpyAsync(dst, src, published_size, cudaMemcpyDefault, streams[nth % ways.size()]));
  }
  for (cudaStream_t each : streams) must(cudaStreamSynchronize(each));
  const double seconds = gpuferry_sim::find()->clock() - start;
  for (std::size_t nth = 0; nth < ways.size() && real.from != host && real.to != host; ++nth) {
    for (void* const each : operands[nth]) must(cudaFree(each));
  }
  return static_cast<double>(repeats * ways.size() * published_size) / seconds / 1e9;
}

std::string name_of(const figure& real) {
  const auto end = [&](int which) {
    if (which != host) return std::to_string(which);
    return std::string{real.pinned_by == host ? "pageable"
                       : real.pinned_by == 0  ? "pinned"
                                              : "the other socket"};
  };
  const bool between_gpus = real.from != host && real.to != host;
  return end(real.from) + (real.two_way ? " and " : " to ") + end(real.to) +
         (!between_gpus      ? ""
          : real.peer_access ? ", peer on"
                             : ", peer off");
}

}  // namespace

std::vector<sample> measure_published(const gpuferry_sim::machine& box, bool peer_access) {
  gpuferry_sim::find()->model_time_only(0);
  std::vector<sample> samples;
  for (const figure& real : figures_of(box.name)) {
    if (real.peer_access != peer_access) continue;
    sample taken{target::published, {}, 0, modelled_rate(real), real.rate};
    name_of(real).copy(taken.name.data(), taken.name.size() - 1);
    samples.push_back(taken);
  }
  return samples;
}

}  // namespace modelled
