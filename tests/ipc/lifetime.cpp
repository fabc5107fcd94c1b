#include <csignal>
#include <utility>

#include "ipc/exporter.hpp"

namespace gpuferry_test {
namespace {

std::size_t unreleased_after_trim() {
  gf::trim();
  return gf::held_memory().awaiting_release;
}

TEST_CASE("a destroyed buffer stays until its importer lets go, exits or is killed") {
  const bytes data = pattern(2 * mib, 1);
  for (const std::string ending : {"lets go", "exits", "is killed"}) {
    CAPTURE(ending);
    const auto result = run_with(
        {ending},
        [&](channel importer) {
          const std::size_t before = unreleased_after_trim();
          gf::device_buffer<byte> buffer = buffer_of(data);
          importer.send(gf::ipc::export_memory(buffer));
          importer.meet();
          buffer = {};
          CHECK(unreleased_after_trim() == before + data.size());
          buffer = buffer_of(bytes(data.size()));  // It would take the place of a freed one.
          importer.meet();
          ending == "lets go" ? importer.meet() : importer.await_end();
          CHECK(unreleased_after_trim() == before);
        },
        [&](channel exporter) {
          const gf::ipc::handle handle = handle_from(exporter);
          imported_bytes import{handle, gpu(0)};
          exporter.meet();
          exporter.meet();
          REQUIRE(first_difference(contents_of(import), data) == nowhere);
          CHECK_ERROR(gf::invalid_argument, imported_bytes(handle, gpu(0)), "destroyed");
          if (ending == "is killed") std::raise(SIGKILL);
          if (ending == "exits") return;
          import = {};
          gf::trim();
          exporter.meet();
          exporter.await_end();
        });
    if (result && ending == "is killed") {
      CHECK(result->status == 128 + SIGKILL);
    } else if (result) {
      check_passed(*result);
    }
  }
}

TEST_CASE("a handle is stale once its buffer, its event or its process is gone") {
  together(
      [](channel exporter) {
        const auto check_stale = [](const gf::ipc::handle& memory, const gf::ipc::handle& event) {
          CHECK_ERROR(gf::invalid_argument, imported_bytes(memory, gpu(0)), "destroyed", "exited");
          CHECK_ERROR(gf::invalid_argument, gf::ipc::event(event, gpu(0)), "destroyed", "exited");
        };
        const auto handles = exporter.receive<std::array<gf::ipc::handle, 5>>();
        check_stale(handles[0], handles[1]);
        // CUDA does not say what opening freed memory does.
        if (simulated()) {
          CHECK_ERROR(gf::invalid_argument, imported_bytes(handles[2], gpu(0)), "freed");
        }
        exporter.meet();
        exporter.await_end();
        check_stale(handles[3], handles[4]);
      },
      [](channel importer) {
        std::array<gf::ipc::handle, 5> handles{};
        {
          gf::device_buffer<byte> buffer(kib, gpu(0));
          const region foreign{{kind::foreign_device}, bytes(kib)};
          handles[0] = gf::ipc::export_memory(buffer);
          handles[1] = gf::ipc::event{gpu(0)}.export_handle();
          handles[2] = gf::ipc::export_memory(gf::device_span<byte>{foreign.data(), kib});
        }
        static auto* const buffer = new gf::device_buffer<byte>(kib, gpu(0));
        static const auto* const event = new gf::ipc::event{gpu(0)};
        handles[3] = gf::ipc::export_memory(*buffer);
        handles[4] = event->export_handle();
        importer.send(handles);
        importer.meet();
      });
}

TEST_CASE("two imports of one block end independently") {
  remote_buffer::lend(64 * kib, 0, [](const remote_buffer& remote) {
    const std::size_t before = live_after_trim().imports;
    const gf::stream stream{gpu(0)};
    imported_bytes first = remote.open();
    imported_bytes second = remote.open();
    gf::fill(first, 1, stream);
    first = {};
    gf::trim();
    gf::fill(second.first(kib), 2, stream);
    first = std::move(second);
    CHECK(second.empty());  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    gf::trim();
    gf::copy(first.subspan(kib, kib), first.first(kib), stream);
    stream.synchronize();
    bytes expected(64 * kib, 1);
    std::fill_n(expected.begin(), 2 * kib, 2);
    CHECK_BYTES(remote.read(), expected);
    first = {};
    CHECK(live_after_trim().imports == before);
  });
}

TEST_CASE("an import may be destroyed with work in flight") {
  constexpr std::size_t size = 64 * kib;
  remote_buffer::lend(size, 0, [](const remote_buffer& remote) {
    gf::pinned_host_buffer<byte> seen(size);
    for (const std::string user : {"copy", "raw stream", "raw pointer", "used_on"}) {
      CAPTURE(user);
      gf::trim();
      const gf::stream stream{gpu(0)};
      std::fill(seen.begin(), seen.end(), 0);
      imported_bytes import = remote.open();
      gate stalled{stream};
      if (user == "copy") gf::copy(seen, import, stream);
      if (user == "raw stream") gf::copy(seen, import, stream.get());
      if (user == "raw pointer") gf::copy(seen, gf::device_span<byte>{import.data(), size}, stream);
      if (user == "used_on") {
        const scoped_device current{0};
        must(cudaMemcpyAsync(seen.data(), import.data(), size, cudaMemcpyDefault, stream.get()));
        import.used_on(stream);
      }
      import = {};
      stalled.open_soon();
      gf::trim();  // The simulator aborts if this closes the mapping before its last use.
      stream.synchronize();
      CHECK_BYTES(seen, pattern(size, 0));
    }
  });
}

TEST_CASE("what is no longer used is released without trim") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  constexpr int rounds = 10;
  together(
      [](channel exporter) {
        const gf::ipc::handle memory = handle_from(exporter);
        const gf::ipc::handle event = handle_from(exporter);
        (void)imported_bytes{memory, gpu(0)};
        CHECK(sim()->live().imports == 1);
        const gf::device_buffer<byte> allocated(kib, gpu(0));
        CHECK(sim()->live().imports == 0);

        const std::size_t before = sim()->live().events;
        for (int round = 0; round < rounds; ++round) (void)gf::ipc::event{event, gpu(0)};
        CHECK(sim()->live().events <= before + 1);
        for (int round = 0; round < rounds; ++round) (void)gf::ipc::event{gpu(0)};
        CHECK(sim()->live().events <= before + 1);
      },
      [](channel importer) {
        gf::device_buffer<byte> buffer(kib, gpu(0));
        const gf::ipc::event event{gpu(0)};
        importer.send(gf::ipc::export_memory(buffer));
        importer.send(event.export_handle());
        importer.await_end();
      });
}

TEST_CASE("running out of memory names the importers that hold it") {
  NEED_MACHINE("single");
  IN_FRESH_PROCESS();
  constexpr std::size_t size = 32 * mib;
  together(
      [](channel importer) {
        sim()->limit_device_memory(0, size + size / 2);
        gf::device_buffer<byte> buffer(size, gpu(0));
        importer.send(gf::ipc::export_memory(buffer));
        importer.meet();
        buffer = {};
        CHECK_ERROR(gf::out_of_memory, gf::device_buffer<byte>(size, gpu(0)), "other processes",
                    std::to_string(size));
        importer.meet();
        CHECK_NOTHROW(gf::device_buffer<byte>(size, gpu(0)));
      },
      [](channel exporter) {
        imported_bytes import{handle_from(exporter), gpu(0)};
        exporter.meet();
        exporter.meet();
        import = {};
        gf::trim();
        exporter.await_end();
      });
}

TEST_CASE("a device reset ends imports and exports cleanly") {
  IN_FRESH_PROCESS();
  const bytes data = pattern(kib, 1);
  const auto reset = [] {
    must(cudaSetDevice(0));
    must(cudaDeviceReset());
  };
  together(
      [&](channel exporter) {
        const gf::ipc::handle handle = handle_from(exporter);
        {
          const imported_bytes before{handle, gpu(0)};
          reset();
          const gf::stream stream{gpu(0)};
          CHECK_ERROR(gf::invalid_argument, gf::fill(before, 0, stream), "reset");
          CHECK_BYTES(contents_of(imported_bytes{handle, gpu(0)}), data);
        }
        gf::trim();
        exporter.meet();
        CHECK_BYTES(contents_of(imported_bytes{handle_from(exporter), gpu(0)}), data);
        gf::trim();
      },
      [&](channel importer) {
        gf::device_buffer<byte> before = buffer_of(data);
        const gf::ipc::event event{gpu(0)};
        importer.send(gf::ipc::export_memory(before));
        importer.meet();
        reset();
        CHECK_ERROR(gf::invalid_argument, gf::ipc::export_memory(before), "reset");
        CHECK_ERROR(gf::invalid_argument, event.export_handle(), "reset");
        gf::device_buffer<byte> after = buffer_of(data);
        importer.send(gf::ipc::export_memory(after));
        importer.await_end();
      });
}

TEST_CASE("threads open, use and destroy imports of one block at once") {
  constexpr std::size_t threads = 4, part = 4 * kib;
  remote_buffer::lend(threads * part, 0, [](const remote_buffer& remote) {
    constexpr byte rounds = 20;
    const std::size_t before = live_after_trim().imports;
    on_threads(threads, [&](std::size_t index) {
      const gf::stream stream{gpu(0)};
      for (byte round = 1; round <= rounds; ++round) {
        gf::fill(remote.open().subspan(index * part, part), round, stream);
      }
      stream.synchronize();
    });
    CHECK_BYTES(remote.read(), bytes(threads * part, rounds));
    CHECK(live_after_trim().imports == before);
  });
}

}  // namespace
}  // namespace gpuferry_test
