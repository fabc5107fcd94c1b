#pragma once

// Every kind of memory that a copy accepts, behind one type.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <gpuferry/gpuferry.hpp>
#include <memory>
#include <ostream>
#include <span>
#include <variant>
#include <vector>

#include "support/cuda.hpp"

namespace gpuferry_test {

namespace gf = gpuferry;

using byte = std::uint8_t;
using bytes = std::vector<byte>;

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;
inline constexpr std::size_t gib = 1024 * mib;

inline constexpr gf::copy_options async_form{.pageable = gf::pageable::async};

/// Bytes with no period, so that a chunk in the wrong place shows.
inline bytes pattern(std::size_t size, std::uint64_t seed) {
  std::vector<std::uint64_t> words(size / 8 + 1);
  std::uint64_t state = (seed + 1) * 0x9e3779b97f4a7c15;
  for (std::uint64_t *word = words.data(), *end = word + words.size(); word != end; ++word) {
    state = state * 6364136223846793005 + 1442695040888963407;
    *word = state ^ (state >> 32);
  }
  const auto* first = reinterpret_cast<const byte*>(words.data());
  return {first, first + size};
}

inline constexpr std::ptrdiff_t nowhere = -1;

/// The offset of the first difference, or `nowhere`.
inline std::ptrdiff_t first_difference(std::span<const byte> a, std::span<const byte> b) {
  if (std::equal(a.data(), a.data() + a.size(), b.data(), b.data() + b.size())) return nowhere;
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

inline bytes read_device(const void* address, std::size_t size, int device) {
  const scoped_device current{device};
  bytes result(size);
  must(cudaMemcpy(result.data(), address, size, cudaMemcpyDefault));
  return result;
}

inline void write_device(void* address, std::span<const byte> data, int device) {
  const scoped_device current{device};
  must(cudaMemcpy(address, data.data(), data.size(), cudaMemcpyDefault));
  must(cudaStreamSynchronize(nullptr));
}

enum class kind {
  device,          ///< gf::device_buffer(n, device)
  pool,            ///< gf::device_buffer(n, stream)
  foreign_device,  ///< cudaMalloc
  pinned,          ///< gf::pinned_host_buffer
  foreign_pinned,  ///< cudaHostAlloc
  managed,         ///< cudaMallocManaged
  pageable,        ///< std::vector
};

/// A kind of memory and the GPU that it is allocated with.
struct place {
  kind what;
  int device = 0;

  [[nodiscard]] bool on_gpu() const { return what <= kind::foreign_device; }
  [[nodiscard]] bool owned_by_library() const {
    return what == kind::device || what == kind::pool || what == kind::pinned;
  }

  friend std::ostream& operator<<(std::ostream& out, const place& where) {
    constexpr std::array names{"device",        "pool",    "cudaMalloc", "pinned",
                               "cudaHostAlloc", "managed", "pageable"};
    return out << names[static_cast<std::size_t>(where.what)] << '[' << where.device << ']';
  }
};

using operand = std::variant<gf::device_span<byte>, gf::host_span<byte>, std::span<byte>>;

inline void copy_operands(const operand& dst, const operand& src, gf::stream_ref stream,
                          gf::copy_options options = {}) {
  std::visit([&](auto& to, auto& from) { gf::copy(to, from, stream, options); }, dst, src);
}

inline gf::route explain_operands(const operand& dst, const operand& src, gf::stream_ref stream,
                                  gf::copy_options options = {}) {
  return std::visit([&](auto& to, auto& from) { return gf::explain(to, from, stream, options); },
                    dst, src);
}

/// An allocation of any kind. read() and write() use plain CUDA and wait for no other stream.
class region {
 public:
  /// Uninitialised. A pool allocation is left pending on `stream`, which must be of its device.
  region(place where, std::size_t size, gf::stream_ref stream) : where_{where}, size_{size} {
    allocate(stream);
  }

  region(place where, const bytes& contents) : where_{where}, size_{contents.size()} {
    const gf::stream stream{gf::device{where.device}};
    allocate(stream);
    stream.synchronize();
    write(contents);
  }

  [[nodiscard]] place where() const { return where_; }
  [[nodiscard]] byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] operand all() { return part(0, size_); }
  [[nodiscard]] operand part(std::size_t offset, std::size_t count) {
    if (where_.what == kind::pinned) return pinned_.subspan(offset, count);
    if (where_.owned_by_library()) return device_.subspan(offset, count);
    if (where_.on_gpu()) return gf::device_span<byte>{data_ + offset, count};
    return std::span<byte>{data_ + offset, count};
  }

  [[nodiscard]] bytes read() const {
    return where_.on_gpu() ? read_device(data_, size_, where_.device) : bytes(data_, data_ + size_);
  }

  void write(const bytes& contents) {
    if (where_.on_gpu()) return write_device(data_, contents, where_.device);
    std::copy(contents.begin(), contents.end(), data_);
  }

 private:
  void allocate(gf::stream_ref stream) {
    const gf::device device{where_.device};
    switch (where_.what) {
      case kind::device:
        device_ = gf::device_buffer<byte>(size_, device);
        data_ = device_.data();
        break;
      case kind::pool:
        device_ = gf::device_buffer<byte>(size_, stream);
        data_ = device_.data();
        break;
      case kind::pinned:
        pinned_ = gf::pinned_host_buffer<byte>(size_, device);
        data_ = pinned_.data();
        break;
      case kind::pageable:
        pageable_.resize(size_);
        data_ = pageable_.data();
        break;
      default:
        allocate_with_cuda();
    }
  }

  void allocate_with_cuda() {
    const scoped_device current{where_.device};
    const bool on_host = where_.what == kind::foreign_pinned;
    void* address = nullptr;
    must(on_host                        ? cudaHostAlloc(&address, size_, cudaHostAllocPortable)
         : where_.what == kind::managed ? cudaMallocManaged(&address, size_, cudaMemAttachGlobal)
                                        : cudaMalloc(&address, size_));
    foreign_ = {address, on_host ? cudaFreeHost : cudaFree};
    data_ = static_cast<byte*>(address);
  }

  place where_;
  std::size_t size_;
  byte* data_ = nullptr;
  gf::device_buffer<byte> device_;
  gf::pinned_host_buffer<byte> pinned_;
  bytes pageable_;
  std::shared_ptr<void> foreign_;
};

}  // namespace gpuferry_test

/// Compares two runs of bytes, reporting where they differ instead of printing them.
#define CHECK_BYTES(actual, expected) CHECK(first_difference(actual, expected) == nowhere)
