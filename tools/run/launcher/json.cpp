// The profile as JSON, and as a timeline in the Trace Event Format.

#include <algorithm>
#include <bit>
#include <string_view>

#include <gpuferry/detail/base/errors.hpp>

#include "profile.hpp"

namespace gpuferry_run {
namespace {

using gpuferry::detail::format;

/// Raised when a field is removed or changes its meaning.
constexpr int json_version = 1;

/// The length of the UTF-8 character that starts the text, or 0 if none does.
std::size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(first));
  if (length < 2 || length > std::min<std::size_t>(4, text.size())) {
    return length == 0 ? 1 : 0;
  }
  char32_t point = first & 0x7FU >> length;
  for (const char each : text.substr(1, length - 1)) {
    if ((each & 0xC0) != 0x80) {
      return 0;
    }
    point = point << 6 | (static_cast<unsigned>(each) & 0x3FU);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  return point >= least && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF) ? length : 0;
}

/// Names and arguments may hold any bytes.
std::string json_string(std::string_view text) {
  std::string out = "\"";
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0 || (length == 1 && (text[0] < ' ' || text[0] == '"' || text[0] == '\\'))) {
      out += format("\\u%04x", length == 0 ? 0xFFFD : text[0]);
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out + '"';
}

std::string seconds(std::uint64_t nanoseconds) {
  return format("%.9f", static_cast<double>(nanoseconds) * 1e-9);
}
std::string microseconds(std::uint64_t nanoseconds) {
  return format("%.3f", static_cast<double>(nanoseconds) * 1e-3);
}

void write_site(std::ostream& out, const site_profile& site) {
  const totals& sums = site.sums;
  const advice given = advice_for(sums);
  out << R"({"function":)" << json_string(site.where.function);
  out << R"(,"file":)" << json_string(site.where.file) << R"(,"line":)" << site.where.line;
  out << R"(,"module":)" << json_string(site.where.module);
  out << R"(,"operation":)" << json_string(name_of(site.kind.what));
  out << R"(,"from":)" << json_string(name_of(site.kind.src));
  out << R"(,"to":)" << json_string(name_of(site.kind.dst));
  out << R"(,"calls":)" << sums.calls << R"(,"bytes":)" << sums.bytes;
  out << R"(,"seconds":)" << seconds(sums.time);
  out << R"(,"waiting_seconds":)" << seconds(sums.waiting);
  out << R"(,"rate":)"
      << (sums.blocking_time == 0 ? "null"
                                  : format("%.0f", 1e9 * static_cast<double>(sums.blocking_bytes) /
                                                       static_cast<double>(sums.blocking_time)));
  out << R"(,"saved_by_run":)" << seconds(sums.saved_by_run);
  out << R"(,"saved_by_advice":)" << seconds(given.saving);
  out << R"(,"advice":)" << json_string(given.code) << '}';
}

}  // namespace

void write_json(std::ostream& out, const run_profile& run, const process_profile& process) {
  out << R"({"version":)" << json_version << R"(,"process":)" << process.process;
  out << R"(,"command":)" << json_string(process.command);
  out << R"(,"run_seconds":)" << run.seconds << R"(,"sites":[)";
  const char* separator = "\n";
  for (const site_profile& site : merged(process.sites)) {
    out << separator;
    write_site(out, site);
    separator = ",\n";
  }
  out << "\n]}\n";
}

void write_trace(std::ostream& out, const run_profile& run) {
  out << R"({"version":)" << json_version << R"(,"traceEvents":[)";
  const char* separator = "\n";
  for (const process_profile& process : run.processes) {
    out << separator << R"({"ph":"M","name":"process_name","pid":)" << process.process;
    out << R"(,"args":{"name":)" << json_string(process.command);
    out << R"(,"events_dropped":)" << process.events_dropped << "}}";
    separator = ",\n";
    for (const event& each : process.events) {
      const site_profile& site = process.sites[each.site];
      const auto write_span = [&](const std::string& name, std::uint64_t start,
                                  std::uint64_t time) {
        out << separator << R"({"ph":"X","name":)" << json_string(name);
        out << R"(,"pid":)" << process.process << R"(,"tid":)" << each.thread;
        out << R"(,"ts":)" << microseconds(start - run.start) << R"(,"dur":)" << microseconds(time);
        out << R"(,"args":{"bytes":)" << each.bytes << R"(,"site":)"
            << json_string(text_of(site.where)) << "}}";
      };
      if (each.waiting != 0) {
        write_span("waiting for the stream", each.start, each.waiting);
      }
      write_span(text_of(site.kind), each.start + each.waiting, each.time);
    }
  }
  out << "\n]}\n";
}

}  // namespace gpuferry_run
