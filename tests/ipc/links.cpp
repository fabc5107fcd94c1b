#include "ipc/exporter.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t lent_size = 256 * kib;

/// Opens the buffer on the GPU that holds it, and copies it to the other one and back.
void check_way_round_works(const remote_buffer& remote, int holder) {
  const imported_bytes import = remote.open(holder);
  const gf::stream stream{gpu(1 - holder)};
  const bytes before = remote.read();
  const bytes fresh = pattern(lent_size, before[0]);
  gf::device_buffer<byte> fetched(lent_size, stream.device());
  gf::copy(fetched, import, stream);
  gf::copy(import, buffer_of(fresh, 1 - holder), stream);
  stream.synchronize();
  CHECK_BYTES(contents_of(fetched, 1 - holder), before);
  CHECK_BYTES(remote.read(), fresh);
}

TEST_CASE("copies through an import go the way that explain says") {
  NEED_MACHINE("nvlink2");
  remote_buffer::lend(lent_size, 1, [](const remote_buffer& remote) {
    const imported_bytes over_link = remote.open(0);
    const imported_bytes at_home = remote.open(1);
    gf::device_buffer<byte> here(lent_size, gpu(0));
    gf::device_buffer<byte> there(lent_size, gpu(1));
    gf::pinned_host_buffer<byte> host(lent_size);
    const gf::stream stream{gpu(0)};
    const auto check = [&](auto& dst, auto& src, gf::path path, const traffic& expected) {
      const gf::route route = gf::explain(dst, src, stream);
      CAPTURE(route);
      CHECK(route.path == path);
      sim()->reset_traffic();
      gf::copy(dst, src, stream);
      stream.synchronize();
      CHECK(traffic::observed() == expected);
    };
    check(here, over_link, gf::path::peer, traffic::over(1, 0, lent_size));
    check(over_link, here, gf::path::peer, traffic::over(0, 1, lent_size));
    check(there, at_home, gf::path::local, traffic::over(1, 1, lent_size));
    check(here, at_home, gf::path::host_staged, traffic::through_host(1, 0, lent_size));
    check(host, over_link, gf::path::uva,
          traffic::over(1, 0, lent_size).add(0, traffic::host, lent_size));
    CHECK_BYTES(host, pattern(lent_size, 0));

    const auto front = over_link.first(kib);
    const auto back = at_home.subspan(lent_size - kib);
    check(back, front, gf::path::host_staged, traffic::through_host(0, 1, kib).add(1, 0, kib));
    CHECK_BYTES(contents_of(back, 1), host.first(kib));

    CHECK(mentions(gf::explain(here, at_home).reason, "open it on the other"));
    CHECK_ERROR(gf::invalid_argument, gf::copy(here, over_link, stream, {.path = gf::path::local}),
                "different GPUs");
    for (const gf::path forced :
         {gf::path::peer, gf::path::uva, gf::path::relay, gf::path::multipath}) {
      CAPTURE(forced);
      CHECK_ERROR(gf::invalid_argument, gf::copy(here, at_home, stream, {.path = forced}),
                  "imported");
    }
  });
}

TEST_CASE("an import is refused where the link is missing or broken") {
  NEED(on_machine("no_p2p") || on_machine("broken_p2p"), "no_p2p or broken_p2p");
  for (const int holder : {0, 1}) {
    remote_buffer::lend(lent_size, holder, [&](const remote_buffer& remote) {
      const std::size_t before = live_after_trim().imports;
      const char* const cause = on_machine("no_p2p") ? "no peer access" : "verification";
      for (int attempt = 0; attempt < 2; ++attempt) {
        CHECK_ERROR(gf::invalid_argument, remote.open(1 - holder), cause, "GPU that holds it");
      }
      CHECK(sim()->live().imports == before);
      check_way_round_works(remote, holder);
    });
  }
}

TEST_CASE("no way of losing writes gives an import wrong bytes") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS();
  using enum gpuferry_sim::link_fault;
  for (const auto fault : {tail, source_side_stream, destination_side_stream, kernel_accesses}) {
    for (const int from : {0, 1}) {
      CAPTURE(fault, from);
      // Each exporter is verified afresh.
      remote_buffer::lend(lent_size, 1, [&](const remote_buffer& remote) {
        sim()->break_link(from, 1 - from, fault);
        sim()->break_link(1 - from, from, none);
        const bool harmless = fault == kernel_accesses ||
                              fault == (from == 0 ? destination_side_stream : source_side_stream);
        if (!harmless) {
          CHECK_ERROR(gf::invalid_argument, remote.open(0), "verification");
          return;
        }
        const imported_bytes import = remote.open(0);
        gf::device_buffer<byte> here(lent_size, gpu(0));
        const gf::stream stream{gpu(1)};
        const gf::pitched_layout halves{.width = 8, .height = lent_size / 16, .pitch_bytes = 16};
        gf::copy(gf::pitched(here, halves), gf::pitched(import, halves), stream);
        gf::copy(gf::pitched(import.subspan(8), halves), gf::pitched(here, halves), stream);
        stream.synchronize();
        bytes expected = pattern(lent_size, 0);
        for (std::size_t at = 0; at < lent_size; at += 16) {
          std::copy_n(&expected[at], 8, &expected[at + 8]);
        }
        CHECK_BYTES(remote.read(), expected);
      });
    }
  }
}

TEST_CASE("with GPUFERRY_P2P=off an import opens only where its memory is") {
  NEED_GPUS(2);
  IN_FRESH_PROCESS("GPUFERRY_P2P=off");
  remote_buffer::lend(lent_size, 1, [](const remote_buffer& remote) {
    CHECK_ERROR(gf::invalid_argument, remote.open(0), "GPUFERRY_P2P=off");
    check_way_round_works(remote, 1);
    if (simulated()) CHECK(sim()->peer_bytes(0, 1) + sim()->peer_bytes(1, 0) == 0);
  });
}

TEST_CASE("with GPUFERRY_P2P=trust an import is opened unchecked") {
  NEED_MACHINE("broken_p2p");
  IN_FRESH_PROCESS("GPUFERRY_P2P=trust");
  remote_buffer::lend(lent_size, 1, [](const remote_buffer& remote) {
    const imported_bytes import = remote.open(0);
    CHECK(traffic::observed() == traffic{});
    CHECK_BYTES(contents_of(import), pattern(lent_size, 0));
  });
}

TEST_CASE("processes that number their GPUs differently agree on where memory is") {
  NEED_MACHINE("nvlink2");
  together(
      {.variables = {"CUDA_VISIBLE_DEVICES=1"}},
      [](channel other) {
        gf::device_buffer<byte> ours = buffer_of(pattern(kib, 1));
        other.send(gf::ipc::export_memory(ours));
        const gf::ipc::handle theirs = handle_from(other);
        const gf::device_buffer<byte> second(kib, gpu(1));
        CHECK(gf::explain(imported_bytes{theirs, gpu(0)}, ours).path == gf::path::peer);
        CHECK(gf::explain(imported_bytes{theirs, gpu(1)}, second).path == gf::path::local);
        other.meet();
      },
      [](channel other) {
        const imported_bytes hidden{handle_from(other), gpu(0)};
        gf::device_buffer<byte> ours(kib, gpu(0));
        const gf::stream stream{gpu(0)};
        other.send(gf::ipc::export_memory(ours));
        CHECK(gf::explain(ours, hidden).path == gf::path::peer);
        gf::copy(ours, hidden, stream);
        stream.synchronize();
        CHECK_BYTES(contents_of(ours), pattern(kib, 1));
        other.meet();
      });
}

TEST_CASE("an import that found no room for a peer opens once there is some") {
  NEED(on_machine("nvlink2") || on_machine("pcie10"), "nvlink2, to start pcie10 from");
  IN_FRESH_PROCESS("GPUFERRY_SIM=pcie10");
  remote_buffer::lend(lent_size, 9, [](const remote_buffer& remote) {
    must(cudaSetDevice(0));
    for (int peer = 1; peer <= 8; ++peer) must(cudaDeviceEnablePeerAccess(peer, 0));
    CHECK_ERROR(gf::invalid_argument, remote.open(0), "too many peers");
    must(cudaDeviceDisablePeerAccess(8));
    CHECK_BYTES(contents_of(remote.open(0)), pattern(lent_size, 0));

    gf::trim();
    must(cudaDeviceEnablePeerAccess(8, 0));
    CHECK_ERROR(gf::invalid_argument, remote.open(0), "too many peers");
  });
}

}  // namespace
}  // namespace gpuferry_test
