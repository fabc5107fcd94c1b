#include <string>

#include "scatter/scatter_transfer.hpp"

namespace gpuferry_test {
namespace {

int end_of(const side& which) { return which.where.on_gpu() ? which.where.device : traffic::host; }

/// The links that a route says its bytes cross.
traffic claimed_by(const gf::route& route, const way& by, std::size_t size) {
  const int from = end_of(by.src);
  const int to = end_of(by.dst);
  if (from == traffic::host && to == traffic::host) return {};
  const bool both_gpus = from != traffic::host && to != traffic::host;
  if (both_gpus && route.path == gf::path::host_staged)
    return traffic::through_host(from, to, size);
  return traffic::over(from, to, size);
}

/// Lists of pieces cross links too, but are small. Packing may add traffic within a GPU. The pieces
/// must be aligned, or a kernel reads them twice.
void check_links(const traffic& claimed, std::size_t size) {
  traffic seen = traffic::observed();
  CAPTURE(claimed, seen);
  for (const auto& [link, sent] : claimed.links) {
    CHECK(seen.links[link] >= sent);
    seen.links[link] -= std::min(sent, seen.links[link]);
  }
  for (const auto& [link, extra] : seen.links) {
    if (link.first != link.second) CHECK(extra < size / 8);
  }
}

/// Runs a job, holding explain to the calls made and the links crossed, and gives the route.
gf::route run_as_explained(const way& by, const job& work, gf::stream_ref stream) {
  const scatter_transfer attempt{by, work};
  gf::route route = explain_and_reset_traffic([&] { return attempt.explain(stream); });
  CAPTURE(by, work, route);
  attempt.check_untouched();
  CHECK(mentions(route.reason, " "));
  if (simulated()) {
    sim()->reset_calls();
    sim()->reset_traffic();
  }
  attempt.queue(stream);
  stream.synchronize();
  if (simulated()) {
    check_links(claimed_by(route, by, work.what.payload()), work.what.payload());
    if (route.engine == gf::engine::kernel) CHECK(launches() > 0);
    if (route.engine == gf::engine::copy_engine || by.options.kernels == gf::kernels::never) {
      CHECK(launches() == 0);
    }
    if (route.engine == gf::engine::copy_engine &&
        (by.dst.where.on_gpu() || by.src.where.on_gpu())) {
      CHECK(engine_calls() > 0);
    }
  }
  attempt.check_arrived();
  return route;
}

gf::path path_expected(const way& by) {
  const int from = end_of(by.src);
  const int to = end_of(by.dst);
  if (by.options.path != gf::path::automatic) return by.options.path;
  if (from == to) return gf::path::local;
  if (from == traffic::host || to == traffic::host) return gf::path::uva;
  return direct(from, to) ? gf::path::peer : gf::path::host_staged;
}

TEST_CASE("explain agrees with the calls made and the links crossed", "[routes]") {
  const gf::stream stream{gf::device{GENERATE(0, 1) % gpu_count()}};
  for (const job& work : every_form(80, 40, 16)) {
    for (way by : every_way()) {
      const gf::route route = run_as_explained(by, work, stream);
      CAPTURE(by, work, route);
      if (by.options.kernels == gf::kernels::never) CHECK(route.engine != gf::engine::kernel);
      if (by.options.kernels != gf::kernels::prefer) continue;
      if (!by.pageable()) {
        CHECK(route.path == path_expected(by));
        CHECK(route.engine == gf::engine::kernel);
      }
      by.options.kernels = gf::kernels::automatic;
      run_as_explained(by, work, stream);
    }
  }
}

/// A box with its sides exchanged, so that the packed one stays on the host.
job mirrored(const job& work) {
  if (!work.what.box) return work;
  box_copy box = *work.what.box;
  std::swap(box.dst, box.src);
  return {work.how, rows_of(box)};
}

TEST_CASE("the planner uses a kernel for small pieces, and workers for pageable ones", "[routes]") {
  const gf::stream stream{gf::device{0}};
  const auto engine_for = [&](const way& by, const job& work) {
    return std::string{gf::to_string(scatter_transfer{by, work}.explain(stream).engine)};
  };
  std::vector<job> jobs = every_form(4096, 8);
  jobs.back() = {form::strided, rows_of({4, 32 * kib, 1, {0, 4, 0}, {0, 64, 0}})};
  for (const job& work : jobs) {
    CAPTURE(work);
    CHECK(engine_for({gpu_side, gpu_side}, work) == "kernel");
    CHECK(engine_for({gpu_side, pinned_side}, mirrored(work)) == "kernel");
    CHECK(engine_for({pinned_side, gpu_side}, work) == "kernel");
    CHECK(engine_for({gpu_side, pageable_side}, mirrored(work)) == "workers");
    CHECK(engine_for({pageable_side, gpu_side}, work) == "workers");
  }
}

TEST_CASE("GPUs with no peer access pack, stage and unpack", "[routes]") {
  NEED(simulated() && gpu_count() > 1 && !direct(0, 1), "simulated GPUs with no peer access");
  const gf::stream stream{gf::device{0}};
  for (const job& work : every_form(2000, 20, 16)) {
    for (const way& by : {way{peer_side, gpu_side}, way{gpu_side, peer_side}}) {
      CAPTURE(by, work);
      CHECK(run_as_explained(by, work, stream).path == gf::path::host_staged);
      CHECK(launches() + engine_calls() < 50);
    }
    const way forced{peer_side, gpu_side, {.path = gf::path::peer}};
    CHECK_ERROR(gf::invalid_argument, scatter_transfer(forced, work).run(stream), "peer");
  }
}

TEST_CASE("a program that forbids kernels loads none", "[routes]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  std::vector<way> ways = every_way();
  std::erase_if(ways, [](const way& by) { return by.options.kernels == gf::kernels::prefer; });
  for (const job& work : every_form(100, 9)) check_ways(work, ways);
  CHECK(sim()->calls("cuModuleGetFunction") + launches() == 0);

  CHECK(gf::load_kernels(gf::device{0}));
  const auto functions = sim()->calls("cuModuleGetFunction");
  CHECK(functions != 0);
  check_ways({form::pieces, scattered(100, 1, 9)}, {{gpu_side, gpu_side, with_kernels}});
  CHECK(sim()->calls("cuModuleGetFunction") == functions);
}

TEST_CASE("kernels that do not load give way to the driver, and explain says so", "[routes]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  sim()->fail({.call = "cuModuleLoadData", .code = CUDA_ERROR_INVALID_PTX, .always = true});
  const gf::stream stream{gf::device{0}};
  for (const job& work : every_form(80, 40, 16)) {
    for (const way& by : every_way()) {
      if (by.options.kernels != gf::kernels::prefer) continue;
      const gf::route route = run_as_explained(by, work, stream);
      CAPTURE(by, work, route);
      CHECK(route.engine != gf::engine::kernel);
      if (by.pageable() && route.path == gf::path::uva) continue;  // The driver's job anyway.
      CHECK(mentions(route.reason, "kernel"));
      CHECK(mentions(route.reason, "load"));
    }
  }
  CHECK_FALSE(gf::load_kernels(gf::device{0}));
  CHECK(cudaPeekAtLastError() == cudaSuccess);
}

TEST_CASE("a link that loses only kernels' accesses is left to the copy engine", "[routes]") {
  NEED_MACHINE("nvlink2");
  if (!scenario()) {
    for (const char* source : {"0", "1"}) check_passed(run_scenario(source));
    return;
  }
  const int lossy_source = std::stoi(*scenario());
  sim()->break_link(lossy_source, 1 - lossy_source, gpuferry_sim::link_fault::kernel_accesses);
  for (const int stream_device : {0, 1}) {
    const gf::stream stream{gf::device{stream_device}};
    for (const job& work : every_form(80, 40, 16)) {
      for (const kind what : {kind::device, kind::pool}) {
        const side near{{what, lossy_source}};
        const side far{{what, 1 - lossy_source}};
        const gf::route route = run_as_explained({far, near, with_kernels}, work, stream);
        CAPTURE(work, route);
        CHECK(route.path == gf::path::peer);
        CHECK(route.engine == gf::engine::copy_engine);
        run_as_explained({near, far, with_kernels}, work, stream);
      }
    }
  }
}

TEST_CASE("kernels work again after a device reset", "[routes]") {
  IN_FRESH_PROCESS();
  const job work{form::pieces, scattered(100, 1, 50)};
  check_ways(work);
  must(cudaSetDevice(0));
  must(cudaDeviceReset());
  check_ways(work);
}

TEST_CASE("a batch arrives after other code has disabled peer access unannounced", "[routes]") {
  NEED_SIMULATED_PEERS();
  IN_FRESH_PROCESS();
  const std::vector<way> ways{{peer_side, gpu_side, with_kernels},
                              {gpu_side, peer_side, with_kernels}};
  for (const job& work : every_form(70, 21)) {
    gf::topology::refresh();
    check_ways(work, ways);
    for (const int device : {0, 1}) {
      const scoped_device current{device};
      must(cudaDeviceDisablePeerAccess(1 - device));
    }
    check_ways(work, ways);
  }
}

TEST_CASE("explain says when a large batch has no staging", "[routes]") {
  const scoped_budget budget{0};
  const scatter_transfer attempt{{gpu_side, pageable_side}, {form::pieces, scattered(2000, 1, 99)}};
  const gf::route route = attempt.explain(gf::stream{gf::device{0}});
  CAPTURE(route);
  CHECK(route.path == gf::path::uva);
  CHECK(mentions(route.reason, "budget"));
}

}  // namespace
}  // namespace gpuferry_test
