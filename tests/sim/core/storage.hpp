#pragma once

#include <cuda.h>

#include <cstddef>
#include <map>

namespace gpuferry_sim {

constexpr std::size_t round_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}
inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}
inline std::byte* pointer_to(CUdeviceptr address) { return reinterpret_cast<std::byte*>(address); }

/// The host memory that holds an allocation's bytes. It starts out as junk rather than zeros.
class backing {
 public:
  /// Asks for pages that hold nothing else, so that they can be replaced by shared ones.
  static constexpr std::size_t own_pages = 0;

  backing(std::size_t size, std::size_t alignment);
  backing(const backing&) = delete;
  backing& operator=(const backing&) = delete;
  ~backing();

  [[nodiscard]] std::byte* data() const { return data_; }
  /// Overwrites the contents. Of a large block only the ends are touched, so that it stays cheap.
  void poison();

 private:
  std::byte* data_ = nullptr;
  std::size_t size_;
  bool on_heap_;
};

/// Hands out device addresses, from a region that faults when host code touches it.
class address_space {
 public:
  static constexpr std::size_t extent = std::size_t{256} << 30;

  address_space();

  [[nodiscard]] bool contains(CUdeviceptr address) const { return address - base_ < extent; }
  [[nodiscard]] std::size_t offset_of(CUdeviceptr address) const { return address - base_; }
  /// The lowest free range, so that addresses are reused as on a GPU.
  CUdeviceptr take(std::size_t size, std::size_t alignment);
  void give_back(CUdeviceptr address, std::size_t size);

 private:
  CUdeviceptr base_;
  std::map<CUdeviceptr, std::size_t> free_;
};

/// A range of device addresses, held until destruction.
class address_range {
 public:
  static constexpr std::size_t granule = 512;

  address_range(address_space& space, std::size_t size, std::size_t alignment = granule)
      : space_{space}, size_{round_up(size, granule)}, base_{space.take(size_, alignment)} {}
  address_range(const address_range&) = delete;
  address_range& operator=(const address_range&) = delete;
  ~address_range() { space_.give_back(base_, size_); }

  [[nodiscard]] CUdeviceptr base() const { return base_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  address_space& space_;
  std::size_t size_;
  CUdeviceptr base_;
};

/// Maps inaccessible pages, at `where` unless that is null. Returns null on failure.
std::byte* map_inaccessible(void* where, std::size_t size);

}  // namespace gpuferry_sim
