#include "workspace.hpp"

namespace bench {

workspace::workspace(std::size_t capacity)
    : capacity_{capacity},
      near_{0},
      far_{gf::device_count() > 1 ? 1 : 0},
      second_stream_{near_.device},
      data_{capacity} {}

device_bytes& workspace::device_source(side where) {
  auto& source = gpu(where).source;
  if (!source) {
    source.emplace(capacity_, device(where));
    data_.write_to({source->data(), capacity_, device(where).id()});
  }
  return *source;
}

device_bytes& workspace::device_sink(side where) {
  auto& sink = gpu(where).sink;
  if (!sink) sink.emplace(capacity_, device(where));
  return *sink;
}

region workspace::device_sink_region(std::size_t bytes, side where) {
  return {device_sink(where).data(), bytes, device(where).id()};
}

pinned_bytes& workspace::pinned_source() {
  if (!pinned_source_) {
    pinned_source_.emplace(capacity_, near_.device);
    data_.write_to({pinned_source_->data(), capacity_});
  }
  return *pinned_source_;
}

pinned_bytes& workspace::pinned_sink() {
  if (!pinned_sink_) pinned_sink_.emplace(capacity_, near_.device);
  return *pinned_sink_;
}

std::byte* workspace::plain_pinned_source() {
  if (!plain_pinned_source_) {
    plain_pinned_source_ = plain_pinned(capacity_);
    data_.write_to({plain_pinned_source_->get(), capacity_});
  }
  return plain_pinned_source_->get();
}

std::byte* workspace::plain_pinned_sink() {
  if (!plain_pinned_sink_) plain_pinned_sink_ = plain_pinned(capacity_);
  return plain_pinned_sink_->get();
}

std::span<std::byte> workspace::pageable_sink(std::size_t bytes, std::size_t lane) {
  if (!pageable_sink_) {
    pageable_sink_ = allocate_heap(capacity_);
    test_data::poison({pageable_sink_.get(), capacity_});
  }
  // Whole MiB apart, so that every lane has the same alignment.
  const std::size_t offset = lane * ((bytes + mib - 1) / mib * mib);
  return {&pageable_sink_[offset + bytes <= capacity_ ? offset : 0], bytes};
}

}  // namespace bench
