#include "test_data.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace bench {
namespace {

constexpr int poison_byte = 0xA5;

/// Calls `work(offset, bytes)` on slices that cover `size` bytes, on several threads if it is
/// large.
template <class Work>
void for_each_slice(std::size_t size, const Work& work) {
  constexpr std::size_t slice = 4 * mib;
  std::atomic<std::size_t> next{0};
  const auto drain = [&] {
    for (auto offset = next.fetch_add(slice); offset < size; offset = next.fetch_add(slice)) {
      work(offset, std::min(slice, size - offset));
    }
  };
  const auto threads =
      std::min<std::size_t>({size / slice, std::thread::hardware_concurrency(), 16});
  std::vector<std::jthread> others;
  for (std::size_t i = 1; i < threads; ++i) others.emplace_back(drain);
  drain();
}

/// Runs `work` with `device` current and waits for it; device 0 is current everywhere else.
template <class Work>
void on_device(int device, const Work& work) {
  check(cudaSetDevice(device));
  work();
  check(cudaDeviceSynchronize());
  check(cudaSetDevice(0));
}

}  // namespace

heap_memory allocate_heap(std::size_t bytes) { return heap_memory{new std::byte[bytes]}; }

test_data::test_data(std::size_t size)
    : bytes_{allocate_heap(size)}, window_{plain_pinned(std::min(size, window_size))} {
  for_each_slice(size, [&](std::size_t offset, std::size_t bytes) {
    std::mt19937_64 random{offset};
    for (std::size_t i = 0; i + sizeof(std::uint64_t) <= bytes; i += sizeof(std::uint64_t)) {
      const std::uint64_t word = random();
      std::memcpy(&bytes_[offset + i], &word, sizeof word);
    }
  });
}

void test_data::write_to(region target) const {
  if (target.device != region::host) {
    on_device(target.device, [&] {
      check(cudaMemcpy(target.data, bytes_.get(), target.size, cudaMemcpyHostToDevice));
    });
    return;
  }
  for_each_slice(target.size, [&](std::size_t offset, std::size_t bytes) {
    std::memcpy(target.data + offset, &bytes_[offset], bytes);
  });
}

void test_data::poison(region target) {
  if (target.device != region::host) {
    on_device(target.device, [&] { check(cudaMemset(target.data, poison_byte, target.size)); });
    return;
  }
  for_each_slice(target.size, [&](std::size_t offset, std::size_t bytes) {
    std::memset(target.data + offset, poison_byte, bytes);
  });
}

void test_data::verify(region target, const placement* scattered) const {
  const placement one_run{.width = target.size, .pitch = target.size, .sources = {0}};
  const placement& expected = scattered != nullptr ? *scattered : one_run;
  if (target.device == region::host) {
    compare(target.data, 0, target.size, expected);
    return;
  }
  for (std::size_t offset = 0; offset < target.size; offset += window_size) {
    const std::size_t bytes = std::min(window_size, target.size - offset);
    on_device(target.device, [&] {
      check(cudaMemcpy(window_.get(), target.data + offset, bytes, cudaMemcpyDeviceToHost));
    });
    compare(window_.get(), offset, bytes, expected);
  }
}

void test_data::compare(const std::byte* actual, std::size_t offset, std::size_t bytes,
                        const placement& expected) const {
  std::atomic<bool> equal{true};
  for_each_slice(bytes, [&](std::size_t start, std::size_t count) {
    if (correct_prefix(actual + start, offset + start, count, expected) != count) equal = false;
  });
  if (equal) return;
  throw std::runtime_error{
      "wrong data at byte " +
      std::to_string(offset + correct_prefix(actual, offset, bytes, expected))};
}

std::size_t test_data::correct_prefix(const std::byte* actual, std::size_t offset,
                                      std::size_t bytes, const placement& expected) const {
  static const std::vector<std::byte> poison_run(4 * kib, std::byte{poison_byte});
  for (std::size_t done = 0; done < bytes;) {
    const std::size_t slot = (offset + done) / expected.pitch;
    const std::size_t within = (offset + done) % expected.pitch;
    const bool copied = slot < expected.sources.size() && within < expected.width;
    const std::byte* const wanted =
        copied ? &bytes_[expected.sources[slot] + within] : poison_run.data();
    const std::size_t run =
        copied ? expected.width - within : std::min(expected.pitch - within, poison_run.size());
    const std::size_t count = std::min(run, bytes - done);
    if (std::memcmp(actual + done, wanted, count) != 0) {
      return static_cast<std::size_t>(
          std::mismatch(actual + done, actual + done + count, wanted).first - actual);
    }
    done += count;
  }
  return bytes;
}

}  // namespace bench
