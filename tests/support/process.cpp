#include "support/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>
#include <thread>

namespace gpuferry_test {
namespace {

constexpr const char* scenario_variable = "GPUFERRY_TEST_SCENARIO";
constexpr std::chrono::seconds hang_limit{180};

/// An unnamed file that collects one of a child's output streams.
class capture_file {
 public:
  capture_file() {
    if (!file_) throw std::system_error{errno, std::generic_category(), "tmpfile"};
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  [[nodiscard]] std::string text() const {
    static_cast<void>(std::fseek(file_.get(), 0, SEEK_SET));
    std::string result;
    for (int c = 0; (c = std::fgetc(file_.get())) != EOF;) result += static_cast<char>(c);
    return result;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

/// The current test's name as a Catch2 filter.
std::string current_test_filter() {
  std::string filter;
  for (const char c : Catch::getResultCapture().getCurrentTestName()) {
    if (c == ',' || c == '[' || c == ']' || c == '\\') filter += '\\';
    filter += c;
  }
  return filter;
}

environment with_inherited(environment variables) {
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry{*inherited};
    const std::string_view prefix = entry.substr(0, entry.find('=') + 1);
    const auto overrides = [&](const std::string& given) { return given.starts_with(prefix); };
    if (std::none_of(variables.begin(), variables.end(), overrides)) variables.emplace_back(entry);
  }
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::optional<std::string> scenario() {
  const char* name = std::getenv(scenario_variable);
  return name != nullptr ? std::optional<std::string>{name} : std::nullopt;
}

int wait_for_child(pid_t child) {
  const auto deadline = std::chrono::steady_clock::now() + hang_limit;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) kill(child, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

process_result run_scenario(const std::string& name, const environment& variables) {
  std::vector<std::string> arguments{std::filesystem::read_symlink("/proc/self/exe"),
                                     current_test_filter()};
  environment given = variables;
  given.push_back(std::string{scenario_variable} + '=' + name);
  environment all = with_inherited(std::move(given));

  const capture_file output;
  const capture_file errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0].c_str(), &actions, nullptr,
                                null_terminated(arguments).data(), null_terminated(all).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error{error, std::generic_category(), "posix_spawn"};

  const int status = wait_for_child(child);
  return {status, output.text(), errors.text()};
}

void check_passed(const process_result& result) {
  INFO("the fresh process printed:\n" << result.output << result.errors);
  CHECK(result.output.find("No test cases matched") == std::string::npos);
  CHECK(result.status == 0);
}

std::string skip_reason(const process_result& result) {
  const std::size_t start = std::min(result.output.find("SKIPPED:"), result.output.size());
  const std::string report = result.output.substr(start);
#if GPUFERRY_CATCH_MAJOR >= 3
  return report.substr(0, report.find("\n\n"));
#else
  const std::string line = report.substr(0, report.find('\n'));
  return line.substr(std::min(line.rfind(": ") + 2, line.size()));
#endif
}

}  // namespace gpuferry_test
