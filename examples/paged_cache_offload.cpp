// Swaps one sequence of a paged cache out to pinned memory, and later back into other pages.
// Each swap is a single call, however scattered the pages are.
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

constexpr std::size_t page_size = 1024;  // Elements.
constexpr std::size_t cache_pages = 512;
constexpr std::size_t sequence_pages = 128;

// The pages of a pool, in the order that an allocator hands them out after long use.
std::vector<std::size_t> free_list(std::size_t pages) {
  std::vector<std::size_t> ids(pages);
  std::iota(ids.begin(), ids.end(), std::size_t{0});
  std::shuffle(ids.begin(), ids.end(), std::mt19937_64{pages});
  return ids;
}

}  // namespace

int main() try {
  const gf::device gpu{0};
  gf::stream stream{gpu};
  gf::device_buffer<int> cache(cache_pages * page_size, gpu);
  gf::pinned_host_buffer<int> swap_space(sequence_pages * page_size, gpu);

  std::vector<int> contents(cache.size());
  std::iota(contents.begin(), contents.end(), 0);
  gf::copy(cache, contents, stream);

  const std::vector gpu_pages = free_list(cache_pages);
  const auto old_pages = std::span{gpu_pages}.first(sequence_pages);
  const auto new_pages = std::span{gpu_pages}.last(sequence_pages);
  const std::vector swap_pages = free_list(sequence_pages);

  std::cout << gf::explain_blocks(swap_space, cache, swap_pages, old_pages, page_size, stream)
            << '\n';
  gf::copy_blocks(swap_space, cache, swap_pages, old_pages, page_size, stream);
  gf::copy_blocks(cache, swap_space, new_pages, swap_pages, page_size, stream);

  std::vector<int> received(cache.size());
  gf::copy(received, cache, stream);
  stream.synchronize();

  // The sequence is in its new pages, and no other page has changed.
  for (std::size_t i = 0; i < sequence_pages; ++i) {
    std::copy_n(&contents[old_pages[i] * page_size], page_size,
                &contents[new_pages[i] * page_size]);
  }
  const bool intact = received == contents;
  std::cout << sequence_pages
            << (intact ? " pages came back intact.\n" : " pages came back WRONG.\n");
  return intact ? 0 : 1;
} catch (const gf::error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
