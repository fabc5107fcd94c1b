#pragma once

#include <gpuferry/gpuferry.hpp>

#include <cstddef>
#include <optional>
#include <span>

#include "plain_cuda.hpp"
#include "test_data.hpp"

namespace bench {

namespace gf = gpuferry;

using device_bytes = gf::device_buffer<std::byte>;
using pinned_bytes = gf::pinned_host_buffer<std::byte>;

/// One end of a copy between GPUs. With a single GPU, both sides are on it.
enum class side { near, far };

/// The memory that all benchmarks share. A source holds the test data and a sink receives it. Each
/// is `capacity()` bytes long and made on first use, so a filtered run pays only for what it needs.
class workspace {
 public:
  explicit workspace(std::size_t capacity);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] const test_data& data() const { return data_; }
  [[nodiscard]] gf::device device(side where) const { return gpu(where).device; }
  [[nodiscard]] bool two_gpus() const { return device(side::near) != device(side::far); }

  /// A stream of the GPU on that side.
  gf::stream& stream(side where = side::near) { return gpu(where).stream; }
  /// Another stream of the near GPU, for traffic in the opposite direction.
  gf::stream& second_stream() { return second_stream_; }
  /// A stream of the near GPU that the library did not create.
  cudaStream_t plain_stream() { return plain_stream_.get(); }

  device_bytes& device_source(side where = side::near);
  device_bytes& device_sink(side where = side::near);
  /// The start of device_sink(), for poisoning and verifying.
  region device_sink_region(std::size_t bytes, side where = side::near);

  pinned_bytes& pinned_source();
  pinned_bytes& pinned_sink();
  /// Baselines get their pinned memory from cudaHostAlloc, as a program without the library would.
  std::byte* plain_pinned_source();
  std::byte* plain_pinned_sink();

  /// Pageable memory that has been touched. Lanes are disjoint where the capacity allows, so that
  /// one contender does not inherit the cache state that another left.
  std::span<std::byte> pageable_sink(std::size_t bytes, std::size_t lane = 0);

 private:
  struct gpu_side {
    explicit gpu_side(int id) : device{id}, stream{device} {}

    gf::device device;
    gf::stream stream;
    std::optional<device_bytes> source;
    std::optional<device_bytes> sink;
  };

  gpu_side& gpu(side where) { return where == side::near ? near_ : far_; }
  [[nodiscard]] const gpu_side& gpu(side where) const { return where == side::near ? near_ : far_; }

  std::size_t capacity_;
  gpu_side near_;
  gpu_side far_;
  gf::stream second_stream_;
  plain_stream_owner plain_stream_ = make_plain_stream();
  test_data data_;
  std::optional<pinned_bytes> pinned_source_;
  std::optional<pinned_bytes> pinned_sink_;
  std::optional<plain_memory> plain_pinned_source_;
  std::optional<plain_memory> plain_pinned_sink_;
  heap_memory pageable_sink_;
};

}  // namespace bench
