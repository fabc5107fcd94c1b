#include <optional>

#include "support/all.hpp"
#include "support/foreign_context.hpp"
#include "support/untracked_work.hpp"

#define NEED_CONTEXT(green) \
  NEED(!under_shim() && (!(green) || foreign_context::can_be_green()), "that kind of context")

namespace gpuferry_test {
namespace {

TEST_CASE("every path works on another context's stream, and after it has gone", "[contexts]") {
  const bool green = GENERATE(false, true);
  NEED_CONTEXT(green);
  CAPTURE(green);
  gf::trim();
  {
    const foreign_context other{0, green};
    for (const copy_case& what : every_path()) {
      CAPTURE(what);
      transfer{what, 5001}.run(other.stream());
    }
    transfer{{{kind::device}, {kind::pageable}}, large}.run(other.stream());
    other.while_current([] {
      transfer{{{kind::pageable}, {kind::device}}, large}.run(cudaStreamLegacy);
    });
  }
  CHECK(gf::held_memory().staging > 0);
  const gf::stream stream{gf::device{0}};
  transfer{{{kind::device}, {kind::pageable}}, large}.run(stream);
  gf::trim();
  CHECK(gf::held_memory().staging == 0);
  transfer{{{kind::device}, {kind::pinned}}, large}.run(stream);  // At the rings' old addresses.
}

TEST_CASE("a batch works on another context's stream, by either engine", "[contexts]") {
  const bool green = GENERATE(false, true);
  const gf::kernels kernels = GENERATE(gf::kernels::never, gf::kernels::prefer);
  NEED_CONTEXT(green);
  CAPTURE(green, kernels == gf::kernels::never);
  const foreign_context other{0, green};
  const bytes data = pattern(4 * kib, 1);
  region src{{kind::pinned}, data};
  gf::device_buffer<byte> dst(data.size(), other.stream());
  gf::copy_blocks(dst, std::span{src.data(), src.size()}, {0, 1, 2, 3}, {3, 2, 1, 0}, kib,
                  other.stream(), {.kernels = kernels});
  must(cudaStreamSynchronize(other.stream()));
  for (std::size_t block = 0; block < 4; ++block) {
    CHECK_BYTES(read_device(dst.data() + block * kib, kib, 0),
                std::span{data}.subspan((3 - block) * kib, kib));
  }
}

TEST_CASE("what the library makes under another context outlives it", "[contexts]") {
  const bool green = GENERATE(false, true);
  NEED_CONTEXT(green);
  CAPTURE(green);
  const bytes data = pattern(5001, 1);
  bytes host = data;
  gf::pinned_host_buffer<byte> pinned;
  gf::device_buffer<byte> pooled;
  std::optional<gf::host_registration> registration;
  {
    const foreign_context other{0, green};
    other.while_current([&] {
      pinned = gf::pinned_host_buffer<byte>(data.size());
      registration.emplace(host);
      pooled = gf::device_buffer<byte>(data.size(), other.stream());
      gf::copy(pooled, host, other.stream());
      must(cudaStreamSynchronize(other.stream()));
    });
  }
  CHECK(memory_type(pinned.data()) == cudaMemoryTypeHost);
  CHECK(memory_type(host.data()) == cudaMemoryTypeHost);
  const gf::stream stream{gf::device{0}};
  gf::copy(pinned, pooled, stream);
  stream.synchronize();
  CHECK_BYTES(std::span(pinned.data(), pinned.size()), data);

  registration.reset();
  pooled = {};
  gf::trim();
  CHECK(memory_type(host.data()) == cudaMemoryTypeUnregistered);
  CHECK(gf::held_memory().awaiting_release == 0);
}

TEST_CASE("a buffer outlives work that a destroyed green context has left", "[contexts]") {
  NEED_CONTEXT(true);
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(5001, 1);
  region result{{kind::foreign_pinned}, bytes(data.size())};
  gf::trim();
  gf::device_buffer<byte> buffer(data.size(), stream);
  gf::copy(buffer, data, stream);
  stream.synchronize();

  std::optional<foreign_context> other{std::in_place, 0, true};
  gate stalled{stream};
  const bool on_default_stream = GENERATE(false, true);
  CAPTURE(on_default_stream);
  const gf::event opened = stream.record();
  const gf::event done = other->while_current([&] {
    const gf::stream_ref user{on_default_stream ? cudaStreamLegacy : other->stream()};
    user.wait(opened);
    copy_operands(result.all(), buffer.span(), user);
    return user.record();
  });
  other.reset();
  buffer = {};
  buffer = gf::device_buffer<byte>(data.size(), stream);
  gf::fill(buffer, 0, stream);
  CHECK(gf::held_memory().awaiting_release == data.size());
  stalled.open();
  done.synchronize();
  CHECK_BYTES(result.read(), data);
}

TEST_CASE("trim waits for kernels on another context's stream that made a buffer", "[contexts]") {
  NEED_CONTEXT(false);
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  const scoped_behaviour platform{behaviour::host_page_tables, true};
  const foreign_context other{0, false};
  check_trim_waits_for_untracked_work(other.stream());
}

TEST_CASE("a green context's stream works with a CUDA 12 driver", "[contexts]") {
  NEED_SIMULATOR();
  NEED_CONTEXT(true);
  IN_FRESH_PROCESS();
  const scoped_behaviour driver{behaviour::driver_12_4, true};
  const foreign_context other{0, true};
  transfer{{{kind::device}, {kind::pageable}}, large}.run(other.stream());
}

}  // namespace
}  // namespace gpuferry_test
