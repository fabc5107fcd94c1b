#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <vector>

#include "support/all.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t lent_size = 4096;

/// Lends one block, and at once overwrites it when it comes back, in the order of the given stream.
class one_block {
 public:
  explicit one_block(place where = {kind::foreign_device}) : memory_{where, bytes(2 * lent_size)} {}
  one_block(const one_block&) = delete;
  one_block& operator=(const one_block&) = delete;
  ~one_block() { wait(); }

  void* allocate(cudaStream_t /*stream*/, std::size_t size, std::size_t alignment) {
    if (lent || size > lent_size) throw std::bad_alloc{};
    CHECK(alignment == 256);
    lent = true;
    return data();
  }

  void deallocate(cudaStream_t stream, void* block, std::size_t size, std::size_t /*alignment*/) {
    CHECK((lent && block == data()));
    lent = false;
    returned_on = stream;
    if (on_return) on_return();
    if (scribbles) {
      must(cudaMemsetAsync(block, 0xee, size, stream));
      must(cudaEventCreate(&returned_));
      must(cudaEventRecord(returned_, stream));
    }
  }

  void wait() {
    if (returned_ != nullptr) {
      cudaEventSynchronize(returned_);
      cudaEventDestroy(std::exchange(returned_, nullptr));
    }
  }

  bool lent = false;
  bool scribbles = true;
  cudaStream_t returned_on = nullptr;
  std::function<void()> on_return;

 private:
  [[nodiscard]] byte* data() const { return memory_.data() + lent_size; }

  region memory_;
  cudaEvent_t returned_ = nullptr;
};

/// A handle in RMM's first form.
struct stream_last_handle {
  one_block* source;

  [[nodiscard]] void* allocate(std::size_t size, cudaStream_t stream) const {
    return source->allocate(stream, size, 256);
  }
  void deallocate(void* block, std::size_t size, cudaStream_t stream) const {
    source->deallocate(stream, block, size, 256);
  }
};

/// A copy of it compares equal, and would hand out the same memory again.
struct bump_resource {
  byte* next;

  void* allocate(cudaStream_t /*stream*/, std::size_t size, std::size_t alignment) {
    return std::exchange(next, next + (size + alignment - 1) / alignment * alignment);
  }
  static void deallocate(cudaStream_t, void*, std::size_t, std::size_t) {}
  bool operator==(const bump_resource&) const = default;
};

/// Anything converts to it, though it is no reference.
struct greedy_resource : bump_resource {
  template <class Arena>
  requires(!std::is_base_of_v<bump_resource, Arena>) greedy_resource(Arena& arena)
      : bump_resource{arena.data()} {}
};

struct unordered_resource {
  void* allocate(std::size_t size, std::size_t alignment);
  void deallocate(void* block, std::size_t size, std::size_t alignment);
};

static_assert(gf::memory_resource<one_block&> && gf::memory_resource<one_block*>);
static_assert(!gf::memory_resource<unordered_resource&> && !gf::memory_resource<int*>);
static_assert(!std::is_constructible_v<gf::device_buffer<byte>, std::size_t, int, one_block&>);

cudaStream_t make_raw_stream(int device) {
  const scoped_device current{device};
  cudaStream_t made = nullptr;
  must(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
  return made;
}

TEST_CASE("memory goes back to its resource at once, but behind its copies", "[resources]") {
  const int user_device = GENERATE(0, second_gpu());
  const bool raw_user = GENERATE(false, true);
  const scoped_behaviour own_queues{behaviour::shared_queue, false};
  const bytes data = pattern(lent_size, 1);
  gf::pinned_host_buffer<byte> result(lent_size);
  one_block resource;
  std::optional<gf::stream> maker{std::in_place, gf::device{0}};
  std::optional<gf::stream> owned{std::in_place, gf::device{user_device}};
  cudaStream_t raw = make_raw_stream(user_device);
  const gf::stream_ref user = raw_user ? gf::stream_ref{raw} : *owned;
  {
    gf::device_buffer<byte> buffer(lent_size, *maker, resource);
    write_device(buffer.data(), data, 0);
    const gate stalled{user};
    gf::copy(result, std::span{buffer.data(), lent_size}, user);
    must(cudaStreamDestroy(raw));
    owned.reset();
    if (GENERATE(false, true)) maker.reset();

    buffer = {};
    CHECK_FALSE(resource.lent);
    if (maker) {
      CHECK(resource.returned_on != maker->get());
    }
  }
  resource.wait();
  CHECK_BYTES(result, data);
}

TEST_CASE("your own work on the stream that a buffer was made on needs no used_on", "[resources]") {
  enum class made_on { owned, default_stream, raw_then_reset, raw_and_gone };
  const made_on how = GENERATE(made_on::owned, made_on::default_stream, made_on::raw_then_reset,
                               made_on::raw_and_gone);
  CAPTURE(how);
  const scoped_device current{0};
  const bytes data = pattern(lent_size, 1);
  gf::pinned_host_buffer<byte> result(lent_size);
  one_block resource;
  const gf::stream owned{gf::device{0}};
  cudaStream_t raw = make_raw_stream(0);
  const gf::stream_ref stream =
      how == made_on::owned ? gf::stream_ref{owned}
                            : gf::stream_ref{how == made_on::default_stream ? nullptr : raw};
  {
    gf::device_buffer<byte> buffer(lent_size, stream, &resource);
    write_device(buffer.data(), data, 0);
    gate stalled{stream};
    must(cudaMemcpyAsync(result.data(), buffer.data(), lent_size, cudaMemcpyDefault, stream.get()));
    if (how == made_on::raw_then_reset) {
      buffer.reset(raw);
      CHECK(buffer.empty());
    }
    must(cudaStreamDestroy(raw));
    if (how == made_on::raw_and_gone) stalled.open_soon();
    buffer = {};
    CHECK_FALSE(resource.lent);
    // A destroyed stream's handle may be given to the next, so nothing can be said of it.
    if (how != made_on::raw_and_gone) CHECK(resource.returned_on == stream.get());
  }
  resource.wait();
  CHECK_BYTES(result, data);
}

TEST_CASE("reset returns pool memory that was made on a raw stream", "[resources]") {
  const gf::stream other{gf::device{0}};
  cudaStream_t raw = make_raw_stream(0);
  gf::trim();
  gf::device_buffer<byte> buffer(mib, raw);
  buffer.reset(raw);
  must(cudaStreamSynchronize(raw));
  must(cudaStreamDestroy(raw));
  const gf::device_buffer<byte> next(1, other);
  CHECK(gf::held_memory().awaiting_release == 0);
}

TEST_CASE("a named resource with state is borrowed, and a temporary is moved in", "[resources]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> arena(1024, gf::device{0});
  const auto check_is_borrowed = [&](auto resource) {
    const gf::device_buffer<byte> first(1, stream, resource);
    const gf::device_buffer<byte> empty(0, stream, resource);
    const gf::device_buffer<byte> second(1, stream, resource);
    CHECK(second.data() - first.data() == 256);
    CHECK(resource.next - arena.data() == 512);
    CHECK(empty.device() == gf::device{0});
  };
  check_is_borrowed(bump_resource{arena.data()});
  check_is_borrowed(greedy_resource{arena});

  one_block source;
  gf::device_buffer<byte> buffer(1, stream, stream_last_handle{&source});
  CHECK(source.lent);
  buffer = {};
  CHECK_FALSE(source.lent);
}

TEST_CASE("a raw span belongs to the innermost buffer that holds it", "[resources]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  const region arena{{GENERATE(kind::device, kind::foreign_device)}, bytes(lent_size)};
  const auto raw = [&](std::size_t offset, std::size_t size) {
    return gf::device_span<byte>{arena.data() + offset, size};
  };
  const auto shared = std::make_shared<bump_resource>(bump_resource{arena.data()});
  gf::device_buffer<byte> outer(1024, stream, shared);
  bump_resource borrowed{outer.data()};
  const gf::device_buffer<byte> inner(256, stream, borrowed);

  gf::fill(raw(0, lent_size), byte{7}, stream);
  CHECK_ERROR(gf::invalid_argument, gf::fill(raw(0, 4 * mib), byte{0}, stream), "past the end");
  const graph captured{stream, [&] {  // Only the inner buffer cannot be captured.
                         gf::fill(raw(0, 257), byte{7}, stream);
                         gf::fill(raw(512, 1), byte{7}, stream);
                         CHECK_ERROR(gf::invalid_argument, gf::fill(raw(0, 256), byte{0}, stream),
                                     "shared_ptr");
                       }};
  stream.synchronize();
  CHECK_BYTES(arena.read(), bytes(lent_size, 7));
}

TEST_CASE("a raw pointer beyond a resource's block is tracked as its arena's", "[resources]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  gf::trim();
  gf::device_buffer<byte> arena(lent_size, gf::device{0});
  gf::device_buffer<byte> inner(256, stream, bump_resource{arena.data()});
  const graph holding{stream, [&] {
                        gf::fill(gf::device_span<byte>{arena.data() + 512, 1}, byte{7}, stream);
                      }};
  inner = {};
  arena = {};
  gf::trim();
  CHECK(gf::held_memory().awaiting_release == lent_size);
}

TEST_CASE("a stream that a resource has met is kept until it has drained", "[resources]") {
  NEED_SIMULATOR();
  const scoped_behaviour own_queues{behaviour::shared_queue, false};
  const bool by_trim = GENERATE(false, true);
  const gf::stream other{gf::device{0}};
  one_block resource;
  resource.scribbles = false;
  std::optional<gf::stream> stream{std::in_place, gf::device{0}};
  gf::device_buffer<byte> buffer(1, *stream, resource);
  if (GENERATE(false, true)) buffer.used_on(other);  // Then it goes back on a third stream.
  gf::trim();
  gate stalled{*stream};
  const gf::event drained = stream->record();
  buffer = {};
  const auto allocate = [&] { buffer = gf::device_buffer<byte>(1, other, resource); };
  const std::size_t streams = sim()->live().streams;

  stream.reset();
  allocate();
  buffer = {};
  CHECK(sim()->live().streams == streams);
  stalled.open();
  if (by_trim) {
    gf::trim();
  } else {
    CHECK(eventually([&] { return buffer = {}, allocate(), sim()->live().streams < streams; }));
  }
  CHECK(drained.ready());
  CHECK(sim()->live().streams < streams);
}

TEST_CASE("work follows the waits on the stream that memory goes back on", "[resources]") {
  NEED_SIMULATOR();
  const gf::stream maker{gf::device{0}};
  const gf::stream user{gf::device{0}};
  one_block resource;
  gf::device_buffer<byte> buffer(1, maker, resource);
  buffer.used_on(user);
  const gate stalled{user};
  // One marks each of the two uses, and one follows the waits for them.
  resource.on_return = [] { CHECK(sim()->calls("cuEventRecord") == 3); };
  sim()->reset_calls();
  buffer = {};
  CHECK_FALSE(resource.lent);
}

TEST_CASE("memory does not go back after a wait for the device that failed", "[resources]") {
  NEED_SIMULATOR();
  cudaStream_t raw = make_raw_stream(0);
  auto resource = std::make_shared<one_block>();
  gf::device_buffer<byte> buffer(1, raw, resource);
  sim()->fail({.call = "cuModuleUnload", .always = true});
  buffer = {};
  sim()->clear_failure();
  CHECK(resource->lent);
  gf::trim();
  CHECK_FALSE(resource->lent);
  must(cudaStreamDestroy(raw));
}

TEST_CASE("only a shared resource's buffer can be captured", "[resources]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(lent_size, 1);
  gf::pinned_host_buffer<byte> result(lent_size);
  one_block borrowed;
  auto shared = std::make_shared<one_block>();
  const std::weak_ptr<one_block> watched = shared;
  const gf::device_buffer<byte> refused(lent_size, stream, borrowed);
  gf::device_buffer<byte> buffer(lent_size, stream, shared);
  const auto prepared = gf::prepare_blocks(result, refused, {0, 2}, {3, 1}, 8);
  write_device(buffer.data(), data, 0);
  {
    const graph captured{
        stream, [&] {
          CHECK_ERROR(gf::invalid_argument, gf::copy(result, refused, stream), "shared_ptr");
          CHECK_ERROR(gf::invalid_argument, gf::explain(result, refused, stream), "shared_ptr");
          CHECK_ERROR(gf::invalid_argument, gf::copy(prepared, stream), "shared_ptr");
          CHECK_ERROR(gf::invalid_argument, gf::explain(prepared, stream), "shared_ptr");
          CHECK_ERROR(gf::invalid_argument, refused.used_on(stream), "shared_ptr");
          CHECK_ERROR(gf::invalid_argument, gf::device_buffer<byte>(1, stream, shared),
                      "capturing");
          gf::copy(result, buffer, stream);
        }};
    buffer = {};
    gf::trim();
    CHECK(shared->lent);
    shared.reset();
    captured.run();
  }
  CHECK_BYTES(result, data);
  CHECK(eventually([&] { return gf::trim(), watched.expired(); }));
}

TEST_CASE("a buffer destroyed while its stream captures goes back behind earlier work",
          "[resources]") {
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(lent_size, 1);
  gf::pinned_host_buffer<byte> result(lent_size);
  one_block resource;
  gf::device_buffer<byte> buffer(lent_size, stream, resource);
  write_device(buffer.data(), data, 0);
  gate stalled{stream};
  gf::copy(result, buffer, stream);
  const graph unspoiled{stream, [&] {
                          stalled.open_soon();
                          buffer = {};
                          CHECK_BYTES(result, data);
                        }};
  CHECK_FALSE(resource.lent);
}

TEST_CASE("CUDA says what a resource's memory is", "[resources]") {
  const gf::stream stream{gf::device{0}};
  const gf::device_buffer<byte> plain(lent_size, gf::device{0});
  one_block managed{{kind::managed}};
  gf::device_buffer<byte> buffer(lent_size, stream, managed);
  CHECK(gf::explain(buffer, plain).path == gf::path::uva);

  one_block pinned{{kind::foreign_pinned}};
  CHECK_ERROR(gf::invalid_argument, gf::device_buffer<byte>(1, stream, pinned), "host memory");
  CHECK_FALSE(pinned.lent);
  if (gpu_count() > 1) {
    one_block elsewhere{{kind::foreign_device, 1}};
    elsewhere.scribbles = false;
    CHECK_ERROR(gf::invalid_argument, gf::device_buffer<byte>(1, stream, elsewhere), "device 1");
    CHECK_FALSE(elsewhere.lent);
  }
  CHECK_ERROR(gf::out_of_memory, gf::device_buffer<byte>(77, stream, managed), "77", "resource");
  CHECK_ERROR(gf::invalid_argument,
              gf::device_buffer<byte>(1, stream, std::shared_ptr<one_block>{}), "null");
}

TEST_CASE("memory from a resource's pool reaches a peer only as its owner allows", "[resources]") {
  NEED_SIMULATED_PEERS();
  struct default_pool {
    static void* allocate_async(std::size_t size, std::size_t /*alignment*/, cudaStream_t stream) {
      void* block = nullptr;
      must(cudaMallocAsync(&block, size, stream));
      return block;
    }
    static void deallocate_async(void* block, std::size_t, std::size_t, cudaStream_t stream) {
      must(cudaFreeAsync(block, stream));
    }
  };
  const gf::stream stream{gf::device{0}};
  const gf::stream other{gf::device{1}};
  const region source{{kind::device, 1}, pattern(lent_size, 1)};
  const std::span from{source.data(), lent_size};
  gf::device_buffer<byte> buffer;
  {
    const gate stalled{stream};  // The copy has to wait for the allocation.
    buffer = gf::device_buffer<byte>(lent_size, stream, default_pool{});
  }
  gf::copy(buffer, from, other);
  CHECK(gf::explain(buffer, from).path == gf::path::host_staged);
  other.synchronize();
  CHECK_BYTES(read_device(buffer.data(), lent_size, 0), source.read());
}

TEST_CASE("a resource gets its memory back whichever call fails", "[resources][sweep]") {
  NEED_SWEEP_MACHINE();
  gf::pinned_host_buffer<byte> result(lent_size);
  sweep([&](injected_failure failure) {
    const gf::stream maker{gf::device{0}};
    const gf::stream user{gf::device{0}};
    one_block resource;
    resource.scribbles = false;
    failure.survives([&] {
      const gf::device_buffer<byte> buffer(lent_size, maker, resource);
      gf::copy(result, buffer, user);
    });
    CHECK_FALSE(resource.lent);
    user.synchronize();
    result = gf::pinned_host_buffer<byte>(lent_size);  // The old one keeps its streams alive.
  });
}

TEST_CASE(
    "in a host callback, a shared resource is called later and a borrowed one at its next use",
    "[resources]") {
  const bool shared = GENERATE(true, false);
  const gf::stream stream{gf::device{0}};
  const auto resource = std::make_shared<one_block>();
  resource->scribbles = false;
  using buffer = gf::device_buffer<byte>;
  auto* const made =
      shared ? new buffer(100, stream, resource) : new buffer(100, stream, *resource);
  must(cudaLaunchHostFunc(
      stream.get(), [](void* owned) { delete static_cast<buffer*>(owned); }, made));
  stream.synchronize();
  gf::trim();
  CHECK(resource->lent == !shared);
  CHECK(resource.use_count() == 1);
  CHECK(gf::held_memory().awaiting_release == (shared ? 0 : 100));
  CHECK_NOTHROW(buffer(100, stream, *resource));  // It has only one block to lend.
  CHECK(gf::held_memory().awaiting_release == 0);
}

}  // namespace
}  // namespace gpuferry_test
