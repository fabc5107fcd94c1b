// Feeds batches to a GPU through two slots, so that reading the next batch, uploading it and
// working on the previous one all overlap.
#include <gpuferry/gpuferry.hpp>

#include <array>
#include <cstddef>
#include <iostream>
#include <numeric>
#include <optional>
#include <vector>

namespace gf = gpuferry;

namespace {

constexpr std::size_t batch_size = 250'000;
constexpr std::size_t batch_count = 8;

struct slot {
  explicit slot(gf::device gpu) : host(batch_size, gpu), device(batch_size, gpu) {}

  gf::pinned_host_buffer<int> host;
  gf::device_buffer<int> device;
  std::optional<gf::event> uploaded;  // After it, `host` may be refilled.
  std::optional<gf::event> consumed;  // After it, `device` may be overwritten.
};

// Stands for reading from a file: the data set is 0, 1, 2, ...
void read_batch(std::size_t batch, gf::pinned_host_buffer<int>& into) {
  std::iota(into.begin(), into.end(), static_cast<int>(batch * batch_size));
}

}  // namespace

int main() try {
  const gf::device gpu{0};
  gf::stream upload{gpu};
  gf::stream compute{gpu};
  std::array slots{slot{gpu}, slot{gpu}};
  gf::device_buffer<int> output(batch_count * batch_size, gpu);

  for (std::size_t batch = 0; batch < batch_count; ++batch) {
    slot& current = slots[batch % slots.size()];

    if (current.uploaded) current.uploaded->synchronize();
    read_batch(batch, current.host);

    if (current.consumed) upload.wait(*current.consumed);
    gf::copy(current.device, current.host, upload);
    current.uploaded = upload.record();

    // A real program launches its kernel here; this one gathers the batches to check them.
    compute.wait(*current.uploaded);
    gf::copy(output.subspan(batch * batch_size, batch_size), current.device, compute);
    current.consumed = compute.record();
  }

  std::vector<int> received(output.size());
  gf::copy(received, output, compute);
  compute.synchronize();

  std::vector<int> expected(output.size());
  std::iota(expected.begin(), expected.end(), 0);
  const bool intact = received == expected;
  std::cout << batch_count << (intact ? " batches arrived intact.\n" : " batches arrived WRONG.\n");
  return intact ? 0 : 1;
} catch (const gf::error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
