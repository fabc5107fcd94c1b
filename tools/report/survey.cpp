#include "survey.hpp"

#include <gpuferry/gpuferry.hpp>

#include "meter.hpp"
#include "progress.hpp"
#include "sim/control.hpp"

namespace machine_report {
namespace {

namespace gf = gpuferry;

std::string cuda_version(cudaError_t (*query)(int*)) {
  int version = 0;
  if (query(&version) != cudaSuccess) return "unknown";
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

const char* peer_mode_name() {
  const gf::peer_mode mode = gf::current_settings().peer;
  if (mode == gf::peer_mode::verify) return "verify";
  return mode == gf::peer_mode::trust ? "trust" : "off";
}

void calibrate_up_to(std::size_t copy_bytes) {
  progress shown{"Calibrating"};
  gf::calibrate({.largest_copy = copy_bytes, .progress = [&](std::size_t done, std::size_t total) {
                   shown.show(done, total);
                 }});
}

std::vector<leg> measure_legs(std::size_t copy_bytes) {
  const int count = gf::device_count();
  const auto total = static_cast<std::size_t>(count) * static_cast<std::size_t>(count + 1);
  progress shown{"Measuring"};
  shown.show(0, total);
  meter gauge{copy_bytes};
  std::vector<leg> legs;
  for (int first = host; first < count; ++first) {
    for (int second = first + 1; second < count; ++second) {
      leg there{.from = first, .to = second};
      leg back{.from = second, .to = first};
      gauge.measure(there, back);
      legs.insert(legs.end(), {there, back});
      shown.show(legs.size(), total);
    }
  }
  return legs;
}

void describe_link(leg& way, const gf::topology& table) {
  if (way.touches_host()) {
    way.kind = "host";
    way.nominal = table.gpu(way.from == host ? way.to : way.from).host_bandwidth;
    return;
  }
  const gf::link_info link = table.link(way.from, way.to);
  way.kind = gf::to_string(link.kind);
  way.nvlinks = link.links;
  way.capable = link.capable;
  way.verified = link.verified;
  way.nominal = link.bandwidth;
}

}  // namespace

findings survey(const arguments& asked) {
  const gf::topology& table = gf::topology::get();
  findings found;
  found.modelled = gpuferry_sim::find() != nullptr;
  found.calibrated = asked.calibrate;
  found.copy_bytes = asked.copy_bytes;
  found.library_version = GPUFERRY_REPORT_VERSION;
  found.driver_version = cuda_version(cudaDriverGetVersion);
  found.runtime_version = cuda_version(cudaRuntimeGetVersion);
  found.peer_mode = peer_mode_name();
  for (int id = 0; id < table.device_count(); ++id) {
    const gf::gpu_info info = table.gpu(id);
    found.gpus.push_back(
        {info.name, info.uuid, info.numa_node, info.host_link, info.host_bandwidth});
  }

  if (asked.calibrate) calibrate_up_to(asked.copy_bytes);
  found.legs = measure_legs(asked.copy_bytes);
  // A link is verified at its first use, so the topology is complete only now.
  for (leg& way : found.legs) describe_link(way, table);
  found.topology_json = gf::to_json(table);
  return found;
}

}  // namespace machine_report
