#include "core/storage.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/status.hpp"

namespace gpuferry_sim {
namespace {

constexpr std::size_t largest_small_block = std::size_t{4} << 20;
constexpr std::size_t poisoned_end = std::size_t{64} << 10;
constexpr int poison_byte = 0xDB;
constexpr int anonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

}  // namespace

backing::backing(std::size_t size, std::size_t alignment)
    : size_{size}, on_heap_{size <= largest_small_block && alignment != own_pages} {
  void* memory = nullptr;
  if (on_heap_) {
    require(::posix_memalign(&memory, alignment, size) == 0, CUDA_ERROR_OUT_OF_MEMORY);
  } else {
    const bool small = size <= largest_small_block;
    memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, anonymous | (small ? MAP_POPULATE : 0),
                    -1, 0);
    require(memory != MAP_FAILED, CUDA_ERROR_OUT_OF_MEMORY);
    if (!small) ::madvise(memory, size, MADV_HUGEPAGE);
  }
  data_ = static_cast<std::byte*>(memory);
  poison();
}

backing::~backing() {
  if (on_heap_) {
    std::free(data_);
  } else {
    ::munmap(data_, size_);
  }
}

void backing::poison() {
  if (size_ <= largest_small_block) {
    std::memset(data_, poison_byte, size_);
  } else {
    std::memset(data_, poison_byte, poisoned_end);
    std::memset(data_ + size_ - poisoned_end, poison_byte, poisoned_end);
  }
}

std::byte* map_inaccessible(void* where, std::size_t size) {
  const int flags = anonymous | (where != nullptr ? MAP_FIXED : 0);
  void* const memory = ::mmap(where, size, PROT_NONE, flags, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory);
}

address_space::address_space() : base_{address_of(map_inaccessible(nullptr, extent))} {
  if (base_ == 0) abort_with("cannot start", "no room for 256 GiB of device addresses (ulimit -v)");
  free_.emplace(base_, extent);
}

CUdeviceptr address_space::take(std::size_t size, std::size_t alignment) {
  for (auto gap = free_.begin(); gap != free_.end(); ++gap) {
    const auto [start, length] = *gap;
    const std::size_t skipped = round_up(start, alignment) - start;
    if (length < skipped || length - skipped < size) continue;
    free_.erase(gap);
    if (skipped > 0) free_.emplace(start, skipped);
    if (length > skipped + size) free_.emplace(start + skipped + size, length - skipped - size);
    return start + skipped;
  }
  refuse(CUDA_ERROR_OUT_OF_MEMORY);
}

void address_space::give_back(CUdeviceptr address, std::size_t size) {
  if (const auto next = free_.extract(address + size)) size += next.mapped();
  const auto gap = free_.emplace(address, size).first;
  if (gap == free_.begin()) return;
  if (auto& [start, length] = *std::prev(gap); start + length == address) {
    length += size;
    free_.erase(gap);
  }
}

}  // namespace gpuferry_sim
