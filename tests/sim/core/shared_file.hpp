#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace gpuferry_sim {

/// Memory that unrelated processes can map. It has no name in any file system, so it ends with the
/// last process that uses it, however that ends. Others find it among its maker's descriptors.
class shared_file {
 public:
  /// What another process needs to open it.
  struct name {
    pid_t process = 0;
    int descriptor = -1;
    std::uint64_t nonce = 0;
  };

  /// Makes `size` bytes of zeros, which take no memory until they are touched.
  explicit shared_file(std::size_t size);
  shared_file(const shared_file&) = delete;
  shared_file& operator=(const shared_file&) = delete;
  ~shared_file();

  /// Null if the name is wrong, or its maker has withdrawn the file or ended.
  static std::shared_ptr<shared_file> open(const name& wanted);

  [[nodiscard]] const name& id() const { return name_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::byte* data() const;
  /// Takes over the contents of size() bytes of whole private pages, which then show this file.
  /// The first must have been touched; those that were not still take no memory.
  void absorb(std::byte* pages) const;

  /// Marks the file as in use by this process, until as many calls of let_go() or until it ends.
  void hold();
  void let_go();
  /// Whether another process holds the file. One that is ending does not count.
  [[nodiscard]] bool held_elsewhere() const;

  void withdraw() { front_->withdrawn = true; }
  [[nodiscard]] bool withdrawn() const { return front_->withdrawn; }

 private:
  struct preamble {
    std::atomic<bool> withdrawn;
  };

  shared_file(const name& id, int descriptor);
  void map();

  name name_;
  int descriptor_ = -1;
  std::size_t size_ = 0;
  preamble* front_ = nullptr;
  int holds_ = 0;
};

}  // namespace gpuferry_sim
