#include <sys/mman.h>
#include <unistd.h>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <list>
#include <optional>

#include <gpuferry/detail/process.hpp>

#include "support/all.hpp"
#include "support/fault.hpp"

namespace gpuferry_test {
namespace {

// Constructed before anything in the library, and so destroyed after it.
gf::device_buffer<byte> global_buffer;
gf::device_buffer<byte> global_pool_buffer;
gf::pinned_host_buffer<byte> global_pinned;
bytes global_pageable;
std::optional<gf::host_registration> global_registration;
std::optional<gf::stream> global_stream;
std::optional<gf::event> global_event;

TEST_CASE("a program exits cleanly with buffers in globals and work in flight", "[process]") {
  IN_FRESH_PROCESS();
  const gf::stream& stream = global_stream.emplace(gf::device{0});
  global_buffer = gf::device_buffer<byte>(large, gf::device{second_gpu()});
  global_pool_buffer = gf::device_buffer<byte>(large, stream);
  global_pinned = gf::pinned_host_buffer<byte>(large);
  global_pageable.resize(large);
  global_registration.emplace(global_pageable);
  static bytes& immortal = *new bytes(large);

  gf::copy(global_buffer, global_pageable, stream);
  for (int round = 0; round < 3; ++round) {
    gf::copy(global_pool_buffer, global_buffer, stream, {.path = gf::path::host_staged});
    gf::copy(global_pinned, global_pool_buffer, stream);
    gf::copy(immortal, global_buffer, stream, async_form);
  }
  global_event = stream.record();
}

TEST_CASE("a forked child gets a clear error and exits cleanly", "[process]") {
  // Threads do not survive a fork, so to a leak checker whatever they held looks lost.
  IN_FRESH_PROCESS("ASAN_OPTIONS=detect_leaks=0");
  std::optional<gf::stream> stream{std::in_place, gf::device{0}};
  std::optional<transfer> attempt{std::in_place,
                                  copy_case{{kind::device}, {kind::pageable}, async_form}, large};
  global_pinned = gf::pinned_host_buffer<byte>(100);
  attempt->run(*stream);

  std::fflush(nullptr);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    const auto refused = [](const std::function<void()>& action) {
      try {
        action();
      } catch (const gf::error& error) {
        std::puts(error.what());
        return mentions(error.what(), "fork");
      }
      return false;
    };
    const bool clear = refused([&] { attempt->copy(*stream); }) &&
                       refused([] { (void)gf::device_buffer<byte>(100, gf::device{0}); }) &&
                       refused([] { (void)gf::pinned_host_buffer<byte>(100); });
    attempt.reset();
    stream.reset();
    std::exit(clear ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  CHECK(wait_for_child(child) == EXIT_SUCCESS);
  attempt->undo();
  attempt->run(*stream);
}

TEST_CASE("a sticky fault gives exceptions, no hang and no spinning worker", "[process]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  std::list<transfer> transfers;
  for (const copy_case& what : every_path()) {
    if (!what.returns_early()) continue;
    transfers.emplace_back(what, 100 * kib).run(stream);
  }
  const transfer blocking{{{kind::pageable}, {kind::device}}, large};

  gate stalled{stream};
  for (const transfer& each : transfers) each.copy(stream);
  const std::jthread kernel{[] {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    sim()->raise_fault(0);
  }};
  CHECK_ERROR(gf::cuda_error, blocking.copy(stream));
  try {
    stream.synchronize();
    FAIL("synchronize hid the fault");
  } catch (const gf::cuda_error& error) {
    CHECK(error.code() == cudaErrorIllegalAddress);
  }
  for (const transfer& each : transfers) CHECK_ERROR(gf::cuda_error, each.copy(stream));
  CHECK(library_threads_fall_asleep());
}

TEST_CASE("once a wait reports a fault the workers have let go of pageable memory", "[process]") {
  NEED_SIMULATOR();
  if (!scenario()) {
    for (const char* waited_for : {"stream", "event"}) check_passed(run_scenario(waited_for));
    return;
  }
  const gf::stream stream{gf::device{0}};
  std::optional<gf::event> done;
  check_fault_is_reported(
      stream, [&] { done = stream.record(); },
      [&] { *scenario() == "event" ? done->synchronize() : stream.synchronize(); });
}

TEST_CASE("a faulted blocking copy throws while other threads keep the workers busy", "[process]") {
  NEED_SIMULATOR();
  NEED_GPUS(2);
  IN_FRESH_PROCESS("GPUFERRY_HOST_THREADS=1");
  const scoped_behaviour contained{behaviour::fault_spreads, false};
  const gf::stream doomed{gf::device{0}};
  const gf::stream healthy{gf::device{1}};
  const gf::device_buffer<byte> source(100 * kib, gf::device{0});
  bytes host(source.size());
  const transfer small{{{kind::device, 1}, {kind::pageable}, async_form}, 4 * kib};
  small.run(healthy);

  const gate stalled{doomed};
  sim()->reset_calls();
  std::atomic<bool> threw{false};
  const std::jthread blocked{[&] {
    try {
      gf::copy(host, source, doomed, {.path = gf::path::host_staged});
    } catch (const gf::cuda_error&) {
      threw = true;
    }
  }};
  CHECK(eventually([] { return sim()->calls("cuEventRecord") != 0; }));  // The copy is queued.
  for (int round = 0; round < 10; ++round) small.run(healthy);
  sim()->raise_fault(0);
  CHECK(eventually([&] {
    small.copy(healthy);
    healthy.synchronize();
    return threw.load();
  }));
}

TEST_CASE("a forked child gets live pinned buffers, and no other pinned memory", "[process]") {
  IN_FRESH_PROCESS();

  // The kernel lists "dc" among the flags of a mapping that fork() does not copy.
  const auto child_has = [](const void* page) {
    std::ifstream mappings{"/proc/self/smaps"};
    bool inside = false;
    for (std::string line; std::getline(mappings, line);) {
      void* begin = nullptr;
      void* end = nullptr;
      if (line.starts_with("VmFlags:") && inside) return !mentions(line, " dc");
      if (std::sscanf(line.c_str(), "%p-%p", &begin, &end) == 2)
        inside = begin <= page && page < end;
    }
    throw std::logic_error{"the address is not mapped"};
  };
  std::optional<gf::pinned_host_buffer<byte>> buffer{std::in_place, mib};
  byte* const address = buffer->data();
  CHECK(child_has(address));
  buffer.reset();
  CHECK_FALSE(child_has(address));
  buffer = reallocate(address, [] { return gf::pinned_host_buffer<byte>(mib); });
  REQUIRE(buffer->data() == address);
  CHECK(child_has(address));

  gf::detail::process_state& state = gf::detail::process();
  gf::detail::workspace work{state.staging, nullptr};
  CHECK_FALSE(child_has(work.staging(mib, state.contexts.primary(0))->data()));
}

TEST_CASE("a forked child shares pinned buffers, which are not reused while it may read them",
          "[process]") {
  IN_FRESH_PROCESS("ASAN_OPTIONS=detect_leaks=0");
  const bytes data = pattern(3 * mib, 1);
  std::optional<region> pinned{std::in_place, place{kind::pinned}, data};
  const byte* const address = pinned->data();
  CHECK(gf::detail::any_shared_mapping(
      [&](const auto& each) { return each.overlaps(gf::detail::address_range::of(address, 1)); }));
  std::array<int, 2> go{};
  REQUIRE(pipe(go.data()) == 0);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    char ignored = 0;
    _exit(read(go[0], &ignored, 1) == 1 && std::equal(data.begin(), data.end(), address) ? 0 : 1);
  }
  pinned.reset();
  pinned.emplace(place{kind::pinned}, pattern(data.size(), 2));
  REQUIRE(write(go[1], "x", 1) == 1);
  CHECK(wait_for_child(child) == 0);
}

TEST_CASE("exit waits for an asynchronous download to a shared mapping", "[process]") {
  NEED(!simulated() || on_machine("single") || on_machine("gh200"),
       "a GPU, or the simulated machine single");
  const bytes data = pattern(mib, 1);
  if (!scenario()) {
    const int file = memfd_create("result", 0);
    REQUIRE(ftruncate(file, mib) == 0);
    for (const bool coherent : {false, true}) {
      if (coherent && !simulated()) continue;
      bytes written(mib);
      REQUIRE(pwrite(file, written.data(), mib, 0) == mib);
      const process_result result = run_scenario(
          std::to_string(file), coherent ? environment{"GPUFERRY_SIM=gh200"} : environment{});
      check_passed(result);
      CHECK(mentions(result.errors, "still waiting") == !coherent);
      REQUIRE(pread(file, written.data(), mib, 0) == mib);
      CHECK_BYTES(written, data);
    }
    close(file);
    return;
  }
  void* const mapped = mmap(nullptr, mib, PROT_WRITE, MAP_SHARED, std::stoi(*scenario()), 0);
  REQUIRE(mapped != MAP_FAILED);
  const gf::stream stream{gf::device{0}};
  region source{{kind::device}, data};
  const std::span result{static_cast<byte*>(mapped), mib};
  (void)explain_operands(result, source.all(), stream, async_form);
  must(cudaLaunchHostFunc(
      stream.get(), [](void*) { sleep(on_machine("gh200") ? 1 : 11); }, nullptr));
  copy_operands(result, source.all(), stream, async_form);
}

TEST_CASE("exit says why it gives up a copy", "[process]") {
  NEED_MACHINE("single");
  if (!scenario()) {
    CHECK(mentions(run_scenario("stalled").errors, "has not moved for 10 s"));
    CHECK(mentions(run_scenario("faulted").errors, "GPU has failed"));
    return;
  }
  const gf::stream& stream = global_stream.emplace(gf::device{0});
  global_buffer = gf::device_buffer<byte>(mib, gf::device{0});
  global_pinned = gf::pinned_host_buffer<byte>(8);
  global_pageable.resize(mib);
  (void)gf::explain(global_pageable, global_buffer, stream, async_form);
  const scoped_device current{0};
  must(DRIVER(cuStreamWaitValue32)(stream.get(),
                                   reinterpret_cast<CUdeviceptr>(global_pinned.data()), 1,
                                   CU_STREAM_WAIT_VALUE_GEQ));
  gf::copy(global_pageable, global_buffer, stream, async_form);
  gf::copy(global_pinned.subspan(4, 4), std::span{global_pageable}.first(4), stream, async_form);
  constexpr std::size_t rows = 200'000;  // So many that the workers write them.
  static gf::pinned_host_buffer<byte> spaced(2 * rows);
  gf::copy(gf::pitched(spaced, {1, rows, 1, 2}), global_buffer.first(rows), stream);
  if (scenario() == "faulted") sim()->raise_fault(0);
}

}  // namespace
}  // namespace gpuferry_test
