#pragma once

// Starting the user's program.

namespace gpuferry_run {

/// Adds the preload library to the environment, after any that are there.
/// @throws std::runtime_error if it is missing.
void add_preload();

/// Puts the program in this process's place, or exits as a shell would.
[[noreturn]] void become(char** command) noexcept;

struct ended_program {
  int process;
  int status;  ///< As waitpid gives it.
  bool never_started;
};

/// Runs it as a child, and passes on the signals that other processes send here meanwhile.
[[nodiscard]] ended_program run_child(char** command);

/// Ends this process as the child ended.
[[noreturn]] void end_like(const ended_program& child) noexcept;

}  // namespace gpuferry_run
