#include "arguments.hpp"

#include <getopt.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>

#include <gpuferry/version.hpp>

namespace gpuferry_run {
namespace {

constexpr const char* usage = R"(Usage: gpuferry-run [OPTION]... PROGRAM [ARGUMENT]...

Runs an unmodified CUDA program, and makes its large copies quicker.

  --profile      Change nothing. At exit, list the copies by call site on standard error,
                 with the time that gpuferry would save.
  --output FILE  Profile, and write each process's figures as JSON too.
  --trace FILE   Profile, and write a timeline that Perfetto opens.
  --help         Print this.
  --version      Print the version.

Options go before the program. The exit status is the program's; it is 125 if gpuferry-run itself
fails, 126 if the program cannot be run, and 127 if it is not found.
)";

/// It is checked now, so that a long run is not lost at its end.
std::filesystem::path file_to_write(const std::string& option, const std::string& given,
                                    const char* name_in_folder) {
  if (given.empty() || given.starts_with("--")) {
    throw std::runtime_error{option + " needs the name of a file"};
  }
  if (given == "-") {
    return "/dev/stdout";
  }
  std::filesystem::path file = std::filesystem::absolute(given);
  if (std::filesystem::is_directory(file)) {
    file /= name_in_folder;
  }
  const bool exists = std::filesystem::exists(file);
  if (exists && access(file.c_str(), X_OK) == 0) {
    throw std::runtime_error{option + " would overwrite the program " + given +
                             "; name a file, and then the program"};
  }
  if (access((exists ? file : file.parent_path()).c_str(), W_OK) != 0) {
    throw std::system_error{errno, std::generic_category(), option + " cannot write " + given};
  }
  return file;
}

}  // namespace

arguments parse_arguments(int count, char** words) {
  constexpr std::array<option, 6> options{{{"profile", no_argument, nullptr, 'p'},
                                           {"output", required_argument, nullptr, 'o'},
                                           {"trace", required_argument, nullptr, 't'},
                                           {"help", no_argument, nullptr, 'h'},
                                           {"version", no_argument, nullptr, 'v'},
                                           {}}};
  arguments given;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
  for (int letter = 0;
       (letter = getopt_long(count, words, "+ho:", options.data(), nullptr)) != -1;) {
    switch (letter) {
      case 'o':
        given.output = file_to_write("--output", optarg, "profile.json");
        break;
      case 't':
        given.trace = file_to_write("--trace", optarg, "trace.json");
        break;
      case 'p':
        break;
      case 'h':
        std::cout << usage;
        return {};
      case 'v':
        std::cout << "gpuferry-run " << GPUFERRY_VERSION_MAJOR << '.' << GPUFERRY_VERSION_MINOR
                  << '.' << GPUFERRY_VERSION_PATCH << '\n';
        return {};
      default:
        throw std::runtime_error{"see gpuferry-run --help"};
    }
    given.profiles = true;
  }
  if (optind == count) {
    throw std::runtime_error{"name a program to run; see gpuferry-run --help"};
  }
  if (!given.output.empty() && given.output == given.trace) {
    throw std::runtime_error{"--output and --trace name the same file"};
  }
  given.command = words + optind;
  return given;
}

}  // namespace gpuferry_run
