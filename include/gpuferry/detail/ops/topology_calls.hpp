#pragma once

#include <array>
#include <string>

#include <gpuferry/detail/ops/peer_link.hpp>
#include <gpuferry/detail/ops/process_calls.hpp>

namespace GPUFERRY_NAMESPACE::detail {

GPUFERRY_DETAIL_ENTRY void forget_topology() { process().peers.forget(); }

GPUFERRY_DETAIL_ENTRY link_info query_link(int from, int to) {
  require_device(from);
  require_device(to);
  if (from == to) {
    return {.kind = link_kind::same_device};
  }
  peer_table& peers = process().peers;
  const machine_topology::link_properties link = peers.map()->links(from, to);
  if (link.kind == link_kind::none) {
    return {};
  }
  const peer_pair::snapshot known = peers.pair(from, to).current();
  const auto measured = peers.calibration();
  return {.capable = true,
          .enabled = known.enabled[from < to ? 0 : 1],
          .verified = known.plain == link_status::verified,
          .kind = link.kind,
          .bandwidth = link.rate,
          .links = link.links,
          .measured_bandwidth = measured ? (*measured)(from, to).direct_rate() : 0};
}

GPUFERRY_DETAIL_ENTRY gpu_info query_gpu(int id) {
  require_device(id);
  std::array<char, 256> name{};
  driver().device_name(name.data(), static_cast<int>(name.size()), id);
  const machine_topology::host_port port = process().peers.map()->host_ports[index_of(id)];
  return {name.data(), uuid_of(id), numa_node_of(id), port.rate, port.host_link};
}

GPUFERRY_DETAIL_ENTRY void create_context(int helper) try {
  process().contexts.primary(helper);
} catch (const error&) {
  rethrow_from("adding device %d as a helper", helper);
}

GPUFERRY_DETAIL_ENTRY bool enable_peers(int a, int b) try {
  if (a == b) {
    return true;
  }
  process_state& state = process();
  link_request request{.mode = state.peer, .for_pool_memory = true, .wait_for_check = true};
  if (!is_direct(state.peers.prepare(a, b, request))) {
    return false;
  }
  // Loading would wait for queued work, so kernels are tried only if they are there already.
  const auto [lower, higher] = kernels_of_pair(a, b, state);
  request.kernels = {lower, higher};
  return !lower->loaded() || !higher->loaded() || is_direct(state.peers.prepare(a, b, request));
} catch (const error&) {
  rethrow_from("enabling peer access between devices %d and %d", a, b);
}

[[gnu::cold]] GPUFERRY_DETAIL_ENTRY std::string topology_as_text() {
  const auto yes_no = [](bool yes) { return yes ? "yes" : "no"; };
  const int count = count_gpus();
  std::string text;
  for (int id = 0; id < count; ++id) {
    const gpu_info gpu = query_gpu(id);
    text += format("GPU %d: %s", id, gpu.name.c_str());
    text += gpu.numa_node >= 0 ? format(", NUMA node %d\n", gpu.numa_node) : "\n";
  }
  text += count > 1 ? "from  to  kind      links  GB/s  capable  enabled  verified\n" : "";
  for (int from = 0; from < count; ++from) {
    for (int to = 0; to < count; ++to) {
      if (const link_info link = query_link(from, to); from != to) {
        text += format("%4d  %2d  %-8s  %5d  %4.0f  %-7s  %-7s  %s\n", from, to,
                       to_string(link.kind), link.links, link.bandwidth / 1e9, yes_no(link.capable),
                       yes_no(link.enabled), yes_no(link.verified));
      }
    }
  }
  return text;
}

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

[[nodiscard, gnu::cold]] inline std::string link_as_json(int from, int to, const link_info& link) {
  const auto truth = [](bool yes) { return yes ? "true" : "false"; };
  std::string samples;
  if (const auto measured = process().peers.calibration()) {
    for (const measurements::sample& each : (*measured)(from, to).samples) {
      samples += format(
          R"(%s{"way":"%s","bytes":%zu,"seconds":%.0fe-9})", samples.empty() ? "" : ",",
          each.path == path::uva ? "driver" : to_string(each.path), each.bytes, each.seconds * 1e9);
    }
  }
  return format(R"({"from":%d,"to":%d,"kind":"%s","links":%d,"capable":%s,"enabled":%s,)"
                R"("verified":%s,"bandwidth":%.0f,"measured":[%s]})",
                from, to, to_string(link.kind), link.links, truth(link.capable),
                truth(link.enabled), truth(link.verified), link.bandwidth, samples.c_str());
}

[[gnu::cold]] GPUFERRY_DETAIL_ENTRY std::string topology_as_json() {
  std::string gpus;
  std::string links;
  const auto append = [](std::string& list, const std::string& item) {
    list.append(list.empty() ? "" : ",").append(item);
  };
  for (int from = 0; from < count_gpus(); ++from) {
    append(gpus, gpu_as_json(from, query_gpu(from)));
    for (int to = 0; to < count_gpus(); ++to) {
      if (from != to) {
        append(links, link_as_json(from, to, query_link(from, to)));
      }
    }
  }
  return format(R"({"version":1,"source":"%s","gpus":[%s],"links":[%s]})",
                process().peers.map()->from_nvml ? "nvml" : "cuda", gpus.c_str(), links.c_str());
}

}  // namespace GPUFERRY_NAMESPACE::detail
