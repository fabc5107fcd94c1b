#include <utility>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("devices are counted and compared", "[streams]") {
  CHECK(gf::device_count() == gpu_count());
  const int last = gpu_count() - 1;
  CHECK(gf::device{last}.id() == last);
  CHECK((gf::device{0} == gf::device{last}) == (last == 0));
}

TEST_CASE("a stream is non-blocking and knows its device, borrowed or not", "[streams]") {
  const gf::device device{gpu_count() - 1};
  gf::stream stream{device};
  unsigned flags = 0;
  must(cudaStreamGetFlags(stream.get(), &flags));
  CHECK(flags == cudaStreamNonBlocking);
  CHECK(stream.device() == device);

  const gf::stream_ref borrowed = stream.get();
  CHECK(borrowed.get() == stream.get());
  CHECK(borrowed.device() == device);
  CHECK(gf::default_stream(device).device() == device);

  const gf::stream moved = std::move(stream);
  CHECK(moved.get() == borrowed.get());
}

TEST_CASE("anything that yields a CUDA stream can be copied on", "[streams]") {
  struct wrapper {
    cudaStream_t handle;
    operator cudaStream_t() const { return handle; }  // NOLINT(google-explicit-constructor)
  };
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> buffer(100, gf::device{0});
  const bytes data = pattern(100, 1);
  bytes result(100);
  gf::copy(buffer, data, wrapper{stream.get()});
  gf::copy(result, buffer, stream.get());
  CHECK_BYTES(result, data);
}

TEST_CASE("streams and events are ready only once their work is done", "[streams]") {
  const gf::stream stream{gf::device{0}};
  const gf::event start = stream.record();
  gate stalled{stream};
  const gf::event stop = stream.record();
  CHECK_FALSE(stream.ready());
  CHECK_FALSE(stop.ready());

  stalled.open_soon();
  stop.synchronize();
  CHECK(stop.ready());
  CHECK(start.ready());
  CHECK(gf::elapsed(start, stop).count() >= 0);
  stream.synchronize();
  CHECK(stream.ready());
}

TEST_CASE("a stream waits for an event or a stream of any device", "[streams]") {
  const bool by_event = GENERATE(true, false);
  const gf::stream producer{gf::device{0}};
  const gf::stream consumer{gf::device{second_gpu()}};
  const bytes data = pattern(4 * kib, 1);
  region source{{kind::pinned}, data};
  region middle{{kind::device}, bytes(data.size())};
  region result{{kind::pinned}, bytes(data.size())};

  gate stalled{producer};
  copy_operands(middle.all(), source.all(), producer);
  if (by_event) {
    consumer.wait(producer.record());
  } else {
    consumer.wait(producer);
  }
  copy_operands(result.all(), middle.all(), consumer);
  CHECK_FALSE(consumer.ready());
  stalled.open_soon();
  consumer.synchronize();
  CHECK_BYTES(result.read(), data);
}

TEST_CASE("a stream waits for a plain event, and 0 still names a stream", "[streams]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream first{gf::device{0}};
  const gf::stream second{gf::device{0}};
  const scoped_device current{0};
  second.wait(nullptr);
  second.wait(0);  // NOLINT(modernize-use-nullptr)
  CHECK_ERROR(gf::invalid_argument, second.wait(cudaEvent_t{}), "the event is null");

  cudaEvent_t plain = nullptr;
  must(cudaEventCreateWithFlags(&plain, cudaEventDisableTiming));
  gate stalled{first};
  must(cudaEventRecord(plain, first.get()));
  second.wait(plain);
  std::this_thread::sleep_for(std::chrono::milliseconds{5});
  CHECK_FALSE(second.ready());
  stalled.open();
  second.synchronize();
  must(cudaEventDestroy(plain));
}

}  // namespace
}  // namespace gpuferry_test
