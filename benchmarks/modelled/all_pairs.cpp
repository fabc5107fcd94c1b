// Whether the path that suits one copy still does when every GPU copies at once.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <gpuferry/gpuferry.hpp>

#include "cases.hpp"
#include "control.hpp"
#include "must.hpp"

namespace modelled {
namespace {

namespace gf = gpuferry;

/// Two buffers on each GPU, and a stream for each ordered pair.
class crowd {
 public:
  explicit crowd(const gpuferry_sim::machine& box) : gpus_{static_cast<std::size_t>(box.devices)} {
    gpuferry_sim::find()->model_time_only(384 << 10);  // The check of a link must arrive.
    for (int id = 0; id < box.devices; ++id) {
      sources_.emplace_back(buffer_bytes, gf::device{id});
      destinations_.emplace_back(buffer_bytes, gf::device{id});
      for (int peer = 0; peer < box.devices; ++peer) lanes_.emplace_back(gf::device{id});
      own_streams_.emplace_back(gf::device{id});
    }
  }

  void slow_all_links(double rate) {
    for (const auto& [from, to] : pairs_where(different)) {
      gpuferry_sim::find()->slow_link(static_cast<int>(from), static_cast<int>(to), rate);
    }
    gf::topology::refresh();
    links_ = ", links of " + std::to_string(rate).substr(0, 4);
  }

  void all_at_once(target row) {
    const pair_list swaps = pairs_where([](auto from, auto to) { return (from ^ 1U) == to; });
    const pair_list all = pairs_where(different);
    for (const std::size_t bytes : {buffer_bytes, buffer_bytes / 16}) {
      compare(row, "swaps", swaps, bytes, bytes);
      compare(row, "each to all", all, bytes / gpus_, bytes);
    }
  }

  /// It has no path to force, so it stands against the same separate copies.
  void collective(target row) {
    const pair_list all = pairs_where(different);
    const std::size_t part = buffer_bytes / gpus_;
    std::vector<gf::device_span<std::byte>> dsts, srcs;
    for (std::size_t gpu = 0; gpu < gpus_; ++gpu) {
      dsts.push_back(destinations_[gpu].first(part * gpus_));
      srcs.push_back(sources_[gpu].first(part * gpus_));
    }
    const double rate =
        rate_of(part * all.size(), [&] { gf::all_to_all(dsts, srcs, own_streams_); });
    add_sample(row, "all_to_all", rate, all, part);
  }

  void alone(target row) { compare(row, "0 to 1", {{0, 1}}, buffer_bytes, buffer_bytes); }

  [[nodiscard]] const std::vector<sample>& samples() const { return samples_; }

 private:
  using pair_list = std::vector<std::pair<std::size_t, std::size_t>>;

  static constexpr std::size_t buffer_bytes = std::size_t{256} << 20;

  static bool different(std::size_t from, std::size_t to) { return from != to; }

  /// Each GPU starts with the one after it, so that no destination gets all the first copies.
  [[nodiscard]] pair_list pairs_where(bool (*wanted)(std::size_t, std::size_t)) const {
    pair_list found;
    for (std::size_t step = 0; step < gpus_; ++step) {
      for (std::size_t from = 0; from < gpus_; ++from) {
        const std::size_t to = (from + step) % gpus_;
        if (wanted(from, to)) found.emplace_back(from, to);
      }
    }
    return found;
  }

  double rate_of(std::size_t bytes, const std::function<void()>& enqueue) const {
    double start = 0;
    for (int round = 0; round < 2; ++round) {  // The last is warm.
      start = gpuferry_sim::find()->clock();
      enqueue();
      for (const auto* streams : {&lanes_, &own_streams_}) {
        for (const gf::stream& each : *streams) must(cudaStreamSynchronize(each.get()));
      }
    }
    return static_cast<double>(bytes) / gpuferry_sim::gibibyte /
           (gpuferry_sim::find()->clock() - start);
  }

  /// A pair that cannot take the path goes through the host.
  double rate_by(gf::path way, const pair_list& pairs, std::size_t bytes) {
    gf::trim();
    const auto call = [&](std::size_t index, gf::path chosen, const auto& function) {
      const auto [from, to] = pairs[index];
      const std::size_t parts = buffer_bytes / bytes;
      function(destinations_[to].subspan(from % parts * bytes, bytes),
               sources_[from].subspan(to % parts * bytes, bytes), lanes_[from * gpus_ + to],
               gf::copy_options{.path = chosen});
    };
    std::vector<gf::path> ways(pairs.size(), way);
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      try {
        call(index, way, [](const auto&... given) { gf::explain(given...); });
      } catch (const gf::invalid_argument&) {
        ways[index] = gf::path::host_staged;
      }
    }
    return rate_of(bytes * pairs.size(), [&] {
      for (std::size_t index = 0; index < pairs.size(); ++index) {
        call(index, ways[index], [](const auto&... given) { gf::copy(given...); });
      }
    });
  }

  void compare(target row, const std::string& name, const pair_list& pairs, std::size_t bytes,
               std::size_t from_each) {
    add_sample(row, name + ", " + std::to_string(from_each >> 20) + " MiB",
               rate_by(gf::path::automatic, pairs, bytes), pairs, bytes);
  }

  void add_sample(target row, const std::string& name, double library, const pair_list& pairs,
                  std::size_t bytes) {
    sample taken{row, {}, library, rate_by(gf::path::uva, pairs, bytes), 0};
    taken.bound = taken.driver;
    gf::path best = gf::path::uva;
    for (const gf::path way : {gf::path::peer, gf::path::host_staged, gf::path::relay}) {
      if (const double forced = rate_by(way, pairs, bytes); forced > taken.bound) {
        taken.bound = forced;
        best = way;
      }
    }
    (name + links_ + ", against " + to_string(best)).copy(taken.name.data(), taken.name.size() - 1);
    samples_.push_back(taken);
  }

  std::size_t gpus_;
  std::vector<gf::device_buffer<std::byte>> sources_, destinations_;
  std::vector<gf::stream> lanes_, own_streams_;
  std::string links_;
  std::vector<sample> samples_;
};

}  // namespace

std::vector<sample> measure_all_pairs(const gpuferry_sim::machine& box) {
  crowd gpus{box};
  const auto measure = [&](target copies, target collective) {
    gpus.all_at_once(copies);
    gpus.collective(collective);
  };
  measure(target::all_at_once, target::all_at_once);
  if (box.between != gpuferry_sim::fabric::pcie || box.link_rate < box.host_rate) {
    return gpus.samples();
  }
  gpus.slow_all_links(box.host_rate * 22 / 24);
  measure(target::all_at_once, target::all_at_once);
  // One collective through the host among so many GPUs is bound by its calls, and not by a link.
  gpus.slow_all_links(box.host_rate / 20);
  measure(target::all_at_once, target::slower_at_once);
  // Here one copy is quicker through the host, and many are quicker over their links.
  for (const double share : {0.72, 0.7, 0.5}) {
    gpus.slow_all_links(share * box.host_rate);
    gpus.alone(target::slower_alone);
    measure(target::slower_at_once, target::slower_at_once);
  }
  return gpus.samples();
}

}  // namespace modelled
