#include "core/shared_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "core/status.hpp"

namespace gpuferry_sim {
namespace {

/// The room for the preamble: a whole number of pages on any machine.
constexpr std::size_t preamble_room = std::size_t{64} << 10;

std::string label_of(std::uint64_t nonce) { return "gpuferry_sim." + std::to_string(nonce); }

std::string descriptor_path(pid_t process, int descriptor) {
  return "/proc/" + std::to_string(process) + "/fd/" + std::to_string(descriptor);
}

/// A file that has been located but not opened: a stale name may lead to anything.
class located_file {
 public:
  explicit located_file(const shared_file::name& id)
      : descriptor_{
            ::open(descriptor_path(id.process, id.descriptor).c_str(), O_PATH | O_CLOEXEC)} {}
  located_file(const located_file&) = delete;
  located_file& operator=(const located_file&) = delete;
  ~located_file() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  [[nodiscard]] bool has_label(const std::string& label) const {
    std::error_code ignored;
    return std::filesystem::read_symlink(path(), ignored) == "/memfd:" + label + " (deleted)";
  }
  [[nodiscard]] int open() const { return ::open(path().c_str(), O_RDWR | O_CLOEXEC); }

 private:
  [[nodiscard]] std::string path() const { return descriptor_path(::getpid(), descriptor_); }

  int descriptor_;
};

/// A process's record locks end with it, and no child inherits them.
struct flock record_lock(int descriptor, int command, short type) {
  struct flock range {};
  range.l_type = type;
  if (::fcntl(descriptor, command, &range) != 0) abort_with("cannot lock", std::strerror(errno));
  return range;
}

constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62;

/// The kernel's entry for each page. The first page has been touched; if the kernel does not tell
/// even that, every page counts as touched.
std::vector<std::uint64_t> page_table_of(const void* first, std::size_t count, std::size_t page) {
  std::vector<std::uint64_t> entries(count, present_or_swapped);
  constexpr std::size_t entry = sizeof(std::uint64_t);
  std::ifstream table;
  table.rdbuf()->pubsetbuf(nullptr, 0);  // The file can be read only in whole entries.
  table.open("/proc/self/pagemap", std::ios::binary);
  table.seekg(static_cast<std::streamoff>(reinterpret_cast<std::uintptr_t>(first) / page * entry));
  table.read(reinterpret_cast<char*>(entries.data()), static_cast<std::streamsize>(count * entry));
  if ((entries.front() & present_or_swapped) == 0) entries.assign(count, present_or_swapped);
  return entries;
}

bool is_ending(pid_t process) {
  constexpr unsigned long exiting = 0x4;  // PF_EXITING, among the flags in the ninth field.
  std::string line, skipped;
  std::getline(std::ifstream{"/proc/" + std::to_string(process) + "/stat"}, line, '\0');
  std::istringstream fields{line.substr(line.rfind(')') + 1)};
  for (int field = 3; field < 9; ++field) fields >> skipped;
  unsigned long flags = 0;
  return !(fields >> flags) || (flags & exiting) != 0;
}

}  // namespace

shared_file::shared_file(std::size_t size) : size_{size} {
  std::random_device entropy;
  name_.process = ::getpid();
  name_.nonce = std::uniform_int_distribution<std::uint64_t>{}(entropy);
  name_.descriptor = descriptor_ = ::memfd_create(label_of(name_.nonce).c_str(), MFD_CLOEXEC);
  if (descriptor_ < 0 || ::ftruncate(descriptor_, static_cast<off_t>(preamble_room + size)) != 0) {
    abort_with("cannot share memory", std::strerror(errno));
  }
  map();
}

shared_file::shared_file(const name& id, int descriptor) : name_{id}, descriptor_{descriptor} {
  struct stat facts {};
  if (::fstat(descriptor_, &facts) != 0) abort_with("cannot share memory", std::strerror(errno));
  size_ = static_cast<std::size_t>(facts.st_size) - preamble_room;
  map();
}

shared_file::~shared_file() {
  ::munmap(front_, preamble_room + size_);
  ::close(descriptor_);
}

void shared_file::map() {
  void* const memory =
      ::mmap(nullptr, preamble_room + size_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (memory == MAP_FAILED) abort_with("cannot share memory", std::strerror(errno));
  front_ = static_cast<preamble*>(memory);
}

std::shared_ptr<shared_file> shared_file::open(const name& wanted) {
  // Closing any descriptor of a file drops the process's lock on it, so each is opened only once.
  static auto* const opened = new std::map<std::uint64_t, std::weak_ptr<shared_file>>;
  std::erase_if(*opened, [](const auto& entry) { return entry.second.expired(); });

  const located_file found{wanted};
  if (!found.has_label(label_of(wanted.nonce))) return nullptr;
  std::shared_ptr<shared_file> file = (*opened)[wanted.nonce].lock();
  if (!file) {
    file.reset(new shared_file{wanted, found.open()});
    (*opened)[wanted.nonce] = file;
  }
  return file->withdrawn() ? nullptr : file;
}

std::byte* shared_file::data() const {
  return reinterpret_cast<std::byte*>(front_) + preamble_room;
}

void shared_file::absorb(std::byte* pages) const {
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const std::vector<std::uint64_t> entries = page_table_of(pages, (size_ + page - 1) / page, page);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if ((entries[index] & present_or_swapped) == 0) continue;
    const std::size_t offset = index * page;
    std::memcpy(data() + offset, pages + offset, std::min(page, size_ - offset));
  }
  if (::mmap(pages, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor_,
             preamble_room) == MAP_FAILED) {
    abort_with("cannot share memory", std::strerror(errno));
  }
}

void shared_file::hold() {
  if (holds_++ == 0) record_lock(descriptor_, F_SETLK, F_RDLCK);
}

void shared_file::let_go() {
  if (--holds_ == 0) record_lock(descriptor_, F_SETLK, F_UNLCK);
}

// A program may learn of a process's end a moment before that loses its lock.
bool shared_file::held_elsewhere() const {
  for (;;) {
    const struct flock holder = record_lock(descriptor_, F_GETLK, F_WRLCK);
    if (holder.l_type == F_UNLCK) return false;
    if (!is_ending(holder.l_pid)) return true;
    std::this_thread::yield();
  }
}

}  // namespace gpuferry_sim
