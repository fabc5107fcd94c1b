#pragma once

// Adds a process's calls up by call site, in a file of fixed size.

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "native_stack.hpp"
#include "python_stack.hpp"

namespace gpuferry_run {

/// One call. Its savings by a batch and by pinning count only if the site's last call bears them
/// out.
struct observation {
  call_kind kind;
  totals sums;
  std::uint64_t start = 0;
  std::uintptr_t host_address = 0;
};

class recorder {
 public:
  /// Call it before the program starts, which may clear its environment.
  static void configure(const char* folder, bool traces) {
    settings = new setup{folder, traces};
    pthread_atfork(nullptr, nullptr, [] { only = nullptr; });
  }

  [[gnu::noinline]] static void record(const observation& seen) {
    recorder* current = only;
    if (current == nullptr) {
      auto* const made = new recorder;  // One that loses a race leaves an empty file.
      current = only.compare_exchange_strong(current, made) ? made : current;
    }
    if (current->file_ != nullptr) {
      current->add(seen);
    }
  }

 private:
  struct setup {
    std::string folder;
    bool traces;
  };

  using site_key = std::pair<return_addresses, call_kind>;

  struct known_site {
    std::uint32_t index = 0;
    std::uint64_t last_end = 0;
    std::uintptr_t last_host_address = 0;
  };

  struct named_frame {
    std::string file;
    std::string function;
    std::uint64_t place;
  };

  /// Calls that follow each other this closely could have been one batch.
  static constexpr std::uint64_t longest_gap_ns = 20'000;
  /// The sites beyond these are kept for the kinds of call that then have no site of their own.
  static constexpr std::size_t most_named_sites = profile_file::max_sites - 128;

  recorder() {
    const std::size_t bytes =
        sizeof(profile_file) + (settings->traces ? profile_file::max_events * sizeof(event) : 0);
    std::string name = settings->folder + "/XXXXXX";
    const int file = mkostemp(name.data(), O_CLOEXEC);
    const int failure = file < 0 ? errno : posix_fallocate(file, 0, static_cast<off_t>(bytes));
    void* const mapped = failure == 0
                             ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                             : MAP_FAILED;
    if (mapped == MAP_FAILED) {
      static_cast<void>(std::fprintf(
          stderr, "gpuferry-run: process %d is not profiled: cannot write in %s: %s\n", getpid(),
          settings->folder.c_str(), std::strerror(failure != 0 ? failure : errno)));
    } else {
      file_ = static_cast<profile_file*>(mapped);
      file_->version = profile_file::current_version;
      file_->process = static_cast<std::uint32_t>(getpid());
      file_->text_bytes = 1;
      file_->first_call = std::chrono::file_clock::now();
      read_command();
    }
    close(file);
  }

  void read_command() noexcept {
    const int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    const ssize_t length = read(file, file_->command.data(), file_->command.size() - 1);
    std::replace(file_->command.begin(), file_->command.begin() + std::max<ssize_t>(length, 0),
                 '\0', ' ');
    close(file);
  }

  /// The lock is let go for all that may take the dynamic loader's.
  [[gnu::noinline]] void add(const observation& seen) {
    site_key key{{}, seen.kind};
    std::unique_lock lock{mutex_};
    const python_stack::position line = python_ ? python_->current() : python_stack::position{};
    if (line.code != nullptr) {
      const auto number = [](void* object) { return reinterpret_cast<std::uintptr_t>(object); };
      key.first = {number(line.code), number(line.file), number(line.function),
                   static_cast<std::uintptr_t>(line.offset)};
    } else if (const return_addresses* const known = stacks_.find(&key)) {
      key.first = *known;
    } else {
      lock.unlock();
      const native_stack::chain found = native_stack::unwind(&key);
      key.first = found.callers;
      lock.lock();
      stacks_.remember(&key, found);
    }

    auto own = sites_.find(key);
    if (own == sites_.end()) {
      std::vector<named_frame> frames;
      if (sites_.size() < most_named_sites) {
        lock.unlock();
        frames = line.code != nullptr ? describe(line) : describe(key.first);
        lock.lock();
      }
      own = add_site(key, frames, line.code != nullptr);
    }
    count(seen, own->second);
  }

  [[nodiscard]] std::vector<named_frame> describe(const python_stack::position& line) const {
    return {{python_->text_of(line.file), python_->text_of(line.function),
             static_cast<std::uint64_t>(std::max(python_->line_of(line), 0))}};
  }

  [[nodiscard]] static std::vector<named_frame> describe(const return_addresses& callers) {
    std::vector<named_frame> frames;
    for (const std::uintptr_t address : callers) {
      Dl_info symbol{};
      link_map* module = nullptr;
      if (address != 0 && dladdr1(reinterpret_cast<void*>(address), &symbol,
                                  reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0) {
        std::error_code ignored;
        const char* const name = module->l_name[0] != '\0' ? module->l_name : "/proc/self/exe";
        frames.push_back(
            {std::filesystem::weakly_canonical(name, ignored), "", address - module->l_addr});
      }
    }
    return frames;
  }

  std::map<site_key, known_site>::iterator add_site(site_key key,
                                                    const std::vector<named_frame>& frames,
                                                    bool is_python) {
    const bool has_room = sites_.size() < most_named_sites;
    key.first = has_room ? key.first : return_addresses{};
    const auto [added, is_new] = sites_.try_emplace(key, known_site{file_->site_count});
    if (is_new) {
      site made{
          key.second, is_python, has_room ? static_cast<std::uint32_t>(frames.size()) : 0, {}, {}};
      for (std::size_t index = 0; index < made.depth; ++index) {
        made.frames[index] = {stored(frames[index].file), stored(frames[index].function),
                              frames[index].place};
      }
      file_->sites[file_->site_count++] = made;
    }
    return added;
  }

  [[nodiscard]] std::uint32_t stored(const std::string& name) {
    if (const auto known = names_.find(name); known != names_.end()) {
      return known->second;
    }
    if (name.empty() || file_->text_bytes + name.size() >= file_->text.size()) {
      return 0;
    }
    const std::uint32_t offset = names_[name] = file_->text_bytes;
    file_->text_bytes +=
        static_cast<std::uint32_t>(name.copy(&file_->text[offset], name.size()) + 1);
    return offset;
  }

  void count(const observation& seen, known_site& own) noexcept {
    totals sums = seen.sums;
    const std::uint64_t end = seen.start + sums.waiting + sums.time;
    if (seen.start - std::exchange(own.last_end, end) > longest_gap_ns) {
      sums.saved_by_batch = 0;
    }
    if (std::exchange(own.last_host_address, seen.host_address) != seen.host_address) {
      sums.saved_by_pinning = 0;
    }
    file_->sites[own.index].sums += sums;
    if (settings->traces) {
      static thread_local const auto thread = static_cast<std::uint32_t>(syscall(SYS_gettid));
      auto* const ring = reinterpret_cast<event*>(file_ + 1);
      ring[file_->event_count++ % profile_file::max_events] = {seen.start, sums.time, sums.waiting,
                                                               sums.bytes, own.index, thread};
    }
  }

  static inline constinit const setup* settings = nullptr;
  static inline constinit std::atomic<recorder*> only{nullptr};

  profile_file* file_ = nullptr;
  std::mutex mutex_;
  std::optional<python_stack> python_ = python_stack::find();
  native_stack stacks_;
  std::map<site_key, known_site> sites_;
  std::map<std::string, std::uint32_t> names_;
};

}  // namespace gpuferry_run
