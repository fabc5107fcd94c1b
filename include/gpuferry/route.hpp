#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <gpuferry/device.hpp>
#include <gpuferry/options.hpp>

namespace gpuferry {

/// Which way a copy goes, and why.
struct route {
  gpuferry::path path = gpuferry::path::local;
  std::string reason;          ///< A sentence for people; its wording may change.
  std::vector<device> via;     ///< The GPUs between source and destination.
  bool blocks_caller = false;  ///< Whether `copy` may wait for the stream before it returns.
  gpuferry::engine engine = gpuferry::engine::copy_engine;
};

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const route& way) {
  out << way.path;
  for (const device between : way.via) {
    out << " via device " << between.id();
  }
  return out << (way.blocks_caller ? " (blocks the caller): " : ": ") << way.reason;
}

}  // namespace gpuferry
