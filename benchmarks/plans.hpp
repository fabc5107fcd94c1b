#pragma once

// Comparisons of one copy, which a suite runs alone or two at a time. The library comes first in
// each and plain CUDA second.

#include <gpuferry/gpuferry.hpp>

#include <cstddef>
#include <string>

#include "support/comparison.hpp"
#include "support/contenders.hpp"
#include "support/workspace.hpp"

namespace bench {

comparison pinned_plan(workspace& work, std::size_t bytes, direction way, gf::stream& stream);

comparison pageable_plan(workspace& work, std::size_t bytes, direction way, gf::pageable form,
                         gf::stream& stream);

inline std::string to_string(gf::pageable form) {
  return form == gf::pageable::async ? "async" : "default";
}

/// From the GPU on one side to the GPU on the other, by a forced path.
comparison between_gpus_plan(workspace& work, std::size_t bytes, gf::path path, side from);

}  // namespace bench
