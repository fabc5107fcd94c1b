#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <gpuferry/detail/message.hpp>

namespace gpuferry::detail {

/// Names one export among all those ever made on a machine. Never 0.
using token = std::uint64_t;

[[nodiscard]] inline token random_token() {
  token drawn = 0;
  if (getrandom(&drawn, sizeof drawn, 0) != sizeof drawn) {
    throw error{format("gpuferry: getrandom failed: %s", std::strerror(errno))};
  }
  return drawn >> 4 | 1;  // Four times this is still a file offset.
}

/// Tells exporters and importers of each other, which CUDA does not.
///
/// Each token names three bytes of an empty file that a user's processes share. The exporter locks
/// the first while it offers the memory, and each importer the second while it has it open. Each
/// side changes its own lock before it looks at the other's, so an import either fails or is seen.
/// The exporter locks the third when it needs the memory back. The kernel drops the locks of a
/// process that dies.
class lease_file {
 public:
  lease_file() : lease_file{format("/gpuferry-leases-%u", static_cast<unsigned>(geteuid()))} {}

  explicit lease_file(const std::string& name) {
    file_ = shm_open(name.c_str(), O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
    if (file_ < 0) {
      throw error{format("gpuferry: sharing between processes needs /dev/shm%s: %s", name.c_str(),
                         std::strerror(errno))};
    }
    // Its owner could replace it, and then the processes would not see each other's locks.
    if (struct stat facts{}; fstat(file_, &facts) == 0 && facts.st_uid != geteuid()) {
      close(file_);
      throw error{format("gpuferry: /dev/shm%s belongs to user %u; have it removed", name.c_str(),
                         static_cast<unsigned>(facts.st_uid))};
    }
  }

  // The file is never closed, since closing any descriptor of it would drop all the locks.
  lease_file(const lease_file&) = delete;
  lease_file& operator=(const lease_file&) = delete;

  [[nodiscard]] token offer() const {
    const token fresh = random_token();
    lock(offer_byte(fresh));
    return fresh;
  }

  void withdraw(token offered) const noexcept { unlock(offer_byte(offered)); }

  void recall(token offered) const noexcept { try_lock(recall_byte(offered)); }

  /// Ends the offer and any recall.
  void forget(token offered) const noexcept {
    withdraw(offered);
    unlock(recall_byte(offered));
  }

  [[nodiscard]] bool is_recalled(token theirs) const noexcept {
    return locked_by_others(recall_byte(theirs));
  }

  [[nodiscard]] bool is_offered(token theirs) const noexcept {
    return locked_by_others(offer_byte(theirs));
  }

  [[nodiscard]] bool is_borrowed(token offered) const noexcept {
    return locked_by_others(loan_byte(offered));
  }

  /// False if no other process offers it.
  [[nodiscard]] bool borrow(token theirs) {
    {
      const std::lock_guard guard{mutex_};
      lock(loan_byte(theirs));
      ++loans_[theirs];
    }
    if (is_offered(theirs)) {
      return true;
    }
    give_back(theirs);
    return false;
  }

  void give_back(token theirs) noexcept {
    const std::lock_guard guard{mutex_};
    if (const auto loan = loans_.find(theirs); --loan->second == 0) {
      loans_.erase(loan);
      unlock(loan_byte(theirs));
    }
  }

 private:
  static off_t offer_byte(token named) noexcept { return static_cast<off_t>(4 * named); }
  static off_t loan_byte(token named) noexcept { return offer_byte(named) + 1; }
  static off_t recall_byte(token named) noexcept { return offer_byte(named) + 2; }

  static struct flock one_byte(short type, off_t offset) noexcept {
    struct flock range {};
    range.l_type = type;
    range.l_whence = SEEK_SET;
    range.l_start = offset;
    range.l_len = 1;
    return range;
  }

  bool try_lock(off_t offset) const noexcept {  // NOLINT(modernize-use-nodiscard)
    const struct flock range = one_byte(F_RDLCK, offset);
    return fcntl(file_, F_SETLK, &range) == 0;
  }

  void lock(off_t offset) const {
    if (!try_lock(offset)) {
      throw error{
          format("gpuferry: a file in /dev/shm cannot be locked: %s", std::strerror(errno))};
    }
  }

  void unlock(off_t offset) const noexcept {
    const struct flock range = one_byte(F_UNLCK, offset);
    fcntl(file_, F_SETLK, &range);
  }

  /// In doubt it says yes, which keeps memory rather than freeing it.
  [[nodiscard]] bool locked_by_others(off_t offset) const noexcept {
    struct flock range = one_byte(F_WRLCK, offset);
    return fcntl(file_, F_GETLK, &range) != 0 || range.l_type != F_UNLCK;
  }

  int file_;
  std::mutex mutex_;
  std::map<token, int> loans_;  // A process has one lock on a byte, however often it borrows.
};

/// Keeps an exporter from freeing what this process has open.
class loan {
 public:
  /// Throws `invalid_argument` unless another process offers it.
  loan(lease_file& leases, token theirs) : leases_{&leases}, token_{theirs} {
    if (!leases.borrow(theirs)) {
      refuse(
          "the exporter has destroyed it or exited, or is not a process of this user on this "
          "machine (containers must share /dev/shm)");
    }
  }

  loan(const loan&) = delete;
  loan& operator=(const loan&) = delete;
  ~loan() { end(); }

  void end() noexcept {
    if (leases_ != nullptr) {
      std::exchange(leases_, nullptr)->give_back(token_);
    }
  }

 private:
  lease_file* leases_;
  token token_;
};

}  // namespace gpuferry::detail
