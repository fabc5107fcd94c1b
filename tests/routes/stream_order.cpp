#include <optional>

#include "routed_copy.hpp"
#include "support/stream_order.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t few_stripes = 3 * mib + 13;

TEST_CASE("a routed copy is one operation on a stream of any GPU", "[order]") {
  for (const copy_case& what : every_route()) {
    // On cube8: the two ends, a helper and a stranger.
    for (const int gpu : {0, 2, 5, 3}) {
      if (gpu >= gpu_count()) continue;
      check_stream_order(what, few_stripes, gf::stream{gf::device{gpu}});
    }
  }
}

TEST_CASE("a routed copy's buffers and stream may be destroyed in flight", "[order]") {
  const bytes data = pattern(few_stripes, 1);
  const gf::stream later{gf::device{0}};
  for (const kind memory : {kind::device, kind::pool}) {
    for (const copy_case& what : every_route(memory)) {
      CAPTURE(what);
      region result{{kind::pinned}, bytes(data.size())};
      std::optional<region> src{std::in_place, what.src, data};
      std::optional<region> dst{std::in_place, what.dst, bytes(data.size())};
      std::optional<gf::stream> stream{std::in_place, gf::device{0}};
      (void)explain_operands(dst->all(), src->all(), *stream, what.options);
      gate stalled{*stream};
      copy_operands(dst->all(), src->all(), stream->get(), what.options);
      copy_operands(result.all(), dst->all(), *stream, async_form);
      later.wait(*stream);
      src.reset();
      dst.reset();
      stream.reset();
      stalled.open_soon();
      gf::trim();
      later.synchronize();
      CHECK_BYTES(result.read(), data);
    }
  }
}

TEST_CASE("a captured routed copy replays with fresh data, and keeps its slots", "[order]") {
  const gf::stream stream{gf::device{second_gpu()}};
  const gf::stream other{gf::device{0}};
  for (const copy_case& what : every_route()) {
    CAPTURE(what);
    const bytes blank(few_stripes);
    region src{what.src, pattern(few_stripes, 0)};
    region dst{what.dst, blank};
    const transfer meanwhile{what, few_stripes};
    const graph captured{stream,
                         [&] { copy_operands(dst.all(), src.all(), stream.get(), what.options); }};
    CHECK_BYTES(dst.read(), blank);
    for (const unsigned round : {1U, 2U}) {
      const bytes data = pattern(few_stripes, round);
      src.write(data);
      captured.launch();
      meanwhile.run(other);
      stream.synchronize();
      CHECK_BYTES(dst.read(), data);
      gf::trim();
    }
  }
  CHECK(eventually([] { return gf::trim(), gf::held_memory().relay == 0; }));
}

TEST_CASE("a stalled routed copy holds up no other stream's", "[order]") {
  NEED_RELAY();
  add_helpers();
  const scoped_behaviour queues{behaviour::shared_queue, false};
  const gf::stream held{gf::device{0}};
  const gf::stream running{gf::device{0}};
  const transfer first{between(0, 2, by_relay), mib};
  const transfer second{between(0, 2, by_relay), mib + 1};
  (void)first.explain(held);
  {
    const gate stalled{held};
    first.copy(held);
    second.run(running);
    first.check_untouched();
  }
  held.synchronize();
  first.check_arrived();
}

TEST_CASE("threads route copies at once, from first use on, and leave no trace", "[order]") {
  IN_FRESH_PROCESS();
  const std::vector<copy_case> cases = every_route();
  CHECK_NOTHROW(on_threads(4, [&](std::size_t thread) {
    const gf::stream stream{gf::device{static_cast<int>(thread) % gpu_count()}};
    for (const copy_case& what : cases) {
      const bytes data = pattern(few_stripes, thread);
      region src{what.src, data};
      region dst{what.dst, bytes(data.size())};
      copy_operands(dst.all(), src.all(), stream, what.options);
      if (current_context() != nullptr) throw std::runtime_error{"a context was left current"};
      must(cudaPeekAtLastError());
      stream.synchronize();
      if (dst.read() != data) throw std::runtime_error{"wrong bytes from " + printed(what)};
    }
  }));
}

}  // namespace
}  // namespace gpuferry_test
