// Swaps one sequence of a language model's paged cache out to pinned memory, and later back into
// other pages. Each swap is a single call for all the layers, and the page table stays on the GPU.
#include <gpuferry/gpuferry.hpp>

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace gf = gpuferry;

namespace {

constexpr std::size_t layers = 4;
constexpr std::size_t page_size = 1024;  // Elements.
constexpr std::size_t cache_pages = 128;
constexpr std::size_t sequence_pages = 32;

// The pages of a pool, in the order that an allocator hands them out after long use.
std::vector<std::size_t> free_list(std::size_t pages) {
  std::vector<std::size_t> ids(pages);
  std::iota(ids.begin(), ids.end(), std::size_t{0});
  std::shuffle(ids.begin(), ids.end(), std::mt19937_64{pages});
  return ids;
}

std::vector<int> contents_of(std::size_t layer) {
  std::vector<int> values(cache_pages * page_size);
  std::iota(values.begin(), values.end(), static_cast<int>(layer * values.size()));
  return values;
}

}  // namespace

int main() try {
  const gf::device gpu{0};
  const gf::stream stream{gpu};
  std::vector<gf::device_buffer<int>> tensors;
  for (std::size_t layer = 0; layer < layers; ++layer) {
    gf::copy(tensors.emplace_back(cache_pages * page_size, gpu), contents_of(layer), stream);
  }
  gf::pinned_host_buffer<int> swap_space(sequence_pages * layers * page_size, gpu);

  // The GPU has a tensor for each layer. On the host, the layers of one page lie together.
  const auto cache = gf::blocks(tensors, {.size = page_size});
  const auto pool = gf::blocks(swap_space, {.size = page_size,
                                            .stride = layers * page_size,
                                            .layers = layers,
                                            .layer_stride = page_size});

  const std::vector gpu_pages = free_list(cache_pages);
  const auto old_pages = std::span{gpu_pages}.first(sequence_pages);
  const auto new_pages = std::span{gpu_pages}.last(sequence_pages);
  const std::vector swap_pages = free_list(sequence_pages);
  gf::device_buffer<std::size_t> page_table(sequence_pages, gpu);
  gf::copy(page_table, old_pages, stream);

  std::cout << gf::explain_blocks(pool, cache, swap_pages, page_table, stream) << '\n';
  gf::copy_blocks(pool, cache, swap_pages, page_table, stream);
  gf::copy_blocks(cache, pool, new_pages, swap_pages, stream);
  stream.synchronize();

  // The sequence is in its new pages, and no other page has changed.
  bool intact = true;
  for (std::size_t layer = 0; layer < layers; ++layer) {
    std::vector expected = contents_of(layer);
    for (std::size_t i = 0; i < sequence_pages; ++i) {
      std::copy_n(&expected[old_pages[i] * page_size], page_size,
                  &expected[new_pages[i] * page_size]);
    }
    std::vector<int> received(expected.size());
    gf::copy(received, tensors[layer], stream);
    intact = intact && received == expected;
  }
  std::cout << sequence_pages
            << (intact ? " pages came back intact.\n" : " pages came back WRONG.\n");
  return intact ? 0 : 1;
} catch (const gf::error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
