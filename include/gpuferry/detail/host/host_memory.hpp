#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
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

/// Faults in the pages of a range with one call. False before Linux 5.14, and for a bad address.
inline bool populate_pages(std::uintptr_t address, std::size_t bytes, bool to_write) noexcept {
  constexpr int madv_populate_read = 22;
  constexpr int madv_populate_write = 23;
  const std::size_t within = address % page_size();
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only passed on.
  return madvise(reinterpret_cast<void*>(address - within), within + bytes,
                 to_write ? madv_populate_write : madv_populate_read) == 0;
}

/// Whether `holds(range)` for any mapping that other processes or a file may share.
template <class Predicate>
[[nodiscard, gnu::cold]] bool any_shared_mapping(Predicate holds) noexcept {
  std::FILE* const maps = std::fopen("/proc/self/maps", "re");
  if (maps == nullptr) {
    return true;
  }
  bool found = false;
  address_range each;
  char mode = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel writes these.
  while (!found && std::fscanf(maps, "%lx-%lx %*3c%c%*[^\n]", &each.begin, &each.end, &mode) == 3) {
    found = mode == 's' && holds(each);
  }
  static_cast<void>(std::fclose(maps));
  return found;
}

/// Whether a child of fork() may be given a mapping. fork() would copy private pages that are
/// pinned, but passes shared ones on for nothing.
enum class sharing { none, with_children };

inline namespace shared_v1 {
[[gnu::visibility("default")]] inline constinit std::atomic<int> shared_mappings{0};
}  // namespace shared_v1

/// Anonymous whole pages, fit to be pinned: huge where possible, on the preferred NUMA node.
class mapping {
 public:
  [[gnu::cold, gnu::noinline]] mapping(std::size_t bytes, int numa_node,
                                       sharing kind = sharing::none)
      : size_{round_up(bytes, page_size())}, shared_{kind == sharing::with_children} {
    const std::size_t slack = size_ >= huge_page_size ? huge_page_size : 0;
    auto* const room = static_cast<std::byte*>(
        mmap(nullptr, size_ + slack, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    const std::size_t head = slack == 0 ? 0 : -address_of(room) % slack;
    if (room == MAP_FAILED || mmap(room + head, size_, PROT_READ | PROT_WRITE,
                                   (shared_ ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_FIXED,
                                   -1, 0) == MAP_FAILED) {
      if (room != MAP_FAILED) {
        munmap(room, size_ + slack);
      }
      throw out_of_memory{format("the system refused to map %zu bytes of host memory", size_)};
    }
    data_ = room + head;
    if (slack != 0) {
      munmap(room, head);
      munmap(data_ + size_, slack - head);
      madvise(data_, size_, MADV_HUGEPAGE);
    }
    prefer_node(numa_node);
    madvise(data_, size_, MADV_DONTFORK);
    shared_mappings += shared_ ? 1 : 0;
  }

  /// Stands for pages that other code maps and unmaps; `refer_to` says where.
  explicit mapping(std::size_t bytes) noexcept : size_{bytes}, owned_{false} {}

  mapping(const mapping&) = delete;
  mapping& operator=(const mapping&) = delete;
  ~mapping() {
    if (owned_) {
      munmap(data_, size_);
      shared_mappings -= shared_ ? 1 : 0;
    }
  }

  /// Linux allows a process about 65,000 mappings, and never merges shared ones.
  [[nodiscard]] static bool has_room_for(sharing kind) noexcept {
    return kind == sharing::none || shared_mappings < 16'384;
  }

  /// Backs some of the pages with memory, from the start of a huge page. Shared memory seldom gets
  /// huge pages by a fault, so it asks for them, which a kernel before 6.1 refuses.
  void populate(std::size_t offset, std::size_t bytes) const noexcept {
    constexpr int madv_collapse = 25;
    const auto touch_each = [&](std::size_t step) {
      for (std::size_t at = offset; at < offset + bytes; at += step) {
        data_[at] = std::byte{0};
      }
    };
    if (shared_ && bytes >= huge_page_size) {
      touch_each(huge_page_size);
      madvise(data_ + offset, bytes, madv_collapse);
    }
    if (!populate_pages(address_of(data_ + offset), bytes, true)) {
      touch_each(page_size());
    }
  }

  /// Whether a forked child gets shared pages; at first it does not.
  void set_inherited_by_fork(bool inherited) noexcept {
    inherited = inherited && shared_;
    if (std::exchange(inherited_, inherited) != inherited) {
      madvise(data_, size_, inherited ? MADV_DOFORK : MADV_DONTFORK);
    }
  }

  void refer_to(std::byte* pages) noexcept { data_ = pages; }
  void leak() noexcept { owned_ = false; }
  [[nodiscard]] bool owned() const noexcept { return owned_; }

  [[nodiscard]] std::byte* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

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
  bool shared_ = false;
  bool inherited_ = false;
  bool owned_ = true;
};

inline constexpr std::size_t cache_line = 64;

}  // namespace GPUFERRY_NAMESPACE::detail
