#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <thread>

#include "control.hpp"
#include "core/machine.hpp"

namespace gpuferry_sim {

enum class route_kind { within_host, upload, download, local, direct, staged };

/// The way that a copy's bytes go. An end on the host has the ordinal of a GPU on its socket.
struct route {
  route_kind kind = route_kind::within_host;
  int from = 0;
  int to = 0;
  bool pageable = false;
};

struct traffic {
  per_device<per_device<std::uint64_t>> peer;
  per_device<std::uint64_t> uploaded, downloaded, local;
};

/// The machine's links: what has crossed them, which are broken, and when they are busy. Times are
/// modelled seconds. They are settled when work is submitted, so the order of running leaves them
/// alone. Only a kernel's traffic is unknown until it runs: it then delays the work behind it.
class link_model {
 public:
  static constexpr double copy_call_cost = 2e-6;  ///< On top of cost_of_call().
  static constexpr double copy_latency = 2e-6;

  explicit link_model(const machine& hardware);

  [[nodiscard]] double now() const { return now_; }
  void spend(double seconds) { advance_to(now_ + seconds); }
  void advance_to(double time) {
    if (time > now_ &&
        timed_thread.value_or(std::this_thread::get_id()) == std::this_thread::get_id())
      now_ = time;
  }

  /// If set, other threads run beside this one, and take none of its time.
  std::optional<std::thread::id> timed_thread;
  /// Books the route for a transfer that may begin at `start`, and returns when it ends. A
  /// copy also takes a copy engine of the GPU that drives it; a kernel has no `driver`.
  double reserve(const route& way, std::size_t size, double start, std::optional<int> driver = {});

  void count(const route& way, std::size_t size);
  /// How many of a transfer's leading bytes arrive.
  [[nodiscard]] std::size_t delivered(const route& way, std::size_t size, int stream_device,
                                      bool pool_memory) const;

  /// The same for all that a kernel loads or stores over one link.
  [[nodiscard]] std::size_t delivered_for_kernel(const route& way, std::size_t size, int device,
                                                 bool pool_memory) const {
    const bool lost = faults[way.from][way.to] == link_fault::kernel_accesses;
    return lost ? 0 : delivered(way, size, device, pool_memory);
  }

  traffic moved;
  per_device<per_device<link_fault>> faults;
  per_device<per_device<std::optional<double>>> slowed;  ///< GiB/s.
  /// Set while only time is modelled: the largest copy or fill that still writes its bytes.
  std::optional<std::size_t> largest_written;
  int copy_engines;  ///< Of each GPU.

  static constexpr int max_copy_engines = 8;

 private:
  /// One direction of one link: the disjoint intervals in which it is busy, from start to end.
  using bookings = std::map<double, double>;

  static double end_if_booked(const bookings& link, double start, double seconds);
  double book(bookings& link, double start, double seconds) const;
  double book_engine(std::optional<int> gpu, double start, double seconds);

  [[nodiscard]] double host_link_rate(int gpu, int near, bool up) const;
  double reserve_host_link(int gpu, int near, bool up, std::size_t size, double start);
  double reserve_staged(const route& way, std::size_t size, double start);
  double reserve_direct(const route& way, std::size_t size, double start,
                        std::optional<int> driver);

  const machine& machine_;
  double now_ = 0;
  per_device<bookings> up_, down_, within_, port_out_, port_in_, staging_;
  per_device<per_device<bookings>> pair_;
  per_device<std::array<bookings, max_copy_engines>> engines_;
  bookings between_sockets_;  ///< Both directions share it.
};

}  // namespace gpuferry_sim
