// Usage: gpuferry_soak_gpu [seconds [largest copy in KiB]]
// Eight threads move verified data on every path while a ninth allocates and frees. It fails on a
// wrong byte, on a thread that makes no progress, or if memory grows.

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

#include "support/memory.hpp"

namespace gpuferry_test {
namespace {

constexpr std::size_t copier_count = 8;
constexpr std::size_t report_count = 12;
constexpr int skip_status = 4;

gf::device nth_device(std::size_t index) {
  return gf::device{static_cast<int>(index) % gpu_count()};
}

/// Sends random slices of random data on a round trip through every path.
void copy_until(const std::atomic<bool>& stop, std::size_t index, std::size_t max_size,
                std::atomic<std::uint64_t>& trips) {
  std::mt19937_64 random{index};
  const gf::stream stream{nth_device(index)};
  const bytes source = pattern(2 * max_size, index);
  bytes between(max_size);
  bytes result(max_size);
  gf::device_buffer<byte> a(max_size, nth_device(index));
  gf::device_buffer<byte> b(max_size, nth_device(index + 1));
  gf::pinned_host_buffer<byte> pinned(max_size);

  for (std::size_t size = max_size; !stop; size = 1 + (random() % max_size >> random() % 12)) {
    const auto any_form = [&] { return random() % 2 == 0 ? async_form : gf::copy_options{}; };
    const auto data = std::span{source}.subspan(random() % max_size, size);
    gf::device_buffer<byte> pooled(size, stream);
    gf::device_buffer<byte> spare(size, stream);
    // Each destination is cleared or holds another trip's data, so a lost copy shows.
    const auto hop = [&](auto&& dst, const auto& src, gf::copy_options options = {}) {
      gf::fill(dst, byte{0}, stream);
      gf::copy(dst, src, stream, options);
    };
    hop(a.first(size), data, any_form());
    hop(b.first(size), a.first(size));
    hop(pooled, b.first(size), {.path = gf::path::host_staged});
    hop(spare, pooled, {.path = gf::path::peer});
    hop(a.first(size), spare, {.path = gf::path::uva});
    gf::copy(pinned.first(size), a.first(size), stream);
    hop(b.first(size), pinned.first(size));
    gf::copy(std::span{between}.first(size), b.first(size), stream, any_form());
    gf::copy(std::span{result}.first(size), std::span{between}.first(size), stream, any_form());
    stream.synchronize();
    if (first_difference(std::span{result}.first(size), data) != nowhere) {
      throw std::runtime_error{"wrong bytes in a copy of " + std::to_string(size)};
    }
    ++trips;
  }
}

void allocate_until(const std::atomic<bool>& stop, std::size_t max_size) {
  std::mt19937_64 random{copier_count};
  for (std::size_t round = 0; !stop; ++round) {
    const gf::stream stream{nth_device(round % 64)};
    const std::size_t size = 1 + random() % max_size;
    gf::device_buffer<byte> on_gpu(size, stream.device());
    gf::pinned_host_buffer<byte> on_host(size);
    gf::copy(on_gpu, on_host, stream);
    if (round % 32 == 0) gf::trim();
    // Frees in a tight loop starve other threads' submissions, with or without the library.
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

struct usage {
  std::size_t host;  ///< Resident, apart from staging, which has a budget of its own.
  std::size_t device = 0;
};

usage memory_in_use() {
  std::size_t pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;  // The second field is the resident size.
  usage used{pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE))};
  used.host -= std::min(used.host, gf::held_memory().staging);
  for (int device = 0; device < gpu_count(); ++device) {
    const scoped_device current{device};
    std::size_t available = 0;
    std::size_t total = 0;
    must(cudaMemGetInfo(&available, &total));
    used.device += total - available;
  }
  return used;
}

/// Caches fill and drain, but a leak lifts the low points too. The first third is the warm-up.
bool grew(const std::vector<usage>& samples, std::size_t usage::*which) {
  const auto less = [&](const usage& a, const usage& b) { return a.*which < b.*which; };
  const auto last_third = samples.end() - report_count / 3;
  const usage earlier_peak =
      *std::max_element(samples.begin(), last_third - report_count / 3, less);
  const usage latest_floor = *std::min_element(last_third, samples.end(), less);
  return latest_floor.*which > earlier_peak.*which + 64 * mib;
}

int soak(std::chrono::duration<double> duration, std::size_t max_size) {
  std::atomic<bool> stop = false;
  std::atomic<bool> failed = false;
  std::array<std::atomic<std::uint64_t>, copier_count> trips{};
  const auto fail = [&](const char* why) {
    std::cerr << "FAILED: " << why << '\n';
    failed = stop = true;
  };

  std::vector<std::jthread> threads;
  for (std::size_t index = 0; index <= copier_count; ++index) {
    threads.emplace_back([&, index] {
      try {
        if (index == copier_count) return allocate_until(stop, max_size);
        copy_until(stop, index, max_size, trips[index]);
      } catch (const std::exception& error) {
        fail(error.what());
      }
    });
  }

  // Each thread's first round trip is its largest, and brings in most of the memory it will use.
  while (!stop && std::count(trips.begin(), trips.end(), 0u) > 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  std::vector<usage> samples;
  while (samples.size() < report_count && !stop) {
    std::this_thread::sleep_for(duration / report_count);
    const usage used = samples.emplace_back(memory_in_use());
    std::uint64_t total = 0;
    for (const auto& each : trips) total += each;
    std::cout << (duration / report_count * samples.size()).count() << " s: " << total
              << " round trips, host " << used.host / mib << " MiB, GPU " << used.device / mib
              << " MiB, staging " << gf::held_memory().staging / mib << " MiB" << std::endl;
  }
  stop = true;
  threads.clear();

  if (failed) return EXIT_FAILURE;
  if (*std::min_element(trips.begin(), trips.end()) < 2) fail("a thread made no progress");
  if (grew(samples, &usage::host)) fail("host memory grew");
  if (grew(samples, &usage::device)) fail("GPU memory grew");
  if (!failed) std::cout << "passed: no wrong byte, and memory is flat\n";
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace
}  // namespace gpuferry_test

int main(int argc, char** argv) {
  using namespace gpuferry_test;
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
    std::cout << "SKIPPED: no GPU\n";
    return skip_status;
  }
  const double seconds = argc > 1 ? std::strtod(argv[1], nullptr) : 60;
  const long largest_kib = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 32 * 1024;
  if (!(seconds > 0) || largest_kib <= 0) {
    std::cerr << "usage: " << argv[0] << " [seconds [largest copy in KiB]]\n";
    return EXIT_FAILURE;
  }
  return soak(std::chrono::duration<double>{seconds}, static_cast<std::size_t>(largest_kib) * kib);
}
