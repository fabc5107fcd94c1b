#include <array>
#include <set>

#include "json.hpp"
#include "routed_copy.hpp"

namespace gpuferry_test {
namespace {

constexpr std::array<std::string_view, 8> cube_links{
    "01001220", "10210002", "02010201", "01102002", "10020120", "20201010", "20002101", "02120010"};

gf::link_kind kind_of_simulated(int from, int to) {
  if (!peer_capable(from, to)) return gf::link_kind::none;
  if (on_machine("nvswitch8")) return gf::link_kind::nvswitch;
  return on_machine("cube8") || on_machine("nvlink2") ? gf::link_kind::nvlink : gf::link_kind::pcie;
}

TEST_CASE("links have the kind, count and rate that NVML gives", "[topology]") {
  NEED_SIMULATOR();
  for (const int from : every_gpu()) {
    for (const int to : every_gpu()) {
      if (from == to) continue;
      CAPTURE(from, to);
      const gf::link_info link = gf::topology::get().link(from, to);
      CHECK(link.kind == kind_of_simulated(from, to));
      CHECK((link.bandwidth > 0) == link.capable);
      const bool nvlink =
          link.kind == gf::link_kind::nvlink || link.kind == gf::link_kind::nvswitch;
      CHECK((link.links > 0) == nvlink);
      if (nvlink) CHECK(link.bandwidth == link.links * (on_machine("cube8") ? 25'781e6 : 25e9));
      if (on_machine("cube8")) {
        CHECK(link.links ==
              cube_links[static_cast<std::size_t>(from)][static_cast<std::size_t>(to)] - '0');
      }
    }
  }
}

TEST_CASE("each GPU has a name, a UUID of its own and a host link", "[topology]") {
  const gf::topology& table = gf::topology::get();
  std::set<std::string> uuids;
  for (const int gpu : every_gpu()) {
    CAPTURE(gpu);
    const gf::gpu_info info = table.gpu(gpu);
    CHECK_FALSE(info.name.empty());
    CHECK(info.uuid.starts_with("GPU-"));
    CHECK(uuids.insert(info.uuid).second);
    CHECK(info.numa_node >= -1);
    if (!simulated()) continue;
    CHECK(info.host_bandwidth > 10e9);
    for (int other = 0; other < gpu; ++other) {
      const bool shared = gpu_count() >= 8 && other / 2 == gpu / 2;
      CHECK((table.gpu(other).host_link == info.host_link) == shared);
    }
  }
  CHECK_ERROR(gf::invalid_argument, table.gpu(gpu_count()), "device");
  CHECK_ERROR(gf::invalid_argument, table.gpu(-1), "device");
}

TEST_CASE("a host link is rated at its full width, though an idle GPU narrows it", "[topology]") {
  NEED_MACHINE("nvlink2");
  CHECK(std::abs(gf::topology::get().gpu(0).host_bandwidth - 31.5e9) < 0.1e9);
}

TEST_CASE("a coherent GPU's host link is NVLink-C2C, and not its PCIe port", "[topology]") {
  NEED_MACHINE("nvlink2");
  IN_FRESH_PROCESS("GPUFERRY_SIM=gh200");
  CHECK(gf::topology::get().gpu(0).host_bandwidth == 10 * 44'712e6);
}

TEST_CASE("the JSON holds every GPU and pair, and making it makes no context", "[topology]") {
  IN_FRESH_PROCESS();
  const std::string count = std::to_string(gpu_count());
  std::string holds = "t['version'] == 1 and len(t['gpus']) == " + count +
                      " and len(link) == " + count + " * (" + count + " - 1)";
  holds += " and not any(l['enabled'] or l['verified'] or l['measured'] for l in t['links'])";
  if (simulated()) holds += " and t['source'] == 'nvml'";
  if (gpu_count() > 1) {
    const gf::link_info link = gf::topology::get().link(0, 1);
    holds += " and [link[0, 1][key] for key in ('kind', 'links', 'capable')] == ['" +
             std::string{gf::to_string(link.kind)} + "', " + std::to_string(link.links) + ", " +
             (link.capable ? "True" : "False") + "] and abs(link[0, 1]['bandwidth'] - " +
             std::to_string(link.bandwidth) + ") < 1e6";
  }
  check_json(holds);
  for (const int gpu : every_gpu()) CHECK_FALSE(has_context(gpu));
}

TEST_CASE("without NVML the topology comes from CUDA, until a refresh finds it", "[topology]") {
  NEED_SIMULATOR();
  IN_FRESH_PROCESS();
  sim()->fail_nvml(true);
  check_json("t['source'] == 'cuda'");
  const gf::link_kind kind = kind_of_simulated(0, 1);
  CHECK(gf::topology::get().link(0, 1).kind ==
        (kind == gf::link_kind::nvswitch ? gf::link_kind::nvlink : kind));
  const gf::stream stream{gf::device{0}};
  for (const copy_case& what : every_route()) check_routed(what, 2 * mib, stream);
  if (cube_wired()) CHECK(check_routed(between(0, 2), mib, stream).path == gf::path::relay);

  sim()->fail_nvml(false);
  gf::topology::refresh();
  check_json("t['source'] == 'nvml'");
  CHECK(gf::topology::get().link(0, 1).kind == kind);
}

}  // namespace
}  // namespace gpuferry_test
