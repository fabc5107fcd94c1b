#pragma once

// The contenders that most suites are made of.

#include <gpuferry/gpuferry.hpp>

#include <chrono>
#include <random>
#include <string>
#include <utility>

#include "comparison.hpp"
#include "plain_cuda.hpp"
#include "workspace.hpp"

namespace bench {

enum class direction { up, down };

inline std::string to_string(direction way) { return way == direction::up ? "up" : "down"; }

/// gf::copy between two spans. `written` is the memory of `dst`.
template <class Dst, class Src>
contender library_copy(Dst dst, Src src, region written, gf::stream& stream,
                       gf::copy_options how = {}) {
  return {.name = "library",
          .call = [dst, src, &stream, how] { gf::copy(dst, src, stream, how); },
          .wait = [&stream] { stream.synchronize(); },
          .destinations = {written}};
}

/// Copies nothing, which shows what the measurement itself costs.
inline contender no_copy() {
  return {.name = "nothing", .call = [] {}};
}

/// Spins for 0.5 to 1.5 ms, so that a copy meets other work at no fixed point of it.
inline void wait_at_random() {
  static std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): runs should repeat.
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::microseconds{500 + random() % 1000};
  while (std::chrono::steady_clock::now() < end) {
  }
}

inline action plain_wait(cudaStream_t stream) {
  return [stream] { check(cudaStreamSynchronize(stream)); };
}

/// cudaMemcpyAsync.
inline contender baseline_copy(region dst, const std::byte* src, cudaStream_t stream,
                               std::string name = "baseline") {
  return {.name = std::move(name),
          .call = [=] { plain_copy(dst.data, src, dst.size, stream); },
          .wait = plain_wait(stream),
          .destinations = {dst}};
}

/// cudaMemcpyAsync between the near GPU and cudaHostAlloc memory: the rate of the link.
inline contender baseline_pinned(workspace& work, direction way, std::size_t bytes,
                                 cudaStream_t stream, std::string name = "baseline") {
  return way == direction::up ? baseline_copy(work.device_sink_region(bytes),
                                              work.plain_pinned_source(), stream, std::move(name))
                              : baseline_copy({work.plain_pinned_sink(), bytes},
                                              work.device_source().data(), stream, std::move(name));
}

}  // namespace bench
