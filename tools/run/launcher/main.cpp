// gpuferry-run: starts a program with the preload library, and reports on it if asked to.

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <system_error>

#include <gpuferry/detail/host/cpus.hpp>
#include <gpuferry/detail/host/environment.hpp>

#include "arguments.hpp"
#include "profile.hpp"
#include "program.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe): there is one thread.
namespace gpuferry_run {
namespace {

constexpr int own_failure = 125;

class temporary_folder {
 public:
  temporary_folder() {
    if (mkdtemp(name_.data()) == nullptr) {
      throw std::system_error{errno, std::generic_category(),
                              "cannot make the folder " + name_ + "; set TMPDIR"};
    }
  }
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;
  ~temporary_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(name_, ignored);
  }

  [[nodiscard]] const std::string& name() const noexcept { return name_; }

 private:
  const char* given_ = std::getenv("TMPDIR");
  std::string name_ =
      std::filesystem::absolute(given_ != nullptr && *given_ != '\0' ? given_ : P_tmpdir) /
      "gpuferry-run.XXXXXX";
};

/// Each rank of a job has a launcher, and they are all given the same names.
std::string rank() {
  for (const char* const name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const char* const number = std::getenv(name)) {
      return std::to_string(std::strtoul(number, nullptr, 10));
    }
  }
  return "";
}

template <class Write>
bool write_file(std::filesystem::path name, const std::string& suffix, Write write) {
  std::error_code ignored;
  const bool is_stream = std::filesystem::is_other(name) ||
                         std::filesystem::equivalent(name, "/dev/stdout", ignored) ||
                         std::filesystem::equivalent(name, "/dev/stderr", ignored);
  if (!is_stream) {
    name.replace_filename(name.stem().string() + suffix + name.extension().string());
  }
  std::ofstream out{name, is_stream ? std::ios::app : std::ios::trunc};
  write(out);
  out.close();
  std::cerr << (out ? "gpuferry-run: wrote " : "gpuferry-run: cannot write ") + name.string() +
                   (out ? "\n" : ": " + std::generic_category().message(errno) + '\n');
  return static_cast<bool>(out);
}

/// False if a file could not be written.
bool report(const arguments& given, run_profile run, const ended_program& child) {
  std::ostringstream table;  // In one piece, since other ranks write theirs too.
  write_table(table, run);
  if (child.status != 0) {
    table << "gpuferry-run: the program failed, so this may not be all of its copies.\n";
  }
  std::cerr << table.str();
  if (run.processes.empty()) {
    run.processes.emplace_back().process = static_cast<std::uint32_t>(child.process);
    run.processes.back().command = given.command[0];
  }
  const std::string ranked = run.rank.empty() ? "" : ".rank" + run.rank;
  bool written = true;
  for (const process_profile& each : run.processes) {
    const std::string own = run.processes.size() == 1 ? "" : '.' + std::to_string(each.process);
    written &=
        given.output.empty() || write_file(given.output, ranked + own,
                                           [&](std::ostream& out) { write_json(out, run, each); });
  }
  written &= given.trace.empty() ||
             write_file(given.trace, ranked, [&](std::ostream& out) { write_trace(out, run); });
  return written;
}

[[noreturn]] void run_profiled(const arguments& given) {
  ended_program child{};
  bool written = false;
  {
    const temporary_folder folder;
    setenv(profile_variable, folder.name().c_str(), 1);
    given.trace.empty() ? unsetenv(trace_variable) : setenv(trace_variable, "1", 1);
    const auto start = std::chrono::steady_clock::now();
    child = run_child(given.command);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    run_profile run = read_profile(folder.name());
    run.start =
        static_cast<std::uint64_t>(std::chrono::nanoseconds{start.time_since_epoch()}.count());
    run.seconds = taken.count();
    run.rank = rank();
    run.has_one_cpu = gpuferry::detail::usable_cpus(gpuferry::detail::cpus_for_threads()) == 1;
    written = child.never_started || report(given, std::move(run), child);
  }
  if (!written && child.status == 0) {
    std::exit(own_failure);
  }
  end_like(child);
}

}  // namespace
}  // namespace gpuferry_run
// NOLINTEND(concurrency-mt-unsafe)

int main(int count, char** words) try {
  using namespace gpuferry_run;
  const arguments given = parse_arguments(count, words);
  if (given.command == nullptr) {
    return EXIT_SUCCESS;
  }
  // With a bad setting, the library would leave every call to the driver and say nothing.
  static_cast<void>(gpuferry::detail::settings_from_environment());
  add_preload();
  given.profiles ? run_profiled(given) : become(given.command);
} catch (const std::exception& failure) {
  std::cerr << "gpuferry-run: " << failure.what() << '\n';
  return gpuferry_run::own_failure;
}
