// Sends a vector to a GPU and brings it back.
#include <gpuferry/gpuferry.hpp>

#include <iostream>
#include <numeric>
#include <vector>

namespace gf = gpuferry;

int main() try {
  const gf::device gpu{0};
  gf::stream stream{gpu};

  std::vector<float> sent(4'000'000);
  std::iota(sent.begin(), sent.end(), 0.0F);
  std::vector<float> received(sent.size());
  gf::device_buffer<float> on_gpu(sent.size(), gpu);

  std::cout << gf::explain(on_gpu, sent, stream) << '\n';
  gf::copy(on_gpu, sent, stream);
  gf::copy(received, on_gpu, stream);
  stream.synchronize();

  const bool intact = received == sent;
  std::cout << (intact ? "The data came back intact.\n" : "The data came back WRONG.\n");
  return intact ? 0 : 1;
} catch (const gf::error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
