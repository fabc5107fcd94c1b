#pragma once

// The three forms of the report.

#include <iosfwd>
#include <vector>

#include "findings.hpp"
#include "warnings.hpp"

namespace machine_report {

void write_text(std::ostream& out, const findings& found, const std::vector<warning>& warnings);
void write_json(std::ostream& out, const findings& found, const std::vector<warning>& warnings);
/// A heat map of the one-way bandwidths.
void write_svg(std::ostream& out, const findings& found);

}  // namespace machine_report
