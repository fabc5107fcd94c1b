#include "cases.hpp"

#include <cuda_runtime_api.h>

#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>

#include <gpuferry/gpuferry.hpp>

#include "bounds.hpp"
#include "control.hpp"
#include "must.hpp"

namespace modelled {
namespace {

namespace gf = gpuferry;

constexpr std::size_t kib = 1024, mib = 1024 * kib, large = 256 * mib;
/// The library's check of a link needs copies of this size to arrive.
constexpr std::size_t largest_written = 384 * kib;

using span = gf::device_span<std::byte>;
using action = std::function<void()>;

/// Every power of two from 4 KiB, and the sizes halfway between while call costs matter.
std::vector<std::size_t> every_size() {
  std::vector<std::size_t> sizes;
  for (std::size_t size = 4 * kib; size <= large; size *= 2) {
    sizes.push_back(size);
    if (size >= 512 * kib && size <= 8 * mib) sizes.push_back(size + size / 2);
  }
  return sizes;
}

std::string size_name(std::size_t size) {
  return size % mib == 0 ? std::to_string(size / mib) + " MiB"
                         : std::to_string(size / kib) + " KiB";
}

/// A stream, a source and a destination on each GPU in use, and the samples taken with them.
/// GPUs are given by their position among those in use.
class rig {
 public:
  explicit rig(const std::vector<int>& ids) : ids_{ids} {
    gpuferry_sim::find()->model_time_only(largest_written);
    for (const int id : ids) {
      streams_.emplace_back(gf::device{id});
      sources_.push_back(buffers_.emplace_back(large, gf::device{id}).first(large));
      destinations_.push_back(buffers_.emplace_back(large, gf::device{id}).first(large));
    }
    must(cudaSetDevice(ids.front()));
  }

  void automatic(target row) {
    for_each_pair([&](std::size_t from, std::size_t to) {
      for (const std::size_t size : every_size()) copy(row, from, to, size, gf::path::automatic, 0);
    });
  }

  /// Slows each link in turn, one way, to fractions of the rate through the host. Automatic copies
  /// of the pair, both ways, stand against the quickest path that can be forced, multipath aside.
  void slowed(const machine& box) {
    for_each_pair([&](std::size_t from, std::size_t to) {
      const int a = ids_[from], b = ids_[to];
      if (!gf::enable_peer_access(gf::device{a}, gf::device{b})) return;
      for (const double share : {0.5, 0.05}) {
        gpuferry_sim::find()->slow_link(a, b, share * box.host_rate);
        gf::topology::refresh();
        for (const std::size_t size : {large, 16 * mib, 4 * mib, mib, 128 * kib, 4 * kib}) {
          against_forced(from, to, size, {gf::path::peer, gf::path::host_staged, gf::path::relay});
        }
        against_forced(to, from, large, {gf::path::peer, gf::path::host_staged});
      }
      gpuferry_sim::find()->slow_link(a, b, std::nullopt);
    });
  }

  void one_gpu(gf::pinned_host_buffer<std::byte>& host) {
    for (const std::size_t size : every_size()) {
      pinned(target::one_gpu, host, 0, size, true, gf::path::automatic);
      pinned(target::one_gpu, host, 0, size, false, gf::path::automatic);
      copy(target::one_gpu, 0, 0, size, gf::path::automatic, 0);
    }
  }

  void pinned_multipath(gf::pinned_host_buffer<std::byte>& host) {
    for (std::size_t gpu = 0; gpu < ids_.size(); ++gpu) {
      pinned(target::pinned_up, host, gpu, large, true, gf::path::multipath);
      pinned(target::pinned_down, host, gpu, large, false, gf::path::multipath);
    }
  }

  void routes(const machine& box) {
    for_each_pair([&](std::size_t from, std::size_t to) {
      const int a = ids_[from], b = ids_[to];
      copy(target::multipath, from, to, large, gf::path::multipath, best_flow(box, a, b));
      if (box.capable(a, b)) return;
      copy(target::relay, from, to, large, gf::path::relay, best_relay(box, a, b));
      copy(target::automatic_relay, from, to, large, gf::path::automatic, best_relay(box, a, b));
    });
  }

  /// The driver alone makes one peer copy for each part, each on a stream of its own.
  void collectives(const machine& box) {
    const std::size_t count = ids_.size(), part = large / count, others = large - part;
    const cut_bounds cuts = bounds_from_cuts(box);
    std::vector<span> source_parts, destination_parts;
    std::vector<gf::stream> pair_streams;
    for (std::size_t gpu = 0; gpu < count; ++gpu) {
      source_parts.push_back(sources_[gpu].first(part));
      destination_parts.push_back(destinations_[gpu].first(part));
      for (std::size_t peer = 0; peer < count; ++peer) {
        pair_streams.emplace_back(gf::device{ids_[gpu]});
      }
    }
    constexpr std::size_t any = ~std::size_t{0};
    const auto by_driver = [&](std::size_t only_from, std::size_t only_to, std::size_t size) {
      return [&, only_from, only_to, size] {
        std::vector<cudaStream_t> used;
        for_each_pair([&](std::size_t from, std::size_t to) {
          if ((only_from != any && from != only_from) || (only_to != any && to != only_to)) return;
          peer_copy(from, to, size, used.emplace_back(pair_streams[from * count + to].get()));
        });
        for (cudaStream_t lane : used) must(cudaStreamSynchronize(lane));
      };
    };
    const auto by_library = [&](const action& collective) {
      return [this, collective] {
        collective();
        for (const gf::stream& lane : streams_) must(cudaStreamSynchronize(lane.get()));
      };
    };

    for (std::size_t root = 0; root < count; ++root) {
      const std::string name = "root " + std::to_string(ids_[root]);
      const double links = all_links_of(box, ids_[root]);
      compare(target::scatter, name, others, links, by_driver(root, any, part),
              by_library([&] { gf::scatter(destination_parts, sources_[root], streams_); }));
      compare(target::gather, name, others, links, by_driver(any, root, part),
              by_library([&] { gf::gather(destinations_[root], source_parts, streams_); }));
      compare(target::broadcast, name, large, cuts.widest_tree, by_driver(root, any, large),
              by_library([&] { gf::broadcast(destinations_, sources_[root], streams_); }));
    }
    compare(target::all_to_all, "equal parts", others * count, cuts.all_to_all,
            by_driver(any, any, part),
            by_library([&] { gf::all_to_all(destinations_, sources_, streams_); }));
  }

  [[nodiscard]] const std::vector<sample>& samples() const { return samples_; }

 private:
  void for_each_pair(const std::function<void(std::size_t, std::size_t)>& visit) const {
    for (std::size_t from = 0; from < ids_.size(); ++from) {
      for (std::size_t to = 0; to < ids_.size(); ++to) {
        if (from != to) visit(from, to);
      }
    }
  }

  static double warm_rate(std::size_t bytes, const action& run) {
    constexpr int rounds = 2;
    run();
    const double start = gpuferry_sim::find()->clock();
    for (int round = 0; round < rounds; ++round) run();
    const double seconds = (gpuferry_sim::find()->clock() - start) / rounds;
    return static_cast<double>(bytes) / gpuferry_sim::gibibyte / seconds;
  }

  /// A `bound` of 0 stands for the driver's rate.
  void compare(target row, const std::string& name, std::size_t bytes, double bound,
               const action& driver, const action& library) {
    sample taken{row, {}, warm_rate(bytes, library), warm_rate(bytes, driver), bound};
    if (bound == 0) taken.bound = taken.driver;
    name.copy(taken.name.data(), taken.name.size() - 1);
    samples_.push_back(taken);
  }

  void peer_copy(std::size_t from, std::size_t to, std::size_t size, cudaStream_t lane) {
    must(cudaMemcpyPeerAsync(destinations_[to].data(), ids_[to], sources_[from].data(), ids_[from],
                             size, lane));
  }

  /// Refusals are expected: the pair may be enabled already, not capable, or one too many.
  static void try_peer_access(int first, int second) {
    for (const auto& [self, peer] : {std::pair{second, first}, std::pair{first, second}}) {
      must(cudaSetDevice(self));
      if (self != peer && cudaDeviceEnablePeerAccess(peer, 0) != cudaSuccess) cudaGetLastError();
    }
  }

  void copy(target row, std::size_t from, std::size_t to, std::size_t size, gf::path way,
            double bound) {
    const span dst = destinations_[to].first(size), src = sources_[from].first(size);
    const gf::stream& lane = streams_[from];
    try_peer_access(ids_[from], ids_[to]);
    const std::string name =
        std::to_string(ids_[from]) + " to " + std::to_string(ids_[to]) + ", " + size_name(size) +
        ", " + std::string{to_string(gf::explain(dst, src, lane, {.path = way}).path)};
    const auto driver = [&] {
      peer_copy(from, to, size, lane.get());
      must(cudaStreamSynchronize(lane.get()));
    };
    compare(row, name, size, bound, driver, [&] {
      gf::copy(dst, src, lane, {.path = way});
      must(cudaStreamSynchronize(lane.get()));
    });
  }

  void against_forced(std::size_t from, std::size_t to, std::size_t size,
                      std::initializer_list<gf::path> ways) {
    const span dst = destinations_[to].first(size), src = sources_[from].first(size);
    const auto rate = [&](gf::path way) {
      return warm_rate(size, [&] {
        gf::copy(dst, src, streams_[from], {.path = way});
        must(cudaStreamSynchronize(streams_[from].get()));
      });
    };
    sample taken{target::slowed, {}, rate(gf::path::automatic), 0, 0};
    for (const gf::path way : ways) {
      try {
        const double forced = rate(way);
        taken.driver = way == gf::path::peer ? forced : taken.driver;
        taken.bound = std::max(taken.bound, forced);
      } catch (const gf::invalid_argument&) {  // NOLINT(bugprone-empty-catch): the pair has no such
                                               // path.
      }
    }
    const std::string name = std::to_string(ids_[from]) + " to " + std::to_string(ids_[to]) + ", " +
                             size_name(size) + ", " +
                             to_string(gf::explain(dst, src, streams_[from]).path);
    name.copy(taken.name.data(), taken.name.size() - 1);
    samples_.push_back(taken);
  }

  void pinned(target row, gf::pinned_host_buffer<std::byte>& buffer, std::size_t gpu,
              std::size_t size, bool up, gf::path way) {
    const span memory = sources_[gpu].first(size);
    const gf::host_span<std::byte> host = buffer.first(size);
    const gf::stream& lane = streams_[gpu];
    const std::string id = std::to_string(ids_[gpu]);
    must(cudaSetDevice(ids_[gpu]));
    const auto driver = [&] {
      must(cudaMemcpyAsync(up ? memory.data() : host.data(), up ? host.data() : memory.data(), size,
                           cudaMemcpyDefault, lane.get()));
      must(cudaStreamSynchronize(lane.get()));
    };
    const std::string name = (up ? "host to " + id : id + " to host") + ", " + size_name(size);
    compare(row, name, size, 0, driver, [&] {
      if (up) {
        gf::copy(memory, host, lane, {.path = way});
      } else {
        gf::copy(host, memory, lane, {.path = way});
      }
      must(cudaStreamSynchronize(lane.get()));
    });
  }

  std::vector<int> ids_;
  std::vector<gf::stream> streams_;
  std::vector<gf::device_buffer<std::byte>> buffers_;
  std::vector<span> sources_, destinations_;
  std::vector<sample> samples_;
};

std::vector<int> all_gpus_of(const machine& box) {
  std::vector<int> ids(static_cast<std::size_t>(box.devices));
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}

}  // namespace

std::vector<sample> measure_slowed(const machine& box) {
  rig bench{all_gpus_of(box)};
  bench.slowed(box);
  return bench.samples();
}

std::vector<sample> measure_whole(const machine& box) {
  rig bench{all_gpus_of(box)};
  gf::pinned_host_buffer<std::byte> host(large);
  bench.automatic(target::all_in_use);
  bench.one_gpu(host);
  if (box.name == "nvswitch8") bench.pinned_multipath(host);
  if (box.between == gpuferry_sim::fabric::nvlink_cube) {
    bench.routes(box);
    bench.collectives(box);
  }
  return bench.samples();
}

std::vector<sample> measure_pair_alone(int first, int second) {
  rig bench{{first, second}};
  bench.automatic(target::two_in_use);
  for (int id = 0; id < gf::device_count(); ++id) {
    if (id != first && id != second && gpuferry_sim::find()->ever_had_context(id)) {
      throw std::runtime_error{"a GPU that is not in use was given a context"};
    }
  }
  return bench.samples();
}

}  // namespace modelled
