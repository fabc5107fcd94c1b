#include "core/links.hpp"

#include <algorithm>

namespace gpuferry_sim {
namespace {

// Nominal rates in GiB/s.
constexpr double device_memory_rate = 1000;
constexpr double host_memory_rate = 10;

// The driver stages between GPUs in chunks, each of which costs the machine's staging latency. A
// GPU that does so both ways at once overlaps a quarter of the two.
constexpr std::size_t staging_chunk = std::size_t{2} << 20;
constexpr double staging_overlap = 0.25;

constexpr std::size_t lost_tail = 64;

double seconds_for(std::size_t size, double rate) {
  return static_cast<double>(size) / (rate * static_cast<double>(gibibyte));
}

}  // namespace

link_model::link_model(const machine& hardware)
    : copy_engines{hardware.copy_engines}, machine_{hardware} {
  if (hardware.loses_writes_from_0_to_1) {
    faults[hardware.ordinal_in(0)][hardware.ordinal_in(1)] = link_fault::all_writes;
  }
}

// A transfer fills whatever free time the link has from `start` on, so transfers that share a link
// add up to its rate however they interleave.
double link_model::book(bookings& link, double start, double seconds) const {
  while (!link.empty() && link.begin()->second < now_) link.erase(link.begin());

  double end = start + seconds;
  auto next = link.upper_bound(start);
  if (next != link.begin() && std::prev(next)->second >= start) {
    const auto previous = std::prev(next);
    end += previous->second - start;
    start = previous->first;
    link.erase(previous);
  }
  for (; next != link.end() && next->first < end; next = link.erase(next)) {
    end += next->second - next->first;
  }
  link[start] = end;
  return end;
}

double link_model::end_if_booked(const bookings& link, double start, double seconds) {
  auto next = link.upper_bound(start);
  double end = (next == link.begin() ? start : std::max(start, std::prev(next)->second)) + seconds;
  for (; next != link.end() && next->first < end; ++next) end += next->second - next->first;
  return end;
}

double link_model::book_engine(std::optional<int> gpu, double start, double seconds) {
  if (!gpu) return start;
  const auto first = engines_[*gpu].begin();
  const auto soonest =
      std::min_element(first, first + copy_engines, [&](const bookings& a, const bookings& b) {
        return end_if_booked(a, start, seconds) < end_if_booked(b, start, seconds);
      });
  return book(*soonest, start, seconds);
}

/// For host memory on the socket of the GPU `near`.
double link_model::host_link_rate(int gpu, int near, bool up) const {
  const double own = machine_.host_rate * (up ? 1 : machine_.download_share);
  return machine_.socket(gpu) == machine_.socket(near) ? own : std::min(own, machine_.socket_rate);
}

double link_model::reserve_host_link(int gpu, int near, bool up, std::size_t size, double start) {
  const double end = book((up ? up_ : down_)[machine_.host_link(gpu)], start,
                          seconds_for(size, host_link_rate(gpu, gpu, up)));
  if (machine_.socket(gpu) == machine_.socket(near)) return end;
  return std::max(end, book(between_sockets_, start, seconds_for(size, machine_.socket_rate)));
}

// The driver's buffer is on the first socket.
double link_model::reserve_staged(const route& way, std::size_t size, double start) {
  const bool remote = machine_.socket(way.from) + machine_.socket(way.to) != 0;
  const double on_links = seconds_for(size, host_link_rate(way.from, way.from, false));
  const double between_sockets = remote ? seconds_for(size, machine_.socket_rate) : 0;
  const std::size_t chunks = (size + staging_chunk - 1) / staging_chunk;
  const double alone =
      std::max(on_links, between_sockets) + static_cast<double>(chunks) * machine_.staging_latency;
  double end = std::max({start + alone, reserve_host_link(way.from, way.from, false, size, start),
                         reserve_host_link(way.to, way.to, true, size, start),
                         remote ? book(between_sockets_, start, between_sockets) : start});
  const bool one_switch = machine_.host_link(way.from) == machine_.host_link(way.to);
  for (const int gpu : {way.from, way.to}) {
    end = std::max({end, book(staging_[gpu], start, alone * (one_switch ? 1 : 1 - staging_overlap)),
                    book_engine(gpu, start, on_links)});
  }
  return end;
}

double link_model::reserve_direct(const route& way, std::size_t size, double start,
                                  std::optional<int> driver) {
  const double rate = machine_.link_rate * machine_.links(way.from, way.to);
  const double alone = seconds_for(size, std::min(rate, slowed[way.from][way.to].value_or(rate)));
  const double end =
      std::max(book(pair_[way.from][way.to], start, alone), book_engine(driver, start, alone));
  if (!machine_.switched()) return end;
  return std::max({end, book(port_out_[way.from], start, seconds_for(size, rate)),
                   book(port_in_[way.to], start, seconds_for(size, rate))});
}

double link_model::reserve(const route& way, std::size_t size, double start,
                           std::optional<int> driver) {
  if (way.kind == route_kind::staged) return reserve_staged(way, size, start);
  start += copy_latency;
  if (way.kind == route_kind::direct) return reserve_direct(way, size, start, driver);
  if (way.kind == route_kind::within_host) return start + seconds_for(size, host_memory_rate);
  if (way.kind == route_kind::local)
    return book(within_[way.to], start, seconds_for(size, device_memory_rate));

  const bool up = way.kind == route_kind::upload;
  const int gpu = up ? way.to : way.from, near = up ? way.from : way.to;
  const double by_cpu =
      way.pageable && !machine_.coherent ? seconds_for(size, machine_.pageable_rate) : 0;
  return std::max({start + by_cpu, reserve_host_link(gpu, near, up, size, start),
                   book_engine(driver ? std::optional{gpu} : std::nullopt, start,
                               seconds_for(size, host_link_rate(gpu, near, up)))});
}

void link_model::count(const route& way, std::size_t size) {
  const bool staged = way.kind == route_kind::staged;
  if (staged || way.kind == route_kind::upload) moved.uploaded[way.to] += size;
  if (staged || way.kind == route_kind::download) moved.downloaded[way.from] += size;
  if (way.kind == route_kind::local) moved.local[way.to] += size;
  if (way.kind == route_kind::direct) moved.peer[way.from][way.to] += size;
}

std::size_t link_model::delivered(const route& way, std::size_t size, int stream_device,
                                  bool pool_memory) const {
  if (way.kind != route_kind::direct) return size;
  switch (faults[way.from][way.to]) {
    case link_fault::none:
    case link_fault::kernel_accesses:
      break;
    case link_fault::all_writes:
      return 0;
    case link_fault::tail:
      return size - std::min(size, lost_tail);
    case link_fault::pool_memory:
      return pool_memory ? 0 : size;
    case link_fault::source_side_stream:
      return stream_device == way.from ? 0 : size;
    case link_fault::destination_side_stream:
      return stream_device == way.to ? 0 : size;
  }
  return size;
}

}  // namespace gpuferry_sim
