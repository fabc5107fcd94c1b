#include <malloc.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <random>

#include "program.hpp"
#include "support/all.hpp"

namespace gpuferry_test {
namespace {

std::uint64_t number_from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

void run_program(std::uint64_t seed) {
  std::mt19937_64 random{seed};
  if (simulated()) sim()->reseed(seed);

  // A small budget makes small copies wrap their slots, and streams compete for it.
  const bool scarce = random() % 3 == 0;
  const scoped_budget budget{scarce ? 80 * kib * (random() % 5) : gf::settings{}.pinned_budget};
  // Only large copies are striped, or relayed unasked.
  const bool big = random() % (gpu_count() > 2 ? 40 : 200) == 0;
  const std::size_t max_size = big ? 3 * mib : scarce ? 160 * kib : 8 * kib;

  std::vector<int> devices(3);
  for (int& device : devices) device = static_cast<int>(random() % 1000) % gpu_count();
  constexpr std::array shared_kinds{kind::device, kind::pool, kind::pinned, kind::pageable};
  const bytes contents = pattern(max_size, seed);
  region shared{{shared_kinds[random() % 4], devices[0]}, contents};

  const bool alone = random() % 4 != 0;
  const auto work = [&](std::size_t thread) {
    random_program{seed * 4 + thread, max_size, devices, shared, contents, alone}.run(20);
  };
  if (!alone) return on_threads(2 + random() % 2, work);
  work(0);
}

TEST_CASE("random programs give the bytes that a host model gives", "[random]") {
  const std::uint64_t count = number_from_environment("GPUFERRY_RANDOM_PROGRAMS", 200);
  const std::uint64_t first =
      number_from_environment("GPUFERRY_RANDOM_SEED", simulated() ? sim()->seed() * 1'000'000 : 0);
  constexpr std::uint64_t report_every = 20'000;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    INFO("to repeat: GPUFERRY_RANDOM_PROGRAMS=1 GPUFERRY_RANDOM_SEED=" << seed);
    REQUIRE_NOTHROW(run_program(seed));
    if (const std::uint64_t done = seed - first + 1; done % report_every == 0) {
      std::cout << done << " programs: " << mallinfo2().uordblks / kib << " KiB of heap in use"
                << std::endl;
    }
  }
  CHECK(eventually([] {  // CUDA lets go of a graph's memory in its own time.
    gf::trim();
    const gf::memory_report held = gf::held_memory();
    return held.staging + held.relay + held.scratch + held.awaiting_release + held.pool == 0;
  }));
  if (simulated()) CHECK(sim()->live().device_bytes + sim()->live().pinned_bytes == 0);
}

}  // namespace
}  // namespace gpuferry_test
