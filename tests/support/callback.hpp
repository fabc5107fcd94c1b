#pragma once

#include <utility>

#include "support/memory.hpp"

namespace gpuferry_test {

/// Destroys the object in a host function, once the stream gets there.
template <class T>
void destroy_in_callback(gf::stream_ref stream, T object) {
  must(cudaLaunchHostFunc(
      stream.get(), [](void* owned) { delete static_cast<T*>(owned); }, new T{std::move(object)}));
}

}  // namespace gpuferry_test
