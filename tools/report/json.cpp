#include <iomanip>
#include <ostream>

#include "output.hpp"
#include "wording.hpp"

namespace machine_report {
namespace {

/// Raised when a field is removed or changes its meaning.
constexpr int json_version = 1;

// The strings here are the program's and the library's own, with no control characters, so
// std::quoted escapes them fully. The GPUs' names come escaped inside the topology.

void write_leg(std::ostream& out, const leg& way) {
  const auto end = [](int which) { return which == host ? R"("host")" : std::to_string(which); };
  out << R"({"from":)" << end(way.from) << R"(,"to":)" << end(way.to);
  out << R"(,"path":)" << std::quoted(way.path) << R"(,"via":[)" << helper_names(way);
  out << R"(],"reason":)" << std::quoted(way.reason);
  out << R"(,"nominal":)" << way.nominal;
  out << R"(,"one_way":)" << way.one_way;
  out << R"(,"two_way":)" << way.two_way;
  out << R"(,"latency":)" << way.latency;
  out << R"(,"intact":)" << way.intact << '}';
}

void write_warning(std::ostream& out, const warning& each) {
  out << R"({"code":)" << std::quoted(each.code);
  out << R"(,"problem":)" << std::quoted(each.problem);
  out << R"(,"remedy":)" << std::quoted(each.remedy) << R"(,"where":[)";
  for (const std::string& place : each.where) {
    out << (&place == each.where.data() ? "" : ",") << std::quoted(place);
  }
  out << "]}";
}

}  // namespace

void write_json(std::ostream& out, const findings& found, const std::vector<warning>& warnings) {
  const auto field = [&](const char* name) -> std::ostream& {
    return out << ",\n  " << std::quoted(name) << ": ";
  };
  out << std::boolalpha << "{\n  \"version\": " << json_version;
  field("gpuferry") << std::quoted(found.library_version);
  field("cuda_runtime") << std::quoted(found.runtime_version);
  field("cuda_driver") << std::quoted(found.driver_version);
  field("peer_mode") << std::quoted(found.peer_mode);
  field("modelled") << found.modelled;
  field("calibrated") << found.calibrated;
  field("copy_bytes") << found.copy_bytes;
  field("intact") << found.intact();
  field("topology") << found.topology_json;
  field("copies") << '[';
  for (const leg& way : found.legs) {
    write_leg(out << (&way == found.legs.data() ? "\n    " : ",\n    "), way);
  }
  out << ']';
  field("warnings") << '[';
  for (const warning& each : warnings) {
    write_warning(out << (&each == warnings.data() ? "\n    " : ",\n    "), each);
  }
  out << "]\n}\n";
}

}  // namespace machine_report
