#pragma once

#include <unistd.h>

#include <cstddef>
#include <iostream>
#include <string_view>

namespace machine_report {

/// Shows a stage on standard error: as one changing line on a terminal, else a line a quarter.
class progress {
 public:
  explicit progress(std::string_view stage) : stage_{stage} {}
  progress(const progress&) = delete;
  progress& operator=(const progress&) = delete;

  ~progress() {
    if (terminal_) std::cerr << '\n';
  }

  void show(std::size_t done, std::size_t total) {
    const std::size_t quarter = total == 0 ? 4 : done * 4 / total;
    if (!terminal_ && quarter < next_quarter_) return;
    next_quarter_ = quarter + 1;
    std::cerr << (terminal_ ? "\r" : "") << stage_ << ": " << done << " of " << total
              << (terminal_ ? "" : "\n");
  }

 private:
  std::string_view stage_;
  bool terminal_ = ::isatty(STDERR_FILENO) != 0;
  std::size_t next_quarter_ = 0;
};

}  // namespace machine_report
