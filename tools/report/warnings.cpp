#include "warnings.hpp"

#include <algorithm>

#include "wording.hpp"

namespace machine_report {
namespace {

/// Healthy links reach about three quarters of their nominal rate, or more.
constexpr double least_share_of_nominal = 0.6;
constexpr double least_share_of_siblings = 0.7;
/// A copy that lasts fewer latencies than this measures the call, not the link.
constexpr double least_latencies = 4;

void add(std::vector<warning>& all, const warning& kind, const std::string& where) {
  auto known = std::find_if(all.begin(), all.end(), [&](const warning& other) {
    return other.code == kind.code && other.remedy == kind.remedy;
  });
  if (known == all.end()) known = all.insert(known, kind);
  known->where.push_back(where);
}

warning wrong_data(const findings& found) {
  return {"wrong_data", "Data arrived wrong.",
          found.peer_mode == "trust"
              ? "Unset GPUFERRY_P2P=trust, so that links are checked and broken ones avoided."
              : "Run again with GPUFERRY_P2P=off, look for Xid errors in dmesg, and attach both "
                "reports to a bug report."};
}

warning unused_link(const leg& way) {
  if (way.reason.find("failed verification") != std::string::npos) {
    return {"peer_check_failed",
            "Peer access is advertised but fails its check. gpuferry avoids these links; other "
            "code that uses them may lose data.",
            "Turn off the IOMMU (or boot with iommu=pt) and PCIe ACS, or update the driver."};
  }
  if (way.reason.find("too many peers") != std::string::npos) {
    return {"too_many_peers", "CUDA refused peer access because a GPU has too many peers.",
            "Use the busiest pairs first, since they get the links, or narrow "
            "CUDA_VISIBLE_DEVICES."};
  }
  return {"peer_unverified", "Peer access is advertised but could not be verified.",
          "See the reason under the pair's path, and run again when the GPUs are idle."};
}

std::string slow_link_remedy(const leg& way) {
  const std::string idle = "Make sure that nothing else is using the GPUs. ";
  if (way.kind.starts_with("nv")) {
    return idle + "Look for inactive links and errors with nvidia-smi nvlink -s and -e.";
  }
  return idle + "Compare the PCIe generation and width with their maxima in nvidia-smi -q. " +
         (way.touches_host() ? "Run on the GPU's NUMA node (numactl -N)."
                             : "PCIe ACS, or a hop between CPU sockets, slows peer copies.");
}

bool uses_its_own_link(const leg& way) { return way.touches_host() || way.path == "peer"; }

/// Whether two legs should be equally fast. Uploads and downloads are judged apart.
bool siblings(const findings& found, const leg& a, const leg& b) {
  const auto model = [&](int end) {
    return end == host ? std::string{"host"} : found.gpus[static_cast<std::size_t>(end)].name;
  };
  return a.kind == b.kind && a.path == b.path && model(a.from) == model(b.from) &&
         model(a.to) == model(b.to) && a.nvlinks == b.nvlinks;
}

/// The median rate of the leg's siblings, or 0 if it has none.
double sibling_rate(const findings& found, const leg& way) {
  std::vector<double> rates;
  for (const leg& other : found.legs) {
    if (&other != &way && other.intact && siblings(found, way, other)) {
      rates.push_back(other.one_way);
    }
  }
  std::sort(rates.begin(), rates.end());
  return rates.empty() ? 0 : rates[rates.size() / 2];
}

void judge_rate(std::vector<warning>& all, const findings& found, const leg& way) {
  const double usual = sibling_rate(found, way);
  const bool under_nominal = way.one_way < least_share_of_nominal * way.nominal;
  if (!under_nominal && way.one_way >= least_share_of_siblings * usual) return;

  const double expected = under_nominal ? way.nominal : usual;
  if (static_cast<double>(found.copy_bytes) / way.one_way < least_latencies * way.latency) {
    add(all,
        {"size_too_small", "The copies are too short to show these links' rates.",
         "Run again with a larger --size."},
        leg_name(way));
    return;
  }
  add(all,
      {under_nominal ? "under_nominal" : "under_siblings",
       under_nominal ? "These links are far under their nominal rate."
                     : "These links are far slower than others of their kind.",
       slow_link_remedy(way)},
      leg_name(way) + " (" + gigabytes(way.one_way) + " against " + gigabytes(expected) + " " +
          unit(found, "GB/s") + ")");
}

}  // namespace

std::vector<warning> diagnose(const findings& found) {
  std::vector<warning> all;
  for (const leg& way : found.legs) {
    if (!way.intact) add(all, wrong_data(found), leg_name(way));
  }
  for (const leg& way : found.legs) {
    if (way.capable && !way.verified && found.peer_mode == "verify") {
      add(all, unused_link(way), leg_name(way));
    } else if (way.verified && way.path != "peer" &&
               way.reason.find("is slower") != std::string::npos) {
      add(all,
          {"slow_peer_link",
           "These links work, but are slower than the way through the host. gpuferry avoids them "
           "for large copies.",
           slow_link_remedy(way)},
          leg_name(way));
    } else if (way.intact && uses_its_own_link(way)) {
      judge_rate(all, found, way);
    }
  }
  return all;
}

}  // namespace machine_report
