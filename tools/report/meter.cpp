#include "meter.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "random_data.hpp"

namespace machine_report {
namespace {

namespace gf = gpuferry;

constexpr std::size_t latency_bytes = 8;

}  // namespace

meter::meter(std::size_t copy_bytes) : copy_bytes_{copy_bytes} {
  using buffer = gf::device_buffer<unsigned char>;
  using pinned = gf::pinned_host_buffer<unsigned char>;
  for (int id = 0; id < gf::device_count(); ++id) {
    const gf::device where{id};
    stations_.push_back({gf::stream{where}, gf::stream{where}, buffer(copy_bytes, where),
                         buffer(copy_bytes, where)});
  }
  random_ = pinned(copy_bytes + data_stride * stations_.size());
  host_sink_ = pinned(copy_bytes);
  read_back_ = pinned(copy_bytes);
  randomise({random_.data(), random_.size()});
  for (int id = 0; id < gf::device_count(); ++id) {
    gf::copy(at(id).source, data_of(id, copy_bytes), at(id).uploading);
    at(id).uploading.synchronize();
  }
}

void meter::measure(leg& there, leg& back) {
  const trial large{.bytes = copy_bytes_, .copies = 2, .samples = 5};
  const trial tiny{.bytes = latency_bytes, .copies = 1, .samples = 15};
  const auto bytes = static_cast<double>(copy_bytes_);
  const std::array both{&there, &back};
  for (leg* const way : both) {
    find_route(*way);
    way->one_way = bytes / seconds_for({&way, 1}, large);
    way->latency = seconds_for({&way, 1}, tiny);
  }
  there.two_way = back.two_way = 2 * bytes / seconds_for(both, large);
}

double meter::seconds_for(std::span<leg* const> ways, const trial& plan) {
  for (const leg* way : ways) clear(*way, plan.bytes);

  // Events of different GPUs cannot be compared, so one stream brackets the work of the others.
  const gf::stream& clock = stream_of(*ways.front());
  std::vector<double> samples;
  for (std::size_t sample = 0; sample <= plan.samples; ++sample) {
    const gf::event start = clock.record();
    for (const leg* way : ways.subspan(1)) stream_of(*way).wait(start);
    for (int copy = 0; copy < plan.copies; ++copy) {
      for (const leg* way : ways) send(*way, plan.bytes);
    }
    for (const leg* way : ways.subspan(1)) clock.wait(stream_of(*way));
    const double seconds = elapsed(start, clock.record()).count() / 1e3 / plan.copies;
    if (const bool warm = sample > 0; warm) samples.push_back(seconds);
  }

  for (leg* way : ways) way->intact = arrived(*way, plan.bytes) && way->intact;
  std::sort(samples.begin(), samples.end());
  constexpr double shortest = 1e-9;  // Keeps rates finite if the events' clock has not ticked.
  return std::max(samples[samples.size() / 2], shortest);
}

template <class Action>
auto meter::with_operands(const leg& way, std::size_t bytes, Action action) {
  if (way.from == host) return action(at(way.to).sink.first(bytes), data_of(host, bytes));
  if (way.to == host) return action(host_sink_.first(bytes), at(way.from).source.first(bytes));
  return action(at(way.to).sink.first(bytes), at(way.from).source.first(bytes));
}

void meter::find_route(leg& way) {
  const gf::route chosen = with_operands(
      way, copy_bytes_, [&](auto dst, auto src) { return gf::explain(dst, src, stream_of(way)); });
  way.path = gf::to_string(chosen.path);
  way.reason = chosen.reason;
  for (const gf::device helper : chosen.via) way.via.push_back(helper.id());
}

void meter::send(const leg& way, std::size_t bytes) {
  with_operands(way, bytes, [&](auto dst, auto src) { gf::copy(dst, src, stream_of(way), {}); });
}

void meter::clear(const leg& way, std::size_t bytes) {
  if (way.to == host) {
    std::memset(host_sink_.data(), 0, bytes);
    return;
  }
  station& receiver = at(way.to);
  gf::fill(receiver.sink.first(bytes), 0, receiver.uploading);
  receiver.uploading.synchronize();
}

bool meter::arrived(const leg& way, std::size_t bytes) {
  if (way.to != host) {
    station& receiver = at(way.to);
    std::memset(read_back_.data(), 0, bytes);
    gf::copy(read_back_.first(bytes), receiver.sink.first(bytes), receiver.sending);
    receiver.sending.synchronize();
  }
  const unsigned char* received = way.to == host ? host_sink_.data() : read_back_.data();
  return std::memcmp(received, data_of(way.from, bytes).data(), bytes) == 0;
}

gf::host_span<unsigned char> meter::data_of(int end, std::size_t bytes) {
  return random_.subspan(data_stride * static_cast<std::size_t>(end - host), bytes);
}

gf::stream& meter::stream_of(const leg& way) {
  return way.from == host ? at(way.to).uploading : at(way.from).sending;
}

}  // namespace machine_report
