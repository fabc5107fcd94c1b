// Device to device by each path: between two GPUs when there are two, otherwise forced on one.
#include <memory>
#include <optional>
#include <string>

#include "plans.hpp"
#include "suites.hpp"

namespace bench {
namespace {

/// A download and then an upload through the pinned memory that `bounce()` yields.
template <class Bounce>
contender baseline_bounce(region dst, const std::byte* src, cudaStream_t stream,
                          const Bounce& bounce) {
  return {.name = "baseline",
          .call =
              [=] {
                std::byte* const middle = bounce();
                plain_copy(middle, src, dst.size, stream);
                plain_copy(dst.data, middle, dst.size, stream);
              },
          .wait = plain_wait(stream),
          .destinations = {dst}};
}

comparison local_plan(workspace& work, std::size_t bytes) {
  const auto source = work.device_source().first(bytes);
  const region sink = work.device_sink_region(bytes);
  return {.contenders = {library_copy(work.device_sink().first(bytes), source, sink, work.stream()),
                         baseline_copy(sink, source.data(), work.stream().get())}};
}

/// The baseline allocates and frees its pinned buffer as part of each copy.
comparison fresh_buffer_plan(workspace& work, std::size_t bytes) {
  comparison plan = between_gpus_plan(work, bytes, gf::path::host_staged, side::near);
  const auto buffer = std::make_shared<std::optional<plain_memory>>();
  cudaStream_t stream = work.stream().get();

  contender& baseline = plan.contenders.back();
  baseline = baseline_bounce(work.device_sink_region(bytes, side::far), work.device_source().data(),
                             stream, [=] { return buffer->emplace(plain_pinned(bytes)).get(); });
  baseline.wait = [=] {
    check(cudaStreamSynchronize(stream));
    buffer->reset();
  };
  plan.min_samples = 3;
  return plan;
}

}  // namespace

comparison between_gpus_plan(workspace& work, std::size_t bytes, gf::path path, side from) {
  const side to = from == side::near ? side::far : side::near;
  if (path == gf::path::peer && work.two_gpus() &&
      !gf::enable_peer_access(work.device(from), work.device(to))) {
    throw skipped{"no working peer access between GPUs 0 and 1"};
  }
  const auto source = work.device_source(from).first(bytes);
  const region sink = work.device_sink_region(bytes, to);
  gf::stream& stream = work.stream(from);

  contender baseline = baseline_copy(sink, source.data(), stream.get());
  if (path == gf::path::peer) {
    baseline.call = [=, source_device = work.device(from).id(), raw = stream.get()] {
      check(cudaMemcpyPeerAsync(sink.data, sink.device, source.data(), source_device, bytes, raw));
    };
  } else if (path == gf::path::host_staged) {
    // Opposite directions may run at once, so each has a buffer of its own.
    std::byte* const kept =
        from == side::near ? work.plain_pinned_sink() : work.pinned_sink().data();
    baseline = baseline_bounce(sink, source.data(), stream.get(), [kept] { return kept; });
  }
  return {.contenders = {library_copy(work.device_sink(to).first(bytes), source, sink, stream,
                                      {.path = path}),
                         baseline},
          .label = work.two_gpus() ? "two GPUs" : "forced on one GPU"};
}

void add_between_gpus(registry& all) {
  all.add_comparison("device/local", all.sizes_from(4 * kib), local_plan);
  for (const gf::path path : {gf::path::peer, gf::path::uva, gf::path::host_staged}) {
    all.add_comparison("device/" + std::string{gf::to_string(path)}, all.sizes_from(4 * kib),
                       [path](workspace& work, std::size_t bytes) {
                         return between_gpus_plan(work, bytes, path, side::near);
                       });
  }
  all.add_comparison("device/host_staged_vs_fresh", all.sizes_from(64 * mib), fresh_buffer_plan);
}

}  // namespace bench
