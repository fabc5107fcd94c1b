#include "core/links.hpp"

#include <algorithm>

namespace gpuferry_sim {
namespace {

// Nominal rates in GiB/s.
constexpr double device_memory_rate = 1000;
constexpr double host_memory_rate = 10;

constexpr std::size_t lost_tail = 64;

double seconds_for(std::size_t size, double rate) {
  return static_cast<double>(size) / (rate * static_cast<double>(gibibyte));
}

}  // namespace

link_model::link_model(const machine& hardware) : machine_{hardware} {
  if (hardware.loses_writes_from_0_to_1) {
    faults[hardware.ordinal_in(0)][hardware.ordinal_in(1)] = link_fault::all_writes;
  }
}

// A transfer fills whatever free time the link has from `start` on, so transfers that share a link
// add up to its rate however they interleave.
double link_model::book(bookings& link, double start, std::size_t size, double rate) const {
  while (!link.empty() && link.begin()->second < now_) link.erase(link.begin());

  double end = start + seconds_for(size, rate);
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

double link_model::reserve(const route& way, std::size_t size, double start) {
  start += copy_latency;
  const auto upload = [&] {
    return book(up_[machine_.host_link(way.to)], start, size, machine_.host_rate);
  };
  const auto download = [&] {
    return book(down_[machine_.host_link(way.from)], start, size, machine_.host_rate);
  };
  const double host_copy_end = start + seconds_for(size, host_memory_rate);
  switch (way.kind) {
    case route_kind::within_host:
      return host_copy_end;
    case route_kind::upload:
      return std::max(upload(), way.pageable ? host_copy_end : start);
    case route_kind::download:
      return std::max(download(), way.pageable ? host_copy_end : start);
    case route_kind::local:
      return book(within_[way.to], start, size, device_memory_rate);
    case route_kind::staged:
      return std::max({download(), upload(), start + seconds_for(size, machine_.staged_rate)});
    case route_kind::direct:
      break;
  }
  const double rate = machine_.link_rate * machine_.links(way.from, way.to);
  const double pair_rate = std::min(rate, slowed[way.from][way.to].value_or(rate));
  const double end = book(pair_[way.from][way.to], start, size, pair_rate);
  if (!machine_.switched()) return end;
  return std::max({end, book(port_out_[way.from], start, size, rate),
                   book(port_in_[way.to], start, size, rate)});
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
