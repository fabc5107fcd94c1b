#include "core/state.hpp"

#include <pthread.h>

#include <charconv>
#include <cstdlib>
#include <cstring>

namespace gpuferry_sim {
namespace {

std::uint64_t number_from_environment(const std::string& name, std::uint64_t fallback) {
  const char* const text = std::getenv(name.c_str());
  if (text == nullptr || *text == '\0') return fallback;
  const char* const end = text + std::strlen(text);
  std::uint64_t number = 0;
  if (const auto parsed = std::from_chars(text, end, number);
      parsed.ec != std::errc{} || parsed.ptr != end) {
    abort_with(name + " is not an unsigned integer", text);
  }
  return number;
}

int driver_from_environment() {
  const std::uint64_t version = number_from_environment("GPUFERRY_SIM_DRIVER", CUDA_VERSION);
  if (version < oldest_driver || version > CUDA_VERSION) {
    abort_with("GPUFERRY_SIM_DRIVER is not from 12000 to the toolkit's version",
               std::to_string(version));
  }
  return static_cast<int>(version);
}

machine visible_machine() {
  const machine& whole = machine::from_environment();
  const char* const list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) return whole;
  // A list of UUIDs that names no simulated GPU is meant for real ones.
  const machine seen = whole.seen_through(list);
  return seen.devices == 0 && (*list == 'G' || *list == 'M') ? whole : seen;
}

void after_fork_in_child() {
  if (sim().initialised) sim().unavailable = CUDA_ERROR_NOT_INITIALIZED;
  sim().mutex.unlock();
}

}  // namespace

state::state()
    : hardware{visible_machine()},
      driver_version{driver_from_environment()},
      dice{number_from_environment("GPUFERRY_SIM_SEED", 0), hardware.coherent},
      unavailable{static_cast<CUresult>(hardware.startup_error)} {
  for (int device = 0; device < hardware.devices; ++device) {
    contexts[device].device = device;
    memory[device].capacity = hardware.memory;
  }
  ::pthread_atfork([] { sim().mutex.lock(); }, [] { sim().mutex.unlock(); }, after_fork_in_child);
}

state& sim() {
  static auto* const instance = new state;
  return *instance;
}

entered::entered() {
  this_thread.inside_simulator = true;
  sim().mutex.lock();
  if (this_thread.number == 0) this_thread.number = ++sim().last_id;
}

entered::~entered() {
  sim().mutex.unlock();
  this_thread.inside_simulator = false;
}

}  // namespace gpuferry_sim
