#include "symbolizer.hpp"

#include <cxxabi.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>

namespace gpuferry_run {
namespace {

// What is used of libdw's interface.
using address = std::uint64_t;
using debug_entry = std::array<void*, 4>;      // Dwarf_Die
using debug_attribute = std::array<void*, 3>;  // Dwarf_Attribute

struct callbacks {
  void* find_elf = nullptr;
  void* find_debug_information = nullptr;
  void* section_address = nullptr;
  char** debug_information_path = nullptr;
};

constexpr unsigned call_file_attribute = 0x58;
constexpr unsigned call_line_attribute = 0x59;

struct c_free {
  void operator()(void* memory) const noexcept { std::free(memory); }
};

std::string demangled(const char* symbol) {
  const std::unique_ptr<char, c_free> name{
      symbol[0] == '_' ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr};
  return name ? name.get() : symbol;
}

bool is_cuda_header(const std::string& file) {
  return std::filesystem::path{file}.filename().string().starts_with("cuda_runtime");
}

}  // namespace

symbolizer::symbolizer() : library_{dlopen("libdw.so.1", RTLD_NOW)} {
  unsetenv("DEBUGINFOD_URLS");  // NOLINT(concurrency-mt-unsafe): libdw would wait for the network.
}

symbolizer::~symbolizer() {
  for (const auto& [file, each] : modules_) {
    function<void(void*)>("dwfl_end")(each.session);
  }
}

template <class Function>
Function* symbolizer::function(const char* name) const noexcept {
  return reinterpret_cast<Function*>(dlsym(library_, name));
}

symbolizer::opened symbolizer::open(const std::string& file) const {
  static const callbacks finders{.find_debug_information =
                                     dlsym(library_, "dwfl_standard_find_debuginfo")};
  opened made{function<void*(const callbacks*)>("dwfl_begin")(&finders)};
  made.module = function<void*(void*, const char*, const char*, int, address, bool)>(
      "dwfl_report_elf")(made.session, file.c_str(), file.c_str(), -1, 0, true);
  function<int(void*, void*, void*)>("dwfl_report_end")(made.session, nullptr, nullptr);
  return made;
}

source_place symbolizer::find(const std::string& module, std::uint64_t return_address) {
  if (!is_available()) {
    return {};
  }
  if (!modules_.contains(module)) {
    modules_[module] = open(module);
  }
  void* const opened_module = modules_[module].module;
  const address call = return_address - 1;
  source_place found;
  if (const char* const name =
          function<const char*(void*, address)>("dwfl_module_addrname")(opened_module, call)) {
    found.function = demangled(name);
  }
  // libdw's own search needs a table of address ranges, which Clang leaves out.
  address bias = 0;
  void* unit = nullptr;
  do {
    unit =
        function<void*(void*, void*, address*)>("dwfl_module_nextcu")(opened_module, unit, &bias);
  } while (unit != nullptr && function<int(void*, address)>("dwarf_haspc")(unit, call - bias) != 1);
  void* const line = function<void*(void*, address)>("dwarf_getsrc_die")(unit, call - bias);
  if (const char* const file =
          function<const char*(void*, void*, void*)>("dwarf_linesrc")(line, nullptr, nullptr)) {
    found.file = file;
    function<int(void*, int*)>("dwarf_lineno")(line, &found.line);
    follow_inlining(unit, call - bias, found);
  }
  return found;
}

/// Names the inlined function that has the line. For one of the runtime's, its caller counts.
void symbolizer::follow_inlining(void* unit, std::uint64_t call, source_place& found) const {
  debug_entry* innermost = nullptr;
  debug_entry* scopes = nullptr;
  void* files = nullptr;
  const bool has_scopes =
      function<int(void*, address, debug_entry**)>("dwarf_getscopes")(unit, call, &innermost) > 0 &&
      function<int(void*, void**, std::size_t*)>("dwarf_getsrcfiles")(unit, &files, nullptr) == 0;
  const int count = has_scopes ? function<int(debug_entry*, debug_entry**)>("dwarf_getscopes_die")(
                                     innermost, &scopes)
                               : 0;
  const std::array<std::unique_ptr<debug_entry, c_free>, 2> owned{
      std::unique_ptr<debug_entry, c_free>{innermost},
      std::unique_ptr<debug_entry, c_free>{scopes}};

  const auto read = [&](debug_entry& scope, unsigned attribute, std::uint64_t& value) {
    debug_attribute room{};
    return function<int(void*, std::uint64_t*)>("dwarf_formudata")(
               function<void*(debug_entry*, unsigned, debug_attribute*)>("dwarf_attr")(
                   &scope, attribute, &room),
               &value) == 0;
  };
  for (int index = 0; index < count; ++index) {
    std::uint64_t file = 0;
    std::uint64_t line = 0;
    if (!read(scopes[index], call_file_attribute, file) ||
        !read(scopes[index], call_line_attribute, line)) {
      continue;
    }
    if (!is_cuda_header(found.file)) {
      const char* const name = function<const char*(debug_entry*)>("dwarf_diename")(&scopes[index]);
      found.function = name != nullptr ? name : found.function;
      return;
    }
    const char* const name = function<const char*(void*, std::size_t, void*, void*)>(
        "dwarf_filesrc")(files, file, nullptr, nullptr);
    found.file = name != nullptr ? name : "";
    found.line = static_cast<int>(line);
  }
}

}  // namespace gpuferry_run
