// Allocating pinned memory, against cudaHostAlloc. Freeing is not timed.
#include <algorithm>
#include <memory>
#include <optional>
#include <stdexcept>

#include "suites.hpp"
#include "support/contenders.hpp"

namespace bench {
namespace {

/// Throws unless `memory` is pinned and can receive a download.
void verify_usable(workspace& work, region memory) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory.data + memory.size - 1));
  if (attributes.type != cudaMemoryTypeHost) throw std::runtime_error{"the memory is not pinned"};

  test_data::poison(memory);
  plain_copy(memory.data, work.device_source().data(), memory.size, work.stream().get());
  check(cudaStreamSynchronize(work.stream().get()));
  work.data().verify(memory);
}

/// With `first` the library's cache is emptied before each sample; otherwise it serves them.
comparison allocation_plan(workspace& work, std::size_t bytes, bool first) {
  const auto ours = std::make_shared<std::optional<pinned_bytes>>();
  const auto theirs = std::make_shared<std::optional<plain_memory>>();
  gf::trim();

  const contender library{.name = "library",
                          .call = [=] { ours->emplace(bytes); },
                          .set_up = first ? action{[] { gf::trim(); }} : action{},
                          .verify =
                              [=, &work] {
                                verify_usable(work, {(*ours)->data(), bytes});
                              },
                          .tear_down = [=] { ours->reset(); }};
  const contender baseline{.name = "baseline",
                           .call = [=] { theirs->emplace(plain_pinned(bytes)); },
                           .verify =
                               [=, &work] {
                                 verify_usable(work, {(*theirs)->get(), bytes});
                               },
                           .tear_down = [=] { theirs->reset(); }};
  return {.contenders = {library, baseline}, .min_samples = 3};
}

}  // namespace

void add_pinned_allocation(registry& all) {
  all.add_comparison(
      "allocation/first", all.sizes_from(4 * kib),
      [](workspace& work, std::size_t bytes) { return allocation_plan(work, bytes, true); });
  all.add_comparison(
      "allocation/cached", sizes(mib, std::min(64 * mib, all.max_size())),
      [](workspace& work, std::size_t bytes) { return allocation_plan(work, bytes, false); });
}

}  // namespace bench
