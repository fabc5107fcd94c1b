#pragma once

#include "arguments.hpp"
#include "findings.hpp"

namespace machine_report {

/// Reads the topology and measures every leg, with progress on standard error.
[[nodiscard]] findings survey(const arguments& asked);

}  // namespace machine_report
