// This compiles as it stands, and must not with any one of its macros defined.

#include <gpuferry/gpuferry.hpp>
#include <string>
#include <vector>

namespace gf = gpuferry;

void use(gf::device_buffer<float>& buffer, gf::stream_ref stream) {
#if defined(DIFFERENT_ELEMENTS)
  std::vector<int> host(buffer.size());
#elif defined(CONST_DESTINATION)
  const std::vector<float> host(buffer.size());
#else
  std::vector<float> host(buffer.size());
#endif
  gf::copy(host, buffer, stream);

#if defined(NOT_BITWISE)
  std::vector<std::string> a(1);
#else
  std::vector<char> a(1);
#endif
  auto b = a;
  gf::copy(b, a, stream);
}
