#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <utility>

#include <gpuferry/detail/ipc/lock_file.hpp>

#include "ipc/exporter.hpp"

namespace gpuferry_test {
namespace {

/// Whether opening throws `invalid_argument` with the word in its message.
template <class Opened>
bool is_refused_as(const char* word, std::span<const std::byte> handle) {
  try {
    const Opened opened{handle, gpu(0)};
    return false;
  } catch (const gf::invalid_argument& refusal) {
    return mentions(refusal.what(), word);
  }
}

template <class Opened>
void check_damage_is_refused(const gf::ipc::handle& intact) {
  for (std::size_t index = 0; index < intact.size(); ++index) {
    CAPTURE(index);
    for (const std::byte flipped : {std::byte{0x01}, std::byte{0x80}, std::byte{0xFF}}) {
      gf::ipc::handle damaged = intact;
      damaged[index] ^= flipped;
      CHECK(is_refused_as<Opened>("damaged", damaged));
    }
    CHECK(is_refused_as<Opened>("damaged", std::span{intact}.first(index)));
  }
  std::vector<std::byte> longer(intact.begin(), intact.end());
  longer.emplace_back();
  CHECK(is_refused_as<Opened>("257 bytes", longer));
  CHECK(is_refused_as<Opened>("not made by gpuferry", gf::ipc::handle{}));
  CHECK_NOTHROW(Opened(intact, gpu(0)));
}

TEST_CASE("a handle that is damaged or of another kind is refused") {
  together(
      [](channel exporter) {
        const gf::ipc::handle memory = handle_from(exporter);
        const gf::ipc::handle event = handle_from(exporter);
        check_damage_is_refused<gf::ipc::imported_memory<int>>(memory);
        check_damage_is_refused<gf::ipc::event>(event);
        CHECK_ERROR(gf::invalid_argument, imported_bytes(event, gpu(0)), "not one of memory");
        CHECK_ERROR(gf::invalid_argument, gf::ipc::event(memory, gpu(0)), "not one of an event");
        CHECK_ERROR(gf::invalid_argument, gf::ipc::imported_memory<double>(memory, gpu(0)),
                    "elements of 4", "elements of 8", "device 0");
        gf::trim();
      },
      [](channel importer) {
        gf::device_buffer<int> buffer(100, gpu(0));
        const gf::ipc::event event{gpu(0)};
        importer.send(gf::ipc::export_memory(buffer));
        importer.send(event.export_handle());
        importer.await_end();
      });
}

TEST_CASE("a process's own handle is refused") {
  gf::device_buffer<byte> buffer(kib, gpu(0));
  const gf::ipc::event event{gpu(0)};
  CHECK(is_refused_as<imported_bytes>("own", gf::ipc::export_memory(buffer)));
  CHECK(is_refused_as<imported_bytes>("own", gf::ipc::export_memory(buffer.first(0))));
  CHECK(is_refused_as<gf::ipc::event>("own", event.export_handle()));
}

TEST_CASE("memory that cannot be shared is refused, with the remedy") {
  const auto export_all = [](region& memory) {
    std::visit([](auto span) { (void)gf::ipc::export_memory(span); }, memory.all());
  };
  for (const auto& [what, word] :
       {std::pair{kind::pool, "device_buffer(size, device)"}, std::pair{kind::pinned, "pinned"},
        std::pair{kind::managed, "managed"}, std::pair{kind::pageable, "pageable"}}) {
    region memory{{what}, bytes(kib)};
    check_throws<gf::invalid_argument>([&] { export_all(memory); }, {word, "1024 bytes"});
  }
  const region foreign{{kind::foreign_device}, bytes(2 * mib)};
  using span = gf::device_span<byte>;
  CHECK_ERROR(gf::invalid_argument, gf::ipc::export_memory(span{foreign.data() + 1, 2 * mib}),
              "past the end");
  CHECK_ERROR(gf::invalid_argument, gf::ipc::export_memory(span{nullptr, 1}), "null");
}

TEST_CASE("a buffer from a memory resource is not exported") {
  struct one_block {
    void* block;
    [[nodiscard]] void* allocate(std::size_t, cudaStream_t) const { return block; }
    static void deallocate(void*, std::size_t, cudaStream_t) {}
  };
  const region foreign{{kind::foreign_device}, bytes(kib)};
  const gf::stream stream{gpu(0)};
  gf::device_buffer<byte> buffer(kib, stream, one_block{foreign.data()});
  CHECK_ERROR(gf::invalid_argument, gf::ipc::export_memory(buffer), "memory resource");
  CHECK_ERROR(gf::invalid_argument, gf::ipc::export_memory(gf::device_span<byte>{buffer.data(), 1}),
              "memory resource");
}

TEST_CASE("an import is not exported again, overrun or copied onto itself") {
  remote_buffer::lend(kib, 0, [](const remote_buffer& remote) {
    const imported_bytes import = remote.open();
    const imported_bytes again = remote.open();
    const gf::stream stream{gpu(0)};
    CHECK_ERROR(gf::invalid_argument, gf::ipc::export_memory(import), "imported itself");
    CHECK_ERROR(gf::invalid_argument, import.subspan(1, kib), "out of range");
    CHECK_ERROR(gf::invalid_argument, gf::copy(import.first(100), again.subspan(50, 100), stream),
                "overlap");
    CHECK_BYTES(remote.read(), pattern(kib, 0));
  });
}

TEST_CASE("a shared event refuses what it cannot do") {
  gf::ipc::event event{gpu(0)};
  const gf::stream stream{gpu(0)};
  const graph empty{stream, [&] {
                      CHECK_ERROR(gf::invalid_argument, event.record(stream), "capturing");
                      CHECK_ERROR(gf::invalid_argument, event.wait_on(stream), "capturing");
                    }};
  if (gpu_count() > 1) {
    CHECK_ERROR(gf::invalid_argument, event.record(gf::default_stream(gpu(1))), "device 0",
                "device 1");
  }
  const gf::ipc::event moved = std::move(event);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  CHECK_ERROR(gf::invalid_argument, event.synchronize(), "moved from");
  CHECK(moved.ready());
}

TEST_CASE("a lease file that another user owns is refused") {
  const std::string name = "/gpuferry-test-" + std::to_string(getpid());
  const int file = shm_open(name.c_str(), O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
  REQUIRE(file >= 0);
  const bool given_away = fchown(file, geteuid() + 1, getegid()) == 0;
  if (given_away) CHECK_ERROR(gf::error, gf::detail::ipc_lock_file{name}, "belongs to user");
  close(file);
  shm_unlink(name.c_str());
  NEED(given_away, "the right to give a file away");
}

TEST_CASE("one build's end of an import leaves another build's lock in place", "[ipc]") {
  const std::string name = "/gpuferry-test-locks-" + std::to_string(getpid());
  const gf::detail::ipc_lock_file exporting{name};
  gf::detail::ipc_lock_file first{name};
  gf::detail::ipc_lock_file second{name};
  shm_unlink(name.c_str());
  const gf::detail::token block = exporting.offer();
  REQUIRE(first.lock_import(block));
  REQUIRE(second.lock_import(block));
  first.unlock_import(block);
  CHECK(exporting.is_imported(block));
  second.unlock_import(block);
  CHECK_FALSE(exporting.is_imported(block));
}

}  // namespace
}  // namespace gpuferry_test
