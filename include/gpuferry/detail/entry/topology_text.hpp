#pragma once

#include <string>

#include <gpuferry/detail/entry/linkage.hpp>
#include <gpuferry/detail/process.hpp>
#include <gpuferry/topology_text.hpp>

namespace gpuferry {

[[gnu::cold]] GPUFERRY_DETAIL_ENTRY std::string to_string(const topology& table) {
  const auto yes_no = [](bool yes) { return yes ? "yes" : "no"; };
  const int count = table.device_count();
  std::string text;
  for (int id = 0; id < count; ++id) {
    const gpu_info gpu = table.gpu(id);
    text += detail::format("GPU %d: %s", id, gpu.name.c_str());
    text += gpu.numa_node >= 0 ? detail::format(", NUMA node %d\n", gpu.numa_node) : "\n";
  }
  text += count > 1 ? "from  to  kind      links  GB/s  capable  enabled  verified\n" : "";
  for (int from = 0; from < count; ++from) {
    for (int to = 0; to < count; ++to) {
      if (const link_info way = table.link(from, to); from != to) {
        text += detail::format("%4d  %2d  %-8s  %5d  %4.0f  %-7s  %-7s  %s\n", from, to,
                               to_string(way.kind), way.links, way.bandwidth / 1e9,
                               yes_no(way.capable), yes_no(way.enabled), yes_no(way.verified));
      }
    }
  }
  return text;
}

namespace detail {

// Numbers are written without a decimal mark, which the program's locale could change.

[[nodiscard, gnu::cold]] inline std::string gpu_as_json(int id, const gpu_info& gpu) {
  std::string name;
  for (const char letter : gpu.name) {
    const bool plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    name += plain ? std::string(1, letter) : format("\\u%04x", static_cast<unsigned char>(letter));
  }
  return format(
      R"({"id":%d,"name":"%s","uuid":"%s","numa_node":%d,"host_bandwidth":%.0f,"host_link":%d})",
      id, name.c_str(), gpu.uuid.c_str(), gpu.numa_node, gpu.host_bandwidth, gpu.host_link);
}

[[nodiscard, gnu::cold]] inline std::string link_as_json(int from, int to, const link_info& way) {
  const auto truth = [](bool yes) { return yes ? "true" : "false"; };
  std::string samples;
  if (const auto measured = process().peers.calibration()) {
    for (const measurements::sample& each : (*measured)(from, to).samples) {
      samples +=
          format(R"(%s{"way":"%s","bytes":%zu,"seconds":%.0fe-9})", samples.empty() ? "" : ",",
                 to_string(each.way), each.bytes, each.seconds * 1e9);
    }
  }
  return format(R"({"from":%d,"to":%d,"kind":"%s","links":%d,"capable":%s,"enabled":%s,)"
                R"("verified":%s,"bandwidth":%.0f,"measured":[%s]})",
                from, to, to_string(way.kind), way.links, truth(way.capable), truth(way.enabled),
                truth(way.verified), way.bandwidth, samples.c_str());
}

}  // namespace detail

[[gnu::cold]] GPUFERRY_DETAIL_ENTRY std::string to_json(const topology& table) {
  std::string gpus;
  std::string links;
  const auto append = [](std::string& list, const std::string& item) {
    list.append(list.empty() ? "" : ",").append(item);
  };
  for (int from = 0; from < table.device_count(); ++from) {
    append(gpus, detail::gpu_as_json(from, table.gpu(from)));
    for (int to = 0; to < table.device_count(); ++to) {
      if (from != to) {
        append(links, detail::link_as_json(from, to, table.link(from, to)));
      }
    }
  }
  return detail::format(R"({"version":1,"source":"%s","gpus":[%s],"links":[%s]})",
                        detail::process().peers.map()->from_nvml ? "nvml" : "cuda", gpus.c_str(),
                        links.c_str());
}

}  // namespace gpuferry
