// The profile as a short table for a terminal.

#include <algorithm>
#include <array>
#include <span>

#include <gpuferry/detail/base/errors.hpp>

#include "profile.hpp"

namespace gpuferry_run {
namespace {

using gpuferry::detail::format;

/// In the largest of these units that leaves a digit before the point. Each is a thousand of the
/// last.
std::string scaled(double value, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) {
    value /= 1000;
  }
  return format(value < 999.5 ? "%.3g %s" : "%.0f %s", value, units[unit]);
}

std::string time_text(double nanoseconds) {
  return scaled(nanoseconds, std::array{"ns", "us", "ms", "s"});
}
std::string time_text(std::uint64_t nanoseconds) {
  return time_text(static_cast<double>(nanoseconds));
}
std::string size_text(double bytes) {
  return scaled(bytes, std::array{"B", "kB", "MB", "GB", "TB"});
}

std::string rate_text(const totals& sums) {
  return sums.blocking_time == 0 ? "-"
                                 : size_text(1e9 * static_cast<double>(sums.blocking_bytes) /
                                             static_cast<double>(sums.blocking_time)) +
                                       "/s";
}

/// A name must not be able to steer the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](char each) { return (each >= 0 && each < ' ') || each == '\x7F'; }, '?');
  return text;
}

void write_row(std::ostream& out, const site_profile& site, int kind_width) {
  const advice given = advice_for(site.sums);
  out << format("%8s %8s %9lu %8s %10s  %-*s  %s\n", time_text(site.sums.time).c_str(),
                given.saving != 0 ? time_text(given.saving).c_str() : "-", site.sums.calls,
                size_text(static_cast<double>(site.sums.bytes)).c_str(),
                rate_text(site.sums).c_str(), kind_width, text_of(site.kind).c_str(),
                printable(text_of(site.where)).c_str());
  out << format("%18s%s\n", "", given.sentence);
}

void write_verdict(std::ostream& out, const std::vector<site_profile>& sites, double run_seconds) {
  std::uint64_t by_run = 0;
  std::uint64_t by_changes = 0;
  for (const site_profile& each : sites) {
    const std::uint64_t saving = advice_for(each.sums).saving;
    by_run += std::min(saving, each.sums.saved_by_run);
    by_changes += saving - std::min(saving, each.sums.saved_by_run);
  }
  const double least = std::max(1e6, run_seconds * 1e9 / 100);
  if (static_cast<double>(by_run + by_changes) < least) {
    out << "There is nothing to gain overall: the savings come to under 1% of this run.\n";
    return;
  }
  out << (static_cast<double>(by_run) < least
              ? "gpuferry-run would save next to nothing."
              : "gpuferry-run would save about " + time_text(by_run) + '.');
  if (static_cast<double>(by_changes) >= least) {
    out << " Changing the program as advised would save about " << time_text(by_changes)
        << (static_cast<double>(by_run) < least ? "." : " more.");
  }
  out << '\n';
}

}  // namespace

void write_table(std::ostream& out, const run_profile& run) {
  constexpr std::size_t most_rows = 10;
  std::vector<site_profile> all;
  for (const process_profile& each : run.processes) {
    all.insert(all.end(), each.sites.begin(), each.sites.end());
  }
  const std::vector<site_profile> sites = merged(all);
  const std::string title = run.rank.empty() ? "gpuferry-run" : "gpuferry-run, rank " + run.rank;
  if (sites.empty()) {
    out << title << ": no CUDA copies were seen.\n";
    return;
  }
  totals sum;
  int kind_width = 0;
  for (const site_profile& each : sites) {
    sum += each.sums;
    kind_width = std::max(kind_width, static_cast<int>(text_of(each.kind).size()));
  }
  const std::size_t processes = run.processes.size();
  const char* const threads =
      static_cast<double>(sum.time) > run.seconds * 1e9 ? ", added up over threads" : "";
  out << format(
      "\n%s: %lu call%s took %s of a run of %s%s.\n\n", title.c_str(), sum.calls,
      sum.calls == 1 ? "" : "s", time_text(sum.time).c_str(), time_text(run.seconds * 1e9).c_str(),
      processes == 1 ? threads : format(", added up over %zu processes", processes).c_str());
  out << format("%8s %8s %9s %8s %10s  %-*s  %s\n", "Time", "Saving", "Calls", "Bytes", "Rate",
                kind_width, "Memory", "Call site");
  for (const site_profile& each : std::span{sites}.first(std::min(sites.size(), most_rows))) {
    write_row(out, each, kind_width);
  }
  if (sites.size() > most_rows) {
    out << "--output also lists the other " << sites.size() - most_rows << ".\n";
  }
  out << '\n';
  write_verdict(out, sites, run.seconds);
  if (run.has_one_cpu) {
    out << "Quicker pageable copies need more than one CPU. For mpirun, give --bind-to none.\n";
  }
  if (run.lacks_names) {
    out << "To see functions and lines, install libdw.so.1, from elfutils.\n";
  }
}

}  // namespace gpuferry_run
