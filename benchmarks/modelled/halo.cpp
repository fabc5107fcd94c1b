// A periodic grid with 192³ cells on each GPU, and a halo of one.

#include <cuda_runtime_api.h>

#include <array>
#include <functional>
#include <set>
#include <stdexcept>
#include <string>

#include <gpuferry/gpuferry.hpp>

#include "cases.hpp"
#include "control.hpp"
#include "must.hpp"

namespace modelled {
namespace {

template <class Cell>
class halo_rig {
 public:
  using counts = std::array<std::size_t, 3>;

  /// `parts` is the number of GPUs along each axis.
  halo_rig(const counts& parts, bool wraps_unsplit_axes) {
    const std::size_t gpus = parts[0] * parts[1] * parts[2];
    for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
      const gpuferry::device device{static_cast<int>(gpu)};
      events_.push_back(streams_.emplace_back(device).record());
      grids_.emplace_back(side * side * side, device);
    }
    for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
      for (std::size_t axis = 0, step = 1; axis < 3; step *= parts[axis++]) {
        if (parts[axis] == 1 && !wraps_unsplit_axes) continue;
        const std::size_t at = gpu / step % parts[axis];
        const auto neighbour = [&](std::size_t by) {
          return gpu - at * step + (at + by) % parts[axis] * step;
        };
        add_face(neighbour(1), 0, gpu, inner, axis);
        add_face(neighbour(parts[axis] - 1), inner + 1, gpu, 1, axis);
      }
    }
  }

  /// The baseline has the faces of each GPU on its stream. Only if it is `ordered` does it do all
  /// that the exchange does, and make the streams wait for their neighbours before and after.
  sample measure(target row, const std::string& name, bool ordered) {
    const gpuferry::prepared_batch prepared = gpuferry::prepare_batch(pairs_);
    const auto loop = [&] {
      if (ordered) wait_for_neighbours();
      for (const auto& copy : plain_copies_) copy();
      if (ordered) wait_for_neighbours();
    };
    sample taken{row, {}, rate([&] { gpuferry::exchange(prepared, streams_); }), rate(loop), 0};
    taken.bound = taken.driver;
    name.copy(taken.name.data(), taken.name.size() - 1);
    return taken;
  }

 private:
  static constexpr std::size_t inner = 192, side = inner + 2;

  void wait_for_neighbours() const {
    for (std::size_t gpu = 0; gpu < streams_.size(); ++gpu)
      must(cudaEventRecord(events_[gpu].get(), streams_[gpu].get()));
    for (const auto& [to, from] : neighbours_)
      must(cudaStreamWaitEvent(streams_[to].get(), events_[from].get()));
  }

  void add_face(std::size_t to, std::size_t to_layer, std::size_t from, std::size_t from_layer,
                std::size_t axis) {
    const auto face = [&](std::size_t gpu, std::size_t layer) {
      counts origin{1, 1, 1}, extent{inner, inner, inner};
      origin[axis] = layer;
      extent[axis] = 1;
      return gpuferry::pitched(grids_[gpu], {side, side, side})
          .box({origin[0], origin[1], origin[2]}, {extent[0], extent[1], extent[2]});
    };
    const auto dst = face(to, to_layer), src = face(from, from_layer);
    pairs_.emplace_back(dst, src);
    neighbours_.emplace(to, from);
    // One call takes a face across x only with the halo cells between its columns.
    const std::size_t pitch = (axis == 1 ? side * side : side) * sizeof(Cell);
    const std::size_t width = (axis == 0 ? 1 : inner) * sizeof(Cell),
                      height = axis == 0 ? side * inner - 2 : inner;
    plain_copies_.emplace_back([=, stream = streams_[from].get()] {
      must(cudaSetDevice(static_cast<int>(from)));
      must(cudaMemcpy2DAsync(dst.data(), pitch, src.data(), pitch, width, height, cudaMemcpyDefault,
                             stream));
    });
  }

  double rate(const std::function<void()>& step) const {
    gpuferry::trim();  // So that no earlier grid is freed during the timing.
    double seconds = 0;
    for (int round = 0; round < 2; ++round) {
      const double start = gpuferry_sim::find()->clock();
      step();
      for (const gpuferry::stream& each : streams_) each.synchronize();
      seconds = gpuferry_sim::find()->clock() - start;
    }
    return static_cast<double>(pairs_.size() * inner * inner * sizeof(Cell)) /
           gpuferry_sim::gibibyte / seconds;
  }

  std::vector<gpuferry::stream> streams_;
  std::vector<gpuferry::event> events_;
  std::set<std::pair<std::size_t, std::size_t>> neighbours_;
  std::vector<gpuferry::device_buffer<Cell>> grids_;
  std::vector<gpuferry::copy_pair> pairs_;
  std::vector<std::function<void()>> plain_copies_;
};

}  // namespace

std::vector<sample> measure_halo(const gpuferry_sim::machine& box) {
  const auto gpus = static_cast<std::size_t>(box.devices);
  const std::array<std::size_t, 3> blocks{2, gpus == 8 ? 2 : gpus / 2, gpus == 8 ? 2U : 1U},
      slabs{1, 1, gpus};
  return {
      halo_rig<float>{blocks, true}.measure(target::halo, "six faces, floats", false),
      halo_rig<double>{blocks, true}.measure(target::halo, "six faces, doubles", false),
      halo_rig<float>{slabs, false}.measure(target::halo, "two faces, floats, ordered loop", true),
      halo_rig<float>{slabs, false}.measure(target::unordered_halo, "two faces, floats", false)};
}

}  // namespace modelled
