#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <gpuferry/detail/base/bytes.hpp>

namespace GPUFERRY_NAMESPACE::detail {

inline constexpr int any_numa_node = -1;
inline constexpr std::size_t huge_page_size = 2 * mib;

[[nodiscard]] inline std::size_t page_size() noexcept {
  return static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// Whether reading the address would certainly fault.
[[nodiscard, gnu::cold]] inline bool is_unreadable(const void* pointer) noexcept {
  std::byte ignored{};
  const iovec to{&ignored, 1};
  const iovec from{const_cast<void*>(pointer), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno == EFAULT;
}

/// Backs whole pages with memory: in one system call from Linux 5.14, else with a fault for each.
inline void populate(std::byte* pages, std::size_t bytes) noexcept {
  constexpr int madv_populate_write = 23;
  if (madvise(pages, bytes, madv_populate_write) != 0) {
    for (std::size_t offset = 0; offset < bytes; offset += page_size()) {
      pages[offset] = std::byte{0};
    }
  }
}

/// Anonymous whole pages, fit to be pinned: huge where possible, on the preferred NUMA node.
class mapping {
 public:
  [[gnu::cold, gnu::noinline]] mapping(std::size_t bytes, int numa_node)
      : size_{round_up(bytes, page_size())} {
    const std::size_t slack = size_ >= huge_page_size ? huge_page_size : 0;
    void* mapped =
        mmap(nullptr, size_ + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
      throw out_of_memory{format("the system refused to map %zu bytes of host memory", size_)};
    }
    data_ = static_cast<std::byte*>(mapped);
    if (slack != 0) {
      const std::size_t head = round_up(address_of(mapped), slack) - address_of(mapped);
      data_ += head;
      munmap(mapped, head);
      munmap(data_ + size_, slack - head);
      madvise(data_, size_, MADV_HUGEPAGE);
    }
    prefer_node(numa_node);
    madvise(data_, size_, MADV_DONTFORK);
  }

  /// Stands for pages that other code maps and unmaps; `refer_to` says where.
  explicit mapping(std::size_t bytes) noexcept : size_{bytes}, owned_{false} {}

  mapping(const mapping&) = delete;
  mapping& operator=(const mapping&) = delete;
  ~mapping() {
    if (owned_) {
      munmap(data_, size_);
    }
  }

  /// Whether a forked child gets the pages; at first it does not. fork() copies pinned pages at
  /// once.
  void set_inherited_by_fork(bool inherited) noexcept {
    inherited = inherited && owned_ && fork_copies_pinned_pages();
    if (std::exchange(inherited_, inherited) != inherited) {
      madvise(data_, size_, inherited ? MADV_DOFORK : MADV_DONTFORK);
    }
  }

  void refer_to(std::byte* pages) noexcept { data_ = pages; }
  void leak() noexcept { owned_ = false; }
  [[nodiscard]] bool owned() const noexcept { return owned_; }

  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// Before Linux 5.12, a write after fork() could move the parent off the page the GPU uses.
  static bool fork_copies_pinned_pages() noexcept {
    utsname system{};
    uname(&system);
    char* rest = nullptr;
    const long major = std::strtol(system.release, &rest, 10);
    return major > 5 || (major == 5 && std::strtol(rest + 1, nullptr, 10) >= 12);
  }

 private:
  /// A preference only: a full node or a refused call leaves the kernel's choice.
  void prefer_node(int node) const noexcept {
    constexpr int mpol_preferred = 1;
    constexpr std::size_t word_bits = 64;
    std::array<unsigned long, 16> nodes{};
    const auto index = static_cast<std::size_t>(node);
    if (index < nodes.size() * word_bits) {
      nodes[index / word_bits] = 1UL << (index % word_bits);
      syscall(SYS_mbind, data_, size_, mpol_preferred, nodes.data(), nodes.size() * word_bits, 0);
    }
  }

  std::byte* data_ = nullptr;
  std::size_t size_;
  bool inherited_ = false;
  bool owned_ = true;
};

inline constexpr std::size_t cache_line = 64;

}  // namespace GPUFERRY_NAMESPACE::detail
