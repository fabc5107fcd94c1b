#pragma once

/// \file
/// The result of `explain` and its relatives.

#include <gpuferry/version.hpp>

#include <iosfwd>
#include <string>
#include <utility>
#include <vector>

#include <gpuferry/device.hpp>
#include <gpuferry/options.hpp>

namespace GPUFERRY_NAMESPACE {

/// How a copy would run, and why.
struct route {
  gpuferry::path path = gpuferry::path::local;  ///< The way that the bytes travel.
  std::string reason;                           ///< A sentence for people; its wording may change.
  std::vector<device> via;                      ///< The intermediate GPUs, if any.
  bool blocks_caller = false;  ///< Whether the call may wait for the stream before it returns.
  gpuferry::engine engine = gpuferry::engine::copy_engine;  ///< What moves the pieces.
  unsigned sms = 0;         ///< The most SMs that the library's kernels use; 0 if it launches none.
  bool compressed = false;  ///< Whether the data crosses the link compressed.
};

/// Prints the path, any intermediate GPUs, whether the call blocks, and the reason.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const route& taken) {
  out << taken.path;
  for (const device between : taken.via) {
    out << " via device " << between.id();
  }
  return out << (taken.blocks_caller ? " (blocks the caller): " : ": ") << taken.reason;
}

namespace detail {

/// The route that `submit(request)` would take.
template <class Submit>
[[nodiscard]] route explained(const stream_handle* stream, const copy_options& options,
                              Submit submit) {
  explanation result;
  submit(request{stream, options, &result});
  route found{result.path, std::move(result.reason), {}, result.blocks_caller, result.engine,
              result.sms,  result.compressed};
  for (const int helper : result.via) {
    found.via.push_back(existing_device(helper));
  }
  return found;
}

}  // namespace detail

}  // namespace GPUFERRY_NAMESPACE
