#pragma once

// The Python line that led to a call.
//
// Frameworks copy without the GIL, and taking it could deadlock. Only its own thread changes a
// stack, so this reads the interpreter's structures, and calls nothing that allocates.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace gpuferry_run {

class python_stack {
 public:
  /// Its members stay valid while the thread is in the call.
  struct position {
    void* code = nullptr;
    void* file = nullptr;
    void* function = nullptr;
    int offset = 0;  ///< In bytes, within the code.
  };

  /// Empty without an interpreter, or for one whose structures are not known.
  [[nodiscard]] static std::optional<python_stack> find() {
    const auto version_of = function<const char*()>("Py_GetVersion");
    const std::string_view version = version_of != nullptr ? version_of() : "";
    for (const layout& each : layouts) {
      if (version.starts_with(each.version) &&
          version.find("free-threading") == std::string_view::npos) {
        return python_stack{each};
      }
    }
    return std::nullopt;
  }

  /// The innermost that is outside Python's library and the installed packages, or else the
  /// innermost of all. One thread may call it at a time.
  [[nodiscard]] position current() {
    position innermost;
    std::byte* frame = is_finalizing_() == 0 ? thread_state_() : nullptr;  // That frees the states.
    frame = frame != nullptr ? read(frame, at_.frame) : nullptr;
    frame = frame != nullptr && at_.inner_frame != none ? read(frame, at_.inner_frame) : frame;
    for (; frame != nullptr; frame = read(frame, at_.previous)) {
      if (at_.owner != none && read<char>(frame, at_.owner) >= owned_by_c) {
        continue;
      }
      const position found = position_in(frame);
      if (!is_installed(found.file)) {
        return found;
      }
      innermost = innermost.code != nullptr ? innermost : found;
    }
    return innermost;
  }

  [[nodiscard]] int line_of(const position& found) const {
    return line_at_(found.code, found.offset);
  }

  /// In UTF-8. A byte of a file's name that Python could not decode is given back as it was.
  [[nodiscard]] std::string text_of(void* string) const {
    std::string text;
    for (std::ptrdiff_t index = 0, length = length_of_(string); index < length; ++index) {
      const std::uint32_t point = character_at_(string, index);
      const bool is_byte = point < 0x80 || (point >= 0xDC80 && point <= 0xDCFF);
      int more = is_byte ? 0 : 1 + (point >= 0x800 ? 1 : 0) + (point >= 0x10000 ? 1 : 0);
      text += static_cast<char>(is_byte ? point : 0xFF80U >> more | point >> 6 * more);
      while (more-- > 0) {
        text += static_cast<char>(0x80 | (point >> 6 * more & 0x3F));
      }
    }
    return text;
  }

 private:
  static constexpr int none = -1;
  static constexpr char owned_by_c = 3;  ///< From here on, a frame runs no Python code.

  /// Offsets of members in PyThreadState, a frame and PyCodeObject.
  struct layout {
    std::string_view version;
    int frame;
    int inner_frame;  ///< Where `frame` is a _PyCFrame.
    int previous;
    int owner;
    int code;
    int instruction;  ///< An index with no `bytecode`, and otherwise a pointer into that.
    int file;
    int function;
    int bytecode;
  };

  static constexpr std::array<layout, 5> layouts{{
      {"3.10.", 24, none, 24, none, 32, 96, 104, 112, none},
      {"3.11.", 56, 8, 48, 69, 32, 56, 112, 120, 184},
      {"3.12.", 56, 0, 8, 70, 0, 56, 112, 120, 192},
      {"3.13.", 72, none, 8, 70, 0, 56, 112, 120, 200},
      {"3.14.", 72, none, 8, 74, 0, 56, 112, 120, 208},
  }};

  explicit python_stack(const layout& at) noexcept : at_{at} {}

  template <class Function>
  [[nodiscard]] static Function* function(const char* name) noexcept {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
  }

  template <class T = std::byte*>
  [[nodiscard]] static T read(const std::byte* object, int offset) noexcept {
    T value{};
    std::memcpy(&value, object + offset, sizeof value);
    return value;
  }

  [[nodiscard]] position position_in(const std::byte* frame) const noexcept {
    constexpr std::uintptr_t tag_bits = 3;
    auto* const code =
        reinterpret_cast<std::byte*>(read<std::uintptr_t>(frame, at_.code) & ~tag_bits);
    const auto offset = at_.bytecode == none ? 2 * read<int>(frame, at_.instruction)
                                             : read(frame, at_.instruction) - (code + at_.bytecode);
    return {code, read(code, at_.file), read(code, at_.function), static_cast<int>(offset)};
  }

  [[nodiscard]] bool is_installed(void* file) {
    constexpr std::size_t most_files = 4096;
    if (installed_.size() >= most_files) {
      installed_.clear();
    }
    const auto [known, is_new] = installed_.try_emplace(file);
    if (is_new) {
      const std::string name = text_of(file);
      constexpr std::array<std::string_view, 5> marks{
          "/site-packages/", "/dist-packages/", "/lib/python3.", "/lib64/python3.", "<frozen "};
      known->second = std::ranges::any_of(
          marks, [&](std::string_view mark) { return name.find(mark) != std::string::npos; });
    }
    return known->second;
  }

  layout at_;
  std::byte* (*thread_state_)() = function<std::byte*()>("PyGILState_GetThisThreadState");
  int (*is_finalizing_)() = function<int()>(at_.version < "3.13." ? "_Py_IsFinalizing"
                                                                  : "Py_IsFinalizing");
  int (*line_at_)(void*, int) = function<int(void*, int)>("PyCode_Addr2Line");
  std::ptrdiff_t (*length_of_)(void*) = function<std::ptrdiff_t(void*)>("PyUnicode_GetLength");
  std::uint32_t (*character_at_)(void*, std::ptrdiff_t) =
      function<std::uint32_t(void*, std::ptrdiff_t)>("PyUnicode_ReadChar");
  std::unordered_map<void*, bool> installed_;
};

}  // namespace gpuferry_run
