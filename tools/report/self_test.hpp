#pragma once

#include <cstddef>
#include <iosfwd>

namespace machine_report {

/// Runs every path, layout and collective on verified data, and prints a row for each as it goes.
/// Returns whether all passed.
[[nodiscard]] bool self_test(std::ostream& out, std::size_t copy_bytes);

}  // namespace machine_report
