#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <span>
#include <system_error>

namespace bench {

/// A private mapping, none of whose pages has been faulted in.
class mapping {
 public:
  /// Anonymous, writable memory.
  explicit mapping(std::size_t size) : mapping{size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1} {}
  /// The start of an open file, read-only.
  mapping(std::size_t size, int file) : mapping{size, PROT_READ, 0, file} {}
  mapping(const mapping&) = delete;
  mapping& operator=(const mapping&) = delete;
  ~mapping() { ::munmap(bytes_.data(), bytes_.size()); }

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  mapping(std::size_t size, int protection, int flags, int file) {
    void* const address = ::mmap(nullptr, size, protection, MAP_PRIVATE | flags, file, 0);
    if (address == MAP_FAILED) throw std::system_error{errno, std::generic_category(), "mmap"};
    bytes_ = {static_cast<std::byte*>(address), size};
  }

  std::span<std::byte> bytes_;
};

}  // namespace bench
