#include <utility>

#include "ipc/exporter.hpp"

namespace gpuferry_test {
namespace {

TEST_CASE("buffers, their parts and other code's memory open as what was exported") {
  constexpr std::size_t size = 2 * mib;
  const bytes ours = pattern(size, 1);
  const bytes theirs = pattern(size, 2);
  const auto part = [](const bytes& all, std::size_t offset, std::size_t count) {
    return std::span{all}.subspan(offset, count);
  };
  together(
      [&](channel exporter) {
        const auto open = [&] { return imported_bytes{handle_from(exporter), gpu(0)}; };
        CHECK_BYTES(contents_of(open()), ours);
        CHECK_BYTES(contents_of(open()), part(ours, 1001, 77));
        CHECK_BYTES(contents_of(open()), part(ours, size - 5, 5));
        CHECK_BYTES(contents_of(open()), part(theirs, 4099, 300));
        CHECK(open().empty());
        CHECK(open().data() == nullptr);

        const gf::ipc::imported_memory<float> floats{handle_from(exporter), gpu(0)};
        CHECK(floats.size() == 10);
        CHECK_BYTES(contents_of(floats.as<byte>()), part(ours, 12, 40));

        const gf::ipc::handle read_only = handle_from(exporter);
        const gf::ipc::imported_memory<const byte> constant{read_only, gpu(0)};
        CHECK_BYTES(contents_of(constant.subspan(0)), ours);
        CHECK_ERROR(gf::invalid_argument, imported_bytes(read_only, gpu(0)), "const");
      },
      [&](channel importer) {
        gf::device_buffer<byte> buffer = buffer_of(ours);
        // The importer's mapping outlasts the test, so this is never freed.
        void* foreign = nullptr;
        must(cudaMalloc(&foreign, size));
        write_device(foreign, theirs, 0);
        using span = gf::device_span<byte>;
        importer.send(gf::ipc::export_memory(buffer));
        importer.send(gf::ipc::export_memory(buffer.subspan(1001, 77)));
        importer.send(gf::ipc::export_memory(span{buffer.data() + size - 5, 5}));
        importer.send(gf::ipc::export_memory(span{static_cast<byte*>(foreign) + 4099, 300}));
        importer.send(gf::ipc::export_memory(buffer.subspan(9, 0)));
        importer.send(gf::ipc::export_memory(span{}));
        importer.send(gf::ipc::export_memory(buffer.as<float>().subspan(3, 10)));
        importer.send(gf::ipc::export_memory(std::as_const(buffer)));
        importer.await_end();
      });
}

/// Runs `move(dst, src)` out of an import and into it, and checks that exactly the pieces moved.
template <class Move>
void check_both_ways(const remote_buffer& remote, const imported_bytes& import, region& local,
                     const std::vector<gf::piece>& moved, Move move) {
  static std::uint64_t seed = 0;
  for (const bool outward : {true, false}) {
    CAPTURE(outward);
    local.write(pattern(local.size(), ++seed));
    const bytes source = outward ? remote.read() : local.read();
    bytes expected = outward ? local.read() : remote.read();
    for (const gf::piece& piece : moved) {
      std::copy_n(&source[piece.src_offset], piece.count, &expected[piece.dst_offset]);
    }
    std::visit([&](auto other) { outward ? move(other, import) : move(import, other); },
               local.all());
    CHECK_BYTES(outward ? local.read() : remote.read(), expected);
  }
}

void check_every_call(const remote_buffer& remote, const imported_bytes& import, region& local,
                      gf::stream_ref stream) {
  constexpr std::size_t row = 24, pitch = 64, height = 300;
  const std::size_t most = import.size() - 9;
  std::vector<gf::piece> rows;
  rows.reserve(height);
  for (std::size_t index = 0; index < height; ++index) {
    rows.push_back({index * pitch, index * pitch, row});
  }
  const auto check = [&](const char* call, const std::vector<gf::piece>& moved, auto enqueue) {
    CAPTURE(call);
    check_both_ways(remote, import, local, moved, [&](auto& dst, auto& src) {
      enqueue(dst, src);
      stream.synchronize();
    });
  };
  check("flat", {{3, 5, most}}, [&](auto& dst, auto& src) {
    gf::copy(dst.subspan(3, most), src.subspan(5, most), stream);
  });
  check("batch", rows, [&](auto& dst, auto& src) { gf::copy_batch(dst, src, rows, stream); });
  check("prepared", rows,
        [&](auto& dst, auto& src) { gf::copy(gf::prepare_batch(dst, src, rows), stream); });
  check("pairs", {{0, 9, 100}, {200, 300, 7}}, [&](auto& dst, auto& src) {
    gf::copy_batch(
        {{dst.subspan(0, 100), src.subspan(9, 100)}, {dst.subspan(200, 7), src.subspan(300, 7)}},
        stream);
  });
  check("strided", rows, [&](auto& dst, auto& src) {
    const gf::pitched_layout layout{.width = row, .height = height, .pitch_bytes = pitch};
    gf::copy(gf::pitched(dst, layout), gf::pitched(src, layout), stream);
  });
}

void check_every_memory(const remote_buffer& remote, int opened_on) {
  const imported_bytes import = remote.open(opened_on);
  const int elsewhere = (opened_on + 1) % gpu_count();
  for (const int stream_device : {opened_on, elsewhere}) {
    const gf::stream stream{gpu(stream_device)};
    for (const place where : {place{kind::device, opened_on}, place{kind::device, elsewhere},
                              place{kind::pool, elsewhere}, place{kind::foreign_device, elsewhere},
                              place{kind::pinned}, place{kind::managed}, place{kind::pageable}}) {
      CAPTURE(opened_on, stream_device, where);
      region local{where, bytes(import.size())};
      check_every_call(remote, import, local, stream);
    }
    gf::fill(import.as<std::array<byte, 3>>(), {7, 7, 7}, stream);
    stream.synchronize();
    CHECK_BYTES(remote.read(), bytes(import.size(), 7));
  }
}

TEST_CASE("an import is an operand of every kind of copy") {
  remote_buffer::lend(48 * kib, 0, [](const remote_buffer& remote) {
    check_every_memory(remote, 0);
    if (gpu_count() > 1 && direct(1, 0)) check_every_memory(remote, 1);
  });
}

TEST_CASE("an import takes part in large copies, graphs and collectives") {
  remote_buffer::lend(large, 0, [](const remote_buffer& remote) {
    const bytes fresh = pattern(large, 1);
    const gf::stream stream{gpu(0)};
    const gf::stream other{gpu(second_gpu())};
    gf::device_buffer<byte> near(large, gpu(0));
    gf::device_buffer<byte> far(large, other.device());
    imported_bytes import = remote.open();

    bytes seen(large);
    gf::copy(seen, import, stream, async_form);
    gf::copy(import, fresh, stream);
    gf::copy(far, import, stream);
    stream.synchronize();
    CHECK_BYTES(seen, pattern(large, 0));
    CHECK_BYTES(remote.read(), fresh);
    CHECK_BYTES(contents_of(far, second_gpu()), fresh);

    if (gpu_count() > 1) {
      const std::array<gf::stream_ref, 2> streams{stream, other};
      gf::fill(import, 7, stream);
      gf::broadcast(std::array{near.subspan(0), far.subspan(0)}, import, streams);
      other.synchronize();
      CHECK_BYTES(contents_of(far, 1), bytes(large, 7));
      gf::fill(far, 8, other);
      gf::broadcast(std::array{import.subspan(0), far.subspan(0)}, far, streams);
      stream.synchronize();
      CHECK_BYTES(remote.read(), bytes(large, 8));
    }

    const graph replay{stream, [&] { gf::copy(near, import, stream); }};
    import = {};
    gf::trim();
    replay.run();
    CHECK_BYTES(contents_of(near), remote.read());
  });
}

TEST_CASE("exporting and opening leave no trace") {
  IN_FRESH_PROCESS();
  const int device = second_gpu();
  const auto check_no_trace = [&] {
    CHECK(current_context() == nullptr);
    CHECK(cudaPeekAtLastError() == cudaSuccess);
    CHECK(has_context(0) == (device == 0));
  };
  together(
      [&](channel exporter) {
        {
          const imported_bytes import{handle_from(exporter), gpu(device)};
          const gf::ipc::event event{handle_from(exporter), gpu(device)};
          const gf::stream stream{gpu(device)};
          event.wait_on(stream);
          gf::fill(import, 1, stream);
          event.record(stream);
          event.synchronize();
          CHECK(event.ready());
        }
        gf::trim();
        check_no_trace();
      },
      [&](channel importer) {
        gf::device_buffer<byte> buffer(kib, gpu(device));
        const gf::stream stream{gpu(device)};
        gf::device_buffer<byte> pooled(kib, stream);
        const gf::ipc::event event{gpu(device)};
        CHECK_THROWS(gf::ipc::export_memory(pooled));
        importer.send(gf::ipc::export_memory(buffer));
        importer.send(event.export_handle());
        importer.await_end();
        check_no_trace();
      });
}

}  // namespace
}  // namespace gpuferry_test
