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

#include <gpuferry/detail/base/errors.hpp>

namespace GPUFERRY_NAMESPACE::detail {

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
/// process that dies. They belong to this object's descriptor and not to the process, so another
/// build of the library in the same process has its own.
class ipc_lock_file {
 public:
  ipc_lock_file()
      : ipc_lock_file{format("/gpuferry-leases-%u", static_cast<unsigned>(geteuid()))} {}

  explicit ipc_lock_file(const std::string& name) {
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

  // The file is never closed, since that would drop the locks.
  ipc_lock_file(const ipc_lock_file&) = delete;
  ipc_lock_file& operator=(const ipc_lock_file&) = delete;

  /// Call in a forked child, whose copy of the descriptor would keep the parent's locks alive.
  void close_in_child() noexcept { close(std::exchange(file_, -1)); }

  [[nodiscard]] token offer() const {
    const token fresh = random_token();
    lock(offer_byte(fresh));
    return fresh;
  }

  void withdraw(token offered) const noexcept { unlock(offer_byte(offered)); }

  void request_close(token offered) const noexcept { try_lock(close_byte(offered)); }

  /// Ends the offer and any recall.
  void forget(token offered) const noexcept {
    withdraw(offered);
    unlock(close_byte(offered));
  }

  [[nodiscard]] bool is_close_requested(token theirs) const noexcept {
    return locked_by_others(close_byte(theirs));
  }

  [[nodiscard]] bool is_offered(token theirs) const noexcept {
    return locked_by_others(offer_byte(theirs));
  }

  [[nodiscard]] bool is_imported(token offered) const noexcept {
    return locked_by_others(import_byte(offered));
  }

  /// False if no other process offers it.
  [[nodiscard]] bool lock_import(token theirs) {
    {
      const std::lock_guard guard{mutex_};
      lock(import_byte(theirs));
      ++imports_[theirs];
    }
    if (is_offered(theirs)) {
      return true;
    }
    unlock_import(theirs);
    return false;
  }

  void unlock_import(token theirs) noexcept {
    const std::lock_guard guard{mutex_};
    if (const auto entry = imports_.find(theirs); --entry->second == 0) {
      imports_.erase(entry);
      unlock(import_byte(theirs));
    }
  }

 private:
  static off_t offer_byte(token named) noexcept { return static_cast<off_t>(4 * named); }
  static off_t import_byte(token named) noexcept { return offer_byte(named) + 1; }
  static off_t close_byte(token named) noexcept { return offer_byte(named) + 2; }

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
    return fcntl(file_, F_OFD_SETLK, &range) == 0;
  }

  void lock(off_t offset) const {
    if (!try_lock(offset)) {
      throw error{
          format("gpuferry: a file in /dev/shm cannot be locked: %s", std::strerror(errno))};
    }
  }

  void unlock(off_t offset) const noexcept {
    const struct flock range = one_byte(F_UNLCK, offset);
    fcntl(file_, F_OFD_SETLK, &range);
  }

  /// In doubt it says yes, which keeps memory rather than freeing it.
  [[nodiscard]] bool locked_by_others(off_t offset) const noexcept {
    struct flock range = one_byte(F_WRLCK, offset);
    return fcntl(file_, F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK;
  }

  int file_;
  std::mutex mutex_;
  std::map<token, int> imports_;  // A descriptor has one lock on a byte, for any number of imports.
};

/// Keeps an exporter from freeing what this process has open.
class import_lock {
 public:
  /// Throws `invalid_argument` unless another process offers it.
  import_lock(ipc_lock_file& leases, token theirs) : leases_{&leases}, token_{theirs} {
    if (!leases.lock_import(theirs)) {
      throw_invalid_argument(
          "the exporter has destroyed it or exited, or is not a process of this user on this "
          "machine (containers must share /dev/shm)");
    }
  }

  import_lock(const import_lock&) = delete;
  import_lock& operator=(const import_lock&) = delete;
  ~import_lock() { end(); }

  void end() noexcept {
    if (leases_ != nullptr) {
      std::exchange(leases_, nullptr)->unlock_import(token_);
    }
  }

 private:
  ipc_lock_file* leases_;
  token token_;
};

}  // namespace GPUFERRY_NAMESPACE::detail
