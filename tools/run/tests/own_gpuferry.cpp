// A program that uses gpuferry itself, on the driver. It prints what that finds of a link.
#include <iostream>

#include <gpuferry/gpuferry.hpp>

int main() {
  namespace gf = gpuferry;
  gf::stream stream{gf::device{0}};
  const std::vector<int> data(1 << 20, 7);
  std::vector<int> found(data.size());
  gf::device_buffer<int> near(data.size(), gf::device{0});
  gf::device_buffer<int> far(data.size(), gf::device{1});
  gf::copy(near, data, stream);
  gf::copy(far, near, stream);
  gf::copy(found, far, stream);
  std::cout << to_string(gf::explain(far, near, stream).path) << '\n';
  return found == data ? 0 : 1;
}
