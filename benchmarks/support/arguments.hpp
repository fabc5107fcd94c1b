#pragma once

#include <span>

#include "registry.hpp"

namespace bench {

/// Reads the arguments that Google Benchmark has left. Throws for an unknown one.
options parse_options(std::span<char*> arguments);

}  // namespace bench
