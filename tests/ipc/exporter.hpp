#pragma once

// A second process that exports a buffer and, with plain CUDA, tells what it holds.

#include <functional>
#include <gpuferry/ipc.hpp>

#include "support/all.hpp"
#include "support/partner.hpp"

namespace gpuferry_test {

using imported_bytes = gf::ipc::imported_memory<byte>;

inline gf::device gpu(int ordinal) { return gf::device{ordinal}; }

inline gf::device_buffer<byte> buffer_of(const bytes& contents, int device = 0) {
  gf::device_buffer<byte> buffer(contents.size(), gpu(device));
  write_device(buffer.data(), contents, device);
  return buffer;
}

inline gf::ipc::handle handle_from(channel other) { return other.receive<gf::ipc::handle>(); }

/// Reads memory of any process that is mapped for the device.
inline bytes contents_of(gf::device_span<const byte> memory, int device = 0) {
  return read_device(memory.data(), memory.size(), device);
}

/// The mappings and bytes that this process holds once it has let go of all it can.
inline gpuferry_sim::resources live_after_trim() {
  gf::trim();
  return simulated() ? sim()->live() : gpuferry_sim::resources{};
}

/// A buffer in another process, which starts out as `pattern(size, 0)`.
class remote_buffer {
 public:
  /// Runs `use` while a partner holds such a buffer on the device.
  static void lend(std::size_t size, int device,
                   const std::function<void(const remote_buffer&)>& use) {
    const auto borrow = [&](channel exporter) {
      use(remote_buffer{exporter, size});
      gf::trim();
    };
    const auto serve = [&](channel importer) {
      gf::device_buffer<byte> buffer = buffer_of(pattern(size, 0), device);
      importer.send(gf::ipc::export_memory(buffer));
      while (importer.has_more()) {
        importer.meet();
        importer.send_bytes(contents_of(buffer, device).data(), size);
      }
    };
    together({"exporter on " + std::to_string(device)}, borrow, serve);
  }

  [[nodiscard]] const gf::ipc::handle& handle() const { return handle_; }
  [[nodiscard]] imported_bytes open(int device = 0) const { return {handle_, gpu(device)}; }

  /// What its owner sees in it now.
  [[nodiscard]] bytes read() const {
    bytes seen(size_);
    exporter_.meet();
    exporter_.receive_bytes(seen.data(), size_);
    return seen;
  }

 private:
  remote_buffer(channel exporter, std::size_t size)
      : exporter_{exporter}, size_{size}, handle_{handle_from(exporter)} {}

  channel exporter_;
  std::size_t size_;
  gf::ipc::handle handle_;
};

}  // namespace gpuferry_test
