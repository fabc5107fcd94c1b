#include <optional>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// Captures a copy and replays it on fresh data, with other staged traffic in between.
void check_replays(const copy_case& what, std::size_t size, const gf::stream& stream) {
  CAPTURE(what, size);
  const bytes blank(size);
  region src{what.src, pattern(size, 0)};
  region dst{what.dst, blank};
  bool refused = false;
  const graph captured{stream, [&] {
                         try {
                           copy_operands(dst.all(), src.all(), stream.get(), what.options);
                         } catch (const gf::invalid_argument& error) {
                           CHECK(mentions(error.what(), "capture"));
                           refused = true;
                         }
                       }};
  CHECK_BYTES(dst.read(), blank);
  if (refused) {
    CHECK((what.has(kind::pageable) || what.options.path == gf::path::peer));
    return;
  }
  for (const unsigned round : {1u, 2u}) {
    const bytes data = pattern(size, round);
    src.write(data);
    const transfer meanwhile{{{kind::device}, {kind::device}, {.path = gf::path::host_staged}},
                             size};
    const gf::stream other{gf::device{0}};
    captured.launch();
    meanwhile.run(other);
    stream.synchronize();
    CHECK_BYTES(dst.read(), data);
    gf::trim();
  }
}

TEST_CASE("a captured copy replays with fresh data or is refused clearly", "[graphs]") {
  const scoped_budget budget{4 * mib};
  const gf::stream stream{gf::device{GENERATE(0, 1) % gpu_count()}};
  const std::size_t size = GENERATE(std::size_t{1001}, 300 * kib);
  for (const copy_case& what : every_path()) check_replays(what, size, stream);
}

TEST_CASE("the program's first copy can be captured", "[graphs]") {
  if (!scenario()) {
    for (const char* name : {"automatic", "host_staged"}) check_passed(run_scenario(name));
    return;
  }
  const gf::path path = scenario() == "automatic" ? gf::path::automatic : gf::path::host_staged;
  check_replays({{kind::device, second_gpu()}, {kind::device}, {.path = path}}, large,
                gf::stream{gf::device{0}});
}

TEST_CASE("a captured copy between peers crosses the peer link as uva", "[graphs]") {
  NEED_SIMULATED_PEERS();
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{GENERATE(kind::device, kind::pool), 1}, {kind::device, 0}}, 5001};
  const graph captured{stream, [&] {
                         CHECK(attempt.explain(stream).path == gf::path::uva);
                         attempt.copy(stream);
                       }};
  reset_traffic();
  captured.run();
  CHECK(traffic::observed() == traffic::over(0, 1, 5001));
  attempt.check_arrived();
}

TEST_CASE("a graph keeps its buffers and staging for as long as it lives", "[graphs]") {
  const gf::stream stream{gf::device{0}};
  const place middle{GENERATE(kind::device, kind::pool), second_gpu()};
  const bytes data = pattern(5001, 1);
  region result{{kind::device}, bytes(data.size())};
  std::optional<region> source{std::in_place, place{kind::pinned}, data};
  std::optional<region> between{std::in_place, middle, bytes(data.size())};
  std::optional<graph> captured{std::in_place, stream, [&] {
                                  copy_operands(between->all(), source->all(), stream);
                                  copy_operands(result.all(), between->all(), stream,
                                                {.path = gf::path::host_staged});
                                  between.reset();
                                }};
  const void* source_address = source->data();
  source.reset();
  gf::trim();
  const region reuse{{kind::pinned}, bytes(data.size())};
  captured->run();
  CHECK_BYTES(result.read(), data);

  captured.reset();
  CHECK(eventually([&] {
    stream.synchronize();
    gf::trim();
    return memory_type(source_address) == cudaMemoryTypeUnregistered &&
           gf::held_memory().staging == 0;
  }));
}

TEST_CASE("a fill can be captured", "[graphs]") {
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<double> values(1001, gf::device{0});
  std::vector<double> result(values.size());
  const graph captured{stream, [&] { gf::fill(values, 1.1, stream); }};
  gf::fill(values, 2.2, stream);
  captured.run();
  gf::copy(result, values, stream);
  CHECK(std::count(result.begin(), result.end(), 1.1) == 1001);
}

TEST_CASE("a capture on another thread is not spoiled", "[graphs]") {
  IN_FRESH_PROCESS();
  const gf::stream capturing{gf::device{0}};
  const bytes data = pattern(5001, 1);
  bytes result(data.size());
  const graph captured{capturing, [&] {
                         on_threads(1, [&](std::size_t) {
                           const gf::stream stream{gf::device{0}};
                           for (int round = 0; round < 2; ++round) {
                             gf::device_buffer<byte> a(data.size(), stream);
                             gf::device_buffer<byte> b(data.size(), gf::device{second_gpu()});
                             gf::pinned_host_buffer<byte> pinned(data.size());
                             gf::copy(a, data, stream, async_form);
                             gf::copy(b, a, stream);
                             gf::copy(a, b, stream, {.path = gf::path::host_staged});
                             gf::copy(pinned, a, stream);
                             gf::copy(b, pinned, stream);
                             gf::copy(result, b, stream);
                             stream.synchronize();
                             gf::trim();
                           }
                         });
                       }};
  CHECK_BYTES(result, data);
}

TEST_CASE("graphs with pool temporaries, made and destroyed in a loop, keep memory flat",
          "[graphs]") {
  const graphs_released_at_end released;
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> buffer(mib, gf::device{0});
  gf::trim();
  const std::size_t before = gf::held_memory().awaiting_release;
  constexpr std::size_t rounds = 40;
  for (std::size_t round = 0; round < rounds; ++round) {
    const graph captured{stream, [&] {
                           gf::device_buffer<byte> temporary(mib, stream);
                           gf::copy(temporary, buffer, stream);
                         }};
    captured.launch();
    must(cudaStreamSynchronize(stream.get()));  // So the library only ever sees it capturing.
  }
  // CUDA lets go of a graph's buffers in its own time.
  CHECK(eventually([&] {
    const graph captured{stream, [&] { (void)gf::device_buffer<byte>(1, stream); }};
    return gf::held_memory().awaiting_release - before < mib;
  }));
}

TEST_CASE("two executables of one graph may run a staged copy together", "[graphs]") {
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const graphs_released_at_end released;
  const scoped_budget budget{mib};
  const gf::stream stream{gf::device{0}};
  const gf::stream other{gf::device{0}};
  const place from = GENERATE(place{kind::device, second_gpu()}, place{kind::pageable});
  transfer attempt{{{kind::device}, from, {.path = gf::path::host_staged}}, large};
  const graph replay{stream, [&] { attempt.copy(stream); }};
  for (int round = 0; round < 4; ++round) {
    attempt.undo();
    replay.launch();
    replay.launch_twin(other);
    stream.synchronize();
    other.synchronize();
    attempt.check_arrived();
  }
}

}  // namespace
}  // namespace gpuferry_test
