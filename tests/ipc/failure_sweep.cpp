#include <optional>

#include "ipc/exporter.hpp"
#include "support/sweep.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("failing each call of an import gives an error or the right bytes", "[sweep]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  const bytes data = pattern(kib, 0);
  remote_buffer::lend(data.size(), 0, [&](const remote_buffer& remote) {
    for (const int device : {0, 1}) {
      CAPTURE(device);
      sweep([&](injected_failure failure) {
        const gf::stream stream{gpu(device)};
        gf::pinned_host_buffer<byte> seen(data.size());
        const bool returned = failure.survives([&] {
          gf::copy(seen, remote.open(device), stream);
          gf::trim();
        });
        stream.synchronize();
        if (returned) CHECK_BYTES(seen, data);
        CHECK_BYTES(contents_of(remote.open(device), device), data);
        CHECK(live_after_trim().imports == 0);
      });
    }
  });
}

// What is made once for each GPU is made again after a reset, so every attempt is a first use.
TEST_CASE("failing each call of a first export or verification spoils no later one", "[sweep]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  const bytes data = pattern(kib, 1);
  const auto sweep_first_use = [](const std::function<void(injected_failure)>& attempt) {
    for (std::uint64_t nth = 1; nth == 1 || !sim()->failed_call().empty(); ++nth) {
      CAPTURE(nth);
      attempt({nth, cudaErrorUnknown});
      gf::trim();
      CHECK(sim()->live().imports == 0);
      must(cudaSetDevice(1));
      must(cudaDeviceReset());
    }
  };
  remote_buffer::lend(data.size(), 0, [&](const remote_buffer& remote) {
    sweep_first_use([&](injected_failure failure) {
      failure.survives([&] { (void)remote.open(1); });
      CHECK_BYTES(contents_of(remote.open(1), 1), pattern(kib, 0));
    });
  });
  together(
      [&](channel importer) {
        sweep_first_use([&](injected_failure failure) {
          gf::device_buffer<byte> buffer = buffer_of(data, 1);
          gf::ipc::handle handle{};
          const auto exporting = [&] { handle = gf::ipc::export_memory(buffer); };
          if (!failure.survives(exporting)) exporting();
          importer.send(handle);
          importer.meet();
        });
      },
      [&](channel exporter) {
        while (exporter.has_more()) {
          CHECK_BYTES(contents_of(imported_bytes{handle_from(exporter), gpu(0)}), data);
          gf::trim();
          exporter.meet();
        }
      });
}

TEST_CASE("where every export fails, failing again costs no memory") {
  NEED_MACHINE("single");
  IN_FRESH_PROCESS();
  gf::device_buffer<byte> buffer(kib, gpu(0));
  sim()->fail({.call = "cuIpcGetMemHandle", .code = cudaErrorNotSupported, .always = true});
  CHECK_THROWS_AS(gf::ipc::export_memory(buffer), gf::cuda_error);
  const std::size_t after_the_first = sim()->live().device_bytes;
  CHECK_THROWS_AS(gf::ipc::export_memory(buffer), gf::cuda_error);
  CHECK(sim()->live().device_bytes == after_the_first);
  sim()->clear_failure();
  CHECK_NOTHROW(gf::ipc::export_memory(buffer));
}

TEST_CASE("failing each call of a shared event gives an error or a working event", "[sweep]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  together(
      [](channel exporter) {
        const gf::ipc::handle handle = handle_from(exporter);
        sweep([&](injected_failure failure) {
          const gf::stream stream{gpu(0)};
          failure.survives([&] {
            for (const auto& event : {gf::ipc::event{gpu(0)}, gf::ipc::event{handle, gpu(0)}}) {
              event.record(stream.get());
              event.wait_on(stream);
              event.synchronize();
              const bool ready = event.ready();
              CHECK(ready);
            }
            gf::trim();
          });
          stream.synchronize();
        });
        exporter.meet();
      },
      [](channel importer) {
        std::optional<gf::ipc::event> event{gpu(0)};
        importer.send(event->export_handle());
        importer.meet();
        event.reset();
        CHECK(live_after_trim().events == 0);  // No failure has left it borrowed.
      });
}

}  // namespace
}  // namespace gpuferry_test
