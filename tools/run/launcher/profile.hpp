#pragma once

// A run's profile, with its call sites named.

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "../profile_file.hpp"

namespace gpuferry_run {

/// The first frame outside CUDA, or the Python line.
struct call_site {
  std::string function;  ///< With no symbol, offsets within `module`.
  std::string file;
  int line = 0;
  std::string module;  ///< Empty for Python.

  friend auto operator<=>(const call_site&, const call_site&) = default;
};

struct site_profile {
  call_site where;
  call_kind kind;
  totals sums;
};

struct process_profile {
  std::uint32_t process = 0;
  std::string command;
  std::vector<site_profile> sites;  ///< As the process numbered them, so some may be equal.
  std::vector<event> events;
  std::uint64_t events_dropped = 0;
};

struct run_profile {
  std::vector<process_profile> processes;
  std::uint64_t start = 0;  ///< On the clock of the events.
  double seconds = 0;
  bool lacks_names = false;  ///< Some site could have had one, with libdw.
  bool has_one_cpu = false;
  std::string rank{};  ///< Empty outside MPI and Slurm.
};

/// Reads the files that the processes have left in a folder.
[[nodiscard]] run_profile read_profile(const std::filesystem::path& folder);

/// With equal sites added up, the costliest first.
[[nodiscard]] std::vector<site_profile> merged(const std::vector<site_profile>& sites);

struct advice {
  const char* code;
  const char* sentence;
  std::uint64_t saving;  ///< In nanoseconds.
};

[[nodiscard]] advice advice_for(const totals& sums);

[[nodiscard]] const char* name_of(memory kind);
[[nodiscard]] const char* name_of(operation what);
[[nodiscard]] std::string text_of(const call_kind& kind);
[[nodiscard]] std::string text_of(const call_site& where);

void write_table(std::ostream& out, const run_profile& run);
void write_json(std::ostream& out, const run_profile& run, const process_profile& process);
void write_trace(std::ostream& out, const run_profile& run);

}  // namespace gpuferry_run
