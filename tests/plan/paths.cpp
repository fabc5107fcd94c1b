#include <array>
#include <vector>

#include "support/all.hpp"

namespace gpuferry_test {
namespace {

/// The links that a copy's bytes cross when it takes `path`.
traffic links_for(const copy_case& what, gf::path path, std::size_t size) {
  const int from = what.src.on_gpu() ? what.src.device : traffic::host;
  const int to = what.dst.on_gpu() ? what.dst.device : traffic::host;
  if (what.host_to_host()) return {};
  if (from == traffic::host || to == traffic::host) return traffic::over(from, to, size);
  const bool driver_stages = from != to && path == gf::path::uva && !sim()->peer_enabled(from, to);
  return path == gf::path::host_staged || driver_stages ? traffic::through_host(from, to, size)
                                                        : traffic::over(from, to, size);
}

/// Checks that explain names `path`, that the bytes take it, and that they arrive.
void check_path(const copy_case& what, gf::path path, std::size_t size, gf::stream_ref stream) {
  CAPTURE(what, size);
  const transfer attempt{what, size};
  const gf::route route = attempt.explain(stream);
  CAPTURE(route);
  CHECK(route.path == path);
  const bool countable = simulated() && !what.has(kind::managed);
  attempt.run(stream, countable ? std::optional{links_for(what, path, size)} : std::nullopt);
}

constexpr std::array gpu_kinds{kind::device, kind::pool, kind::foreign_device};

TEST_CASE("every path copies awkward sizes at awkward offsets and nothing else", "[paths]") {
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_path()) {
    std::size_t offset = 0;
    for (const std::size_t size : {std::size_t{1}, std::size_t{63}, 4 * kib - 1, 4 * kib,
                                   64 * kib + 1, mib, 2 * mib + 4099}) {
      CAPTURE(what, size, offset);
      transfer{what, size, offset, offset * 3 % 64}.run(stream);
      offset += 11;
    }
  }
}

TEST_CASE("copies many times the size of the staging ring arrive", "[paths]") {
  const scoped_budget budget{256 * kib};
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_path()) {
    CAPTURE(what);
    transfer{what, 2 * mib + 1}.run(stream);
    CHECK(gf::held_memory().staging <= 256 * kib);
  }
}

TEST_CASE("a copy within one GPU is local, unless another path is forced", "[paths]") {
  const int device = second_gpu();
  const gf::stream stream{gf::device{device}};
  for (const kind to : gpu_kinds) {
    for (const kind from : gpu_kinds) {
      check_path({{to, device}, {from, device}}, gf::path::local, 5001, stream);
      for (const gf::path path :
           {gf::path::local, gf::path::peer, gf::path::uva, gf::path::host_staged}) {
        check_path({{to, device}, {from, device}, {.path = path}}, path, 5001, stream);
      }
    }
  }
}

TEST_CASE("pinned and managed memory cross only their GPU's host link", "[paths]") {
  const gf::stream stream{gf::device{second_gpu()}};
  for (const kind gpu_kind : gpu_kinds) {
    for (const kind host_kind : {kind::pinned, kind::foreign_pinned, kind::managed}) {
      const place gpu{gpu_kind, second_gpu()};
      for (const gf::path asked : {gf::path::automatic, gf::path::uva}) {
        check_path({gpu, {host_kind}, {.path = asked}}, gf::path::uva, 5001, stream);
        check_path({{host_kind}, gpu, {.path = asked}}, gf::path::uva, 5001, stream);
      }
    }
  }
}

TEST_CASE("pageable memory is staged when large, asynchronous or forced", "[paths]") {
  const gf::stream stream{gf::device{0}};
  const place gpu{kind::device, second_gpu()};
  const place host{kind::pageable};
  for (const auto& [dst, src] : {std::pair{gpu, host}, {host, gpu}}) {
    check_path({dst, src}, gf::path::uva, 100, stream);
    check_path({dst, src}, gf::path::host_staged, large, stream);
    check_path({dst, src, async_form}, gf::path::host_staged, 100, stream);
    check_path({dst, src, {.path = gf::path::host_staged}}, gf::path::host_staged, 100, stream);
    check_path({dst, src, {.path = gf::path::uva}}, gf::path::uva, large, stream);
  }
}

TEST_CASE("a copy from host to host is local and crosses no link", "[paths]") {
  const gf::stream stream{gf::device{0}};
  for (const kind to : {kind::pinned, kind::foreign_pinned, kind::pageable}) {
    for (const kind from : {kind::pinned, kind::foreign_pinned, kind::pageable}) {
      check_path({{to}, {from}}, gf::path::local, 5001, stream);
      check_path({{to}, {from}, async_form}, gf::path::local, 5001, stream);
    }
  }
  check_path({{kind::pageable}, {kind::pageable}}, gf::path::local, large, stream);
}

TEST_CASE("copies between GPUs cross the peer link wherever it works", "[paths]") {
  NEED_GPUS(2);
  const gf::stream stream{gf::device{GENERATE(0, 1)}};
  for (const auto& [from, to] : {std::pair{0, 1}, {1, 0}}) {
    const gf::path best = direct(from, to) ? gf::path::peer : gf::path::host_staged;
    for (const kind dst_kind : gpu_kinds) {
      for (const kind src_kind : gpu_kinds) {
        const place dst{dst_kind, to};
        const place src{src_kind, from};
        check_path({dst, src}, best, 5001, stream);
        check_path({dst, src, {.path = best}}, best, 5001, stream);
        check_path({dst, src, {.path = gf::path::host_staged}}, gf::path::host_staged, 5001,
                   stream);
      }
    }
    check_path({{kind::device, to}, {kind::device, from}, {.path = gf::path::uva}}, gf::path::uva,
               5001, stream);
  }
}

TEST_CASE("every pair of GPUs gets exact bytes by the path that explain names", "[paths]") {
  NEED_GPUS(3);
  IN_FRESH_PROCESS();  // It uses up the peers that a GPU may have.
  int direct_pairs = 0;
  for (int from = 0; from < gpu_count(); ++from) {
    const gf::stream stream{gf::device{from}};
    for (int to = 0; to < gpu_count(); ++to) {
      if (from == to) continue;
      const copy_case what{{kind::device, to}, {kind::device, from}};
      const gf::path path = transfer{what, 5001}.explain(stream).path;
      check_path(what, path, 5001, stream);
      check_path({{kind::pool, to}, {kind::pool, from}}, path, 5001, stream);
      if (path == gf::path::peer) ++direct_pairs;
    }
  }
  if (on_machine("nvswitch8")) CHECK(direct_pairs == 56);
  if (on_machine("cube8")) CHECK(direct_pairs == 32);
  if (on_machine("pcie10")) CHECK(direct_pairs == 72);  // GPUs 0 to 8 use up each other's 8 peers.
}

TEST_CASE("forcing uva between GPUs enables nothing and says that the driver stages", "[paths]") {
  NEED_SIMULATOR();
  NEED_GPUS(2);
  IN_FRESH_PROCESS();
  const gf::stream stream{gf::device{0}};
  const transfer attempt{{{kind::device, 1}, {kind::device, 0}, {.path = gf::path::uva}}, 5001};
  attempt.run(stream, traffic::through_host(0, 1, 5001));
  CHECK(mentions(printed(attempt.explain(stream)), "stage"));
  CHECK(sim()->calls("cuCtxEnablePeerAccess") == 0);
}

TEST_CASE("staging memory does not grow with the size of the copy", "[paths]") {
  NEED(!simulated() || (on_machine("single") && sim()->seed() == 1),
       "a real GPU, or single with seed 1");
  const gf::stream stream{gf::device{0}};
  gf::device_buffer<byte> a(160 * mib, gf::device{0});
  gf::device_buffer<byte> b(a.size(), gf::device{0});
  const bytes data = pattern(a.size(), 1);
  bytes result(a.size());
  const auto check_staging = [&] {
    stream.synchronize();
    CHECK(gf::held_memory().staging > 0);
    CHECK(gf::held_memory().staging <= 128 * mib);
    gf::trim();
  };
  gf::trim();
  gf::copy(a, data, stream);
  check_staging();
  gf::copy(b, a, stream, {.path = gf::path::host_staged});
  check_staging();
  gf::copy(result, b, stream, async_form);
  check_staging();
  CHECK_BYTES(result, data);
}

}  // namespace
}  // namespace gpuferry_test
