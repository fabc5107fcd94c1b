#pragma once

#include <cuda.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <unordered_map>
#include <vector>

#include "core/machine.hpp"
#include "core/status.hpp"

namespace gpuferry_sim {

struct allocation;

/// Memory as one running kernel sees it. An access that would fault throws a refusal. It needs the
/// simulator's lock for as long as it lives.
class kernel_memory {
 public:
  /// `launched` is the launch's place among the simulator's ids.
  /// After a `dependent` launch, the kernel before it may be running until `await_stream`.
  kernel_memory(int device, std::uint64_t launched, bool dependent)
      : device_{device}, launched_{launched}, follows_stream_{!dependent} {}

  void await_stream() { follows_stream_ = true; }

  /// A load that a broken link loses gives all ones, as on PCIe.
  template <class Word>
  Word load(CUdeviceptr address) {
    Word word;
    if (const std::byte* bytes = access(loads_, address, sizeof word)) {
      std::memcpy(&word, bytes, sizeof word);
    } else {
      std::memset(&word, 0xFF, sizeof word);
    }
    return word;
  }

  template <class Word>
  void store(CUdeviceptr address, Word word) {
    std::byte* const bytes = access(stores_, address, sizeof word);
    if (bytes != nullptr && !rehearsing_) std::memcpy(bytes, &word, sizeof word);
  }

  template <class Word>
  Word load_near(CUdeviceptr address) {
    return load<Word>(address);
  }

  /// What many threads read crosses a link once.
  template <class Word>
  Word load_cached(CUdeviceptr address) {
    const auto [known, is_new] = cached_.try_emplace(address);
    if (is_new) known->second = load<Word>(address);
    return static_cast<Word>(known->second);
  }

  /// Gives the next block its shared memory, which starts with no particular contents.
  void begin_block(std::size_t shared_bytes) { shared_.assign(shared_bytes, std::byte{0xEE}); }

  template <class Word>
  Word load_shared(unsigned offset) {
    Word word;
    std::memcpy(&word, shared_at(offset, sizeof word), sizeof word);
    return word;
  }

  template <class Word>
  void store_shared(unsigned offset, Word word) {
    std::memcpy(shared_at(offset, sizeof word), &word, sizeof word);
  }

  /// A hint, which cannot fault.
  void prefetch(CUdeviceptr /*address*/) const {}

  /// Threads run one after another, so every store is complete at once.
  void fence() const {}

  /// Names a table whose entries are each loaded by a group of threads, but cross a link once.
  void set_table(CUdeviceptr address, std::size_t size) {
    table_ = address;
    table_size_ = size;
    table_read_.assign(size, false);
  }

  /// A link that loses tails must know where the traffic ends. If the GPU has one, this returns
  /// true, and until end_rehearsal() accesses are only measured.
  [[nodiscard]] bool begin_rehearsal();
  void end_rehearsal();

  /// Counts the traffic on its links, books them from `start` on, and returns when it ends.
  double settle(double start);

 private:
  /// Bytes that went one way between the kernel and one place.
  struct flow {
    std::size_t moved = 0;
    std::size_t expected = SIZE_MAX;
  };

  /// A range that has been checked and translated.
  struct window {
    CUdeviceptr base = 0;
    std::size_t size = 0;
    std::byte* bytes = nullptr;
    flow* traffic = nullptr;
    std::size_t intact = 0;  ///< How many bytes of the flow arrive.
  };

  struct direction {
    bool writes = false;
    std::array<window, 2> recent{};
    per_device<flow> gpus{};
    flow host{};
  };

  std::byte* access(direction& way, CUdeviceptr address, std::size_t size) {
    if (!follows_stream_) undefined_behaviour("a dependent launch used memory before its wait");
    require(address % size == 0, CUDA_ERROR_MISALIGNED_ADDRESS);
    const bool in_table = address - table_ < table_size_ && !way.writes;
    window& seen = way.recent[in_table ? 1 : 0];
    if (address - seen.base >= seen.size) seen = translate(way, address);
    const std::size_t offset = address - seen.base;
    require(size <= seen.size - offset, CUDA_ERROR_ILLEGAL_ADDRESS);
    if (!in_table) {
      seen.traffic->moved += size;
    } else if (seen.traffic != &way.gpus[device_] && !table_read_[address - table_]) {
      seen.traffic->moved += size;
      table_read_[address - table_] = true;
    }
    return seen.traffic->moved <= seen.intact || rehearsing_ ? seen.bytes + offset : nullptr;
  }

  std::byte* shared_at(std::size_t offset, std::size_t size) {
    require(offset % size == 0, CUDA_ERROR_MISALIGNED_ADDRESS);
    require(offset + size <= shared_.size(), CUDA_ERROR_ILLEGAL_ADDRESS);
    return shared_.data() + offset;
  }

  window translate(direction& way, CUdeviceptr address) const;
  [[nodiscard]] const allocation* owner_of(CUdeviceptr address) const;

  int device_;
  std::uint64_t launched_;
  bool follows_stream_;
  direction loads_{false}, stores_{true};
  CUdeviceptr table_ = 0;
  std::vector<bool> table_read_;
  std::size_t table_size_ = 0;
  bool rehearsing_ = false;
  std::vector<std::byte> shared_;
  std::unordered_map<CUdeviceptr, std::uint64_t> cached_;
};

}  // namespace gpuferry_sim
