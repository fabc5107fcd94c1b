#include <dlfcn.h>
#include <filesystem>

#include "plugin.hpp"
#include "support/all.hpp"

namespace gpuferry_test {
namespace {

void* open_library(const std::string& name) {
  const auto directory = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const auto file =
      directory / ("libgpuferry_plugin_" + name + (simulated() ? "_sim.so" : "_gpu.so"));
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) FAIL(dlerror());
  return library;
}

plugin plugin_in(void* library, const std::string& form) {
  void* const found = dlsym(library, ("gpuferry_" + form + "_plugin").c_str());
  REQUIRE(found != nullptr);
  return *reinterpret_cast<const plugin* (*)()>(found)();
}

void check_cooperation(const plugin& a, const plugin& b) {
  REQUIRE(a.allocate != b.allocate);
  gf::settings chosen = a.settings();
  ++chosen.pinned_cache;
  a.configure(chosen);
  CHECK(b.settings() == chosen);

  const gf::stream stream{gf::device{0}};
  const bytes data = pattern(5001, 1);

  for (const bool from_pool : {false, true}) {
    CAPTURE(from_pool);
    bytes between(data.size());
    bytes result(data.size());
    plugin::buffer first = a.allocate(data.size(), stream, from_pool);
    plugin::buffer second = b.allocate(data.size(), stream, from_pool);
    b.upload(first, data, stream);

    // Library a must know of b's pending download, and of b's use of its buffer.
    gate stalled{stream};
    b.download_async(between, first, stream);
    a.destroy(std::move(first));
    stalled.open_soon();
    a.upload(second, between, stream);
    a.download_async(result, second, stream);
    a.destroy(std::move(second));
    a.trim();
    b.trim();
    stream.synchronize();
    CHECK_BYTES(result, data);
  }
  if (simulated()) CHECK(sim()->live().device_bytes == 0);

  plugin::buffer small = a.allocate(1, stream, false);
  CHECK_ERROR(gf::invalid_argument, b.upload(small, data, stream), "5001");
}

TEST_CASE("shared libraries with hidden visibility pass buffers to each other", "[process]") {
  IN_FRESH_PROCESS();
  const plugin header_only = plugin_in(open_library("a"), "header_only");
  const plugin compiled = plugin_in(open_library("b"), "compiled");
  check_cooperation(header_only, compiled);
  check_cooperation(compiled, header_only);
  check_cooperation(compiled, plugin_in(open_library("c"), "compiled"));
}

TEST_CASE("header-only and compiled sources link together and share one state", "[process]") {
  IN_FRESH_PROCESS();
  void* const mixed = open_library("c");
  check_cooperation(plugin_in(mixed, "header_only"), plugin_in(mixed, "compiled"));
}

TEST_CASE("a library's buffer outlasts the work on a stream of the program", "[process]") {
  IN_FRESH_PROCESS();  // The program exports no symbols, so the library has its own state.
  const scoped_behaviour independent_streams{behaviour::shared_queue, false};
  const gf::stream stream{gf::device{0}};
  const plugin library = plugin_in(open_library("a"), "header_only");
  for (int round = 0; round < 3; ++round) {
    CAPTURE(round);
    plugin::buffer buffer = library.allocate(100, stream, true);
    stream.synchronize();
    gate stalled{stream};
    library.destroy(std::move(buffer));
    stalled.open_soon();
    library.trim();
    CHECK(stream.ready());
  }
}

TEST_CASE("a buffer is freed after the library that made and destroyed it is closed", "[process]") {
  IN_FRESH_PROCESS();
  const plugin staying = plugin_in(open_library("a"), "header_only");
  staying.trim();
  void* const library = open_library("b");
  const plugin leaving = plugin_in(library, "compiled");
  const gf::stream stream{gf::device{0}};
  leaving.destroy(leaving.allocate(100, stream, false));
  if (simulated()) CHECK(sim()->live().device_bytes != 0);

  REQUIRE(dlclose(library) == 0);
  staying.trim();
  if (simulated()) CHECK(sim()->live().device_bytes == 0);
}

}  // namespace
}  // namespace gpuferry_test
