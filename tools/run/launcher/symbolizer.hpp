#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace gpuferry_run {

struct source_place {
  std::string function;  ///< Empty if there is no symbol.
  std::string file;      ///< Empty if there is no debug information.
  int line = 0;
};

/// Names addresses in executables and libraries with libdw, from elfutils. That is opened at run
/// time, so that the launcher starts on machines without it.
class symbolizer {
 public:
  symbolizer();
  symbolizer(const symbolizer&) = delete;
  symbolizer& operator=(const symbolizer&) = delete;
  ~symbolizer();

  [[nodiscard]] bool is_available() const noexcept { return library_ != nullptr; }

  /// Of the call that returns to this address, which is as the file has it.
  [[nodiscard]] source_place find(const std::string& module, std::uint64_t return_address);

 private:
  struct opened {
    void* session = nullptr;
    void* module = nullptr;
  };

  template <class Function>
  [[nodiscard]] Function* function(const char* name) const noexcept;
  [[nodiscard]] opened open(const std::string& file) const;
  void follow_inlining(void* unit, std::uint64_t call, source_place& found) const;

  void* library_;
  std::map<std::string, opened> modules_;
};

}  // namespace gpuferry_run
