// Platforms that lack something. Each lack shows either in an attribute or only in a failing call.

#include <optional>

#include "support/all.hpp"
#include "support/stream_order.hpp"
#include "support/untracked_work.hpp"

/// Runs the rest of the test in two fresh processes, where `lack` is announced and where it is not.
#define ON_PLATFORM_WITHOUT(lack, failing_call)                                      \
  NEED_SIMULATOR();                                                                  \
  NEED(gpu_count() <= 2, "at most two GPUs, so a small machine serves");             \
  if (!scenario()) {                                                                 \
    for (const char* sign : {"attribute", "call"}) check_passed(run_scenario(sign)); \
    return;                                                                          \
  }                                                                                  \
  const scoped_behaviour platform{lack, *scenario() == "attribute"};                 \
  sim()->fail({.call = (failing_call), .code = cudaErrorNotSupported, .always = true})

namespace gpuferry_test {
namespace {

const copy_case staged_upload{{kind::device}, {kind::pageable}};
const copy_case staged_download{{kind::pageable}, {kind::device}};

void run_every_path(const gf::stream& stream) {
  for (const copy_case& what : every_path()) {
    CAPTURE(what);
    transfer{what, what.has(kind::pageable) ? large : 5001}.run(stream);
  }
}

void check_peers_are_used(kind memory, const gf::stream& stream) {
  if (gpu_count() > 1 && direct(0, 1)) {
    CHECK(gf::enable_peer_access(gf::device{0}, gf::device{1}));
    transfer{{{memory, 1}, {memory, 0}}, 5001}.run(stream, traffic::over(0, 1, 5001));
  }
}

void check_nothing_is_held() {
  gf::trim();
  CHECK(sim()->live().pinned_bytes == 0);
  CHECK(sim()->live().device_bytes == 0);
}

TEST_CASE("without host registration, pinned memory comes from cudaHostAlloc", "[platforms]") {
  ON_PLATFORM_WITHOUT(behaviour::no_host_registration, "cuMemHostRegister");
  const gf::stream stream{gf::device{0}};
  {
    bytes host(5001);
    const gf::host_registration pin{host};
    gf::device_buffer<byte> buffer(host.size(), gf::device{0});
    CHECK(mentions(gf::explain(buffer, host, stream).reason, "cannot register"));
  }
  run_every_path(stream);
  check_peers_are_used(kind::device, stream);
  CHECK(transfer{staged_download, large}.explain(stream).engine == gf::engine::workers);
  CHECK(sim()->calls("cuMemHostRegister") <= 3);  // The range, and one try for each GPU.
  check_nothing_is_held();
  check_trim_waits_for_untracked_work(make_plain_stream(0).get());
}

TEST_CASE("without memory pools, pool buffers come from cudaMalloc", "[platforms]") {
  ON_PLATFORM_WITHOUT(behaviour::no_memory_pools, "cuMemPoolCreate");
  const gf::stream stream{gf::device{0}};
  run_every_path(stream);
  check_peers_are_used(kind::pool, stream);
  CHECK(mentions(transfer{{{kind::pool}, {kind::pinned}}, 100}.explain(stream).reason,
                 "no memory pools"));

  // A loop of temporaries reuses one block in stream order, and so waits for nothing.
  const bytes data = pattern(mib, 1);
  region src{{kind::pinned}, data};
  region dst{{kind::pinned}, bytes(mib)};
  gf::trim();
  sim()->reset_calls();
  {
    const gate stalled{stream};
    for (int round = 0; round < 100; ++round) {
      gf::device_buffer<byte> temporary(mib, stream);
      copy_operands(temporary.span(), src.all(), stream);
      copy_operands(dst.all(), temporary.span(), stream);
    }
  }
  stream.synchronize();
  CHECK_BYTES(dst.read(), data);
  CHECK(sim()->calls("cuMemAlloc") == 1);

  for (std::size_t round = 0; round < 600; ++round)
    (void)gf::device_buffer<byte>(1 + round, stream);
  stream.synchronize();
  (void)gf::device_buffer<byte>(kib, stream);
  CHECK(gf::held_memory().awaiting_release < mib);
  check_trim_waits_for_untracked_work(make_plain_stream(0).get());
}

TEST_CASE("a pool that can be made but not used is done without", "[platforms]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  sim()->fail({.call = "cuMemAllocFromPoolAsync", .code = cudaErrorNotSupported, .always = true});
  transfer{{{kind::pool}, {kind::pinned}}, 5001}.run(gf::stream{gf::device{0}});
  check_nothing_is_held();
}

TEST_CASE("without stream value waits, host functions pace the workers", "[platforms]") {
  NEED_SIMULATOR();
  if (!scenario()) {
    for (const char* first : {"explain", "copy"}) check_passed(run_scenario(first));
    return;
  }
  sim()->fail({.call = "cuStreamBatchMemOp", .code = cudaErrorNotSupported, .always = true});
  const scoped_behaviour serial{behaviour::serial_host_functions, true};
  const gf::stream stream{gf::device{0}};
  const transfer upload{staged_upload, large};
  if (*scenario() == "copy") upload.run(stream);
  CHECK(upload.explain(stream).engine == gf::engine::workers);
  CHECK(mentions(upload.explain(stream).reason, "no stream value waits"));
  run_every_path(stream);

  // Rings that wrap, on two streams at once, with calls that return before the streams move.
  const scoped_budget budget{600 * kib};
  const gf::stream other{gf::device{0}};
  const transfer up{{{kind::device}, {kind::pageable}, async_form}, mib};
  const transfer down{{{kind::pageable}, {kind::device}, async_form}, mib};
  {
    const gate stalled{stream};
    up.copy(stream);
    down.copy(other);
  }
  stream.synchronize();
  other.synchronize();
  up.check_arrived();
  down.check_arrived();
  CHECK(sim()->calls("cuStreamBatchMemOp") == 1);
}

TEST_CASE("where every call blocks, no stream waits for work that has yet to be handed out",
          "[platforms]") {
  NEED_SIMULATOR();
  NEED(gpu_count() <= 2, "at most two GPUs, so a small machine serves");
  if (!scenario()) {
    for (const char* pacing : {"value waits", "host functions"}) check_passed(run_scenario(pacing));
    return;
  }
  if (*scenario() == "host functions") {
    sim()->fail({.call = "cuStreamBatchMemOp", .code = cudaErrorNotSupported, .always = true});
  }
  const scoped_behaviour blocking{behaviour::every_call_blocks, true};
  const gf::stream stream{gf::device{0}};
  for (const auto level : {gf::priority::background, gf::priority::normal, gf::priority::urgent}) {
    for (const copy_case& what : every_path_at(level)) {
      CAPTURE(what);
      for (const std::size_t size : {std::size_t{5001}, large}) transfer{what, size}.run(stream);
    }
  }

  INFO("a small download that finds the workers asleep, and so is the caller's to finish");
  CHECK(library_threads_fall_asleep());
  transfer{{{kind::pageable}, {kind::device}, async_form}, 5001}.run(stream);
}

TEST_CASE("where unregistering waits for nothing, memory is still not reused early",
          "[platforms]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  const scoped_behaviour platform{behaviour::host_page_tables, true};
  check_trim_waits_for_untracked_work(make_plain_stream(0).get());

  // The wait is put off while it would invalidate a capture that the library can see.
  const scoped_device current{0};
  const gf::stream stream{gf::device{0}};
  for (int round = 0; round < 300; ++round) {
    const plain_stream brief = make_plain_stream(0);
    (void)gf::device_buffer<byte>(kib, brief.get());
  }
  const graph captured{stream, [&] {
                         for (int round = 0; round < 300; ++round) {
                           (void)gf::device_buffer<byte>(kib, stream);
                         }
                         gf::trim();
                       }};
  captured.run();
}

TEST_CASE("where the GPU uses the host's page tables, the driver moves pageable memory",
          "[platforms]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS("GPUFERRY_SIM=gh200");
  const gf::stream stream{gf::device{0}};
  for (const gf::copy_options options : {gf::copy_options{}, async_form}) {
    for (const copy_case& what : {copy_case{{kind::device}, {kind::pageable}, options},
                                  copy_case{{kind::pageable}, {kind::device}, options}}) {
      const transfer attempt{what, 4 * mib};
      const gf::route route = attempt.explain(stream);
      CAPTURE(what, route);
      CHECK(route.path == gf::path::uva);
      CHECK(route.blocks_caller == !what.returns_early());
      attempt.run(stream);
      check_stream_order(what, 4 * mib, stream);
    }
  }
  CHECK(gf::held_memory().staging == 0);
}

TEST_CASE("where registered memory has another address, kernels still run", "[platforms]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  const scoped_behaviour platform{behaviour::registered_at_another_address, true};
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(64 * kib, 1);
  std::vector<gf::piece> pieces(200);
  for (std::size_t i = 0; i < 200; ++i) pieces[i] = {i * 64, (199 - i) * 128, 64};
  const auto upload = [&](const auto& host) {
    gf::device_buffer<byte> buffer(pieces.size() * 64, gf::device{0});
    gf::copy_batch(buffer, host, pieces, stream);
    stream.synchronize();
    const bytes result = read_device(buffer.data(), buffer.size(), 0);
    for (const gf::piece& each : pieces) {
      CHECK_BYTES(std::span{result}.subspan(each.dst_offset, 64),
                  std::span{data}.subspan(each.src_offset, 64));
    }
    return gf::explain_batch(buffer, host, pieces, stream);
  };
  gf::pinned_host_buffer<byte> pinned(data.size());
  std::copy(data.begin(), data.end(), pinned.begin());
  CHECK(upload(pinned).engine == gf::engine::kernel);

  bytes host = data;
  const gf::host_registration pin{host};
  CHECK(mentions(upload(host).reason, "kernel cannot reach"));
  transfer{staged_upload, large}.run(stream);
}

TEST_CASE("a driver without the batch call copies the pieces one by one", "[platforms]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  const scoped_behaviour driver{behaviour::driver_12_4, true};
  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(4 * kib, 1);
  gf::pinned_host_buffer<byte> src(data.size());
  std::copy(data.begin(), data.end(), src.begin());
  gf::device_buffer<byte> dst(data.size(), gf::device{0});
  gf::copy_blocks(dst, src, {0, 1, 2, 3}, {3, 2, 1, 0}, kib, stream,
                  {.kernels = gf::kernels::never});
  stream.synchronize();
  for (std::size_t block = 0; block < 4; ++block) {
    CHECK_BYTES(read_device(dst.data() + block * kib, kib, 0),
                std::span{data}.subspan((3 - block) * kib, kib));
  }
  CHECK(sim()->calls("cuMemcpyBatchAsync") == 0);
  CHECK(sim()->calls("cuMemcpyAsync") == 4);
}

}  // namespace
}  // namespace gpuferry_test
