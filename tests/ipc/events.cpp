#include <optional>

#include "ipc/exporter.hpp"
#include "support/fault.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("shared events order a producer and a consumer that never wait on the host") {
  constexpr std::size_t size = 16 * kib, rounds = 30;
  const bytes data = pattern(rounds * size, 1);
  together(
      [&](channel producer) {
        const imported_bytes slot{handle_from(producer), gpu(0)};
        const gf::ipc::event filled{handle_from(producer), gpu(0)};
        const gf::ipc::event emptied{handle_from(producer), gpu(0)};
        gf::pinned_host_buffer<byte> seen(data.size());
        const gf::stream stream{gpu(second_gpu())};
        const gf::stream recorder{gpu(0)};
        for (std::size_t round = 0; round < rounds; ++round) {
          producer.meet();
          filled.wait_on(stream);
          gf::copy(seen.subspan(round * size, size), slot, stream);
          recorder.wait(stream);
          emptied.record(recorder);
          producer.meet();
        }
        emptied.synchronize();
        CHECK_BYTES(seen, data);
      },
      [&](channel consumer) {
        const gf::device_buffer<byte> source = buffer_of(data);
        gf::device_buffer<byte> slot(size, gpu(0));
        const gf::ipc::event filled{gpu(0)};
        const gf::ipc::event emptied{gpu(0)};
        const gf::stream stream{gpu(0)};
        consumer.send(gf::ipc::export_memory(slot));
        consumer.send(filled.export_handle());
        consumer.send(emptied.export_handle());
        for (std::size_t round = 0; round < rounds; ++round) {
          emptied.wait_on(stream);
          gf::copy(slot, source.subspan(round * size, size), stream);
          filled.record(stream);
          consumer.meet();
          consumer.meet();
        }
        consumer.await_end();
      });
}

TEST_CASE("a shared event outlives either side's object") {
  together(
      [](channel exporter) {
        const std::size_t before = live_after_trim().events;
        {
          const imported_bytes import{handle_from(exporter), gpu(0)};
          const gf::ipc::handle handle = handle_from(exporter);
          const gf::ipc::event event{handle, gpu(0)};
          const gf::stream stream{gpu(0)};
          gf::pinned_host_buffer<byte> seen(import.size());
          CHECK(event.export_handle() == handle);
          CHECK_FALSE(event.ready());
          gf::ipc::event{handle, gpu(0)}.wait_on(stream);
          gf::copy(seen, import, stream);
          exporter.meet();

          exporter.meet();  // The exporter has destroyed its object, and trimmed.
          stream.synchronize();
          CHECK_BYTES(seen, bytes(seen.size(), 5));
          CHECK(event.ready());
          event.record(stream);
          event.synchronize();
        }
        CHECK(live_after_trim().events <= before);
        exporter.meet();
      },
      [](channel importer) {
        gf::device_buffer<byte> buffer = buffer_of(bytes(kib));
        importer.send(gf::ipc::export_memory(buffer));
        const gf::stream stream{gpu(0)};
        std::optional<gf::ipc::event> event{gpu(0)};
        gate stalled{stream};
        gf::fill(buffer, 5, stream);
        event->record(stream);
        importer.send(event->export_handle());
        importer.meet();
        event.reset();
        stalled.open();
        const std::size_t while_open = live_after_trim().events;
        importer.meet();
        importer.meet();
        if (simulated()) CHECK(live_after_trim().events < while_open);
      });
}

TEST_CASE("a stream of another GPU waits for a shared event") {
  NEED_GPUS(2);
  together(
      [](channel exporter) {
        const gf::ipc::handle handle = handle_from(exporter);
        if (simulated() && !peer_capable(1, 0)) {
          CHECK_ERROR(gf::invalid_argument, gf::ipc::event(handle, gpu(1)), "open it on");
        }
        const gf::ipc::event event{handle, gpu(peer_capable(1, 0) ? 1 : 0)};
        const gf::stream stream{gpu(1)};
        event.wait_on(stream);
        CHECK_FALSE(event.ready());
        exporter.meet();
        stream.synchronize();
        CHECK(event.ready());
      },
      [](channel importer) {
        const gf::ipc::event event{gpu(0)};
        const gf::stream stream{gpu(0)};
        gate stalled{stream};
        event.record(stream);
        importer.send(event.export_handle());
        importer.meet();
        stalled.open();
        importer.await_end();
      });
}

TEST_CASE("once a shared event reports a fault the workers have let go of pageable memory") {
  NEED_SIMULATOR();
  if (!scenario()) {
    for (const char* call : {"ready", "synchronize"}) check_passed(run_scenario(call));
    return;
  }
  const gf::stream stream{gpu(0)};
  const gf::ipc::event done{gpu(0)};
  check_fault_is_reported(
      stream, [&] { done.record(stream); },
      [&] { *scenario() == "ready" ? static_cast<void>(done.ready()) : done.synchronize(); });
}

}  // namespace
}  // namespace gpuferry_test
