#include <sys/mman.h>
#include <cstdio>
#include <memory>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// A private mapping of a file, or of zeroes that take no memory until they are written.
class mapping {
 public:
  mapping(std::size_t size, int protection, int file = -1)
      : size_{size},
        address_{mmap(nullptr, size, protection,
                      MAP_PRIVATE | MAP_NORESERVE | (file < 0 ? MAP_ANONYMOUS : 0), file, 0)} {
    REQUIRE(address_ != MAP_FAILED);
  }
  mapping(const mapping&) = delete;
  mapping& operator=(const mapping&) = delete;
  ~mapping() { munmap(address_, size_); }

  [[nodiscard]] std::span<byte> view() const { return {static_cast<byte*>(address_), size_}; }

 private:
  std::size_t size_;
  void* address_;
};

TEST_CASE("a read-only file mapping is uploaded in both forms", "[host memory]") {
  const bytes data = pattern(GENERATE(std::size_t{5001}, large), 1);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::tmpfile(), std::fclose};
  REQUIRE(std::fwrite(data.data(), 1, data.size(), file.get()) == data.size());
  REQUIRE(std::fflush(file.get()) == 0);
  const mapping mapped{data.size(), PROT_READ, fileno(file.get())};
  const std::span<const byte> source = mapped.view();

  const gf::stream stream{gf::device{0}};
  for (const gf::copy_options& form : {gf::copy_options{}, async_form}) {
    region target{{kind::device}, bytes(data.size())};
    gf::copy(std::get<gf::device_span<byte>>(target.all()), source, stream, form);
    stream.synchronize();
    CHECK_BYTES(target.read(), data);
  }
}

TEST_CASE("memory that other code registered wholly or in part is copied", "[host memory]") {
  using pages = std::vector<std::pair<std::size_t, std::size_t>>;  // first and count
  const pages registered = GENERATE(pages{{0, 8}}, pages{{0, 3}}, pages{{5, 3}}, pages{{2, 3}},
                                    pages{{0, 4}, {4, 4}}, pages{{0, 2}, {6, 2}});
  const std::size_t page = GENERATE(4 * kib, 256 * kib);
  CAPTURE(page, registered.size(), registered[0].first, registered[0].second);
  const scoped_device current{0};
  const mapping mapped{8 * page, PROT_READ | PROT_WRITE};
  for (const auto& [first, count] : registered) {
    must(cudaHostRegister(&mapped.view()[first * page], count * page, cudaHostRegisterDefault));
  }

  const gf::stream stream{gf::device{0}};
  const std::span<byte> host = mapped.view().subspan(3, 8 * page - 10);
  const bytes data = pattern(host.size(), 1);
  for (const gf::copy_options& form : {gf::copy_options{}, async_form}) {
    region source{{kind::device}, data};
    region target{{kind::device}, bytes(data.size())};
    std::fill(host.begin(), host.end(), byte{0});
    copy_operands(host, source.all(), stream, form);
    copy_operands(target.all(), host, stream, form);
    stream.synchronize();
    CHECK_BYTES(host, data);
    CHECK_BYTES(target.read(), data);
  }
  CHECK(cudaPeekAtLastError() == cudaSuccess);
  for (const auto& range : registered) {
    CHECK(cudaHostUnregister(&mapped.view()[range.first * page]) == cudaSuccess);
  }
}

TEST_CASE("managed memory is copied as host or as device memory", "[host memory]") {
  const gf::stream stream{gf::device{0}};
  for (const kind other : {kind::managed, kind::pinned, kind::pageable}) {
    transfer{{{kind::managed}, {other}}, 5001}.run(stream);
    transfer{{{other}, {kind::managed}}, 5001}.run(stream);
  }
  const bytes data = pattern(5001, 1);
  region managed{{kind::managed}, bytes(data.size())};
  gf::copy(gf::device_span<byte>{managed.data(), data.size()}, data, stream);
  stream.synchronize();
  CHECK_BYTES(managed.read(), data);
}

TEST_CASE("sizes and offsets are 64-bit", "[host memory]") {
  NEED(!simulated(), "a real GPU, as it moves more than 4 GiB");
  constexpr std::size_t size = 4 * gib + 5001;
  std::size_t available = 0;
  std::size_t total = 0;
  must(cudaMemGetInfo(&available, &total));
  NEED(available > 9 * gib, "9 GiB of free GPU memory");

  const gf::stream stream{gf::device{0}};
  const mapping source{size, PROT_READ | PROT_WRITE};
  const bytes tail = pattern(10'000, 1);
  std::copy(tail.begin(), tail.end(), source.view().last(tail.size()).begin());
  gf::device_buffer<byte> a(size, gf::device{0});
  gf::device_buffer<byte> b(size, gf::device{0});
  gf::copy(a, source.view(), stream);

  for (const gf::path path : {gf::path::local, gf::path::peer, gf::path::host_staged}) {
    CAPTURE(path);
    bytes result(tail.size());
    gf::fill(b, byte{7}, stream);
    gf::copy(result, b.subspan(size - tail.size()), stream);
    CHECK_BYTES(result, bytes(tail.size(), 7));
    gf::copy(b, a, stream, {.path = path});
    gf::copy(result, b.subspan(size - tail.size()), stream);
    CHECK_BYTES(result, tail);
  }
  a = {};
  b = {};
  gf::trim();
}

}  // namespace
}  // namespace gpuferry_test
