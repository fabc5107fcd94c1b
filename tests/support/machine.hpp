#pragma once

// What the machine under test offers, and which of its links a copy crossed.

#include <cstdint>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

#include "sim/control.hpp"
#include "support/catch.hpp"
#include "support/memory.hpp"

#define NEED(condition, what)                                    \
  do {                                                           \
    if (!(condition)) SKIP_TEST(std::string{"needs "} + (what)); \
  } while (false)
#define NEED_SIMULATOR() NEED(simulated(), "the simulator's controls")
#define NEED_GPUS(count) NEED(gpu_count() >= (count), #count " GPUs")
#define NEED_MACHINE(name) NEED(on_machine(name), "the simulated machine " name)
#define NEED_SIMULATED_PEERS() \
  NEED(simulated() && gpu_count() > 1 && direct(0, 1), "simulated GPUs with peer access")

namespace gpuferry_test {

using gpuferry_sim::behaviour;

/// Null on a real GPU.
inline gpuferry_sim::control* sim() { return gpuferry_sim::find(); }

inline bool simulated() { return sim() != nullptr; }

inline bool on_machine(std::string_view name) { return simulated() && sim()->machine() == name; }

/// GPU 1, or GPU 0 where it is alone.
inline int second_gpu() { return gpu_count() > 1 ? 1 : 0; }

/// Whether peer access between two GPUs works. On real GPUs only the library can tell.
inline bool direct(int from, int to) {
  if (simulated()) return peer_capable(from, to) && !on_machine("broken_p2p");
  return gf::enable_peer_access(gf::device{from}, gf::device{to});
}

/// Fixes one of the simulator's behaviours for a scope. It does nothing on a real GPU.
class scoped_behaviour {
 public:
  scoped_behaviour(behaviour which, bool value) : which_{which} { set(value); }
  scoped_behaviour(const scoped_behaviour&) = delete;
  scoped_behaviour& operator=(const scoped_behaviour&) = delete;
  ~scoped_behaviour() { set(std::nullopt); }

 private:
  void set(std::optional<bool> value) {
    if (simulated()) sim()->set_behaviour(which_, value);
  }

  behaviour which_;
};

/// Changes the settings for a scope.
class scoped_settings {
 public:
  template <class Change>
  explicit scoped_settings(Change change) {
    gf::settings changed = previous_;
    change(changed);
    gf::configure(changed);
  }
  scoped_settings(const scoped_settings&) = delete;
  scoped_settings& operator=(const scoped_settings&) = delete;
  ~scoped_settings() { gf::configure(previous_); }

 private:
  gf::settings previous_ = gf::current_settings();
};

/// Sets the staging budget for a scope, starting and ending with no staging held.
class scoped_budget {
 public:
  explicit scoped_budget(std::size_t budget)
      : changed_{std::in_place, [=](gf::settings& values) { values.pinned_budget = budget; }} {
    gf::trim();
  }
  scoped_budget(const scoped_budget&) = delete;
  scoped_budget& operator=(const scoped_budget&) = delete;
  ~scoped_budget() {
    changed_.reset();
    gf::trim();
  }

 private:
  std::optional<scoped_settings> changed_;
};

/// The bytes on each link that carried any. A GPU's link to itself is its own memory.
struct traffic {
  static constexpr int host = -1;

  std::map<std::pair<int, int>, std::uint64_t> links;

  traffic& add(int from, int to, std::uint64_t size) {
    if (size > 0) links[{from, to}] += size;
    return *this;
  }

  static traffic over(int from, int to, std::uint64_t size) {
    return traffic{}.add(from, to, size);
  }

  static traffic through_host(int from, int to, std::uint64_t size) {
    return over(from, host, size).add(host, to, size);
  }

  /// What the simulator has counted since reset_traffic().
  static traffic observed() {
    traffic seen;
    const int count = gpu_count();
    for (int from = 0; from < count; ++from) {
      seen.add(host, from, sim()->host_to_device_bytes(from));
      seen.add(from, host, sim()->device_to_host_bytes(from));
      for (int to = 0; to < count; ++to) {
        seen.add(from, to, from == to ? sim()->local_bytes(to) : sim()->peer_bytes(from, to));
      }
    }
    return seen;
  }

  friend bool operator==(const traffic&, const traffic&) = default;

  friend std::ostream& operator<<(std::ostream& out, const traffic& shown) {
    const auto name = [](int end) { return end == host ? "host" : "GPU " + std::to_string(end); };
    out << '{';
    for (const auto& [link, size] : shown.links) {
      out << ' ' << name(link.first) << " to " << name(link.second) << ": " << size << ';';
    }
    return out << " }";
  }
};

/// Waits for all queued work, such as the timing of a link, which on a busy computer can outlast
/// the call that began it.
inline void synchronize_simulated_gpus() {
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    if (sim()->has_context(gpu)) {
      const scoped_device current{gpu};
      must(cudaDeviceSynchronize());
    }
  }
}

/// Makes the traffic observed next that of later calls alone. It does nothing on a real GPU.
inline void reset_traffic() {
  if (!simulated()) return;
  synchronize_simulated_gpus();
  sim()->reset_traffic();
}

/// The same, after repeating `explain` until it has no more links to verify or time.
template <class Explain>
gf::route explain_and_reset_traffic(Explain explain) {
  if (!simulated()) return explain();
  for (int attempt = 0;; ++attempt) {
    reset_traffic();
    gf::route route = explain();
    synchronize_simulated_gpus();
    if (traffic::observed() == traffic{}) return route;
    REQUIRE(attempt < 2 * gpu_count() * gpu_count());  // Two calls finish each pair's timing.
  }
}

}  // namespace gpuferry_test
