#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>

#include "output.hpp"
#include "wording.hpp"

namespace machine_report {
namespace {

constexpr std::size_t line_width = 100;

/// Fills lines with items that are never split; later lines are indented as far as `lead` reaches.
void write_wrapped(std::ostream& out, const std::string& lead,
                   const std::vector<std::string>& items) {
  std::string line = lead;
  for (const std::string& item : items) {
    if (line.size() > lead.size() && line.size() + 1 + item.size() > line_width) {
      out << line << '\n';
      line.assign(lead.size(), ' ');
    }
    line.append(line.size() > lead.size() ? " " : "").append(item);
  }
  out << line << '\n';
}

void write_prose(std::ostream& out, const std::string& lead, const std::string& prose) {
  std::istringstream in{prose};
  std::vector<std::string> words;
  for (std::string word; in >> word;) words.push_back(word);
  write_wrapped(out, lead, words);
}

void write_list(std::ostream& out, const std::string& lead, std::vector<std::string> items) {
  for (std::size_t i = 0; i + 1 < items.size(); ++i) items[i] += ',';
  write_wrapped(out, lead, items);
}

void write_matrix(std::ostream& out, const findings& found, const std::string& title,
                  std::string (*cell)(const leg&), bool with_host = true) {
  std::vector<int> ends = found.ends();
  if (!with_host) ends.pop_back();
  out << '\n' << title << "\n  from\\to";
  for (const int to : ends) out << std::setw(8) << end_name(to);
  for (const int from : ends) {
    out << '\n' << std::setw(9) << end_name(from);
    for (const int to : ends) {
      const leg* way = found.between(from, to);
      out << ' ' << std::setw(7) << (way != nullptr ? cell(*way) : ".");
    }
  }
  out << '\n';
}

void write_gpus(std::ostream& out, const findings& found) {
  out << "\nGPUs\n";
  for (std::size_t id = 0; id < found.gpus.size(); ++id) {
    const gpu& each = found.gpus[id];
    out << std::setw(4) << id << "  " << each.name << "  " << each.uuid << "\n      NUMA node "
        << (each.numa_node < 0 ? "unknown" : std::to_string(each.numa_node)) << ", host link "
        << each.host_link;
    if (each.host_bandwidth > 0) {
      out << " (nominally " << gigabytes(each.host_bandwidth) << ' ' << unit(found, "GB/s") << ')';
    }
    out << '\n';
  }
}

std::string link_cell(const leg& way) {
  if (!way.capable) return "-";
  std::string name = "PCIe";
  if (way.kind.starts_with("nv")) name = way.kind == "nvswitch" ? "SW" : "NV";
  return name + (way.nvlinks > 0 ? std::to_string(way.nvlinks) : "") + (way.verified ? "" : "?");
}

void write_links(std::ostream& out, const findings& found) {
  if (found.gpus.size() == 1) {
    out << "\nThere is one GPU, so only its link to the host is measured.\n";
    return;
  }
  write_matrix(out, found, "Peer matrix", link_cell, false);
  out << "  NVn: n NVLinks; SWn: n NVLinks to an NVSwitch; -: no peer access; ?: not verified\n";
}

void write_paths(std::ostream& out, const findings& found) {
  out << "\nPaths for a copy of " << size_name(found.copy_bytes)
      << (found.calibrated ? ", after calibration\n" : "\n");
  for (const leg& first : found.legs) {
    const auto alike = [&](const leg& way) {
      return way.path == first.path && way.reason == first.reason;
    };
    if (&*std::find_if(found.legs.begin(), found.legs.end(), alike) != &first) continue;
    std::vector<std::string> names;
    for (const leg& way : found.legs) {
      if (!alike(way)) continue;
      names.push_back(leg_name(way) + (way.via.empty() ? "" : " via " + helper_names(way)));
    }
    write_prose(out, "  " + first.path + ": ", first.reason);
    write_list(out, "      ", names);
  }
}

void write_figures(std::ostream& out, const findings& found) {
  write_matrix(out, found, "One-way bandwidth (" + unit(found, "GB/s") + ")",
               [](const leg& way) { return way.intact ? gigabytes(way.one_way) : "WRONG"; });
  write_matrix(out, found, "Two-way bandwidth, both directions added (" + unit(found, "GB/s") + ")",
               [](const leg& way) { return way.intact ? gigabytes(way.two_way) : "WRONG"; });
  write_matrix(out, found, "Latency (" + unit(found, "microseconds") + ")", [](const leg& way) {
    return way.intact ? one_decimal(way.latency * 1e6) : "WRONG";
  });
}

}  // namespace

void write_text(std::ostream& out, const findings& found, const std::vector<warning>& warnings) {
  out << "gpuferry " << found.library_version << ", CUDA runtime " << found.runtime_version
      << ", driver for CUDA " << found.driver_version << ", GPUFERRY_P2P=" << found.peer_mode
      << '\n';
  if (found.modelled) out << "This is a simulated machine: every figure is modelled.\n";
  write_gpus(out, found);
  write_links(out, found);
  write_paths(out, found);
  write_figures(out, found);
  for (const warning& each : warnings) {
    out << '\n';
    write_prose(out, "Warning: ", each.problem);
    write_list(out, "  Where: ", each.where);
    write_prose(out, " Remedy: ", each.remedy);
  }
  out << (warnings.empty() ? "\nNo warnings. " : "\n")
      << (found.intact() ? "All data arrived intact.\n" : "SOME DATA ARRIVED WRONG.\n");
}

}  // namespace machine_report
