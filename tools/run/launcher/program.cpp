#include "program.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

// NOLINTBEGIN(concurrency-mt-unsafe): there is one thread.
namespace gpuferry_run {
namespace {

constexpr const char* library_name = "libgpuferry_run.so";

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

void append(const char* name, const std::string& item) {
  const std::string list = variable(name);
  if ((':' + list + ':').find(':' + item + ':') == std::string::npos) {
    setenv(name, (list.empty() ? item : list + ':' + item).c_str(), 1);
  }
}

/// Returns only if it fails, with the status that a shell would give.
int execute(char** command) noexcept {
  constexpr int cannot_run = 126;
  constexpr int not_found = 127;
  execvp(command[0], command);
  const int cause = errno;
  std::cerr << "gpuferry-run: cannot run " << command[0] << ": " << std::strerror(cause) << '\n';
  return cause == ENOENT ? not_found : cannot_run;
}

/// fork(), for a child that ends with this process.
pid_t start_process() {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) {
    _exit(EXIT_FAILURE);
  }
  return child;
}

/// Nothing in a signal says whether it was sent to the whole process group, and so has reached the
/// program too. So another member of the group ends with the first signal that it gets.
class group_member {
 public:
  explicit group_member(const sigset_t& awaited) : process_{start_process()} {
    if (process_ == 0) {
      prctl(PR_SET_NAME, "signal-watch");  // Signals sent by name are for the launcher.
      std::memset(program_invocation_name, 0, std::strlen(program_invocation_name));
      int got = -1;
      while ((got = sigwaitinfo(&awaited, nullptr)) < 0) {
      }
      _exit(got);
    }
  }

  /// Ends it, and gives the signal that it had got, if any. Linux signals newer members first.
  [[nodiscard]] int end() const noexcept {
    int status = 0;
    if (process_ > 0) {
      kill(process_, SIGRTMAX);  // The last of any that are pending.
      waitpid(process_, &status, 0);
    }
    return WEXITSTATUS(status);
  }

 private:
  pid_t process_;
};

}  // namespace

void add_preload() {
  const std::filesystem::path folder =
      (std::filesystem::canonical("/proc/self/exe").parent_path() / GPUFERRY_RUN_LIBRARY_DIR)
          .lexically_normal();
  const std::string library = folder / library_name;
  if (access(library.c_str(), R_OK) != 0) {
    throw std::system_error{errno, std::generic_category(), "cannot read its library " + library};
  }
  if (library.find_first_of(":;$") != std::string::npos) {
    throw std::runtime_error{"the dynamic loader cannot take a path with ':', ';' or '$': " +
                             library};
  }
  if (library.find(' ') == std::string::npos) {
    append("LD_PRELOAD", library);
  } else {  // Only this list may have spaces.
    append("LD_LIBRARY_PATH", folder);
    append("LD_PRELOAD", library_name);
  }
  // AddressSanitizer insists on coming first, for the sake of malloc, which the library leaves
  // alone.
  append("ASAN_OPTIONS", "verify_asan_link_order=0");
}

void become(char** command) noexcept { _exit(execute(command)); }

ended_program run_child(char** command) {
  sigset_t awaited;
  sigset_t given;
  sigfillset(&awaited);
  for (const int stop : {SIGTSTP, SIGTTIN, SIGTTOU}) {  // The shell must see this process stop too.
    sigdelset(&awaited, stop);
  }
  sigprocmask(SIG_BLOCK, &awaited, &given);
  const sighandler_t given_for_children = std::signal(SIGCHLD, SIG_DFL);
  auto* const has_failed = static_cast<bool*>(
      mmap(nullptr, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  const pid_t child = has_failed != MAP_FAILED ? start_process() : -1;
  if (child < 0) {
    throw std::system_error{errno, std::generic_category(), "cannot start a process"};
  }
  if (child == 0) {
    static_cast<void>(std::signal(SIGCHLD, given_for_children));
    sigprocmask(SIG_SETMASK, &given, nullptr);
    const int failure = execute(command);
    *has_failed = true;
    _exit(failure);
  }
  int status = 0;
  group_member other{awaited};
  while (waitpid(child, &status, WNOHANG) != child) {
    if (siginfo_t got{}; sigwaitinfo(&awaited, &got) > 0 && got.si_signo != SIGCHLD &&
                         std::exchange(other, group_member{awaited}).end() != got.si_signo &&
                         got.si_pid != child) {
      kill(child, got.si_signo);
    }
  }
  static_cast<void>(other.end());
  return {child, status, *has_failed};
}

void end_like(const ended_program& child) noexcept {
  if (WIFSIGNALED(child.status)) {
    const int cause = WTERMSIG(child.status);
    prctl(PR_SET_DUMPABLE, 0);  // The core that matters is the child's.
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, cause);
    static_cast<void>(std::signal(cause, SIG_DFL));
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
    static_cast<void>(std::raise(cause));
  }
  constexpr int after_signal = 128;
  _exit(WIFEXITED(child.status) ? WEXITSTATUS(child.status)
                                : after_signal + WTERMSIG(child.status));
}

}  // namespace gpuferry_run
// NOLINTEND(concurrency-mt-unsafe)
